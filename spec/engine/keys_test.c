/* keys_test.c: compact keys, and the parser of names. */
#include "scene.h"

enum { LONGEST = 4096 };

static uint32_t random_below(uint32_t limit) {
    static uint32_t state = 7;
    state = state * 1664525 + 1013904223;
    return (state >> 8) % limit;
}

static void assert_named(const lfx_request *request, const char *expected) {
    char name[LONGEST];
    lfx_request_name(request, name, sizeof name);
    assert_string_equal(name, expected);
}

static lfx_keys keys_of(const lfx_bundle *bundle, const char *name) {
    lfx_keys keys;
    assert_int_equal(lfx_parse_keys(bundle, name, &keys), LFX_OK);
    return keys;
}

static void any_request_comes_back_from_its_keys_and_from_its_name(void **state) {
    (void)state;
    lfx_effect effect;
    assert_int_equal(lfx_effect_find(&vulkan.bundle, "rich", &effect), LFX_OK);
    for (int round = 0; round < 500; round++) {
        lfx_request request, back;
        lfx_keys keys, again;
        lfx_key about;
        char name[LONGEST], buffer[LONGEST];
        lfx_request_init(&request, &effect);
        for (int i = 0; i < 3; i++)
            lfx_set_flag_at(&request, 1 + random_below(300), random_below(2));
        uint32_t key = (uint32_t[]){0, 301, 302}[round % 3];
        assert_int_equal(lfx_key_at(&effect, key, &about), LFX_OK);
        lfx_set_value_at(&request, key, random_below(about.value_count));
        if (round % 5 == 0)
            lfx_set_number_at(&request, key, (random_below(2001) - 1000.0) / (1 + round % 4));
        lfx_request_name(&request, name, sizeof name);

        assert_int_equal(lfx_pack_keys(&request, &keys), LFX_OK);
        assert_int_equal(lfx_unpack_keys(&vulkan.bundle, &keys, &back), LFX_OK);
        assert_named(&back, name);
        assert_int_equal(lfx_parse_request(&vulkan.bundle, name, buffer, strlen(name) + 1, &back),
                         LFX_OK);
        assert_named(&back, name);
        assert_int_equal(lfx_pack_keys(&back, &again), LFX_OK);
        assert_memory_equal(&keys, &again, sizeof keys);
    }
}

static void any_116_flags_fit_and_too_many_are_refused(void **state) {
    (void)state;
    lfx_request request;
    lfx_keys keys = keys_of(&vulkan.bundle, "rich");
    for (uint32_t step = 1; step <= 3; step++) { /* every second one costs the most */
        keys = keys_of(&vulkan.bundle, "rich");
        lfx_unpack_keys(&vulkan.bundle, &keys, &request);
        for (uint32_t key = 1; key < 116; key += step)
            lfx_set_flag_at(&request, key, (key + 99) % 7 != 0);
        assert_int_equal(lfx_pack_keys(&request, &keys), LFX_OK);
    }
    const lfx_keys before = keys;
    for (uint32_t key = 1; key <= 300; key++)
        lfx_set_flag_at(&request, key, (key + 99) % 7 != 0);
    assert_int_equal(lfx_pack_keys(&request, &keys), LFX_BUFFER_TOO_SMALL);
    assert_memory_equal(&keys, &before, sizeof keys);
}

