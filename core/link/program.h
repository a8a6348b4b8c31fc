/* program.h: every variant of one shader, compiled as few times as it can be.
 *
 * A cover is a few variants that between them have every unit. Only those are compiled, and cut.
 * Every variant, compiled or not, is then gathered from the nodes, so its bytes do not depend on
 * the cover. A variant for which that cannot be shown safe is compiled directly, and cut whole. */
#pragma once
#include "base/workers.h"
#include "compile/compile.h"
#include "compile/supplied.h"
#include "link/cut.h"

typedef struct lfx_known_unit {
    lfx_hash key;
    lfx_cut_unit cut;
    bool is_notable;
    bool has_compiled;
    bool is_unreliable; /* two compilations gave it different code */
    bool is_strict;     /* each version of the flexible structs has a unit of its own for it */
} lfx_known_unit;

typedef struct lfx_step {
    uint32_t unit, part;
} lfx_step;

/* A step whose unit involves flexible structs. */
typedef struct lfx_versioned_step {
    uint32_t step;
    uint64_t versions;
} lfx_versioned_step;

typedef enum lfx_progress {
    LFX_NEEDS_OUTLINE,
    LFX_NEEDS_UNITS,
    LFX_NEEDS_COMPILING, /* as part of the cover */
    LFX_NEEDS_DIRECT_COMPILING,
    LFX_GATHERED,
    LFX_FAULTY /* or left out */
} lfx_progress;

typedef struct lfx_program_variant {
    lfx_progress progress;
    LFX_VEC(lfx_step) steps;
    LFX_VEC(lfx_versioned_step) versioned_steps;
    lfx_hash context;
    bool is_compiled;          /* this variant itself, and not only its units */
    uint32_t header;           /* the node of its capabilities and modes */
    lfx_hash lack;             /* stands for what it could not be gathered without */
    const char *direct_reason; /* NULL if it shares */
    lfx_words nodes;           /* all that it holds; a node comes after those it needs */
    lfx_words landmarks;       /* those that are variables, members, resources or its header */
    lfx_words late_nodes; /* the same, for what the linker declares, and last its entry point */
    lfx_words fields;     /* each flexible struct's node, inner ones first, then its fields' */
    lfx_words code;       /* the fragments of its functions, in order */
    uint32_t interface;
} lfx_program_variant;

typedef struct lfx_program_resource {
    const lfx_resource_info *info;
    uint32_t node; /* of its variable's id */
} lfx_program_resource;

/* What an engine sees of a variant. */
typedef struct lfx_interface {
    lfx_words resources;
    uint32_t workgroup[3];
    uint32_t unusual_header; /* its node, if it is unusual */
} lfx_interface;

typedef struct lfx_program_fault {
    lfx_diag diag;
    lfx_words variants;
    lfx_words units; /* in which it was found */
    uint64_t order;
} lfx_program_fault;

typedef struct lfx_shader_program {
    /* Filled by the caller, and then by lfx_program_start. */
    lfx_arena arena;
    const lfx_shader *shader;
    lfx_compile_options options;
    const char *direct_reason; /* if no variant is to share */
    lfx_supplied *supplied; /* by variant, if glslang is not to compile them; needs that reason */
    uint32_t count;
    lfx_value_index *examples; /* an assignment for each variant */

    /* Filled by lfx_compile_programs. */
    lfx_program_variant *variants;
    LFX_VEC(lfx_program_resource) resources;
    LFX_VEC(lfx_interface) interfaces;
    LFX_VEC(lfx_program_fault) faults; /* warnings too */
    uint32_t compilations;
    lfx_store store;
    uint32_t *first_id, bound; /* by range; see ids.h */

    /* Private. */
    const uint8_t *word_classes;
    LFX_VEC(lfx_known_unit) units;
    lfx_table unit_numbers;
    uint32_t threads;
    lfx_grain grain;
    bool blames_globals; /* a cut of this round has */
    bool has_started, has_errors, lost_trust, has_new_strict, is_finished;
} lfx_shader_program;

/* Adds to the shader's key space, so programs of one effect must start one at a time. */
void lfx_program_start(lfx_shader_program *program);

const lfx_value_index *lfx_program_example(const lfx_shader_program *program, uint32_t variant);
lfx_draft lfx_program_draft(const lfx_shader_program *program, uint32_t variant, lfx_arena *arena);

/* `threads` gives the job count and the listener, which hears of compilations. */
void lfx_compile_programs(lfx_shader_program **programs, uint32_t count, const lfx_batch *threads,
                          lfx_arena *scratch);
