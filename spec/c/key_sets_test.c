/* key_sets_test.c: checks decision diagrams against plain tables of every assignment. */
#include "tests.h"

#include <string.h>

#include "keys/walks.h"

enum { KEYS = 6, ASSIGNMENTS = 2 * 3 * 2 * 4 * 1 * 3, SETS = 160 };

static const lfx_key_shape shapes[KEYS] = {{2, 0}, {3, 2}, {2, 1}, {4, 1}, {1, 0}, {3, 0}};
static const uint32_t order[KEYS] = {3, 0, 5, 4, 2, 1};

/* A set, and its members worked out without diagrams. */
typedef struct twin {
    lfx_set set;
    bool has[ASSIGNMENTS];
} twin;

typedef struct world {
    lfx_arena arena;
    lfx_space space;
    uint64_t seed;
    lfx_value_index assignments[ASSIGNMENTS][KEYS];
    twin twins[SETS];
} world;

static uint32_t random_below(world *w, uint32_t bound) {
    w->seed = w->seed * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(w->seed >> 33) % bound;
}

static uint32_t number_of(const lfx_value_index *values) {
    uint32_t number = 0;
    for (uint32_t key = KEYS; key-- > 0;)
        number = number * shapes[key].arity + values[key];
    return number;
}

static uint32_t leaf_at(const world *w, lfx_set diagram, uint32_t assignment) {
    return lfx_set_at(&w->space, diagram, w->assignments[assignment]);
}

static twin test_of_one_key(world *w, uint32_t key) {
    lfx_set children[4] = {0};
    for (uint32_t value = 0; value < shapes[key].arity; value++)
        children[value] = value ? random_below(w, 3) > 0 : LFX_EMPTY;
    children[shapes[key].arity - 1] = LFX_ALL;
    twin made = {.set = lfx_set_node(&w->space, key, children)};
    for (uint32_t i = 0; i < ASSIGNMENTS; i++)
        made.has[i] = children[w->assignments[i][key]];
    return made;
}

/* Unlike the other operations, this one does not drift towards nothing or everything. */
static lfx_set exactly_one(lfx_space *space, lfx_set a, lfx_set b) {
    return lfx_set_minus(space, lfx_set_or(space, a, b), lfx_set_and(space, a, b));
}

static twin combination(world *w, const twin *a, const twin *b) {
    static lfx_set (*const operations[])(lfx_space *, lfx_set, lfx_set) = {
        lfx_set_and, lfx_set_or, lfx_set_minus, exactly_one};
    uint32_t op = random_below(w, 4);
    twin made = {.set = operations[op](&w->space, a->set, b->set)};
    for (uint32_t i = 0; i < ASSIGNMENTS; i++) {
        bool results[] = {a->has[i] && b->has[i], a->has[i] || b->has[i], a->has[i] && !b->has[i],
                          a->has[i] != b->has[i]};
        made.has[i] = results[op];
    }
    return made;
}

static int make_world(void **state) {
    world *w = *state = test_calloc(1, sizeof *w);
    lfx_space_init(&w->space, &w->arena, KEYS, shapes, order);
    for (uint32_t i = 0; i < ASSIGNMENTS; i++) {
        for (uint32_t key = 0, rest = i; key < KEYS; rest /= shapes[key++].arity)
            w->assignments[i][key] = (lfx_value_index)(rest % shapes[key].arity);
    }
    for (uint32_t i = 0; i < SETS; i++) {
        if (i < 3 * KEYS) {
            w->twins[i] = test_of_one_key(w, i % KEYS);
        } else {
            const twin *recent = &w->twins[i - 1 - random_below(w, KEYS)];
            w->twins[i] = combination(w, &w->twins[random_below(w, i)], recent);
        }
    }
    return 0;
}

static int free_world(void **state) {
    lfx_arena_release(&((world *)*state)->arena);
    test_free(*state);
    return 0;
}

#define EACH_TWIN(name, w) for (const twin *name = (w)->twins; name < (w)->twins + SETS; name++)

static void operations_give_the_right_members_and_sizes(void **state) {
    world *w = *state;
    EACH_TWIN (t, w) {
        uint32_t members = 0;
        for (uint32_t i = 0; i < ASSIGNMENTS; i++) {
            assert_int_equal(leaf_at(w, t->set, i), t->has[i]);
            members += t->has[i];
        }
        assert_int_equal(lfx_set_size(&w->space, &w->arena, t->set), members);
    }
}

static void sets_compare_as_their_members_do(void **state) {
    world *w = *state;
    EACH_TWIN (a, w) {
        EACH_TWIN (b, w) {
            bool meets = false, within = true;
            for (uint32_t i = 0; i < ASSIGNMENTS; i++) {
                meets |= a->has[i] && b->has[i];
                within &= !a->has[i] || b->has[i];
            }
            assert_int_equal(lfx_set_meets(&w->space, a->set, b->set), meets);
            assert_int_equal(lfx_set_within(&w->space, a->set, b->set), within);
            assert_int_equal(a->set == b->set, memcmp(a->has, b->has, sizeof a->has) == 0);
        }
    }
}

