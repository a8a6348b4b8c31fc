/* main.c: runs the groups of C tests. Group NAME is the function test_NAME in NAME_test.c, which
 * returns how many of its tests failed. */

/* clang-format off */
#define GROUPS(X) \
    X(arithmetic) \
    X(compatibility) \
    X(damage) \
    X(findings) \
    X(key_sets) \
    X(runtime) \
    X(workers)
/* clang-format on */

#define DECLARE(name) int test_##name(void);
GROUPS(DECLARE)

int main(void) {
    int failed = 0;
#define RUN(name) failed += test_##name();
    GROUPS(RUN)
    return failed != 0;
}
