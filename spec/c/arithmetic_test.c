/* arithmetic_test.c: exact_math.h against libm's long doubles, and bits.h and sort.h. */
#include <float.h>
#include <math.h>

#include "base/arena.h"
#include "base/bits.h"
#include "base/exact_math.h"
#include "base/sort.h"
#include "tests.h"

static uint64_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return *state ^ *state >> 32;
}

/* Of either sign, and of any size from 2^-8 to 2^largest. */
static double random_number(uint64_t *state, int largest) {
    const double fraction = ldexp((double)(next_random(state) >> 11), -52) - 1;
    return ldexp(fraction, (int)(next_random(state) % (uint64_t)(largest + 9)) - 8);
}

/* A long double has 11 more bits, of which libm may get the last few wrong. */
static void expect_nearest(const char *name, double x, double y, double got, long double wanted) {
    const double nearest = (double)wanted, step = nextafter(fabs(got), INFINITY) - fabs(got);
    const bool is_right = isnan(nearest) ? isnan(got)
                          : isinf(nearest) || nearest == 0
                              ? got == nearest && !signbit(got) == !signbit(nearest)
                              : fabsl(got - wanted) <= (fabs(got) < DBL_MIN ? 1 : 0.503L) * step;
    if (!is_right)
        fail_msg("%s(%a, %a) is %a, not %La", name, x, y, got, wanted);
}

#define ONE(name) expect_nearest(#name, x, 0, lfx_##name(x), name##l(x))
#define TWO(name) expect_nearest(#name, x, y, lfx_##name(x, y), name##l(x, y))

static void expect_all(double x, double y) {
    ONE(exp), ONE(exp2), ONE(log), ONE(log2), ONE(log10), ONE(asin), ONE(acos), ONE(atan);
    ONE(sinh), ONE(cosh), ONE(tanh), TWO(pow), TWO(atan2);
    if (!(isfinite(x) && fabs(x) > 0x1p50))
        ONE(sin), ONE(cos), ONE(tan);
}

static void gives_the_nearest_double(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 6000; i++) {
        const double x = random_number(&seed, i % 3 ? 4 : 49), y = random_number(&seed, 9);
        expect_all(x, i % 2 ? y : floor(y));
    }
}

static void agrees_with_libm_at_the_edges(void **state) {
    (void)state;
    static const double edges[] = {0,     DBL_TRUE_MIN, DBL_MIN,  1e-200, 1e-9, 0.5,  1 - 0x1p-53,
                                   1,     1 + 0x1p-52,  M_PI_2,   2,      3,    M_PI, 10,
                                   257,   709.7,        710.4,    745,    1000, 1e15, 1e22,
                                   1e300, DBL_MAX,      INFINITY, NAN};
    for (size_t x = 0; x < 2 * LFX_COUNT(edges); x++)
        for (size_t y = 0; y < 2 * LFX_COUNT(edges); y++)
            expect_all(x % 2 ? -edges[x / 2] : edges[x / 2], y % 2 ? -edges[y / 2] : edges[y / 2]);
    assert_true(fabs(lfx_sin(1e300)) <= 1);
}

static void works_on_bits_as_the_compiler_does(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 10000; i++) {
        uint64_t n[3];
        for (int k = 0; k < 3; k++)
            n[k] =
                i >> k & 1 ? LFX_PRIME_61 - 1 - (uint64_t)i / 8 : next_random(&seed) % LFX_PRIME_61;
        assert_int_equal(lfx_multiply_add_61(n[0], n[1], n[2]),
                         (uint64_t)(((__uint128_t)n[0] * n[1] + n[2]) % LFX_PRIME_61));
        assert_int_equal(lfx_count_bits(~n[0]), __builtin_popcountll(~n[0]));
    }
}

static int by_high_half(const void *a, const void *b) {
    return (int)(*(const uint32_t *)a >> 16) - (int)(*(const uint32_t *)b >> 16);
}

static void sorts_and_keeps_equal_items_in_order(void **state) {
    (void)state;
    uint64_t seed = 3;
    uint32_t items[200];
    for (uint32_t count = 0; count <= LFX_COUNT(items); count++) {
        for (uint32_t i = 0; i < count; i++)
            items[i] = (uint32_t)(next_random(&seed) % 7) << 16 | i;
        lfx_sort(items, count, sizeof *items, by_high_half);
        for (uint32_t i = 1; i < count; i++)
            assert_true(items[i - 1] < items[i]);
    }
}

int test_arithmetic(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_the_nearest_double),
        cmocka_unit_test(agrees_with_libm_at_the_edges),
        cmocka_unit_test(works_on_bits_as_the_compiler_does),
        cmocka_unit_test(sorts_and_keeps_equal_items_in_order),
    };
    return cmocka_run_group_tests_name("arithmetic", tests, NULL, NULL);
}
