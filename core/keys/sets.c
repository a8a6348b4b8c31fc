#include "keys/sets.h"

#include <string.h>

typedef enum operation { AND = 1, OR, MINUS, LABEL, MEETS, ESCAPES, FIRST_RELABELLING } operation;

/* A lossy cache of results, which keeps operations polynomial in practice. */
typedef struct lfx_memo {
    uint32_t op;
    lfx_set a, b, result;
} lfx_memo;

enum { FIRST_TABLE_SIZE = 256, UNDECIDED = LFX_FIRST_NODE - 1 };

enum { USUAL_WORDS = 16 << 20, MOST_WORDS = 256 << 20, NODES_FOR_A_VALUE = 32 };

void lfx_space_allow(lfx_space *space, uint64_t more_words) {
    uint64_t words = space->most_words + more_words;
    space->most_words = words < MOST_WORDS ? (uint32_t)words : MOST_WORDS;
}

void lfx_space_init(lfx_space *space, lfx_arena *arena, uint32_t key_count,
                    const lfx_key_shape *keys, const uint32_t *order) {
    *space = (lfx_space){
        .arena = arena,
        .key_count = key_count,
        .keys = keys,
        .key_at_level = order,
        .level_of_key = LFX_NEW(arena, uint32_t, key_count),
        .unique = LFX_NEW(arena, uint32_t, FIRST_TABLE_SIZE),
        .unique_mask = FIRST_TABLE_SIZE - 1,
        .memo = LFX_NEW(arena, lfx_memo, FIRST_TABLE_SIZE),
        .memo_mask = FIRST_TABLE_SIZE - 1,
        .most_words = USUAL_WORDS,
    };
    for (uint32_t level = 0; level < key_count; level++) {
        space->level_of_key[order[level]] = level;
        lfx_space_allow(space, (uint64_t)NODES_FOR_A_VALUE * keys[level].arity * keys[level].arity);
    }
}

static uint32_t arity_at(const lfx_space *space, uint32_t level) {
    return space->keys[space->key_at_level[level]].arity;
}

static uint32_t *find_node(const lfx_space *space, uint32_t level, const lfx_set *children) {
    uint32_t arity = arity_at(space, level);
    uint64_t hash = level;
    for (uint32_t i = 0; i < arity; i++)
        hash = (hash ^ (hash >> 29) ^ ((uint64_t)children[i] << 10)) * 0x9E3779B97F4A7C15u;
    for (uint32_t at = (uint32_t)(hash >> 32);; at++) {
        uint32_t *slot = &space->unique[at & space->unique_mask];
        if (!*slot)
            return slot;
        const uint32_t *node = &space->pool.items[*slot - LFX_FIRST_NODE];
        if (node[0] == level && node[1] == children[0] &&
            memcmp(node + 1, children, arity * sizeof *children) == 0)
            return slot;
    }
}

static void grow_tables(lfx_space *space) {
    uint32_t size = (space->unique_mask + 1) * 4;
    uint32_t *unique = LFX_NEW(space->arena, uint32_t, size);
    lfx_memo *memo = LFX_NEW(space->arena, lfx_memo, size / 4);
    lfx_give_back(space->arena, space->unique, (space->unique_mask + 1) * sizeof *unique);
    lfx_give_back(space->arena, space->memo, (space->memo_mask + 1) * sizeof *memo);
    space->unique = unique;
    space->unique_mask = size - 1;
    for (uint32_t at = 0; at < space->pool.count; at += 1 + arity_at(space, space->pool.items[at]))
        *find_node(space, space->pool.items[at], &space->pool.items[at + 1]) = LFX_FIRST_NODE + at;
    space->memo = memo;
    space->memo_mask = size / 4 - 1;
}

lfx_set lfx_set_node(lfx_space *space, uint32_t key, const lfx_set *children) {
    uint32_t level = space->level_of_key[key], arity = space->keys[key].arity, same = 1;
    while (same < arity && children[same] == children[0])
        same++;
    if (same == arity)
        return children[0];

    uint32_t *slot = find_node(space, level, children);
    if (*slot)
        return *slot;
    if (space->pool.count + 1 + arity > space->most_words)
        lfx_give_up("the keys' conditions are too entangled: their decision diagrams passed the "
                    "limit of %u MB",
                    space->most_words >> 18);
    lfx_set node = LFX_FIRST_NODE + space->pool.count;
    const lfx_words before = space->pool;
    LFX_RESERVE(space->arena, space->pool, space->pool.count + 1 + arity);
    if (space->pool.items != before.items)
        lfx_give_back(space->arena, before.items, before.capacity * sizeof *before.items);
    LFX_PUSH(space->arena, space->pool, level);
    lfx_words_append(space->arena, &space->pool, children, arity);
    *slot = node;
    if (++space->node_count > space->unique_mask / 2)
        grow_tables(space);
    return node;
}

