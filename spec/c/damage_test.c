/* damage_test.c: bundles and descriptors that are cut short or changed. Most of the checking is the
 * sanitizers', while everything that a file still offers is read. */
#include "tests.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "runtime/format.h"

enum { CHECKSUM_AT = 4 * LFX_HEADER_CHECKSUM, VERSION_AT = 4 * LFX_HEADER_VERSION };

typedef struct fixture {
    lfx_arena arena;
    lfx_span bytes;
} fixture;

static int read_fixture(void **state) {
    fixture *f = *state = calloc(1, sizeof *f);
    return !f || lfx_read_bytes(&f->arena, "spec/fixtures/format1.fxb", &f->bytes);
}

static int free_fixture(void **state) {
    lfx_arena_release(&((fixture *)*state)->arena);
    free(*state);
    return 0;
}

/* In a block of exactly that size, so that the sanitizer sees any read past it. */
static unsigned char *exact_copy(const void *bytes, size_t size) {
    unsigned char *copy = malloc(size > 0 ? size : 1);
    if (!copy)
        abort();
    return memcpy(copy, bytes, size);
}

/* Each of these returns a sum of what it read, so that no read is optimised away. */
static size_t read_field(const lfx_field *field) {
    size_t sum = strlen(field->name) + strlen(field->type);
    lfx_field member;
    for (uint32_t i = 0; i < field->default_count; i++)
        sum += lfx_field_default(field, i) > 0;
    for (uint32_t i = 0; lfx_member_at(field, i, &member); i++)
        sum += read_field(&member);
    return sum + lfx_member_find(field, "tint", &member);
}

static size_t read_variant(const lfx_variant *variant) {
    char *code = malloc(variant->size + 1);
    size_t sum = lfx_variant_text(variant, code, variant->size + 1);
    free(code);
    lfx_resource resource;
    for (uint32_t i = 0; lfx_resource_at(variant, i, &resource); i++)
        sum += strlen(resource.name) + strlen(resource.api_name) + strlen(resource.note) +
               read_field(&resource.field);
    uint32_t workgroup[3];
    lfx_workgroup_size(variant, workgroup);
    return sum + workgroup[2] + lfx_resource_find(variant, LFX_INPUT, "absent", &resource);
}

static size_t read_passes(lfx_request *request) {
    size_t sum = lfx_request_name(request, NULL, 0);
    const lfx_effect *effect = &request->effect;
    for (request->technique = 0; request->technique < effect->technique_count; request->technique++)
        for (request->pass = 0; request->pass < lfx_pass_count(effect, request->technique);
             request->pass++) {
            lfx_variant variant;
            lfx_states states;
            sum += lfx_lookup_states(request, &states);
            for (lfx_stage stage = LFX_VERTEX; stage <= LFX_STAGE_COUNT; stage++)
                sum += lfx_lookup(request, stage, &variant) + lfx_missed_key(request, stage);
        }
    return sum;
}

static size_t read_effect(const lfx_effect *effect) {
    lfx_request request;
    lfx_key about;
    lfx_request_init(&request, effect);
    size_t sum = read_passes(&request);
    for (uint32_t key = 0; lfx_key_at(effect, key, &about) == LFX_OK; key++) {
        double bucket;
        sum += lfx_round_up(effect, key, 5, &bucket) + lfx_set_flag(&request, about.name, false);
        sum += lfx_set_number_at(&request, key, 7) + read_passes(&request);
        for (uint32_t value = 0; value < about.value_count; value++) {
            sum += lfx_set_text_at(&request, key, lfx_key_value(effect, key, value));
            sum += read_passes(&request);
        }
    }
    return sum;
}

static lfx_result open_and_read(const unsigned char *bytes, size_t size) {
    lfx_bundle bundle;
    lfx_effect effect;
    lfx_variant variant;
    lfx_result result = lfx_bundle_open(&bundle, bytes, size);
    size_t sum = strlen(lfx_bundle_platform(&bundle)) + strlen(lfx_bundle_language(&bundle));
    for (uint32_t i = 0; lfx_effect_at(&bundle, i, &effect) == LFX_OK; i++)
        sum += read_effect(&effect);
    for (uint32_t i = 0; lfx_variant_at(&bundle, i, &variant); i++)
        sum += read_variant(&variant);
    assert_true(result == LFX_OK || sum == 0);
    return result;
}

static void put_integer(unsigned char *at, uint64_t value, int size) {
    for (int i = 0; i < size; i++)
        at[i] = (unsigned char)(value >> 8 * i);
}

static void repair_checksum(unsigned char *bytes, size_t size) {
    put_integer(bytes + CHECKSUM_AT, lfx_bundle_checksum(bytes, size), 8);
}

static void every_truncation_is_refused(void **state) {
    lfx_span whole = ((fixture *)*state)->bytes;
    for (size_t size = 0; size < whole.size; size++) {
        unsigned char *bytes = exact_copy(whole.data, size);
        assert_int_equal(open_and_read(bytes, size), LFX_TRUNCATED);
        if (size >= 4 * LFX_HEADER_WORDS) {
            put_integer(bytes + 4 * LFX_HEADER_SIZE, size, 4);
            repair_checksum(bytes, size);
            assert_int_equal(open_and_read(bytes, size), LFX_MALFORMED);
        }
        free(bytes);
    }
}

