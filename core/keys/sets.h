/* sets.h: sets of key assignments, as hash-consed decision diagrams.
 *
 * A key is a number and so is each of its values. A node tests one key and has a child for each
 * value, and every way down meets the keys in one order. With the flag LIT and the choice COUNT of
 * 1, 4 and 16, the set in which `LIT && COUNT > 1` holds is two nodes:
 *
 *     LIT -- off --> EMPTY
 *        `-- on ---> COUNT -- 1 --> EMPTY
 *                         `-- 4, 16 --> ALL
 *
 * A node whose children are all the same is never made, nor is one made twice. So equal sets have
 * equal handles, and `==` compares them. A labelled diagram may have any leaf up to LFX_LAST_LABEL,
 * with 0 for "nothing".
 *
 * Calls that take a const space may run on several threads at once. The others may give up when
 * the diagrams outgrow the space's `most_words`. */
#pragma once
#include "base/arena.h"

typedef uint32_t lfx_set;
typedef uint16_t lfx_value_index; /* an assignment is one of these for each key */

enum {
    LFX_EMPTY = 0,
    LFX_ALL = 1,
    LFX_FIRST_NODE = 1 << 24,
    LFX_LAST_LABEL = LFX_FIRST_NODE - 2,
};

typedef struct lfx_key_shape {
    lfx_value_index arity;
    lfx_value_index preferred; /* the value that examples take where they can */
} lfx_key_shape;

typedef struct lfx_space {
    lfx_arena *arena;
    uint32_t key_count;
    const lfx_key_shape *keys;
    const uint32_t *key_at_level;
    uint32_t *level_of_key;
    lfx_words pool;  /* each node is its level, then its children */
    lfx_words stack; /* children of the nodes being made */
    uint32_t *unique, unique_mask, node_count;
    struct lfx_memo *memo;
    uint32_t memo_mask, relabellings;
    uint32_t most_words; /* of the pool */
} lfx_space;

/* Borrows `keys` and `order`, which lists every key, the root's first. */
void lfx_space_init(lfx_space *space, lfx_arena *arena, uint32_t key_count,
                    const lfx_key_shape *keys, const uint32_t *order);

/* Raises the limit on the diagrams, for input that is large and not entangled. */
void lfx_space_allow(lfx_space *space, uint64_t more_words);

static inline bool lfx_is_leaf(lfx_set set) {
    return set < LFX_FIRST_NODE;
}

static inline uint32_t lfx_node_key(const lfx_space *space, lfx_set node) {
    return space->key_at_level[space->pool.items[node - LFX_FIRST_NODE]];
}

static inline lfx_set lfx_node_child(const lfx_space *space, lfx_set node, uint32_t value) {
    return space->pool.items[node - LFX_FIRST_NODE + 1 + value];
}

/* A leaf comes after every level. */
static inline uint32_t lfx_set_level(const lfx_space *space, lfx_set set) {
    return lfx_is_leaf(set) ? UINT32_MAX : space->pool.items[set - LFX_FIRST_NODE];
}

/* The first key that either diagram tests. One of them must be a node. */
static inline uint32_t lfx_top_key(const lfx_space *space, lfx_set a, lfx_set b) {
    return lfx_node_key(space, lfx_set_level(space, a) < lfx_set_level(space, b) ? a : b);
}

/* What is left of a diagram once `key` has `value`. It must not test an earlier key. */
static inline lfx_set lfx_set_branch(const lfx_space *space, lfx_set set, uint32_t key,
                                     uint32_t value) {
    bool tests_key = lfx_set_level(space, set) == space->level_of_key[key];
    return tests_key ? lfx_node_child(space, set, value) : set;
}

/* The leaf that an assignment reaches: for a set, whether it is a member. */
static inline uint32_t lfx_set_at(const lfx_space *space, lfx_set set,
                                  const lfx_value_index *values) {
    while (!lfx_is_leaf(set))
        set = lfx_node_child(space, set, values[lfx_node_key(space, set)]);
    return set;
}

/* A node on `key`. Every key that the children test must come later in the order. */
lfx_set lfx_set_node(lfx_space *space, uint32_t key, const lfx_set *children);

lfx_set lfx_set_and(lfx_space *space, lfx_set a, lfx_set b);
/* Also joins two labelled diagrams that never both have a label. */
lfx_set lfx_set_or(lfx_space *space, lfx_set a, lfx_set b);
lfx_set lfx_set_minus(lfx_space *space, lfx_set a, lfx_set b);
/* `label` inside the set, and 0 outside. */
lfx_set lfx_set_label(lfx_space *space, lfx_set set, uint32_t label);

/* Replaces each leaf L other than 0 by `labels[L - 1]`, which may be 0. Past the list, it is 0. */
lfx_set lfx_set_relabel(lfx_space *space, lfx_set diagram, lfx_words labels);

/* These two make no nodes. */
bool lfx_set_meets(lfx_space *space, lfx_set a, lfx_set b);
bool lfx_set_within(lfx_space *space, lfx_set part, lfx_set whole);
