/* liveness.h: finds, for each declaration, the key set in which the entry point can reach it.
 *
 * It goes by names: a call keeps every overload, and a local keeps a global of its name. That may
 * keep too much, never too little. */
#pragma once
#include "variants/declarations.h"

typedef struct lfx_live_run {
    uint32_t first, count;
    lfx_set set;
    uint32_t declaration;
} lfx_live_run;

typedef LFX_VEC(lfx_live_run) lfx_live_runs;

typedef struct lfx_liveness_desc {
    lfx_symbol entry;
    bool is_vertex;      /* where `varying` is an output */
    bool keep_dead_code; /* every declaration is live */
} lfx_liveness_desc;

/* The runs of the live declarations, in order. They live in the space's arena. */
lfx_live_runs lfx_find_live_runs(const lfx_scan *scan, const lfx_symbols *symbols, lfx_space *space,
                                 lfx_arena *scratch, const lfx_declarations *declarations,
                                 const lfx_liveness_desc *desc);
