/* tally.h: counts which modules have each node. */
#pragma once
#include "base/arena.h"

typedef struct lfx_node_use {
    uint32_t count; /* of the modules that have it */
    uint64_t which; /* equal for nodes that are in the same modules */
} lfx_node_use;

typedef struct lfx_tally {
    /* Filled by the caller. Each module has `lists_each` lists of nodes, which may overlap. */
    const lfx_words *lists;
    uint32_t lists_each, module_count, node_count;

    lfx_node_use *uses; /* by node */
    lfx_words ranked;   /* the nodes that are used, by first use */
} lfx_tally;

void lfx_tally_nodes(lfx_tally *tally, uint32_t threads, lfx_arena *arena);
