/* tally.h: counts which modules have each node. */
#pragma once
#include "base/workers.h"

/* A task takes this many variants at a time, so that its tables are worth making. */
enum { LFX_VARIANTS_A_TASK = 128 };

/* Runs a batch whose `count` is of variants. Few are not worth a thread, and use `scratch`. */
void lfx_run_on_variants(lfx_batch batch, lfx_arena *scratch);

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
