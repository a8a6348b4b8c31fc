/* cutter.h: what the parts of the cutter share. Private to this folder. */
#pragma once
#include "link/cut.h"

typedef struct lfx_cutter {
    lfx_store *store;
    lfx_arena *scratch;
    const lfx_draft *draft;
    const lfx_module *module;
    const lfx_outline *outline;
    lfx_cut *cut;
    lfx_reflector reflector;
    uint32_t *node_of; /* by id */
    bool *is_default;  /* by id: it only carries a uniform's initialiser */
    uint32_t marker, gathered_block;
    lfx_table initial_values; /* from a loose uniform's name to its constant */
    bool failed;
} lfx_cutter;

static inline void lfx_blame_globals(lfx_cutter *c, bool has_failed) {
    c->failed |= has_failed;
    c->cut->blames_globals |= has_failed;
}

/* The instructions of one part. */
typedef struct lfx_stretch {
    uint32_t unit;
    uint32_t first, end;
    uint32_t entry_label;
} lfx_stretch;

typedef LFX_VEC(lfx_stretch) lfx_stretches;

static inline bool lfx_is_in_function(const lfx_module *module, uint32_t id) {
    return module->defined_at[id] >= module->functions_at &&
           lfx_opcode(lfx_definition(module, id)) != SpvOpFunction;
}

/* divide.c: divides a body at its markers, and names its locals and loops. Returns the unit of the
 * function's head. */
uint32_t lfx_divide_body(lfx_cutter *c, lfx_stretch body, lfx_stretches *parts);

/* Appends an id of the module to a sketch. */
typedef void lfx_id_writer(void *context, lfx_sketch *sketch, lfx_section section, uint32_t id);

void lfx_copy_instruction(const lfx_cutter *c, lfx_sketch *sketch, lfx_section section,
                          lfx_instruction instruction, lfx_id_writer *write_id, void *context);
void lfx_copy_notes(const lfx_cutter *c, lfx_sketch *sketch, uint32_t id, lfx_id_writer *write_id,
                    void *context);

/* cut_globals.c: everything outside functions. */
uint32_t lfx_global_node(lfx_cutter *c, uint32_t id);
/* A variable in a function that several statements use. */
uint32_t lfx_local_node(lfx_cutter *c, uint32_t id, const lfx_mark *probe);
/* A loose uniform, or a field of a flexible struct. */
uint32_t lfx_member_node(lfx_cutter *c, uint32_t type, uint32_t member);
/* NULL unless the type is a flexible struct or block. */
const lfx_flexible *lfx_flexible_of(const lfx_cutter *c, uint32_t type);
/* A function's mangled name, without the members of the structs that it takes. */
const char *lfx_function_name(const lfx_cutter *c, uint32_t id);
uint32_t lfx_header_node(lfx_cutter *c);
/* The outputs that a declaration declares, or with NULL, that any does. */
uint32_t lfx_outputs_node(lfx_cutter *c, const lfx_declaration *declaration);
/* The capability that this instruction alone calls for, or 0. */
uint32_t lfx_capability_node(lfx_cutter *c, lfx_instruction instruction);
