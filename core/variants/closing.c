#include "variants/closing.h"

#include <math.h>
#include <string.h>

#include "base/bits.h"
#include "base/sort.h"
#include "keys/tuples.h"
#include "keys/walks.h"

/* Texts are compared by two polynomial hashes modulo a prime, which do not depend on where the
 * runs are cut: hash(ab) = hash(a) * base^length(b) + hash(b). */
static const lfx_hash base = {UINT64_C(0x0B504F333F9DE649), UINT64_C(0x1A827999FCEF3243)};

typedef struct stretch {
    lfx_set set;
    uint32_t length;
    uint64_t weight;
    lfx_hash hash, scale;
} stretch;

typedef struct class_text {
    lfx_hash hash;
    uint32_t length;
    uint64_t weight; /* a sum over its tokens, which an edit to code that two texts share keeps in
                        order */
    uint32_t label;  /* only while sorting */
    const lfx_value_index *example;
} class_text;

typedef LFX_VEC(stretch) stretches;

/* Neighbouring stretches that exclude each other, such as the values of a key in code. */
typedef struct step {
    lfx_set choice; /* leaf N picks `options[N - 1]` */
    const stretch *options;
    uint32_t test; /* the position of `choice` among the distinct ones */
} step;

typedef LFX_VEC(step) steps;

typedef struct closer {
    lfx_space *space;
    lfx_arena *scratch;
    lfx_arena work; /* of one regrouping */
    const lfx_closing_desc *desc;
    lfx_set diagram;           /* from an assignment to its class, counted from 1 */
    LFX_VEC(class_text) texts; /* of each class, so far */
    lfx_words leaves; /* for each class, one more than the leaf that a walk found it with */
    lfx_table seen;
    steps steps;
    lfx_labelled_tuples ways; /* a leaf for each of the tests, and the class */
    lfx_words tests;          /* where the text is known, and then the distinct choices */
} closer;

static lfx_hash extend(lfx_hash text, lfx_hash scale, lfx_hash more) {
    return (lfx_hash){lfx_multiply_add_61(text.low, scale.low, more.low),
                      lfx_multiply_add_61(text.high, scale.high, more.high)};
}

static void add_symbol(lfx_arena *scratch, stretches *all, lfx_set set, lfx_hash symbol) {
    if (!all->count || LFX_LAST(*all).set != set)
        LFX_PUSH(scratch, *all, (stretch){.set = set, .scale = {1, 1}});
    stretch *last = &LFX_LAST(*all);
    last->hash =
        extend(last->hash, base, (lfx_hash){symbol.low % LFX_PRIME_61, symbol.high % LFX_PRIME_61});
    last->length++;
    last->weight += symbol.low >> 32;
    last->scale = extend(last->scale, base, (lfx_hash){0});
}

/* The version, then the live runs, with neighbours under one guard joined. */
static stretches stretches_of(lfx_arena *scratch, const lfx_closing_desc *desc) {
    stretches all = {0};
    LFX_EACH (const lfx_version_set, each, desc->scan->versions)
        add_symbol(scratch, &all, each->set,
                   lfx_hash_string(lfx_version_text(scratch, each->version)));
    /* By spelling, because a symbol's number depends on what else has been read. */
    lfx_hash *spelled = LFX_NEW(scratch, lfx_hash, desc->symbols->spellings.count);
    LFX_EACH (const lfx_live_run, run, *desc->runs) {
        for (uint32_t at = run->first; at < run->first + run->count; at++) {
            lfx_symbol symbol = desc->scan->tokens.items[at].text;
            if (!spelled[symbol].low)
                spelled[symbol] = lfx_hash_string(lfx_spelling(desc->symbols, symbol));
            add_symbol(scratch, &all, run->set, spelled[symbol]);
        }
    }
    return all;
}

static steps steps_of(lfx_space *space, lfx_arena *scratch, const lfx_closing_desc *desc) {
    stretches all = stretches_of(scratch, desc);
    lfx_set *sets = LFX_NEW(scratch, lfx_set, all.count);
    steps found = {0};
    for (uint32_t first = 0, end = 0; first < all.count; first = end) {
        lfx_set taken = LFX_EMPTY;
        for (; end < all.count && end - first < UINT16_MAX &&
               !lfx_set_meets(space, taken, all.items[end].set);
             end++) {
            sets[end] = all.items[end].set;
            taken = lfx_set_or(space, taken, sets[end]);
        }
        LFX_PUSH(scratch, found,
                 (step){.choice = lfx_set_index(space, sets + first, end - first),
                        .options = all.items + first});
    }
    return found;
}

static class_text after(class_text text, const step *next, uint32_t leaf) {
    if (!leaf)
        return text;
    const stretch *more = &next->options[leaf - 1];
    return (class_text){.hash = extend(text.hash, more->scale, more->hash),
                        .length = text.length + more->length,
                        .weight = text.weight + more->weight};
}