static lfx_memo *memo_for(const lfx_space *space, uint32_t op, lfx_set a, lfx_set b) {
    uint64_t hash = (((uint64_t)a << 32 | b) + ((uint64_t)op << 60)) * 0x9E3779B97F4A7C15u;
    return &space->memo[(hash >> 36) & space->memo_mask];
}

static bool remembers(const lfx_memo *memo, uint32_t op, lfx_set a, lfx_set b) {
    return memo->op == op && memo->a == a && memo->b == b;
}

static lfx_set shortcut(operation op, lfx_set a, lfx_set b) {
    switch (op) {
    case AND:
        if (a == LFX_EMPTY || b == LFX_ALL || a == b)
            return a;
        return b == LFX_EMPTY || a == LFX_ALL ? b : UNDECIDED;
    case OR:
        if (b == LFX_EMPTY || a == b)
            return a;
        if (a == LFX_EMPTY)
            return b;
        if (lfx_is_leaf(a))
            return a;
        return lfx_is_leaf(b) ? b : UNDECIDED;
    case MINUS:
        if (a == LFX_EMPTY || b == LFX_ALL || a == b)
            return LFX_EMPTY;
        return b == LFX_EMPTY ? a : UNDECIDED;
    default: /* LABEL */
        if (a == LFX_EMPTY)
            return a;
        return a == LFX_ALL ? b : UNDECIDED;
    }
}

static lfx_set apply(lfx_space *space, operation op, lfx_set a, lfx_set b) {
    lfx_set result = shortcut(op, a, b);
    if (result != UNDECIDED)
        return result;
    const lfx_memo *memo = memo_for(space, op, a, b);
    if (remembers(memo, op, a, b))
        return memo->result;

    uint32_t key = lfx_top_key(space, a, b), arity = space->keys[key].arity;
    uint32_t base = space->stack.count;
    for (uint32_t value = 0; value < arity; value++) {
        lfx_set child = apply(space, op, lfx_set_branch(space, a, key, value),
                              lfx_set_branch(space, b, key, value));
        LFX_PUSH(space->arena, space->stack, child);
    }
    result = lfx_set_node(space, key, &space->stack.items[base]);
    space->stack.count = base;
    *memo_for(space, op, a, b) = (lfx_memo){op, a, b, result};
    return result;
}

static lfx_set relabel(lfx_space *space, uint32_t op, lfx_set diagram, const lfx_words *labels) {
    if (lfx_is_leaf(diagram))
        return diagram && diagram <= labels->count ? labels->items[diagram - 1] : 0;
    const lfx_memo *memo = memo_for(space, op, diagram, op);
    if (remembers(memo, op, diagram, op))
        return memo->result;

    uint32_t key = lfx_node_key(space, diagram), base = space->stack.count;
    for (uint32_t value = 0; value < space->keys[key].arity; value++) {
        lfx_set child = relabel(space, op, lfx_node_child(space, diagram, value), labels);
        LFX_PUSH(space->arena, space->stack, child);
    }
    lfx_set result = lfx_set_node(space, key, &space->stack.items[base]);
    space->stack.count = base;
    *memo_for(space, op, diagram, op) = (lfx_memo){op, diagram, op, result};
    return result;
}

lfx_set lfx_set_relabel(lfx_space *space, lfx_set diagram, lfx_words labels) {
    return relabel(space, FIRST_RELABELLING + space->relabellings++, diagram, &labels);
}

/* Whether AND (for MEETS) or MINUS (for ESCAPES) would leave anything. */
static bool leaves_any(lfx_space *space, operation op, lfx_set a, lfx_set b) {
    lfx_set known = shortcut(op == MEETS ? AND : MINUS, a, b);
    if (known != UNDECIDED)
        return known != LFX_EMPTY;
    if (a == LFX_ALL)
        return true;
    lfx_memo *memo = memo_for(space, op, a, b);
    if (remembers(memo, op, a, b))
        return memo->result;

    uint32_t key = lfx_top_key(space, a, b), arity = space->keys[key].arity;
    bool any = false;
    for (uint32_t value = 0; value < arity && !any; value++)
        any = leaves_any(space, op, lfx_set_branch(space, a, key, value),
                         lfx_set_branch(space, b, key, value));
    *memo = (lfx_memo){op, a, b, any};
    return any;
}

lfx_set lfx_set_and(lfx_space *space, lfx_set a, lfx_set b) {
    return apply(space, AND, a, b);
}

lfx_set lfx_set_or(lfx_space *space, lfx_set a, lfx_set b) {
    return apply(space, OR, a, b);
}

lfx_set lfx_set_minus(lfx_space *space, lfx_set a, lfx_set b) {
    return apply(space, MINUS, a, b);
}

lfx_set lfx_set_label(lfx_space *space, lfx_set set, uint32_t label) {
    return apply(space, LABEL, set, label);
}

bool lfx_set_meets(lfx_space *space, lfx_set a, lfx_set b) {
    return leaves_any(space, MEETS, a, b);
}

bool lfx_set_within(lfx_space *space, lfx_set part, lfx_set whole) {
    return !leaves_any(space, ESCAPES, part, whole);
}
