#include "source/scanner.h"

void lfx_scan_fault(lfx_scan *scan, lfx_space *space, lfx_set allowed, lfx_diag fault) {
    lfx_diag *twin = lfx_diag_find(&scan->diags, &fault);
    if (twin)
        twin->when = lfx_set_or(space, twin->when, fault.when);
    else if (lfx_set_meets(space, fault.when, allowed))
        LFX_PUSH(space->arena, scan->diags, fault);
    if (!fault.is_warning)
        scan->known = lfx_set_minus(space, scan->known, fault.when);
}

void lfx_report(lfx_scanner *s, lfx_diag fault) {
    enum { MAX_FAULTS = 100 };
    if (s->scan->diags.count < MAX_FAULTS)
        lfx_scan_fault(s->scan, s->space, s->desc->allowed, fault);
    else if (!fault.is_warning && lfx_set_meets(s->space, fault.when, s->desc->allowed))
        lfx_give_up("too many faults; the rest of this shader was not read");
    else if (!fault.is_warning)
        s->scan->known = lfx_set_minus(s->space, s->scan->known, fault.when);
}

void lfx_fault(lfx_scanner *s, lfx_set set, lfx_place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = lfx_vformat(s->sources->arena, format, arguments);
    va_end(arguments);
    lfx_report(s, (lfx_diag){.place = place, .message = message, .when = set});
}

void lfx_spend(lfx_scanner *s, size_t work) {
    s->work += work;
    if (s->work > LFX_MAX_EXPANDED_TOKENS)
        lfx_give_up("includes and macros expand past the limit of %d tokens",
                    LFX_MAX_EXPANDED_TOKENS);
}

void lfx_nest(lfx_scanner *s) {
    if (++s->nesting > LFX_MAX_MACRO_DEPTH)
        lfx_give_up("macro arguments or parentheses nest past the limit of %d",
                    LFX_MAX_MACRO_DEPTH);
}

void lfx_items_add(lfx_scanner *s, lfx_items *items, lfx_token token, lfx_set set,
                   const lfx_hidden *hidden) {
    lfx_spend(s, 1);
    lfx_item *item = LFX_NEW(s->scratch, lfx_item, 1);
    *item = (lfx_item){.token = token, .set = set, .hidden = hidden};
    *(items->last ? &items->last->next : &items->first) = item;
    items->last = item;
}

lfx_items lfx_items_of(lfx_scanner *s, lfx_line line, uint32_t inclusion, lfx_set set) {
    lfx_items items = {0};
    LFX_EACH (const lfx_token, token, line) {
        lfx_items_add(s, &items, *token, set, NULL);
        items.last->token.place.inclusion = inclusion;
    }
    return items;
}

lfx_words lfx_items_parts(lfx_scanner *s, const lfx_item *first, lfx_set set) {
    lfx_words parts = {0};
    LFX_PUSH(s->scratch, parts, set);
    for (const lfx_item *item = first; item; item = item->next) {
        if (item->set == set)
            continue;
        lfx_spend(s, parts.count);
        for (uint32_t i = 0, count = parts.count; i < count; i++) {
            lfx_set whole = parts.items[i], inside = lfx_set_and(s->space, whole, item->set);
            if (inside != LFX_EMPTY && inside != whole) {
                parts.items[i] = inside;
                LFX_PUSH(s->scratch, parts, lfx_set_minus(s->space, whole, inside));
            }
        }
    }
    return parts;
}

lfx_line lfx_items_line(lfx_scanner *s, const lfx_item *first, lfx_set part) {
    lfx_tokens tokens = {0};
    for (const lfx_item *item = first; item; item = item->next)
        if (lfx_set_meets(s->space, item->set, part))
            LFX_PUSH(s->scratch, tokens, item->token);
    return (lfx_line){tokens.items, tokens.count};
}

void lfx_emit(lfx_scanner *s, lfx_token token, lfx_set set) {
    lfx_scan *scan = s->scan;
    if (!scan->runs.count || LFX_LAST(scan->runs).set != set)
        LFX_PUSH(s->sources->arena, scan->runs, (lfx_token_run){scan->tokens.count, 0, set});
    LFX_LAST(scan->runs).count++;
    LFX_PUSH(s->sources->arena, scan->tokens, token);
}
