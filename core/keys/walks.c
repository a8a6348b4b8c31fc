#include "keys/walks.h"

#include <assert.h>

enum { MAX_PAIRS = 4 << 20 };

typedef struct walk {
    lfx_space *space;
    lfx_arena *scratch;
    lfx_table seen; /* from one or two diagrams to the result plus one */
    lfx_words children, *pairs;
    bool pairs_with_nothing;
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
    assert(c->sizes.items);
    return skipped * c->sizes.items[known - 1];
}

double lfx_set_size(const lfx_space *space, lfx_arena *scratch, lfx_set set) {
    return size_from(&(counting){.space = space, .scratch = scratch}, set, 0);
}

void lfx_set_steer(const lfx_space *space, lfx_set set, lfx_value_index *values) {
    while (!lfx_is_leaf(set)) {
        uint32_t key = lfx_node_key(space, set);
        while (lfx_node_child(space, set, values[key]) == LFX_EMPTY)
            values[key] = (lfx_value_index)((values[key] + 1) % space->keys[key].arity);
        set = lfx_node_child(space, set, values[key]);
    }
}

void lfx_set_example(const lfx_space *space, lfx_set set, lfx_value_index *values) {
    for (uint32_t key = 0; key < space->key_count; key++)
        values[key] = space->keys[key].preferred;
    lfx_set_steer(space, set, values);
}

void lfx_set_sample(const lfx_space *space, lfx_set set, uint64_t *seed, lfx_value_index *values) {
    for (uint32_t key = 0; key < space->key_count; key++) {
        *seed = lfx_hash_add((lfx_hash){*seed, 0}, key).low;
        values[key] = (lfx_value_index)(*seed % space->keys[key].arity);
    }
    lfx_set_steer(space, set, values);
}

static lfx_set pair_leaves(walk *w, lfx_set a, lfx_set b) {
    lfx_words_append(w->scratch, w->pairs, (uint32_t[]){a, b}, 2);
    if (w->pairs->count / 2 > MAX_PAIRS)
        lfx_give_up("the keys' conditions are too entangled: they tell apart more than the limit "
                    "of %d cases at once",
                    MAX_PAIRS);
    return w->pairs->count / 2;
}

static lfx_set pair(walk *w, lfx_set a, lfx_set b) {
    if (!a || !(b || w->pairs_with_nothing))
        return 0;
    const lfx_hash id = lfx_pair_id(a, b);
    const uint32_t known = lfx_table_get(&w->seen, id);
    if (known)
        return known - 1;
    if (lfx_is_leaf(a) && lfx_is_leaf(b))
        return lfx_table_add(w->scratch, &w->seen, id, pair_leaves(w, a, b) + 1) - 1;
    lfx_space *space = w->space;
    const uint32_t key = lfx_top_key(space, a, b), base = w->children.count;
    for (uint32_t value = 0; value < space->keys[key].arity; value++) {
        lfx_set child =
            pair(w, lfx_set_branch(space, a, key, value), lfx_set_branch(space, b, key, value));
        LFX_PUSH(w->scratch, w->children, child);
    }
    const lfx_set node = lfx_set_node(space, key, w->children.items + base);
    w->children.count = base;
    return lfx_table_add(w->scratch, &w->seen, id, node + 1) - 1;
}

lfx_set lfx_set_pair(lfx_space *space, lfx_arena *scratch, lfx_set a, lfx_set b, lfx_words *pairs) {
    return pair(&(walk){.space = space, .scratch = scratch, .pairs = pairs}, a, b);
}

lfx_set lfx_set_split(lfx_space *space, lfx_arena *scratch, lfx_set a, lfx_set b,
                      lfx_words *pairs) {
    walk w = {.space = space, .scratch = scratch, .pairs = pairs, .pairs_with_nothing = true};
    return pair(&w, a, b);
}

typedef struct marking {
    const lfx_space *space;
    lfx_arena *scratch;
    lfx_table seen;
    bool *occurs;
} marking;

static void mark_leaves(marking *m, lfx_set diagram, lfx_set set) {
    if (set == LFX_EMPTY)
        return;
    if (lfx_is_leaf(diagram)) {
        m->occurs[diagram] = true;
        return;
    }
    uint32_t fresh = m->seen.count + 1;
    if (lfx_table_add(m->scratch, &m->seen, lfx_pair_id(diagram, set), fresh) != fresh)
        return;
    uint32_t key = lfx_top_key(m->space, diagram, set);
    for (uint32_t value = 0; value < m->space->keys[key].arity; value++)
        mark_leaves(m, lfx_set_branch(m->space, diagram, key, value),
                    lfx_set_branch(m->space, set, key, value));
}

