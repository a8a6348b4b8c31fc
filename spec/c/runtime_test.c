/* runtime_test.c: the runtime as a game uses it.
 * The bundle is `builts.lit` of spec/support/builts.lua, as format 1 first wrote it. */
#include "tests.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/files.h"
#include "runtime/format.h"

typedef struct fixture {
    lfx_arena arena;
    lfx_span bytes;
    lfx_bundle bundle;
    lfx_effect effect;
} fixture;

static int open_fixture(void **state) {
    fixture *f = *state = calloc(1, sizeof *f);
    return !f || lfx_read_bytes(&f->arena, "spec/fixtures/format1.fxb", &f->bytes) ||
           lfx_bundle_open(&f->bundle, f->bytes.data, f->bytes.size) != LFX_OK ||
           lfx_effect_find(&f->bundle, "materials/lit", &f->effect) != LFX_OK;
}

static int close_fixture(void **state) {
    lfx_arena_release(&((fixture *)*state)->arena);
    free(*state);
    return 0;
}

static void start_request(void **state, lfx_request *request) {
    lfx_request_init(request, &((fixture *)*state)->effect);
}

static void assert_named(const lfx_request *request, const char *expected) {
    char name[100];
    assert_int_equal(lfx_request_name(request, name, sizeof name), strlen(expected));
    assert_string_equal(name, expected);
}

static void assert_fragment_ends_with(const lfx_request *request, const char *ending) {
    lfx_variant variant;
    char code[200];
    assert_int_equal(lfx_lookup(request, LFX_FRAGMENT, &variant), LFX_OK);
    assert_int_equal(lfx_variant_text(&variant, code, sizeof code), LFX_OK);
    assert_string_equal(code + variant.size - strlen(ending), ending);
}

static void keys_are_set_by_name_or_by_index(void **state) {
    lfx_request request;
    start_request(state, &request);
    uint32_t count = lfx_key_find(&request.effect, "COUNT");
    assert_fragment_ends_with(&request, "light();\n4\n");
    assert_int_equal(lfx_set_number(&request, "COUNT", 64), LFX_OK);
    assert_fragment_ends_with(&request, "light();\n64\n");
    assert_int_equal(lfx_set_value_at(&request, count, 0), LFX_OK);
    assert_fragment_ends_with(&request, "light();\n16\n");
    assert_int_equal(lfx_set_text_at(&request, count, "0.4e1"), LFX_OK);
    assert_fragment_ends_with(&request, "light();\n4\n");
    assert_int_equal(lfx_set_number(&request, "LIT", 0), LFX_OK);
    assert_fragment_ends_with(&request, "unlit\n");
}

static void a_wrong_value_leaves_the_request_alone(void **state) {
    lfx_request request;
    start_request(state, &request);
    assert_int_equal(lfx_set_flag(&request, "COUNT", true), LFX_BAD_VALUE);
    assert_int_equal(lfx_set_flag(&request, "MODE", false), LFX_BAD_VALUE);
    assert_int_equal(lfx_set_number(&request, "COUNT", NAN), LFX_BAD_VALUE);
    assert_int_equal(lfx_set_value_at(&request, 0, 3), LFX_BAD_VALUE);
    assert_int_equal(lfx_set_flag(&request, "lit", false), LFX_NO_SUCH_KEY);
    static const char *const texts[] = {"", "-", ".", "4x", "1e", "1.2.3", "1e999", "inf", "0x10"};
    for (size_t i = 0; i < LFX_COUNT(texts); i++)
        assert_int_equal(lfx_set_text(&request, "COUNT", texts[i]), LFX_BAD_VALUE);
    assert_named(&request, "materials/lit");
}

static void the_three_misses_are_told_apart_and_named(void **state) {
    lfx_request request;
    lfx_variant variant;
    start_request(state, &request);
    lfx_set_number(&request, "COUNT", 7);
    assert_int_equal(lfx_lookup(&request, LFX_FRAGMENT, &variant), LFX_MISS_VALUE);
    assert_int_equal(lfx_missed_key(&request, LFX_FRAGMENT), 0);
    assert_named(&request, "materials/lit COUNT=7");
    assert_int_equal(lfx_lookup(&request, LFX_VERTEX, &variant), LFX_OK);
    lfx_set_flag(&request, "LIT", false);
    assert_fragment_ends_with(&request, "unlit\n");

    lfx_set_text(&request, "MODE", "MASK");
    assert_int_equal(lfx_lookup(&request, LFX_VERTEX, &variant), LFX_MISS_FORBIDDEN);
    assert_named(&request, "materials/lit COUNT=7 LIT=false MODE=MASK");

    lfx_set_flag(&request, "LIT", true);
    lfx_set_number(&request, "COUNT", 64);
    assert_int_equal(lfx_lookup(&request, LFX_FRAGMENT, &variant), LFX_MISS_VARIANT);
    assert_int_equal(lfx_missed_key(&request, LFX_FRAGMENT), LFX_NONE);

    char code[8];
    assert_int_equal(lfx_variant_text(&variant, code, sizeof code), LFX_MISS_VARIANT);
    assert_int_equal(lfx_resource_count(&variant), 0);
}

static void names_quote_spaces_and_are_cut_as_snprintf_cuts(void **state) {
    lfx_request request;
    start_request(state, &request);
    lfx_set_text(&request, "MODE", "a \"b\"");
    lfx_set_number(&request, "GAMMA", -2.25);
    assert_named(&request, "materials/lit GAMMA=-2.25 MODE=\"a \\\"b\\\"\"");
    assert_int_equal(lfx_missed_key(&request, LFX_STAGE_COUNT), 4);
    char name[5];
    assert_int_equal(lfx_request_name(&request, name, sizeof name), 40);
    assert_string_equal(name, "mate");
    assert_int_equal(lfx_request_name(&request, NULL, 0), 40);
}

