/* damage_test.c: bundles and descriptors that are cut short or changed. Most of the checking is the
 * sanitizers', while everything that a file still offers is read. */
#include "tests.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "fuzz_targets.h"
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

static void put_integer(unsigned char *at, uint64_t value, int size) {
    for (int i = 0; i < size; i++)
        at[i] = (unsigned char)(value >> 8 * i);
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
