#include "link/join.h"

#include <stdatomic.h>

#include "base/workers.h"

enum { UNSEEN, MIXED = INT32_MAX };

typedef struct atom {
    atomic_uint before, after; /* its only neighbours, counted from 1, or MIXED */
    uint32_t piece;            /* if one starts here */
} atom;

typedef struct joiner {
    const lfx_joining *in;
    lfx_arena *arena;
    atom *atoms;
    lfx_linked out;
} joiner;

static void meet(atomic_uint *neighbour, unsigned met) {
    unsigned known = atomic_load_explicit(neighbour, memory_order_relaxed);
    if (known == met || known == MIXED)
        return;
    if (known == UNSEEN && atomic_compare_exchange_strong(neighbour, &known, met))
        return;
    if (known != met)
        atomic_store(neighbour, MIXED);
}

static void find_neighbours(void *context, uint32_t first, uint32_t end, lfx_arena *scratch) {
    const joiner *j = context;
    for (uint32_t module = first; module < end; module++) {
        const lfx_words list = j->in->list(j->in->context, module, scratch);
        for (uint32_t i = 0; i < list.count; i++) {
            meet(&j->atoms[list.items[i]].before, i ? list.items[i - 1] + 1 : MIXED);
            meet(&j->atoms[list.items[i]].after,
                 i + 1 < list.count ? list.items[i + 1] + 1 : MIXED);
        }
    }
}

static bool is_joined_to_next(const joiner *j, uint32_t index) {
    unsigned next = j->atoms[index].after;
    return next != MIXED && j->atoms[next - 1].before != MIXED;
}

static lfx_span joined_from(const joiner *j, const lfx_span *parts, uint32_t at) {
    lfx_text bytes = {0};
    for (; is_joined_to_next(j, at); at = j->atoms[at].after - 1)
        lfx_append(j->arena, &bytes, parts[at]);
    lfx_append(j->arena, &bytes, parts[at]);
    return lfx_text_span(&bytes);
}

static void make_pieces(joiner *j) {
    for (uint32_t first = 0; first < j->in->atom_count; first++) {
        unsigned before = j->atoms[first].before;
        if (before == UNSEEN || (before != MIXED && is_joined_to_next(j, before - 1)))
            continue;
        LFX_PUSH(j->arena, j->out.pieces, joined_from(j, j->in->atoms, first));
        if (j->in->marks)
            LFX_PUSH(j->arena, j->out.marks, joined_from(j, j->in->marks, first));
        j->atoms[first].piece = j->out.pieces.count;
    }
}

typedef struct listing {
    joiner *joiner;
    uint32_t module;
    lfx_words pieces;
} listing;

static void keep_pieces(void *context) {
    const listing *l = context;
    lfx_words_append(l->joiner->arena, &l->joiner->out.modules[l->module], l->pieces.items,
                     l->pieces.count);
}

static void list_pieces(void *context, uint32_t first, uint32_t end, lfx_arena *scratch) {
    joiner *j = context;
    for (uint32_t module = first; module < end; module++) {
        const lfx_words list = j->in->list(j->in->context, module, scratch);
        listing l = {j, module, .pieces.items = LFX_NEW(scratch, uint32_t, list.count)};
        LFX_EACH (const uint32_t, each, list) {
            if (j->atoms[*each].piece)
                l.pieces.items[l.pieces.count++] = j->atoms[*each].piece;
        }
        lfx_locked(keep_pieces, &l);
    }
}

lfx_linked lfx_join(const lfx_joining *joining, lfx_arena *arena) {
    const uint32_t count = joining->module_count;
    joiner j = {joining, arena, LFX_NEW(arena, atom, joining->atom_count),
                .out.modules = LFX_NEW(arena, lfx_words, count)};
    lfx_run_ranges(count, joining->threads, &j, find_neighbours, arena);
    make_pieces(&j);
    lfx_run_ranges(count, joining->threads, &j, list_pieces, arena);
    return j.out;
}
