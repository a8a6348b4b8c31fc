/* units.c: the table of a program's units, and what each compilation adds to it. */
#include "link/steps.h"

#include <string.h>

uint32_t lfx_unit_number(lfx_shader_program *program, lfx_hash key, lfx_unit_kind kind) {
    uint32_t number =
        lfx_table_add(&program->arena, &program->unit_numbers, key, program->units.count + 1) - 1;
    if (number == program->units.count)
        LFX_PUSH(&program->arena, program->units, (lfx_known_unit){key, .cut.kind = kind});
    return number;
}

void lfx_go_direct(lfx_program_variant *variant, const char *reason) {
    variant->progress = LFX_NEEDS_DIRECT_COMPILING;
    variant->direct_reason = reason;
}

static void add_step(lfx_shader_program *program, lfx_program_variant *variant,
                     const lfx_unit *unit, uint32_t part) {
    uint32_t number = lfx_unit_number(program, unit->key, unit->kind);
    program->units.items[number].is_notable = unit->is_notable;
    if (unit->versions && unit->kind > LFX_HEAD_UNIT)
        LFX_PUSH(&program->arena, variant->versioned_steps,
                 (lfx_versioned_step){variant->steps.count, unit->versions});
    LFX_PUSH(&program->arena, variant->steps, (lfx_step){number, part});
}

void lfx_adopt_outline(lfx_shader_program *program, lfx_program_variant *variant,
                       const lfx_outline *outline) {
    if (outline->obstacle) {
        lfx_go_direct(variant, lfx_string(&program->arena, lfx_span_of(outline->obstacle)));
        return;
    }
    variant->progress = LFX_NEEDS_UNITS;
    variant->context = outline->context;
    variant->steps.count = variant->versioned_steps.count = 0;
    LFX_RESERVE(&program->arena, variant->steps, outline->units.count + 8);
    /* The header follows from the notable units, so the cover must have each combination. */
    lfx_unit combination = {.key = lfx_hash_add(outline->context, 0)};
    LFX_EACH (const lfx_unit, unit, outline->units) {
        if (unit->kind < LFX_HEAD_UNIT)
            add_step(program, variant, unit, 0);
        if (unit->is_notable)
            combination.key = lfx_hash_join(combination.key, unit->key);
    }
    add_step(program, variant, &combination, 0);
    LFX_EACH (const lfx_mark, mark, outline->marks) {
        const lfx_unit *unit = &outline->units.items[mark->unit];
        if (mark->local)
            continue;
        for (uint32_t i = 0; unit->kind == LFX_PROLOGUE_UNIT && i < outline->initialisers.count;
             i++)
            add_step(program, variant, &outline->units.items[outline->initialisers.items[i]], 0);
        add_step(program, variant, unit, mark->part);
    }
}

static uint32_t strict_number(lfx_shader_program *program, uint32_t number, uint64_t versions) {
    const lfx_known_unit loose = program->units.items[number];
    number = lfx_unit_number(program, lfx_hash_add(loose.key, versions), loose.cut.kind);
    program->units.items[number].is_notable = loose.is_notable;
    return number;
}

void lfx_use_strict_units(lfx_shader_program *program, lfx_program_variant *variant) {
    LFX_EACH (const lfx_versioned_step, it, variant->versioned_steps) {
        lfx_step *step = &variant->steps.items[it->step];
        if (program->units.items[step->unit].is_strict)
            step->unit = strict_number(program, step->unit, it->versions);
    }
}

static void record(lfx_shader_program *program, uint32_t number, const lfx_cut_unit *cut) {
    lfx_known_unit *known = &program->units.items[number];
    const lfx_words parts = cut->parts;
    known->has_compiled = true;
    if (!known->cut.parts.count) {
        known->cut.function = cut->function;
        known->cut.owner = cut->owner;
        lfx_words_append(&program->arena, &known->cut.parts, parts.items, parts.count);
    } else if (parts.count && !known->is_unreliable) {
        known->is_unreliable =
            parts.count != known->cut.parts.count ||
            memcmp(parts.items, known->cut.parts.items, parts.count * sizeof *parts.items) != 0;
        program->lost_trust |= known->is_unreliable;
    }
}

void lfx_adopt_cut(lfx_shader_program *program, lfx_program_variant *variant,
                   const lfx_outline *outline, const lfx_cut *cut) {
    variant->progress = LFX_NEEDS_UNITS;
    variant->is_compiled = true;
    variant->header = cut->header;
    if (!outline)
        variant->steps.count = variant->versioned_steps.count = 0;
    for (uint32_t i = 0; i < cut->units.count; i++) {
        const lfx_cut_unit *unit = &cut->units.items[i];
        /* Without an outline, a unit is known by its code. */
        lfx_hash key = outline ? outline->units.items[i].key : (lfx_hash){unit->parts.items[0], 0};
        uint32_t number = lfx_unit_number(program, key, unit->kind);
        const uint64_t versions = outline ? outline->units.items[i].versions : 0;
        if (versions && unit->kind > LFX_HEAD_UNIT)
            record(program, strict_number(program, number, versions), unit);
        if (versions && unit->is_strict) {
            program->has_new_strict |= !program->units.items[number].is_strict;
            program->units.items[number].is_strict = true;
        } else {
            record(program, number, unit);
        }
        if (!outline)
            LFX_PUSH(&program->arena, variant->steps, (lfx_step){number, 0});
    }
    LFX_EACH (const lfx_step, step, variant->steps)
        program->units.items[step->unit].has_compiled = true;
}
