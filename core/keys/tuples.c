#include "keys/tuples.h"

#include "keys/walks.h"

enum { MOST_FORKS = 1 << 20 };

/* The way down, one key at a time. */
typedef struct descent {
    lfx_space *space;
    lfx_arena *scratch;
    lfx_set *left;       /* of each diagram, given the values so far */
    lfx_hash hash;       /* of `left` */
    uint32_t undecided;  /* how many of `left` are nodes */
    lfx_words *at_level; /* the diagrams that test the level's key anywhere */
    lfx_words taken;     /* a stack of pairs: a diagram's position, and a node that it was at */
    /* The results at forks, plus one. A way that does not fork is cheaper to walk than to store. */
    lfx_table forks;
    bool stopped;

    lfx_tuple_visit *visit;
    void *context;
    lfx_value_index *values;

    const lfx_labelled_tuple *tuples;
    lfx_words fitting; /* a stack of lists of the tuples that the values so far leave possible */
    lfx_words children;
} descent;

static uint64_t mix(uint64_t word) {
    word = (word ^ word >> 32) * 0x9E3779B97F4A7C15u;
    word = (word ^ word >> 29) * 0xBF58476D1CE4E5B9u;
    return word ^ word >> 32;
}

static void toggle(lfx_hash *hash, uint32_t position, lfx_set diagram) {
    uint64_t word = (uint64_t)position << 32 | diagram;
    hash->low ^= mix(word);
    hash->high ^= mix(~word);
}

static void put(descent *d, uint32_t position, lfx_set diagram) {
    toggle(&d->hash, position, d->left[position]);
    toggle(&d->hash, position, diagram);
    d->undecided += (uint32_t)lfx_is_leaf(d->left[position]) - lfx_is_leaf(diagram);
    d->left[position] = diagram;
}

static void list_levels(descent *d, lfx_table *seen, uint32_t position, lfx_set diagram) {
    uint32_t fresh = seen->count + 1;
    if (lfx_is_leaf(diagram) ||
        lfx_table_add(d->scratch, seen, lfx_pair_id(position, diagram), fresh) != fresh)
        return;
    lfx_words *testers = &d->at_level[lfx_set_level(d->space, diagram)];
    if (!testers->count || LFX_LAST(*testers) != position)
        LFX_PUSH(d->scratch, *testers, position);
    for (uint32_t value = d->space->keys[lfx_node_key(d->space, diagram)].arity; value-- > 0;)
        list_levels(d, seen, position, lfx_node_child(d->space, diagram, value));
}

static descent start(lfx_space *space, lfx_arena *scratch, lfx_words diagrams) {
    descent d = {.space = space,
                 .scratch = scratch,
                 .left = LFX_NEW(scratch, lfx_set, diagrams.count),
                 .at_level = LFX_NEW(scratch, lfx_words, space->key_count)};
    lfx_table seen = {0};
    for (uint32_t position = 0; position < diagrams.count; position++) {
        put(&d, position, diagrams.items[position]);
        list_levels(&d, &seen, position, diagrams.items[position]);
    }
    return d;
}

/* Stacks the diagrams that are now at a node of this level. Returns where they start. */
static uint32_t take_level(descent *d, uint32_t level) {
    uint32_t first = d->taken.count;
    LFX_EACH (const uint32_t, position, d->at_level[level]) {
        if (lfx_set_level(d->space, d->left[*position]) == level)
            lfx_words_append(d->scratch, &d->taken, (uint32_t[]){*position, d->left[*position]}, 2);
    }
    return first;
}

static void choose(descent *d, uint32_t first, uint32_t value) {
    for (uint32_t at = first; at < d->taken.count; at += 2)
        put(d, d->taken.items[at], lfx_node_child(d->space, d->taken.items[at + 1], value));
}

static void leave_level(descent *d, uint32_t first) {
    for (uint32_t at = first; at < d->taken.count; at += 2)
        put(d, d->taken.items[at], d->taken.items[at + 1]);
    d->taken.count = first;
}

static lfx_hash state_of(const descent *d, lfx_set set) {
    lfx_hash state = d->hash;
    toggle(&state, UINT32_MAX, set);
    return state;
}

static void remember(descent *d, lfx_hash state, lfx_set result) {
    lfx_table_add(d->scratch, &d->forks, state, result + 1);
    d->stopped |= d->forks.count > MOST_FORKS;
}

