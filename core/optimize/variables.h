/* variables.h: holds the values of variables, so that loads and stores need not be written.
 *
 * A variable is split into leaves, its scalars and vectors: a `mat3` has three. It stays in memory
 * if it has very many, if an index into it is not constant, or if a built-in takes its address. */
#pragma once
#include "optimize/ssa.h"

typedef struct lfx_leaf {
    uint32_t type;
    bool is_relaxed;
} lfx_leaf;

/* The leaves are a stack: those of the globals, and then those of each call that is under way. */
typedef struct lfx_variables {
    lfx_ssa *ssa;
    LFX_VEC(lfx_leaf) leaves;
    lfx_words values;   /* by leaf, in the current block */
    bool *needs_memory; /* by the source's id of a pointer */
} lfx_variables;

/* Finds what must stay in memory, and pushes the leaves of the globals. */
void lfx_variables_start(lfx_variables *variables, lfx_ssa *ssa);

/* Pushes the leaves of a type, as zeros, and returns the first. */
uint32_t lfx_variables_push(lfx_variables *variables, uint32_t type, bool is_relaxed);
uint32_t lfx_variables_get(lfx_variables *variables, uint32_t leaf, uint32_t type);
void lfx_variables_set(lfx_variables *variables, uint32_t leaf, uint32_t value);

/* Carries out an op that declares a variable, or uses one that is held. `id` is its result in the
 * source. Returns false for any other op. */
bool lfx_variables_run(lfx_variables *variables, const lfx_ssa_op *op, uint32_t id,
                       uint32_t *result);