void lfx_set_leaves(const lfx_space *space, lfx_arena *scratch, lfx_set diagram, lfx_set set,
                    bool *occurs) {
    mark_leaves(&(marking){.space = space, .scratch = scratch, .occurs = occurs}, diagram, set);
}

typedef struct comparison {
    lfx_space *space;
    lfx_arena *scratch;
    lfx_table results; /* each plus 1 */
    uint32_t key;
    lfx_value_index a, b;
} comparison;

static lfx_set compare(comparison *c, lfx_set x, lfx_set y) {
    lfx_space *space = c->space;
    if (x == LFX_EMPTY || y == LFX_EMPTY)
        return LFX_EMPTY;
    if (lfx_is_leaf(x) && lfx_is_leaf(y))
        return x == y ? LFX_ALIKE : LFX_DIFFERENT;
    uint32_t key = lfx_top_key(space, x, y), known = lfx_table_get(&c->results, lfx_pair_id(x, y));
    if (known)
        return known - 1;
    if (key == c->key)
        return compare(c, lfx_node_child(space, x, c->a), lfx_node_child(space, y, c->b));
    lfx_set *children = LFX_NEW(c->scratch, lfx_set, space->keys[key].arity);
    for (uint32_t value = 0; value < space->keys[key].arity; value++)
        children[value] =
            compare(c, lfx_set_branch(space, x, key, value), lfx_set_branch(space, y, key, value));
    lfx_set result = lfx_set_node(space, key, children);
    lfx_table_add(c->scratch, &c->results, lfx_pair_id(x, y), result + 1);
    return result;
}

lfx_set lfx_set_compare_values(lfx_space *space, lfx_arena *scratch, lfx_set diagram, uint32_t key,
                               lfx_value_index a, lfx_value_index b) {
    comparison c = {.space = space, .scratch = scratch, .key = key, .a = a, .b = b};
    return compare(&c, diagram, diagram);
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

typedef struct uniting {
    lfx_space *space;
    lfx_arena *scratch;
    const lfx_value_index *patterns;
    const uint32_t *shared;
    lfx_words rows; /* a stack of lists of the patterns that the values so far leave possible */
    lfx_words children;
    lfx_table known; /* from a level and a list to its set, plus one */
} uniting;

static lfx_set unite(uniting *u, uint32_t level, uint32_t from) {
    lfx_space *space = u->space;
    const uint32_t end = u->rows.count, base = u->children.count;
    if (from == end || level == space->key_count)
        return from < end;
    const uint32_t key = space->key_at_level[level], shared = u->shared[key];
    /* Only shared values let two ways down come to the same patterns. */
    lfx_hash id = {0};
    if (shared) {
        id = lfx_hash_add(lfx_hash_bytes(u->rows.items + from, (end - from) * sizeof from), level);
        const uint32_t known = lfx_table_get(&u->known, id);
        if (known)
            return known - 1;
    }
    const lfx_set common = shared ? unite(u, level + 1, from) : LFX_EMPTY;
    for (uint32_t value = 0; value < space->keys[key].arity; value++) {
        for (uint32_t at = from; value >= shared && at < end; at++) {
            const uint32_t row = u->rows.items[at];
            if (u->patterns[(size_t)row * space->key_count + key] == value)
                LFX_PUSH(u->scratch, u->rows, row);
        }
        const lfx_set child = value < shared ? common : unite(u, level + 1, end);
        u->rows.count = end;
        LFX_PUSH(u->scratch, u->children, child);
    }
    const lfx_set node = lfx_set_node(space, key, u->children.items + base);
    u->children.count = base;
    if (shared)
        lfx_table_add(u->scratch, &u->known, id, node + 1);
    return node;
}

lfx_set lfx_set_of_patterns(lfx_space *space, lfx_arena *scratch, const lfx_value_index *patterns,
                            uint32_t count, const uint32_t *shared) {
    enum { WORDS_FOR_A_PATTERN = 4096 };
    lfx_space_allow(space, (uint64_t)count * WORDS_FOR_A_PATTERN);
    uniting u = {.space = space, .scratch = scratch, .patterns = patterns, .shared = shared};
    for (uint32_t row = 0; row < count; row++)
        LFX_PUSH(scratch, u.rows, row);
    return unite(&u, 0, 0);
}
