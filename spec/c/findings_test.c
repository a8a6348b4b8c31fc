/* findings_test.c: replays the fuzzers' seeds, and the inputs that once broke something. */
#include "tests.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "fuzz_targets.h"

typedef void (*target)(const unsigned char *data, size_t size);

static uint32_t replay(target run, const char *folder, const char *ending) {
    lfx_arena arena = {0};
    lfx_names names = {0};
    uint32_t count = 0;
    lfx_list_folder(&arena, folder, &names);
    LFX_EACH (const char *, name, names) {
        lfx_span bytes;
        if (!strstr(*name, ending))
            continue;
        assert_null(lfx_read_bytes(&arena, lfx_format(&arena, "%s/%s", folder, *name), &bytes));
        run(lfx_copy(&arena, bytes.data, bytes.size), bytes.size);
        count++;
    }
    lfx_arena_release(&arena);
    return count;
}

static void the_seeds_and_findings_pass(void **state) {
    (void)state;
    assert_true(replay(fuzz_scan, "spec/fuzz", ".glsl"));
    assert_true(replay(fuzz_scan, "spec/fuzz", ".hlsl"));
    assert_true(replay(fuzz_bundle, "spec/fixtures", ".fxb"));
    assert_true(replay(fuzz_descriptor, "spec/fixtures", ".fxd"));
    replay(fuzz_scan, "spec/fuzz/findings/scan", "");
    replay(fuzz_bundle, "spec/fuzz/findings/bundle", "");
    replay(fuzz_descriptor, "spec/fuzz/findings/descriptor", "");
}

int test_findings(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_seeds_and_findings_pass)};
    return cmocka_run_group_tests_name("fuzz findings", tests, NULL, NULL);
}
