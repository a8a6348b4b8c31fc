/* cover.c: picks the variants to compile.
 *
 * If the variants have the units {a, b}, {a, c} and {a, b, d}, the third is picked for its three
 * units, and then the second for c. A unit can still come out without code, as an overload that
 * nothing calls does, so later rounds take one variant for each lack. */
#include "base/workers.h"
#include "link/greedy.h"
#include "link/steps.h"

typedef struct covering {
    const lfx_shader_program *program;
    lfx_arena *arena;
    bool *is_covered;  /* by unit */
    lfx_words *wanted; /* by variant */
} covering;

typedef struct wanting {
    covering *all;
    uint32_t variant;
    lfx_words units;
} wanting;

static void keep_wanted(void *context) {
    const wanting *w = context;
    lfx_words_append(w->all->arena, &w->all->wanted[w->variant], w->units.items, w->units.count);
}

static void list_wanted(void *context, uint32_t first, uint32_t end, lfx_arena *scratch) {
    wanting w = {context, .variant = first};
    const lfx_shader_program *program = w.all->program;
    for (; w.variant < end; w.variant++) {
        if (program->variants[w.variant].progress != LFX_NEEDS_UNITS)
            continue;
        w.units.count = 0;
        LFX_EACH (const lfx_step, step, program->variants[w.variant].steps) {
            if (step->part == 0 && !w.all->is_covered[step->unit])
                LFX_PUSH(scratch, w.units, step->unit);
        }
        lfx_locked(keep_wanted, &w);
    }
}

/* At the start every unit is wanted, so the longest variant is the first pick. Taking it at once
 * leaves the others little to list. */
static bool pick_longest(lfx_shader_program *program, bool *is_covered) {
    lfx_program_variant *longest = NULL;
    for (uint32_t v = 0; v < program->count; v++) {
        lfx_program_variant *variant = &program->variants[v];
        if (variant->progress == LFX_NEEDS_UNITS &&
            (!longest || variant->steps.count > longest->steps.count))
            longest = variant;
    }
    if (!longest || program->compilations)
        return false;
    longest->progress = LFX_NEEDS_COMPILING;
    LFX_EACH (const lfx_step, step, longest->steps)
        is_covered[step->unit] = true;
    return true;
}

/* Returns false if every unit has been compiled. */
static bool cover_all_units(lfx_shader_program *program, lfx_arena *scratch) {
    covering all = {program, scratch, LFX_NEW(scratch, bool, program->units.count),
                    LFX_NEW(scratch, lfx_words, program->count)};
    for (uint32_t unit = 0; unit < program->units.count; unit++)
        all.is_covered[unit] = program->units.items[unit].has_compiled;
    const bool has_picked = pick_longest(program, all.is_covered);
    lfx_run_ranges(program->count, program->threads, &all, list_wanted, scratch);
    const lfx_words cover =
        lfx_greedy_cover(scratch, all.wanted, program->count, program->units.count);
    LFX_EACH (const uint32_t, v, cover)
        program->variants[*v].progress = LFX_NEEDS_COMPILING;
    return has_picked || cover.count > 0;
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
