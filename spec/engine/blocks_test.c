/* blocks_test.c: the three outcomes of binding a block, and the conformance suite. The offsets
 * here are worked out from std140's rules, not read from the reflection. */
#include "scene.h"

#include <stdio.h>

static const float counting[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
static const file *const platforms[] = {&vulkan, &gles2};

static void arrays_and_matrices_take_std140_strides(void **state) {
    (void)state;
    const lfx_member members[] = {
        {"p", counting, 6}, {"m", counting + 6, 9}, {"f", counting + 15, 1}};
    const float expected[25] = {1, 2, 0, 0,  3,  4,  0, 0,  5,  6,  0, 0, 7,
                                8, 9, 0, 10, 11, 12, 0, 13, 14, 15, 0, 16};
    for (uint32_t i = 0; i < COUNT(platforms); i++) {
        recorder r;
        start_recorder(&r);
        lfx_program program = program_of(platforms[i], "blocks", NULL, NULL);
        assert_int_equal(lfx_bind_block(&r.binder, &program, "Shapes", members, 3), LFX_BOUND);
        assert_int_equal(r.uploads, 1);
        assert_memory_equal(r.bytes[LFX_FRAGMENT], expected, sizeof expected);
    }
}

static void integers_booleans_structs_and_rows_are_converted(void **state) {
    (void)state;
    const float nearly_minus_three = -2.9999F, half = 0.5F;
    const lfx_member members[] = {{"count", &nearly_minus_three, 1},
                                  {"on", &half, 1},
                                  {"layers[1].color", counting, 3},
                                  {"layers[0].density", &half, 1},
                                  {"turn", counting, 9}};
    recorder r;
    start_recorder(&r);
    lfx_program program = program_of(&vulkan, "blocks", NULL, NULL);
    assert_int_equal(lfx_bind_block(&r.binder, &program, "Mixed", members, 5), LFX_BOUND);
    const int32_t integers[2] = {-3, 1};
    const float rest[19] = {0, 0, 0, 0.5F, 1, 2, 3, 0, 1, 4, 7, 0, 2, 5, 8, 0, 3, 6, 9};
    assert_memory_equal(r.bytes[LFX_FRAGMENT], integers, sizeof integers);
    assert_memory_equal(r.bytes[LFX_FRAGMENT] + 16, rest, sizeof rest);

    lfx_field turn;
    float unpacked[9];
    assert_true(lfx_member_find(&r.blocks[LFX_FRAGMENT].field, "turn", &turn));
    lfx_unpack_field(&turn, r.bytes[LFX_FRAGMENT], unpacked);
    assert_memory_equal(unpacked, counting, sizeof unpacked);
    assert_float_equal(recorded(&r, "count"), -3, 0);
}

static void a_block_that_nothing_reads_is_false_whatever_its_members(void **state) {
    (void)state;
    const lfx_member wrong = {"nonsense", counting, 2};
    for (uint32_t i = 0; i < COUNT(platforms); i++) {
        recorder r;
        start_recorder(&r);
        lfx_program program = program_of(platforms[i], "blocks", "SHAPES", "false");
        assert_int_equal(lfx_bind_block(&r.binder, &program, "Shapes", &wrong, 1), LFX_ABSENT);
        assert_int_equal(r.uploads, 0);
        assert_string_equal(r.binder.error.message, "");
    }
}

static void drift_is_an_error_that_names_both_and_writes_nothing(void **state) {
    (void)state;
    static const struct {
        const char *block, *member;
        uint32_t count;
        const char *message;
    } cases[] = {
        {"Shapes", "g", 1, "the block 'Shapes' of 'blocks' has no member 'g'"},
        {"Shapes", "m", 12, "'m' in the block 'Shapes' of 'blocks' takes 9 floats, not 12"},
        {"Shapes", "p", 4, "'p' in the block 'Shapes' of 'blocks' takes 6 floats, not 4"},
        {"Shapes", "p[3]", 2, "the block 'Shapes' of 'blocks' has no member 'p[3]'"},
        {"Shapes", "p[", 2, "the block 'Shapes' of 'blocks' has no member 'p['"},
        {"Shapes", "f.x", 1, "the block 'Shapes' of 'blocks' has no member 'f.x'"},
        {"Shapes", "", 1, "the block 'Shapes' of 'blocks' has no member ''"},
        {"Mixed", "layers[0]", 4,
         "'layers[0]' in the block 'Mixed' of 'blocks' is a struct; name its members"},
        {"Globals", "tnt", 4, "the block 'Globals' of 'blocks' has no member 'tnt'"},
        {"Globals", "fog.colour", 3, "the block 'Globals' of 'blocks' has no member 'fog.colour'"},
        {"Globals", "fog.color", 4,
         "'fog.color' in the block 'Globals' of 'blocks' takes 3 floats, not 4"},
    };
    for (uint32_t i = 0; i < COUNT(cases) * COUNT(platforms); i++) {
        recorder r;
        start_recorder(&r);
        lfx_program program = program_of(platforms[i % 2], "blocks", NULL, NULL);
        lfx_member member = {cases[i / 2].member, counting, cases[i / 2].count};
        assert_int_equal(lfx_bind_block(&r.binder, &program, cases[i / 2].block, &member, 1),
                         LFX_DRIFTED);
        assert_string_equal(r.binder.error.message, cases[i / 2].message);
        assert_int_equal(r.uploads, 0);
    }
}

/* One is another stage's, one another variant's, and one in a technique that gles2 lacks. */
static void globals_has_the_loose_uniforms_of_the_whole_effect(void **state) {
    (void)state;
    const lfx_member members[] = {
        {"u_model", counting, 16}, {"fog.color", counting, 3}, {"only_where_rich", counting, 1}};
    for (uint32_t i = 0; i < COUNT(platforms); i++) {
        recorder r;
        start_recorder(&r);
        lfx_program program = program_of(platforms[i], "blocks", NULL, NULL);
        assert_int_equal(lfx_bind_block(&r.binder, &program, "Globals", members, 3), LFX_BOUND);
        assert_int_equal(r.uploads, 2);
        assert_memory_equal(r.bytes[LFX_VERTEX], counting, sizeof counting);
        assert_float_equal(recorded(&r, "tint"), 0.25, 0);
    }
}

static void a_source_may_call_its_own_block_globals(void **state) {
    (void)state;
    const lfx_member glow = {"glow", counting + 1, 4};
    recorder r;
    start_recorder(&r);
    lfx_program program = program_of(&vulkan, "sparse", "A", "true");
    assert_int_equal(lfx_bind_block(&r.binder, &program, "Globals", &glow, 1), LFX_BOUND);
    assert_float_equal(recorded(&r, "glow"), 2, 0);
}

static void too_little_scratch_uploads_no_stage(void **state) {
    (void)state;
    recorder r;
    start_recorder(&r);
    lfx_program program = program_of(&vulkan, "lit", "LIGHT_COUNT", "16");
    r.binder.scratch_size = 64;
    assert_int_equal(lfx_bind_block(&r.binder, &program, "Globals", NULL, 0), LFX_DRIFTED);
    assert_int_equal(r.uploads, 0);
    r.binder.scratch_size = lfx_largest_block(&vulkan.bundle);
    assert_int_equal(lfx_bind_block(&r.binder, &program, "Globals", NULL, 0), LFX_BOUND);
}

/* A backend with its own binding: it asks a right one, and then gets something wrong. */
typedef enum flaw { NONE, SILENT, SAYS_FALSE, VAGUE, WRITES_FIRST, NO_REFLECTION } flaw;

typedef struct flawed {
    recorder inner;
    flaw flaw;
} flawed;

static lfx_binding bind_with_flaw(void *user, const lfx_program *program, const char *block,
                                  const lfx_member *members, uint32_t count, lfx_error *error) {
    flawed *f = user;
    if (f->flaw == NO_REFLECTION)
        return LFX_BOUND;
    lfx_binding outcome = lfx_bind_block(&f->inner.binder, program, block, members, count);
    *error = f->inner.binder.error;
    if (outcome != LFX_DRIFTED)
        return outcome;
    if (f->flaw == VAGUE)
        (void)snprintf(error->message, sizeof error->message, "bad member in %s", block);
    f->inner.uploads += f->flaw == WRITES_FIRST;
    return f->flaw == SILENT ? LFX_BOUND : f->flaw == SAYS_FALSE ? LFX_ABSENT : outcome;
}

static uint64_t count_writes(void *user) {
    return ((flawed *)user)->inner.uploads;
}

/* A letter for each check: passed, Failed or skipped. */
static void assert_verdicts(const lfx_conformance *report, bool passed, const char *expected) {
    char letters[LFX_CHECK_COUNT + 1] = "";
    for (uint32_t i = 0; i < LFX_CHECK_COUNT; i++)
        letters[i] = "pFs"[report->checks[i].verdict];
    assert_string_equal(letters, expected);
    assert_int_equal(passed, strchr(expected, 'F') == NULL);
    assert_int_equal(report->passed + report->failed + report->skipped, LFX_CHECK_COUNT);
}

static void the_suite_passes_the_runtimes_own_packing(void **state) {
    (void)state;
    static const char *const effects[] = {"blocks", "lit", "mirror"};
    for (uint32_t i = 0; i < COUNT(effects) * COUNT(platforms); i++) {
        recorder r;
        lfx_conformance report;
        start_recorder(&r);
        lfx_program program = program_of(platforms[i % 2], effects[i / 2], NULL, NULL);
        assert_verdicts(&report, lfx_check_backend(&r.binder, &program, NULL, &report), "pppppp");
        assert_true(report.reflects);
    }
}

static void the_suite_finds_each_flaw_and_skips_what_it_cannot_see(void **state) {
    (void)state;
    static const char *const expected[] = {
        [NONE] = "pppppp",  [SILENT] = "pppFFp",       [SAYS_FALSE] = "pppFFp",
        [VAGUE] = "pppFFp", [WRITES_FIRST] = "pppppF", [NO_REFLECTION] = "pspsss"};
    lfx_program program = program_of(&vulkan, "blocks", NULL, NULL);
    lfx_conformance report;
    flawed f;
    lfx_binder binder = {.backend = {.user = &f, .bind_members = bind_with_flaw}};
    for (f.flaw = NONE; f.flaw <= NO_REFLECTION; f.flaw++) {
        start_recorder(&f.inner);
        bool passed = lfx_check_backend(&binder, &program, count_writes, &report);
        assert_verdicts(&report, passed, expected[f.flaw]);
        assert_int_equal(report.reflects, f.flaw != NO_REFLECTION);
    }
    f.flaw = SILENT;
    assert_verdicts(&report, lfx_check_backend(&binder, &program, NULL, &report), "pspFFs");
    assert_string_equal(report.checks[3].why.message, "it answered true, and said nothing");
}

int test_blocks(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_and_matrices_take_std140_strides),
        cmocka_unit_test(integers_booleans_structs_and_rows_are_converted),
        cmocka_unit_test(a_block_that_nothing_reads_is_false_whatever_its_members),
        cmocka_unit_test(drift_is_an_error_that_names_both_and_writes_nothing),
        cmocka_unit_test(globals_has_the_loose_uniforms_of_the_whole_effect),
        cmocka_unit_test(a_source_may_call_its_own_block_globals),
        cmocka_unit_test(too_little_scratch_uploads_no_stage),
        cmocka_unit_test(the_suite_passes_the_runtimes_own_packing),
        cmocka_unit_test(the_suite_finds_each_flaw_and_skips_what_it_cannot_see),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
