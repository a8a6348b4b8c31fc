#include "variants/closing.h"

#include <math.h>

#include "keys/walks.h"

/* Texts are compared by two polynomial hashes modulo a prime, which do not depend on where the
 * runs are cut: hash(ab) = hash(a) * base^length(b) + hash(b). */
#define PRIME ((UINT64_C(1) << 61) - 1)
static const lfx_hash base = {UINT64_C(0x0B504F333F9DE649), UINT64_C(0x1A827999FCEF3243)};

__extension__ typedef unsigned __int128 wide;

typedef struct stretch {
    lfx_set set;
    lfx_hash hash, scale;
} stretch;

typedef LFX_VEC(stretch) stretches;

typedef struct text_class {
    lfx_set set;
    lfx_hash text;
} text_class;

typedef LFX_VEC(text_class) text_classes;

static uint64_t multiply_add(uint64_t a, uint64_t b, uint64_t c) {
    wide full = (wide)a * b + c;
    uint64_t folded = (uint64_t)(full & PRIME) + (uint64_t)(full >> 61);
    return folded >= PRIME ? folded - PRIME : folded;
}

static lfx_hash extend(lfx_hash text, lfx_hash scale, lfx_hash more) {
    return (lfx_hash){multiply_add(text.low, scale.low, more.low),
                      multiply_add(text.high, scale.high, more.high)};
}

static void add_symbol(lfx_arena *scratch, stretches *all, lfx_set set, uint64_t symbol) {
    if (!all->count || LFX_LAST(*all).set != set)
        LFX_PUSH(scratch, *all, (stretch){.set = set, .scale = {1, 1}});
    stretch *last = &LFX_LAST(*all);
    last->hash = extend(last->hash, base, (lfx_hash){symbol, symbol});
    last->scale = extend(last->scale, base, (lfx_hash){0});
}

/* The version, then the live runs, with neighbours under one guard joined. */
static stretches stretches_of(lfx_arena *scratch, const lfx_closing_desc *desc) {
    stretches all = {0};
    for (uint32_t i = 0; i < desc->scan->versions.count; i++)
        add_symbol(scratch, &all, desc->scan->versions.items[i].set, (UINT64_C(1) << 32) + i);
    LFX_EACH (const lfx_live_run, run, *desc->runs) {
        for (uint32_t at = run->first; at < run->first + run->count; at++)
            add_symbol(scratch, &all, run->set, desc->scan->tokens.items[at].text);
    }
    return all;
}

static void split(lfx_space *space, lfx_arena *scratch, text_classes *classes, const stretch *next,
                  lfx_set allowed) {
    for (uint32_t i = 0, count = classes->count; i < count; i++) {
        text_class whole = classes->items[i];
        if (!lfx_set_meets(space, whole.set, next->set))
            continue;
        text_class inside = {whole.set, extend(whole.text, next->scale, next->hash)};
        if (!lfx_set_within(space, whole.set, next->set)) {
            text_class outside = {lfx_set_minus(space, whole.set, next->set), whole.text};
            inside.set = lfx_set_and(space, whole.set, next->set);
            if (!lfx_set_meets(space, inside.set, allowed))
                inside = outside;
            else if (lfx_set_meets(space, outside.set, allowed))
                LFX_PUSH(scratch, *classes, outside);
        }
        classes->items[i] = inside;
    }
}

static void merge(lfx_space *space, lfx_arena *scratch, text_classes *classes, lfx_table *seen) {
    uint32_t kept = 0;
    lfx_table_clear(seen);
    LFX_EACH (const text_class, each, *classes) {
        uint32_t first = lfx_table_add(scratch, seen, each->text, kept + 1) - 1;
        if (first == kept)
            classes->items[kept++] = *each;
        else
            classes->items[first].set = lfx_set_or(space, classes->items[first].set, each->set);
    }
    classes->count = kept;
}

bool lfx_close(lfx_space *space, lfx_arena *scratch, const lfx_closing_desc *desc,
               lfx_words *classes) {
    text_classes found = {0};
    lfx_table seen = {0};
    if (lfx_set_meets(space, desc->scan->known, desc->allowed))
        LFX_PUSH(scratch, found, (text_class){.set = desc->scan->known});
    stretches all = stretches_of(scratch, desc);
    LFX_EACH (const stretch, next, all) {
        split(space, scratch, &found, next, desc->allowed);
        /* Text that everyone gets cannot make two classes equal. */
        if (next->set != LFX_ALL)
            merge(space, scratch, &found, &seen);
        if (found.count > desc->most)
            return false;
    }
    LFX_EACH (const text_class, each, found)
        LFX_PUSH(space->arena, *classes, each->set);
    return true;
}

static lfx_hash text_at(const lfx_space *space, stretches all, const lfx_value *values) {
    lfx_hash text = {0};
    LFX_EACH (const stretch, next, all) {
        if (lfx_set_at(space, next->set, values))
            text = extend(text, next->scale, next->hash);
    }
    return text;
}

void lfx_key_costs(lfx_space *space, lfx_arena *scratch, const lfx_closing_desc *desc,
                   double *factors) {
    enum { SAMPLES = 48 };
    stretches all = stretches_of(scratch, desc);
    lfx_set usable = lfx_set_and(space, desc->allowed, desc->scan->known);
    lfx_value *values = LFX_NEW(scratch, lfx_value, space->key_count);
    lfx_table texts = {0};
    uint64_t seed = 0;
    for (uint32_t key = 0; key < space->key_count; key++)
        factors[key] = 1;
    for (int sample = 0; sample < SAMPLES && usable != LFX_EMPTY; sample++) {
        lfx_set_sample(space, usable, &seed, values);
        for (uint32_t key = 0; key < space->key_count; key++) {
            lfx_value sampled = values[key];
            lfx_table_clear(&texts);
            for (values[key] = 0; values[key] < space->keys[key].arity; values[key]++)
                if (lfx_set_at(space, usable, values))
                    lfx_table_add(scratch, &texts, text_at(space, all, values), 1);
            values[key] = sampled;
            factors[key] *= pow(texts.count, 1.0 / SAMPLES);
        }
    }
}
