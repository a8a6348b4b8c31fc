/* flow.h: makes blocks and the branches between them. Where paths meet with different values of a
 * leaf, it makes a phi. */
#pragma once
#include "optimize/variables.h"

/* A selection or a loop whose merge block is still to come. */
typedef struct lfx_construct {
    lfx_ssa_block *header, *merge, *continuing;
    bool has_returns; /* an inlined `return` has broken out of it */
} lfx_construct;

typedef struct lfx_flow {
    lfx_ssa *ssa;
    lfx_variables variables;
    LFX_VEC(lfx_construct) open;
    uint32_t source_label; /* of the block that is being read */
    size_t values_held;    /* by all edges so far */
    bool has_failed;
} lfx_flow;

lfx_ssa_block *lfx_flow_new_block(lfx_flow *flow, lfx_instruction source);

/* Makes the block current, if any path leads to it, and says whether one does. Blocks must come in
 * an order in which only a loop's last branch leads back. */
bool lfx_flow_begin(lfx_flow *flow, lfx_ssa_block *block);

/* Ends the current block. `merge` is NULL, or makes it the header of a construct. */
void lfx_flow_end(lfx_flow *flow, const lfx_ssa_op *merge, lfx_ssa_op exit);
void lfx_flow_branch(lfx_flow *flow, const lfx_ssa_block *to);
