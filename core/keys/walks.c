#include "keys/walks.h"

#include <assert.h>

enum { MAX_PAIRS = 4 << 20 };

typedef struct walk {
    lfx_space *space;
    lfx_arena *scratch;
    lfx_table seen; /* from one or two diagrams to the result plus one */
    lfx_words labels;
    lfx_words *pairs;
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

/* Moves each key on from its value in `values` only as far as membership needs. */
static void steer_into(const lfx_space *space, lfx_set set, lfx_value_index *values) {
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
    steer_into(space, set, values);
}

void lfx_set_sample(const lfx_space *space, lfx_set set, uint64_t *seed, lfx_value_index *values) {
    for (uint32_t key = 0; key < space->key_count; key++) {
        *seed = lfx_hash_add((lfx_hash){*seed, 0}, key).low;
        values[key] = (lfx_value_index)(*seed % space->keys[key].arity);
    }
    steer_into(space, set, values);
}

typedef lfx_set (*step)(walk *w, lfx_set a, lfx_set b);

/* The node whose children are `next` of the children of `a` and `b`, one of which is a node. */
static lfx_set rebuild(walk *w, step next, lfx_set a, lfx_set b) {
    lfx_hash id = lfx_pair_id(a, b);
    uint32_t known = lfx_table_get(&w->seen, id);
    if (known)
        return known - 1;
    lfx_space *space = w->space;
    uint32_t key = lfx_top_key(space, a, b);
    lfx_set *children = LFX_NEW(w->scratch, lfx_set, space->keys[key].arity);
    for (uint32_t value = 0; value < space->keys[key].arity; value++)
        children[value] =
            next(w, lfx_set_branch(space, a, key, value), lfx_set_branch(space, b, key, value));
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
    if (!a || !(b || w->pairs_with_nothing))
        return 0;
    if (!lfx_is_leaf(a) || !lfx_is_leaf(b))
        return rebuild(w, pair, a, b);
    uint32_t fresh = w->pairs->count / 2 + 1;
    uint32_t label = lfx_table_add(w->scratch, &w->seen, lfx_pair_id(a, b), fresh);
    if (label == fresh)
        lfx_words_append(w->scratch, w->pairs, (uint32_t[]){a, b}, 2);
    if (label > MAX_PAIRS)
        lfx_give_up("the keys' conditions are too entangled: they tell apart more than the limit "
                    "of %d cases at once",
                    MAX_PAIRS);
    return label;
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

/* A leaf below some node, and the set that leads from there to it. */
typedef struct way {
    uint32_t leaf;
    lfx_set set;
} way;

/* Positions in the list of all ways. Each node's are together, sorted by leaf. */
typedef struct ways {
    uint32_t first, end;
} ways;

typedef struct unindexing {
    lfx_space *space;
    lfx_arena *scratch;
    lfx_table seen; /* from a diagram to its position in `known`, plus one */
    LFX_VEC(ways) known;
    LFX_VEC(way) all;
} unindexing;

/* Merges the children's lists, using them up. */
static void join_ways(unindexing *u, uint32_t key, ways *below) {
    const uint32_t arity = u->space->keys[key].arity;
    lfx_set *children = LFX_NEW(u->scratch, lfx_set, arity);
    for (;;) {
        uint32_t leaf = UINT32_MAX;
        for (const ways *each = below; each < below + arity; each++)
            if (each->first < each->end && u->all.items[each->first].leaf < leaf)
                leaf = u->all.items[each->first].leaf;
        if (leaf == UINT32_MAX)
            return;
        for (uint32_t value = 0; value < arity; value++) {
            ways *each = &below[value];
            bool leads_there = each->first < each->end && u->all.items[each->first].leaf == leaf;
            children[value] = leads_there ? u->all.items[each->first++].set : LFX_EMPTY;
        }
        LFX_PUSH(u->scratch, u->all, (way){leaf, lfx_set_node(u->space, key, children)});
    }
}

static ways ways_from(unindexing *u, lfx_set diagram) {
    uint32_t position = lfx_table_get(&u->seen, (lfx_hash){diagram, 0});
    assert(!position || u->known.items);
    if (position)
        return u->known.items[position - 1];
    ways found = {.first = u->all.count};
    if (!lfx_is_leaf(diagram)) {
        uint32_t key = lfx_node_key(u->space, diagram);
        ways *below = LFX_NEW(u->scratch, ways, u->space->keys[key].arity);
        for (uint32_t value = 0; value < u->space->keys[key].arity; value++)
            below[value] = ways_from(u, lfx_node_child(u->space, diagram, value));
        found.first = u->all.count;
        join_ways(u, key, below);
    } else if (diagram) {
        LFX_PUSH(u->scratch, u->all, (way){diagram, LFX_ALL});
    }
    found.end = u->all.count;
    LFX_PUSH(u->scratch, u->known, found);
    lfx_table_add(u->scratch, &u->seen, (lfx_hash){diagram, 0}, u->known.count);
    return found;
}

lfx_words lfx_set_unindex(lfx_space *space, lfx_arena *scratch, lfx_set diagram) {
    unindexing u = {.space = space, .scratch = scratch};
    ways root = ways_from(&u, diagram);
    lfx_words sets = {0};
    for (uint32_t at = root.first; at < root.end; at++)
        LFX_PUSH(space->arena, sets, u.all.items[at].set);
    return sets;
}