static void sets_stay_canonical_while_the_tables_grow(void **state) {
    world *w = *state;
    EACH_TWIN (a, w) {
        EACH_TWIN (b, w) {
            lfx_set inside = lfx_set_and(&w->space, a->set, b->set);
            lfx_set outside = lfx_set_minus(&w->space, a->set, b->set);
            assert_int_equal(lfx_set_or(&w->space, outside, inside), a->set);
        }
    }
    assert_true(w->space.node_count > 1000);
}

static void examples_are_members_and_prefer_the_defaults(void **state) {
    world *w = *state;
    lfx_value_index preferred[KEYS], values[KEYS];
    for (uint32_t key = 0; key < KEYS; key++)
        preferred[key] = shapes[key].preferred;
    EACH_TWIN (t, w) {
        if (t->set == LFX_EMPTY)
            continue;
        lfx_set_example(&w->space, t->set, values);
        assert_true(t->has[number_of(values)]);
        if (t->has[number_of(preferred)])
            assert_memory_equal(values, preferred, sizeof values);
    }
}

static void samples_reach_every_member_and_nothing_else(void **state) {
    world *w = *state;
    for (const twin *t = w->twins; t < w->twins + SETS; t += 8) {
        bool seen[ASSIGNMENTS] = {0};
        lfx_value_index values[KEYS];
        for (int i = 0; t->set != LFX_EMPTY && i < 20 * ASSIGNMENTS; i++) {
            lfx_set_sample(&w->space, t->set, &w->seed, values);
            seen[number_of(values)] = true;
        }
        assert_memory_equal(seen, t->has, sizeof seen);
    }
}

/* A diagram whose leaf says which of three sets is the first to hold the assignment. */
static lfx_set first_of_three(world *w, const twin *three, uint32_t *leaves) {
    lfx_set sets[3], taken = LFX_EMPTY;
    for (uint32_t n = 0; n < 3; n++) {
        sets[n] = lfx_set_minus(&w->space, three[n].set, taken);
        taken = lfx_set_or(&w->space, taken, sets[n]);
    }
    for (uint32_t i = 0; i < ASSIGNMENTS; i++) {
        leaves[i] = 0;
        for (uint32_t n = 3; n > 0; n--)
            leaves[i] = three[n - 1].has[i] ? n : leaves[i];
    }
    return lfx_set_index(&w->space, sets, 3);
}

static void labelled_diagrams_give_the_right_leaves(void **state) {
    world *w = *state;
    uint32_t labels[] = {7, 0, 7}, leaves[ASSIGNMENTS];
    for (const twin *t = w->twins; t + 4 <= w->twins + SETS; t++) {
        lfx_set diagram = first_of_three(w, t, leaves);
        lfx_set relabelled = lfx_set_relabel(&w->space, diagram, (lfx_words){labels, 3, 3});
        lfx_set masked = lfx_set_and(&w->space, diagram, t[3].set);
        for (uint32_t i = 0; i < ASSIGNMENTS; i++) {
            assert_int_equal(leaf_at(w, diagram, i), leaves[i]);
            assert_int_equal(leaf_at(w, relabelled, i), leaves[i] % 2 ? 7 : 0);
            assert_int_equal(leaf_at(w, masked, i), t[3].has[i] ? leaves[i] : 0);
        }
    }
}

static void pairing_lists_each_pair_that_occurs_once(void **state) {
    world *w = *state;
    uint32_t left[ASSIGNMENTS], right[ASSIGNMENTS];
    for (const twin *t = w->twins; t + 6 <= w->twins + SETS; t++) {
        lfx_words pairs = {0};
        lfx_set a = first_of_three(w, t, left), b = first_of_three(w, t + 3, right);
        lfx_set paired = lfx_set_pair(&w->space, &w->arena, a, b, &pairs);
        bool occurs[4][4] = {0};
        uint32_t distinct = 0;
        for (uint32_t i = 0; i < ASSIGNMENTS; i++) {
            uint32_t label = leaf_at(w, paired, i);
            assert_int_equal(label != 0, left[i] && right[i]);
            if (!label)
                continue;
            assert_int_equal(pairs.items[2 * label - 2], left[i]);
            assert_int_equal(pairs.items[2 * label - 1], right[i]);
            distinct += !occurs[left[i]][right[i]];
            occurs[left[i]][right[i]] = true;
        }
        assert_int_equal(pairs.count, 2 * distinct);
    }
}

int test_key_sets(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operations_give_the_right_members_and_sizes),
        cmocka_unit_test(sets_compare_as_their_members_do),
        cmocka_unit_test(sets_stay_canonical_while_the_tables_grow),
        cmocka_unit_test(examples_are_members_and_prefer_the_defaults),
        cmocka_unit_test(samples_reach_every_member_and_nothing_else),
        cmocka_unit_test(labelled_diagrams_give_the_right_leaves),
        cmocka_unit_test(pairing_lists_each_pair_that_occurs_once),
    };
    return cmocka_run_group_tests_name("key sets", tests, make_world, free_world);
}
