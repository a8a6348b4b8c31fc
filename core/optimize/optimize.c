#include "optimize/optimize.h"

#include "optimize/ssa.h"

/* A walk learns only at a loop's end which values the loop leaves alone, and it may make the index
 * of an array constant. The next walk gains by both. */
enum { MAX_ROUNDS = 4 };

lfx_words lfx_optimize(lfx_arena *arena, const uint32_t *words, size_t count) {
    lfx_words best = {0};
    lfx_words_append(arena, &best, words, count);
    for (int round = 0; round < MAX_ROUNDS; round++) {
        lfx_module module;
        if (!lfx_module_parse(arena, best.items, best.count, &module))
            lfx_give_up("this is not a SPIR-V module");
        lfx_ssa ssa;
        lfx_ssa_start(&ssa, arena, &module);
        if (!lfx_ssa_walk(&ssa))
            break;
        lfx_ssa_mark_live(&ssa);
        uint32_t before = best.count;
        best = lfx_ssa_write(&ssa);
        if (round > 0 && best.count == before)
            break;
    }
    return best;
}