/* Notes the leaf of `choice` that each class has. Returns false if a class has two. */
static bool note_leaves(closer *c, lfx_set classes, lfx_set choice) {
    if (classes == LFX_EMPTY)
        return true;
    if (lfx_is_leaf(classes)) {
        uint32_t *noted = &c->leaves.items[classes - 1];
        *noted = *noted ? *noted : choice + 1;
        return lfx_is_leaf(choice) && *noted == choice + 1;
    }
    uint32_t fresh = c->seen.count + 1;
    if (lfx_table_add(c->scratch, &c->seen, lfx_pair_id(classes, choice), fresh) != fresh)
        return true;
    uint32_t key = lfx_top_key(c->space, classes, choice);
    for (uint32_t value = 0; value < c->space->keys[key].arity; value++)
        if (!note_leaves(c, lfx_set_branch(c->space, classes, key, value),
                         lfx_set_branch(c->space, choice, key, value)))
            return false;
    return true;
}

/* Most steps test what an earlier one did, and so only add to each class's text. */
static bool extend_whole_classes(closer *c, const step *next) {
    const bool is_for_all = next->choice == LFX_ALL;
    if (!is_for_all) {
        LFX_RESERVE(c->scratch, c->leaves, c->texts.count);
        memset(c->leaves.items, 0, c->texts.count * sizeof *c->leaves.items);
        lfx_table_clear(&c->seen);
        if (!note_leaves(c, c->diagram, next->choice))
            return false;
    }
    for (uint32_t i = 0; i < c->texts.count; i++)
        c->texts.items[i] = after(c->texts.items[i], next, is_for_all ? 1 : c->leaves.items[i] - 1);
    return true;
}

/* Splits the classes by a step, drops the parts that nothing allowed is in, and merges equal texts.
 */
static void regroup(closer *c, const step *next) {
    lfx_arena *work = &c->work;
    lfx_words parts = {0};
    lfx_set split = lfx_set_split(c->space, work, c->diagram, next->choice, &parts);
    bool *is_allowed = LFX_NEW(work, bool, parts.count / 2 + 1);
    lfx_set_leaves(c->space, work, split, c->desc->allowed, is_allowed);

    const class_text *before = lfx_copy(work, c->texts.items, c->texts.count * sizeof *before);
    lfx_words labels = {0};
    lfx_table by_text = {0};
    c->texts.count = 0;
    for (uint32_t i = 0; i < parts.count / 2; i++) {
        class_text text = after(before[parts.items[2 * i] - 1], next, parts.items[2 * i + 1]);
        uint32_t label =
            is_allowed[i + 1] ? lfx_table_add(work, &by_text, text.hash, c->texts.count + 1) : 0;
        if (label > c->texts.count)
            LFX_PUSH(c->scratch, c->texts, text);
        LFX_PUSH(work, labels, label);
    }
    c->diagram = lfx_set_relabel(c->space, split, labels);
    lfx_arena_release(work);
}

static int compare_texts(const void *first, const void *second) {
    const class_text *a = first, *b = second;
    if (a->length != b->length)
        return a->length < b->length ? -1 : 1;
    if (a->weight != b->weight)
        return a->weight < b->weight ? -1 : 1;
    if (a->hash.low != b->hash.low)
        return a->hash.low < b->hash.low ? -1 : 1;
    return (a->hash.high > b->hash.high) - (a->hash.high < b->hash.high);
}

/* Returns each class's new number. */
static lfx_words sort_classes(closer *c) {
    const uint32_t count = c->texts.count;
    for (uint32_t i = 0; i < count; i++)
        c->texts.items[i].label = i;
    lfx_sort(c->texts.items, count, sizeof *c->texts.items, compare_texts);
    lfx_words labels = {LFX_NEW(c->scratch, uint32_t, count), count, count};
    for (uint32_t i = 0; i < count; i++)
        labels.items[c->texts.items[i].label] = i + 1;
    return labels;
}

static const lfx_value_index *keep_example(const closer *c, const lfx_value_index *example) {
    return lfx_copy(c->space->arena, example, c->space->key_count * sizeof *example);
}

static bool note_example(void *context, const lfx_set *class, const lfx_value_index *example) {
    closer *c = context;
    if (*class)
        c->texts.items[*class - 1].example = keep_example(c, example);
    return true;
}

static void close_step_by_step(closer *c) {
    c->diagram = c->desc->scan->known;
    c->texts.count = 0;
    LFX_PUSH(c->scratch, c->texts, (class_text){0});
    LFX_EACH (const step, next, c->steps) {
        if (!extend_whole_classes(c, next))
            regroup(c, next);
        if (c->texts.count > c->desc->most)
            return;
    }
    /* Steps that split no class may still have made texts equal. */
    static const stretch nothing = {.set = LFX_ALL, .scale = {1, 1}};
    regroup(c, &(step){.choice = LFX_ALL, .options = &nothing});
    c->diagram = lfx_set_relabel(c->space, c->diagram, sort_classes(c));
    const lfx_words diagrams = {&c->diagram, 1, 1};
    if (!lfx_each_tuple(c->space, &c->work, diagrams, c->desc->allowed, note_example, c))
        lfx_give_up("the keys' conditions are too entangled to find an example of each variant");
}

