/* walks.h: questions about one diagram as a whole, and diagrams made from others' leaves. */
#pragma once
#include "base/hash.h"
#include "keys/sets.h"

/* Two diagrams as the key of a table. */
static inline lfx_hash lfx_pair_id(lfx_set a, lfx_set b) {
    return (lfx_hash){(uint64_t)a << 32 | b, 0};
}

/* The number of assignments in the set. */
double lfx_set_size(const lfx_space *space, lfx_arena *scratch, lfx_set set);

/* Fills `values` with a member of the set, which must not be empty, near the preferred values. */
void lfx_set_example(const lfx_space *space, lfx_set set, lfx_value_index *values);

/* Moves each key on from its value in `values` only as far as membership of the set needs. */
void lfx_set_steer(const lfx_space *space, lfx_set set, lfx_value_index *values);

/* A member chosen by `*seed`, which it advances. Not uniform, but any member can come up. */
void lfx_set_sample(const lfx_space *space, lfx_set set, uint64_t *seed, lfx_value_index *values);

/* A diagram with a label for each pair of labels that `a` and `b` have together. Label N stands
 * for `pairs[2N - 2]` and `pairs[2N - 1]`. It is 0 where either is. */
lfx_set lfx_set_pair(lfx_space *space, lfx_arena *scratch, lfx_set a, lfx_set b, lfx_words *pairs);

/* As lfx_set_pair, but a 0 in `b` is a label like any other. */
lfx_set lfx_set_split(lfx_space *space, lfx_arena *scratch, lfx_set a, lfx_set b, lfx_words *pairs);

/* Sets `occurs[L]` for each leaf L that the diagram has somewhere in the set. */
void lfx_set_leaves(const lfx_space *space, lfx_arena *scratch, lfx_set diagram, lfx_set set,
                    bool *occurs);

enum { LFX_ALIKE = 1, LFX_DIFFERENT };

/* For each assignment of the other keys, whether the values `a` and `b` of `key` lead to the same
 * leaf: LFX_ALIKE or LFX_DIFFERENT, and 0 where either leads to 0. */
lfx_set lfx_set_compare_values(lfx_space *space, lfx_arena *scratch, lfx_set diagram, uint32_t key,
                               lfx_value_index a, lfx_value_index b);

/* The diagram with leaf `i + 1` for `sets[i]`. The sets must not overlap. */
lfx_set lfx_set_index(lfx_space *space, const lfx_set *sets, uint32_t count);

/* A pattern holds the assignments in which every key has the pattern's own value, or one of the
 * first `shared[key]` values. `patterns` has `count` rows of one value for each key. */
lfx_set lfx_set_of_patterns(lfx_space *space, lfx_arena *scratch, const lfx_value_index *patterns,
                            uint32_t count, const uint32_t *shared);