static void a_float_finds_the_double_that_it_rounds(void **state) {
    lfx_request request;
    start_request(state, &request);
    lfx_set_number(&request, "GAMMA", 0.1f);
    assert_named(&request, "materials/lit GAMMA=0.1");
    lfx_set_number(&request, "GAMMA", nextafter(0.1, 1));
    assert_named(&request, "materials/lit GAMMA=0.10000000000000002");
}

static void numbers_round_up_to_buckets(void **state) {
    const lfx_effect *effect = &((fixture *)*state)->effect;
    static const int cases[][2] = {{-1, 4}, {4, 4}, {5, 16}, {13, 16}, {17, 64}, {64, 64}};
    double bucket;
    for (size_t i = 0; i < LFX_COUNT(cases); i++) {
        assert_int_equal(lfx_round_up(effect, 0, cases[i][0], &bucket), LFX_OK);
        assert_true(bucket == cases[i][1]);
    }
    assert_int_equal(lfx_round_up(effect, 0, 65, &bucket), LFX_MISS_VALUE);
    assert_true(bucket == 64);
    assert_int_equal(lfx_round_up(effect, lfx_key_find(effect, "LIT"), 0, &bucket), LFX_BAD_VALUE);
    assert_int_equal(lfx_round_up(effect, LFX_NONE, 0, &bucket), LFX_NO_SUCH_KEY);
}

static void code_needs_room(void **state) {
    lfx_request request;
    lfx_variant variant;
    char code[7];
    start_request(state, &request);
    lfx_lookup(&request, LFX_VERTEX, &variant);
    assert_int_equal(lfx_variant_code(&variant, code, sizeof code - 1), LFX_BUFFER_TOO_SMALL);
    assert_int_equal(lfx_variant_text(&variant, code, sizeof code), LFX_BUFFER_TOO_SMALL);
    assert_int_equal(lfx_variant_code(&variant, code, sizeof code), LFX_OK);
    assert_memory_equal(code, "vertex\n", sizeof code);
}

static void reflection_is_found_by_name(void **state) {
    lfx_request request;
    lfx_variant variant;
    lfx_resource resource;
    lfx_field tint;
    start_request(state, &request);
    lfx_lookup(&request, LFX_FRAGMENT, &variant);
    assert_false(lfx_resource_find(&variant, LFX_OUTPUT, "aQuadCorner", &resource));
    assert_true(lfx_resource_find(&variant, LFX_INPUT, "aQuadCorner", &resource));
    assert_int_equal(resource.slot, 3);
    assert_string_equal(resource.note, "quad_strip");
    assert_true(lfx_resource_find(&variant, LFX_UNIFORM_BLOCK, "Globals", &resource));
    assert_false(lfx_member_find(&resource.field, "tin", &tint));
    assert_true(lfx_member_find(&resource.field, "tint", &tint));
    assert_true(lfx_field_default(&tint, 2) == 0.25 && lfx_field_default(&tint, 4) == 0);
}

static void an_effect_that_was_not_found_is_safe_to_use(void **state) {
    (void)state;
    lfx_bundle bundle;
    lfx_effect effect;
    lfx_request request;
    lfx_variant variant;
    assert_int_equal(lfx_bundle_open(&bundle, NULL, 0), LFX_TRUNCATED);
    assert_string_equal(lfx_bundle_platform(&bundle), "");
    assert_int_equal(lfx_effect_find(&bundle, "a", &effect), LFX_NO_SUCH_EFFECT);
    lfx_request_init(&request, &effect);
    assert_int_equal(lfx_set_flag(&request, "A", true), LFX_NO_SUCH_KEY);
    assert_int_equal(lfx_lookup(&request, LFX_VERTEX, &variant), LFX_NO_SUCH_EFFECT);
}

static void bytes_may_be_unaligned_and_padded(void **state) {
    fixture *f = *state;
    lfx_bundle bundle;
    char *room = lfx_alloc(&f->arena, f->bytes.size + 9);
    memcpy(room + 1, f->bytes.data, f->bytes.size);
    assert_int_equal(lfx_bundle_open(&bundle, room + 1, f->bytes.size + 8), LFX_OK);
}

static void the_checksum_is_xxh64(void **state) {
    char bytes[200];
    memcpy(bytes, ((fixture *)*state)->bytes.data, sizeof bytes);
    for (size_t size = 40; size < sizeof bytes; size++)
        assert_int_equal(lfx_bundle_checksum(bytes, size), XXH64(bytes + 24, size - 24, 0));
}

int test_runtime(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_are_set_by_name_or_by_index),
        cmocka_unit_test(a_wrong_value_leaves_the_request_alone),
        cmocka_unit_test(the_three_misses_are_told_apart_and_named),
        cmocka_unit_test(names_quote_spaces_and_are_cut_as_snprintf_cuts),
        cmocka_unit_test(a_float_finds_the_double_that_it_rounds),
        cmocka_unit_test(numbers_round_up_to_buckets),
        cmocka_unit_test(code_needs_room),
        cmocka_unit_test(reflection_is_found_by_name),
        cmocka_unit_test(an_effect_that_was_not_found_is_safe_to_use),
        cmocka_unit_test(bytes_may_be_unaligned_and_padded),
        cmocka_unit_test(the_checksum_is_xxh64),
    };
    return cmocka_run_group_tests_name("runtime", tests, open_fixture, close_fixture);
}