static void keys_are_the_same_in_every_bundle_with_the_same_keys(void **state) {
    (void)state;
    lfx_request request;
    lfx_keys keys = keys_of(&vulkan.bundle, "lit GLASS=true LIGHT_COUNT=7");
    lfx_keys same = keys_of(&gles2.bundle, "\xEF\xBB\xBF lit\tLIGHT_COUNT=7.0 SHADOWS=0 # x\r\n");
    assert_int_not_equal(keys.hash, same.hash);
    assert_int_equal(lfx_change_key(&gles2.bundle, &same, "GLASS", "true"), LFX_OK);
    assert_memory_equal(&keys, &same, sizeof keys);
    assert_int_equal(lfx_unpack_keys(&rebuilt.bundle, &keys, &request), LFX_OK);
    assert_named(&request, "lit GLASS=true LIGHT_COUNT=7");

    keys = keys_of(&vulkan.bundle, "rich");
    assert_int_equal(lfx_unpack_keys(&gles2.bundle, &keys, &request), LFX_NO_SUCH_EFFECT);
    keys.bits[5] ^= 1;
    assert_int_equal(lfx_unpack_keys(&vulkan.bundle, &keys, &request), LFX_STALE);
}

/* Games store these, so the bytes may never change. */
static void stored_keys_are_still_read(void **state) {
    (void)state;
    static const lfx_keys stored = {0xC0995033CB918D8FU,
                                    {174, 0,   97,  0,   105, 198, 223, 153, 153, 153, 153, 153,
                                     153, 213, 158, 145, 29,  0,   0,   0,   0,   0,   0,   0}};
    lfx_request request;
    assert_int_equal(lfx_unpack_keys(&vulkan.bundle, &stored, &request), LFX_OK);
    assert_named(&request, "rich COUNT=-3 F399=false GAMMA=0.1 MODE=\"a * b\"");
}

static void keys_move_to_an_effect_that_has_gained_a_key(void **state) {
    (void)state;
    lfx_request request;
    lfx_keys keys = keys_of(&vulkan.bundle, "kinds SHADOWS=true KIND=2");
    assert_int_equal(lfx_unpack_keys(&gained.bundle, &keys, &request), LFX_STALE);
    assert_int_equal(lfx_move_keys(&vulkan.bundle, &gained.bundle, &keys), LFX_OK);
    assert_int_equal(lfx_unpack_keys(&gained.bundle, &keys, &request), LFX_OK);
    assert_named(&request, "kinds KIND=2 SHADOWS=true");
}

static void a_faulty_name_is_refused_with_its_reason(void **state) {
    (void)state;
    static const struct {
        const char *name;
        lfx_result result;
    } cases[] = {{"", LFX_BAD_NAME},
                 {"# lit", LFX_BAD_NAME},
                 {"lit GLASS", LFX_BAD_NAME},
                 {"lit GLASS=\"true", LFX_BAD_NAME},
                 {"lit GLASS=\"\\", LFX_BAD_NAME},
                 {"lamp", LFX_NO_SUCH_EFFECT},
                 {"lit GLAS=true", LFX_NO_SUCH_KEY},
                 {"lit GLASS=maybe", LFX_BAD_VALUE},
                 {"rich MODE=unlisted", LFX_BAD_VALUE}};
    lfx_keys keys;
    lfx_request request;
    char buffer[16];
    for (uint32_t i = 0; i < COUNT(cases); i++)
        assert_int_equal(lfx_parse_keys(&vulkan.bundle, cases[i].name, &keys), cases[i].result);
    const char *name = "rich MODE=\"b + c\" F101=true";
    assert_int_equal(lfx_parse_request(&vulkan.bundle, name, buffer, 11, &request), LFX_OK);
    assert_named(&request, "rich F101=true MODE=\"b + c\"");
    assert_int_equal(lfx_parse_request(&vulkan.bundle, name, buffer, 10, &request),
                     LFX_BUFFER_TOO_SMALL);
}

int test_keys(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_request_comes_back_from_its_keys_and_from_its_name),
        cmocka_unit_test(any_116_flags_fit_and_too_many_are_refused),
        cmocka_unit_test(keys_are_the_same_in_every_bundle_with_the_same_keys),
        cmocka_unit_test(stored_keys_are_still_read),
        cmocka_unit_test(keys_move_to_an_effect_that_has_gained_a_key),
        cmocka_unit_test(a_faulty_name_is_refused_with_its_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
