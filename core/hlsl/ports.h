/* ports.h: the inputs and outputs of an entry point, one for each semantic. Private to this folder.
 */
#pragma once
#include "hlsl/syntax.h"
#include "spirv/ir.h"

/* A semantic that the pipeline itself reads or writes. */
typedef struct lfx_system_value {
    const char *semantics; /* each between spaces */
    lfx_stage stage;
    bool is_output;
    const char *variable, *type;
    SpvBuiltIn built_in;
    SpvCapability capability;
    const char *extension;
    const char *value;     /* with @ for the variable; NULL is the variable itself */
    SpvExecutionMode mode; /* besides DepthReplacing */
} lfx_system_value;

typedef struct lfx_port {
    lfx_symbol variable;
    bool is_output, is_varying;
    bool is_repeated;               /* an earlier port declares the variable */
    const lfx_system_value *system; /* or NULL */
    lfx_declarator source;          /* in the listing as it was */
    lfx_tokens path;                /* from the entry point's parameter or result */
    lfx_words qualifiers;           /* the symbols of its interpolation, and `precise` */
    lfx_numeric type;
    bool is_array;
    bool is_transposed;       /* a matrix whose columns are the attributes */
    uint32_t location, index; /* or LFX_NONE */
    uint32_t element;         /* its first, in an array of distances */
    lfx_place place;
    /* In the simplified listing. */
    uint32_t declared_at, named_at, copied_at;
} lfx_port;

typedef LFX_VEC(lfx_port) lfx_ports;

/* An entry point, in the listing as it was. */
typedef struct lfx_entry {
    const lfx_listed *listed;
    lfx_declarator result;
    lfx_declarators parameters;
    uint32_t body; /* its opening brace */
} lfx_entry;

#define LFX_RESULT LFX_PREFIX "result"

const char *lfx_port_name(lfx_arena *arena, bool is_varying, lfx_semantic semantic);

/* Adds the names that the ports of any variant may need. */
void lfx_intern_ports(lfx_shader *shader, lfx_arena *scratch);

/* An input that the entry point plainly never reads is left out. Faults go to the draft. */
lfx_ports lfx_find_ports(lfx_draft *draft, const lfx_entry *entry);

bool lfx_is_uniform_parameter(const lfx_draft *draft, const lfx_declarator *parameter);
/* A name that lfx_intern_ports has added, with the place of the token at `at`. */
lfx_token lfx_made_name(const lfx_draft *draft, const char *prefix, const char *name, uint32_t at);

/* interface.c: the text of the ports' declarations and copies, and then their SPIR-V. */
void lfx_spell_ports(lfx_draft *draft, lfx_ports ports);
void lfx_connect_ports(const lfx_draft *draft, lfx_ports ports, lfx_ir *ir);
