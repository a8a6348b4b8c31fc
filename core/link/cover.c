/* cover.c: picks the variants to compile. The first round wants every unit. A unit can still come
 * out without code, as an overload that nothing calls does, so later rounds take one variant for
 * each lack. */
#include "link/greedy.h"
#include "link/steps.h"

/* Returns false if every unit has been compiled. */
static bool cover_all_units(lfx_shader_program *program, lfx_arena *scratch) {
    lfx_words *wanted = LFX_NEW(scratch, lfx_words, program->count);
    for (uint32_t v = 0; v < program->count; v++) {
        const lfx_program_variant *variant = &program->variants[v];
        if (variant->progress != LFX_NEEDS_UNITS)
            continue;
        LFX_RESERVE(scratch, wanted[v], variant->steps.count);
        LFX_EACH (const lfx_step, step, variant->steps) {
            if (step->part == 0 && !program->units.items[step->unit].has_compiled)
                LFX_PUSH(scratch, wanted[v], step->unit);
        }
    }
    const lfx_words cover = lfx_greedy_cover(scratch, wanted, program->count, program->units.count);
    LFX_EACH (const uint32_t, v, cover)
        program->variants[*v].progress = LFX_NEEDS_COMPILING;
    return cover.count > 0;
}

void lfx_choose_cover(lfx_shader_program *program, lfx_arena *scratch) {
    if (cover_all_units(program, scratch))
        return;
    lfx_table lacks = {0};
    for (uint32_t v = 0; v < program->count; v++) {
        lfx_program_variant *variant = &program->variants[v];
        if (variant->progress == LFX_NEEDS_UNITS &&
            lfx_table_add(scratch, &lacks, variant->lack, v + 1) == v + 1)
            variant->progress = LFX_NEEDS_COMPILING;
    }
}
