/* faults.c: gathers each fault once, with the variants that have it. */
#include "base/sort.h"
#include "link/steps.h"

static const char *kept_string(lfx_shader_program *program, const char *string) {
    return string ? lfx_string(&program->arena, lfx_span_of(string)) : NULL;
}

static lfx_program_fault *fault_like(lfx_shader_program *program, const lfx_diag *diag) {
    LFX_EACH (lfx_program_fault, known, program->faults) {
        if (lfx_diag_find(&(lfx_diags){&known->diag, 1, 1}, diag))
            return known;
    }
    LFX_PUSH(&program->arena, program->faults, (lfx_program_fault){.order = UINT64_MAX});
    return &LFX_LAST(program->faults);
}

/* The innermost unit that has a token at the place, or NULL. */
static const lfx_unit *unit_at(const lfx_draft *draft, const lfx_outline *outline,
                               lfx_place place) {
    for (uint32_t i = outline->units.count; i-- > 0;) {
        const lfx_unit *unit = &outline->units.items[i];
        for (uint32_t at = unit->first; at < unit->end; at++) {
            const lfx_place *own = &lfx_draft_token(draft, at)->place;
            if (own->line == place.line && own->column == place.column &&
                own->inclusion == place.inclusion)
                return unit;
        }
    }
    return NULL;
}

void lfx_record_faults(lfx_shader_program *program, uint32_t variant, const lfx_draft *draft,
                       const lfx_outline *outline) {
    for (uint32_t i = 0; i < draft->diags.count; i++) {
        const lfx_diag *diag = &draft->diags.items[i];
        lfx_program_fault *fault = fault_like(program, diag);
        /* The first variant's wording stands, whichever thread came first. */
        uint64_t order = (uint64_t)variant << 32 | i;
        if (order < fault->order) {
            fault->order = order;
            fault->diag = *diag;
            fault->diag.message = kept_string(program, diag->message);
            fault->diag.help = kept_string(program, diag->help);
        }
        LFX_PUSH(&program->arena, fault->variants, variant);
        const lfx_unit *unit =
            outline && !diag->is_warning ? unit_at(draft, outline, diag->place) : NULL;
        if (unit) {
            uint32_t number = lfx_unit_number(program, unit->key, unit->kind);
            LFX_PUSH(&program->arena, fault->units, number);
        }
    }
}

void lfx_infer_faults(lfx_shader_program *program, lfx_arena *scratch) {
    LFX_EACH (lfx_program_fault, fault, program->faults) {
        bool *is_faulty = LFX_NEW(scratch, bool, program->units.count);
        LFX_EACH (const uint32_t, unit, fault->units)
            is_faulty[*unit] = true;
        for (uint32_t v = 0; v < program->count; v++) {
            bool has_it = false;
            LFX_EACH (const lfx_step, step, program->variants[v].steps)
                has_it |= is_faulty[step->unit];
            if (has_it && program->variants[v].progress == LFX_NEEDS_UNITS)
                LFX_PUSH(&program->arena, fault->variants, v);
        }
    }
    for (uint32_t v = 0; v < program->count; v++)
        if (program->variants[v].progress == LFX_NEEDS_UNITS)
            program->variants[v].progress = LFX_FAULTY;
}

static int by_order(const void *left, const void *right) {
    const lfx_program_fault *a = left, *b = right;
    return a->order < b->order ? -1 : 1;
}

void lfx_sort_faults(lfx_shader_program *program) {
    lfx_sort(program->faults.items, program->faults.count, sizeof(lfx_program_fault), by_order);
}
