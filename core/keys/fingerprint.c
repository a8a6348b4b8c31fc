/* Each value of each key has a fixed, random-looking weight modulo a prime, and a key's weights add
 * up to 1. The hash is the sum, over all assignments, of the leaf times its values' weights. A key
 * that a node skips is then a factor of 1, so one walk over the nodes finds it. */
#include "keys/fingerprint.h"

#include "base/bits.h"

typedef struct walk {
    const lfx_space *space;
    lfx_arena *scratch;
    lfx_table numbers;
    LFX_VEC(lfx_hash) sums;
} walk;

/* Moves `sum` by the weight's share of the way from `first` to `child`. */
static uint64_t blend(uint64_t sum, uint64_t weight, uint64_t first, uint64_t child) {
    const uint64_t way = child >= first ? child - first : child + LFX_PRIME_61 - first;
    return lfx_multiply_add_61(weight % LFX_PRIME_61, way, sum);
}

static lfx_hash sum_of(walk *w, lfx_set diagram) {
    if (lfx_is_leaf(diagram))
        return (lfx_hash){diagram, diagram};
    const lfx_hash id = {diagram, 0};
    uint32_t known = lfx_table_get(&w->numbers, id);
    if (known && known <= w->sums.count)
        return w->sums.items[known - 1];
    uint32_t key = lfx_node_key(w->space, diagram);
    lfx_hash first = sum_of(w, lfx_node_child(w->space, diagram, 0)), sum = first;
    for (uint32_t value = 1; value < w->space->keys[key].arity; value++) {
        const uint32_t name[] = {key, value};
        lfx_hash weight = lfx_hash_bytes(name, sizeof name);
        lfx_hash child = sum_of(w, lfx_node_child(w->space, diagram, value));
        sum = (lfx_hash){blend(sum.low, weight.low, first.low, child.low),
                         blend(sum.high, weight.high, first.high, child.high)};
    }
    LFX_PUSH(w->scratch, w->sums, sum);
    lfx_table_add(w->scratch, &w->numbers, id, w->sums.count);
    return sum;
}

lfx_hash lfx_set_fingerprint(const lfx_space *space, lfx_arena *scratch, lfx_set diagram) {
    return sum_of(&(walk){.space = space, .scratch = scratch}, diagram);
}