static void find_tuples(descent *d, uint32_t level, lfx_set set) {
    lfx_space *space = d->space;
    const lfx_hash state = state_of(d, d->undecided ? set : LFX_ALL);
    if (lfx_table_get(&d->forks, state))
        return;
    if (!d->undecided) {
        for (; level < space->key_count; level++)
            d->values[space->key_at_level[level]] =
                space->keys[space->key_at_level[level]].preferred;
        lfx_set_steer(space, set, d->values);
        remember(d, state, 0);
        d->stopped |= !d->visit(d->context, d->left, d->values);
        return;
    }
    const uint32_t key = space->key_at_level[level], first = take_level(d, level);
    const lfx_key_shape shape = space->keys[key];
    const bool matters = first < d->taken.count || lfx_set_level(space, set) == level;
    uint32_t ways = 0;
    for (uint32_t turn = 0; turn < (matters ? shape.arity : 1) && !d->stopped; turn++) {
        d->values[key] = (lfx_value_index)((shape.preferred + turn) % shape.arity);
        lfx_set rest = lfx_set_branch(space, set, key, d->values[key]);
        if (rest != LFX_EMPTY) {
            choose(d, first, d->values[key]);
            find_tuples(d, level + 1, rest);
            ways++;
        }
    }
    leave_level(d, first);
    if (ways > 1)
        remember(d, state, 0);
}

bool lfx_each_tuple(lfx_space *space, lfx_arena *scratch, lfx_words diagrams, lfx_set set,
                    lfx_tuple_visit *visit, void *context) {
    descent d = start(space, scratch, diagrams);
    d.visit = visit;
    d.context = context;
    d.values = LFX_NEW(scratch, lfx_value_index, space->key_count);
    if (set != LFX_EMPTY)
        find_tuples(&d, 0, set);
    return !d.stopped;
}

/* Stacks those tuples, from `from` on, that agree with the leaves that this level has reached. */
static void narrow(descent *d, uint32_t first, uint32_t from) {
    const uint32_t end = d->fitting.count;
    LFX_RESERVE(d->scratch, d->fitting, (size_t)end + (end - from));
    for (uint32_t i = from; i < end; i++) {
        const lfx_leaf *leaves = d->tuples[d->fitting.items[i]].leaves;
        bool fits = true;
        for (uint32_t at = first; fits && at < d->taken.count; at += 2) {
            uint32_t position = d->taken.items[at];
            fits = !lfx_is_leaf(d->left[position]) || d->left[position] == leaves[position];
        }
        if (fits)
            d->fitting.items[d->fitting.count++] = d->fitting.items[i];
    }
}

/* The assignments that are in the set for some value of the key of this level. */
static lfx_set for_any_value(lfx_space *space, lfx_set set, uint32_t level) {
    if (lfx_set_level(space, set) != level)
        return set;
    lfx_set any = LFX_EMPTY;
    for (uint32_t value = 0; value < space->keys[space->key_at_level[level]].arity; value++)
        any = lfx_set_or(space, any, lfx_node_child(space, set, value));
    return any;
}

static lfx_set label_tuples(descent *d, uint32_t level, uint32_t from, lfx_set care) {
    enum { ANY = UINT32_MAX };
    lfx_space *space = d->space;
    if (!d->undecided)
        return d->tuples[d->fitting.items[from]].label;
    const lfx_hash state = state_of(d, care);
    const uint32_t known = lfx_table_get(&d->forks, state);
    if (known || d->stopped)
        return known ? known - 1 : LFX_EMPTY;
    const uint32_t key = space->key_at_level[level], first = take_level(d, level);
    if (first == d->taken.count)
        return label_tuples(d, level + 1, from, for_any_value(space, care, level));

    const uint32_t end = d->fitting.count, base = d->children.count;
    uint32_t ways = 0;
    lfx_set last = LFX_EMPTY;
    for (uint32_t value = 0; value < space->keys[key].arity; value++) {
        const lfx_set rest = lfx_set_branch(space, care, key, value);
        if (rest != LFX_EMPTY) {
            choose(d, first, value);
            narrow(d, first, from);
            ways += d->fitting.count > end;
            last = d->fitting.count > end ? label_tuples(d, level + 1, end, rest) : LFX_EMPTY;
            d->fitting.count = end;
        }
        LFX_PUSH(d->scratch, d->children, rest != LFX_EMPTY ? last : ANY);
    }
    leave_level(d, first);
    for (uint32_t at = base; at < d->children.count; at++)
        d->children.items[at] = d->children.items[at] == ANY ? last : d->children.items[at];
    const lfx_set node = lfx_set_node(space, key, d->children.items + base);
    d->children.count = base;
    if (ways > 1)
        remember(d, state, node);
    return node;
}

bool lfx_label_tuples(lfx_space *space, lfx_arena *scratch, lfx_words diagrams,
                      lfx_labelled_tuples tuples, lfx_set care, lfx_set *diagram) {
    descent d = start(space, scratch, diagrams);
    d.tuples = tuples.items;
    for (uint32_t i = 0; i < tuples.count; i++)
        LFX_PUSH(scratch, d.fitting, i);
    *diagram = tuples.count ? label_tuples(&d, 0, 0, care) : LFX_EMPTY;
    return !d.stopped;
}
