/* cover.c: greedy set cover. The first round wants every unit. A unit can still come out without
 * code, as an overload that nothing calls does, so later rounds take one variant for each lack. */
#include "link/steps.h"

static bool is_wanted(const lfx_program *program, const lfx_program_variant *variant,
                      const lfx_step *step) {
    return variant->progress == LFX_NEEDS_UNITS && step->part == 0 &&
           !program->units.items[step->unit].has_compiled;
}

static void cover_all_units(lfx_program *program, lfx_arena *scratch) {
    uint32_t *gains = LFX_NEW(scratch, uint32_t, program->count);
    lfx_words *holders = LFX_NEW(scratch, lfx_words, program->units.count);
    for (uint32_t v = 0; v < program->count; v++) {
        LFX_EACH (const lfx_step, step, program->variants[v].steps) {
            if (is_wanted(program, &program->variants[v], step)) {
                LFX_PUSH(scratch, holders[step->unit], v);
                gains[v]++;
            }
        }
    }
    for (;;) {
        uint32_t best = 0;
        for (uint32_t v = 1; v < program->count; v++)
            best = gains[v] > gains[best] ? v : best;
        if (!gains[best])
            return;
        program->variants[best].progress = LFX_NEEDS_COMPILING;
        LFX_EACH (const lfx_step, step, program->variants[best].steps) {
            LFX_EACH (const uint32_t, holder, holders[step->unit])
                gains[*holder]--;
            holders[step->unit].count = 0;
        }
    }
}

void lfx_choose_cover(lfx_program *program, lfx_arena *scratch) {
    if (program->rounds++ == 0) {
        cover_all_units(program, scratch);
        return;
    }
    lfx_table lacks = {0};
    for (uint32_t v = 0; v < program->count; v++) {
        lfx_program_variant *variant = &program->variants[v];
        if (variant->progress == LFX_NEEDS_UNITS &&
            lfx_table_add(scratch, &lacks, variant->lack, v + 1) == v + 1)
            variant->progress = LFX_NEEDS_COMPILING;
    }
}