static void every_changed_byte_is_refused(void **state) {
    lfx_span whole = ((fixture *)*state)->bytes;
    unsigned char *bytes = exact_copy(whole.data, whole.size);
    for (size_t at = 0; at < whole.size; at++) {
        for (unsigned change = 1; change < 256; change += at < CHECKSUM_AT ? 1 : 15) {
            bytes[at] = (unsigned char)whole.data[at] ^ change;
            lfx_result result = open_and_read(bytes, whole.size);
            assert_true(at < CHECKSUM_AT ? result != LFX_OK : result == LFX_BAD_CHECKSUM);
        }
        bytes[at] = whole.data[at];
    }
    free(bytes);
}

static void every_changed_byte_is_safe_with_the_checksum_repaired(void **state) {
    static const unsigned char changes[] = {1, 2, 3, 4, 8, 16, 32, 64, 128, 255};
    lfx_span whole = ((fixture *)*state)->bytes;
    unsigned char *bytes = exact_copy(whole.data, whole.size);
    size_t opened = 0, refused = 0;
    for (size_t at = 4 * LFX_HEADER_FLAGS; at < whole.size; at++) {
        for (size_t i = 0; i < sizeof changes; i++) {
            bytes[at] = (unsigned char)whole.data[at] ^ changes[i];
            repair_checksum(bytes, whole.size);
            lfx_result result = open_and_read(bytes, whole.size);
            assert_true(result == LFX_OK || result == LFX_MALFORMED);
            opened += result == LFX_OK;
            refused += result == LFX_MALFORMED;
        }
        bytes[at] = whole.data[at];
    }
    free(bytes);
    assert_true(opened > whole.size && refused > whole.size);
}

static void extreme_words_are_safe_with_the_checksum_repaired(void **state) {
    static const uint32_t extremes[] = {0, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFD, 0xFFFFFFFF};
    lfx_span whole = ((fixture *)*state)->bytes;
    for (size_t at = 4 * LFX_HEADER_FLAGS; at + 4 <= whole.size; at += 4)
        for (size_t i = 0; i < LFX_COUNT(extremes); i++) {
            unsigned char *bytes = exact_copy(whole.data, whole.size);
            put_integer(bytes + at, extremes[i], 4);
            repair_checksum(bytes, whole.size);
            lfx_result result = open_and_read(bytes, whole.size);
            assert_true(result == LFX_OK || result == LFX_MALFORMED);
            free(bytes);
        }
}

static void a_newer_format_is_refused_as_such(void **state) {
    lfx_span whole = ((fixture *)*state)->bytes;
    unsigned char *bytes = exact_copy(whole.data, whole.size);
    put_integer(bytes + VERSION_AT, LFX_FORMAT_VERSION + 1, 4);
    memset(bytes + VERSION_AT + 4, 0xFF, whole.size - VERSION_AT - 4);
    assert_int_equal(open_and_read(bytes, whole.size), LFX_NEWER_FORMAT);
    free(bytes);
}

static const char fxd[] = "\006data/a.vert\0data/b.frag";

static void a_descriptor_is_read_in_place(void **state) {
    (void)state;
    lfx_descriptor read;
    assert_int_equal(lfx_descriptor_open(&read, fxd, sizeof fxd), LFX_OK);
    assert_true(read.depth_testing && read.depth_writing);
    assert_false(read.alpha_transparency || read.draw_both_triangle_sides);
    assert_ptr_equal(read.vertex_path, fxd + 1);
    assert_string_equal(read.fragment_path, "data/b.frag");
    assert_int_equal(lfx_descriptor_open(&read, "\011a\0b", 5), LFX_OK);
    assert_true(read.alpha_transparency && read.draw_both_triangle_sides);
    assert_false(read.depth_testing || read.depth_writing);
}

static void a_damaged_descriptor_is_refused_or_stays_in_bounds(void **state) {
    (void)state;
    lfx_descriptor read;
    for (size_t at = 0; at < sizeof fxd; at++) {
        unsigned char *bytes = exact_copy(fxd, at);
        assert_int_equal(lfx_descriptor_open(&read, bytes, at), LFX_TRUNCATED);
        free(bytes);
        bytes = exact_copy(fxd, sizeof fxd);
        for (unsigned value = 0; value < 256; value++) {
            bytes[at] = (unsigned char)value;
            bool fits = at == 0 ? value < 16 : (value == 0) == (fxd[at] == 0);
            assert_int_equal(lfx_descriptor_open(&read, bytes, sizeof fxd) == LFX_OK, fits);
            assert_int_equal(strlen(read.vertex_path) + strlen(read.fragment_path),
                             fits ? sizeof fxd - 3 : 0);
        }
        free(bytes);
    }
}

int test_damage(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(every_changed_byte_is_refused),
        cmocka_unit_test(every_changed_byte_is_safe_with_the_checksum_repaired),
        cmocka_unit_test(extreme_words_are_safe_with_the_checksum_repaired),
        cmocka_unit_test(a_newer_format_is_refused_as_such),
        cmocka_unit_test(a_descriptor_is_read_in_place),
        cmocka_unit_test(a_damaged_descriptor_is_refused_or_stays_in_bounds),
    };
    return cmocka_run_group_tests_name("damaged files", tests, read_fixture, free_fixture);
}