static bool note_way(void *context, const lfx_set *leaves, const lfx_value_index *example) {
    enum { WAYS_TO_A_TEXT = 8, LEAST_WAYS = 4096 };
    closer *c = context;
    class_text text = {0};
    LFX_EACH (const step, next, c->steps)
        text = after(text, next, leaves[next->test]);
    uint32_t label = lfx_table_add(c->scratch, &c->seen, text.hash, c->texts.count + 1);
    if (label > c->texts.count) {
        text.example = keep_example(c, example);
        LFX_PUSH(c->scratch, c->texts, text);
    }
    lfx_leaf *kept = LFX_NEW(&c->work, lfx_leaf, c->tests.count);
    for (uint32_t test = 0; test < c->tests.count; test++)
        kept[test] = (lfx_leaf)leaves[test];
    LFX_PUSH(&c->work, c->ways, (lfx_labelled_tuple){kept, label});
    return c->texts.count <= c->desc->most &&
           c->ways.count < c->texts.count * WAYS_TO_A_TEXT + LEAST_WAYS;
}

/* Returns false if the ways are too many. */
static bool close_way_by_way(closer *c) {
    const lfx_set known = c->desc->scan->known;
    lfx_table positions = {0};
    LFX_PUSH(c->scratch, c->tests, known);
    LFX_EACH (step, next, c->steps) {
        next->test =
            lfx_table_add(&c->work, &positions, lfx_pair_id(next->choice, 0), c->tests.count);
        if (next->test == c->tests.count)
            LFX_PUSH(c->scratch, c->tests, next->choice);
    }
    const lfx_set usable = lfx_set_and(c->space, c->desc->allowed, known);
    if (!lfx_each_tuple(c->space, &c->work, c->tests, usable, note_way, c))
        return c->texts.count > c->desc->most;
    const lfx_words labels = sort_classes(c);
    LFX_EACH (lfx_labelled_tuple, way, c->ways)
        way->label = labels.items[way->label - 1];
    return lfx_label_tuples(c->space, &c->work, c->tests, c->ways, c->desc->permitted, &c->diagram);
}

static void find_classes(void *context) {
    closer *c = context;
    c->steps = steps_of(c->space, c->scratch, c->desc);
    if (!close_way_by_way(c))
        close_step_by_step(c);
}

bool lfx_find_classes(lfx_space *space, lfx_arena *scratch, const lfx_closing_desc *desc,
                      lfx_set *diagram, lfx_classes *classes, lfx_hash *digest) {
    if (!lfx_set_meets(space, desc->scan->known, desc->allowed))
        return true;
    closer c = {.space = space, .scratch = scratch, .desc = desc};
    lfx_failure failure;
    bool finished = lfx_guard(find_classes, &c, &failure);
    lfx_arena_release(&c.work);
    if (!finished)
        lfx_give_up("%s", failure.message);
    if (c.texts.count > desc->most)
        return false;
    *diagram = c.diagram;
    LFX_EACH (const class_text, text, c.texts) {
        LFX_PUSH(space->arena, *classes, text->example);
        *digest = lfx_hash_join(*digest, text->hash);
    }
    return true;
}

static lfx_hash text_at(const lfx_space *space, steps all, const lfx_value_index *values) {
    class_text text = {0};
    LFX_EACH (const step, next, all)
        text = after(text, next, lfx_set_at(space, next->choice, values));
    return text.hash;
}

void lfx_key_costs(lfx_space *space, lfx_arena *scratch, const lfx_closing_desc *desc,
                   double *factors) {
    enum { SAMPLES = 48 };
    steps all = steps_of(space, scratch, desc);
    lfx_set usable = lfx_set_and(space, desc->allowed, desc->scan->known);
    lfx_value_index *values = LFX_NEW(scratch, lfx_value_index, space->key_count);
    lfx_table texts = {0};
    uint64_t seed = 0;
    for (uint32_t key = 0; key < space->key_count; key++)
        factors[key] = 1;
    for (int sample = 0; sample < SAMPLES && usable != LFX_EMPTY; sample++) {
        lfx_set_sample(space, usable, &seed, values);
        for (uint32_t key = 0; key < space->key_count; key++) {
            lfx_value_index sampled = values[key];
            lfx_table_clear(&texts);
            for (values[key] = 0; values[key] < space->keys[key].arity; values[key]++)
                if (lfx_set_at(space, usable, values))
                    lfx_table_add(scratch, &texts, text_at(space, all, values), 1);
            values[key] = sampled;
            factors[key] *= pow(texts.count, 1.0 / SAMPLES);
        }
    }
}
