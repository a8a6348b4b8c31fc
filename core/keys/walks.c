#include "keys/walks.h"

#include "base/hash.h"

typedef struct walk {
    lfx_space *space;
    lfx_arena *scratch;
    lfx_table seen; /* from one or two diagrams to the result plus one */
    lfx_words labels;
    lfx_words *pairs;
} walk;

typedef struct counting {
    const lfx_space *space;
    lfx_arena *scratch;
    lfx_table seen;
    LFX_VEC(double) sizes;
} counting;

/* Counts over the keys from `level` down. */
static double size_from(counting *c, lfx_set set, uint32_t level) {
    const lfx_space *space = c->space;
    if (set == LFX_EMPTY)
        return 0;
    uint32_t top =
        lfx_is_leaf(set) ? space->key_count : space->level_of_key[lfx_node_key(space, set)];
    double skipped = 1;
    for (; level < top; level++)
        skipped *= space->keys[space->key_at_level[level]].arity;
    if (lfx_is_leaf(set))
        return skipped;

    uint32_t known = lfx_table_get(&c->seen, (lfx_hash){set, 0});
    if (!known) {
        double size = 0;
        for (uint32_t value = 0; value < space->keys[lfx_node_key(space, set)].arity; value++)
            size += size_from(c, lfx_node_child(space, set, value), top + 1);
        LFX_PUSH(c->scratch, c->sizes, size);
        known = lfx_table_add(c->scratch, &c->seen, (lfx_hash){set, 0}, c->sizes.count);
    }
    return skipped * c->sizes.items[known - 1];
}

double lfx_set_size(const lfx_space *space, lfx_arena *scratch, lfx_set set) {
    return size_from(&(counting){.space = space, .scratch = scratch}, set, 0);
}

/* Moves each key on from its value in `values` only as far as membership needs. */
static void steer_into(const lfx_space *space, lfx_set set, lfx_value *values) {
    while (!lfx_is_leaf(set)) {
        uint32_t key = lfx_node_key(space, set);
        while (lfx_node_child(space, set, values[key]) == LFX_EMPTY)
            values[key] = (lfx_value)((values[key] + 1) % space->keys[key].arity);
        set = lfx_node_child(space, set, values[key]);
    }
}

void lfx_set_example(const lfx_space *space, lfx_set set, lfx_value *values) {
    for (uint32_t key = 0; key < space->key_count; key++)
        values[key] = space->keys[key].preferred;
    steer_into(space, set, values);
}

void lfx_set_sample(const lfx_space *space, lfx_set set, uint64_t *seed, lfx_value *values) {
    for (uint32_t key = 0; key < space->key_count; key++) {
        *seed = lfx_hash_add((lfx_hash){*seed, 0}, key).low;
        values[key] = (lfx_value)(*seed % space->keys[key].arity);
    }
    steer_into(space, set, values);
}

typedef lfx_set (*step)(walk *w, lfx_set a, lfx_set b);

static uint32_t level_of(const lfx_space *space, lfx_set set) {
    return lfx_is_leaf(set) ? UINT32_MAX : space->level_of_key[lfx_node_key(space, set)];
}

/* The node whose children are `next` of the children of `a` and `b`, one of which is a node. */
static lfx_set rebuild(walk *w, step next, lfx_set a, lfx_set b) {
    lfx_hash id = {(uint64_t)a << 32 | b, 0};
    uint32_t known = lfx_table_get(&w->seen, id);
    if (known)
        return known - 1;
    lfx_space *space = w->space;
    uint32_t level_a = level_of(space, a), level_b = level_of(space, b);
    uint32_t key = lfx_node_key(space, level_a <= level_b ? a : b);
    lfx_set *children = LFX_NEW(w->scratch, lfx_set, space->keys[key].arity);
    for (uint32_t value = 0; value < space->keys[key].arity; value++)
        children[value] = next(w, level_a <= level_b ? lfx_node_child(space, a, value) : a,
                               level_b <= level_a ? lfx_node_child(space, b, value) : b);
    return lfx_table_add(w->scratch, &w->seen, id, lfx_set_node(space, key, children) + 1) - 1;
}

static lfx_set relabel(walk *w, lfx_set diagram, lfx_set unused) {
    if (!lfx_is_leaf(diagram))
        return rebuild(w, relabel, diagram, unused);
    return diagram && diagram <= w->labels.count ? w->labels.items[diagram - 1] : 0;
}

lfx_set lfx_set_relabel(lfx_space *space, lfx_arena *scratch, lfx_set diagram, lfx_words labels) {
    return relabel(&(walk){.space = space, .scratch = scratch, .labels = labels}, diagram, 0);
}

static lfx_set pair(walk *w, lfx_set a, lfx_set b) {
    if (!a || !b)
        return 0;
    if (!lfx_is_leaf(a) || !lfx_is_leaf(b))
        return rebuild(w, pair, a, b);
    uint32_t fresh = w->pairs->count / 2 + 1;
    uint32_t label =
        lfx_table_add(w->scratch, &w->seen, (lfx_hash){(uint64_t)a << 32 | b, 0}, fresh);
    if (label == fresh)
        lfx_words_append(w->scratch, w->pairs, (uint32_t[]){a, b}, 2);
    if (label > LFX_LAST_LABEL)
        lfx_give_up("the stages have too many pairs of variants");
    return label;
}

lfx_set lfx_set_pair(lfx_space *space, lfx_arena *scratch, lfx_set a, lfx_set b, lfx_words *pairs) {
    return pair(&(walk){.space = space, .scratch = scratch, .pairs = pairs}, a, b);
}

/* Joining halves keeps the intermediate diagrams small. */
static lfx_set index_range(lfx_space *space, const lfx_set *sets, uint32_t first, uint32_t count) {
    if (count <= 1)
        return count ? lfx_set_label(space, sets[first], first + 1) : LFX_EMPTY;
    lfx_set low = index_range(space, sets, first, count / 2);
    return lfx_set_or(space, low, index_range(space, sets, first + count / 2, count - count / 2));
}

lfx_set lfx_set_index(lfx_space *space, const lfx_set *sets, uint32_t count) {
    return index_range(space, sets, 0, count);
}
