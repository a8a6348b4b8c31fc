/* variables_test.c: the stack of contexts, and what is filled from it. */
#include "scene.h"

static bool fill_first(scene *s, recorder *r, const lfx_fill_options *options) {
    lfx_draw draw = draw_at(s, 0);
    start_recorder(r);
    return lfx_fill(&r->binder, &draw.program, &draw.scope, options);
}

static void each_context_wins_over_those_before_it(void **state) {
    (void)state;
    static const float tints[LFX_LEVEL_COUNT + 1][4] = {{10}, {11}, {12}, {13}, {14}, {15}, {16}};
    scene s;
    recorder r;
    start_scene(&s, &vulkan.bundle, "lit");
    assert_int_equal(plan(&s, "ambient", 1), LFX_OK);
    assert_true(fill_first(&s, &r, NULL));
    assert_float_equal(recorded(&r, "tint"), 0, 0);
    assert_int_equal(plan(&s, NULL, 1), LFX_OK);
    assert_true(fill_first(&s, &r, NULL));
    assert_float_equal(recorded(&r, "tint"), 1, 0);
    for (int level = 0; level <= LFX_LEVEL_COUNT; level++) {
        lfx_context *context =
            level < LFX_LEVEL_COUNT ? &s.contexts[level] : &s.lights[0].variables;
        assert_true(lfx_put_numbers(context, "tint", tints[level], 4));
        assert_true(fill_first(&s, &r, NULL));
        assert_float_equal(recorded(&r, "tint"), tints[level][0], 0);
    }
}

static void a_context_replaces_any_spelling_and_refuses_when_full(void **state) {
    (void)state;
    lfx_variable storage[1];
    lfx_context context = {storage, 1, 0};
    assert_true(lfx_put_number(&context, "fog density", 1));
    assert_true(lfx_put_number(&context, "fog.density", 2));
    assert_true(lfx_put_number(&context, "fog_density", 3));
    assert_false(lfx_put_number(&context, "fog", 4));
    assert_float_equal(lfx_value_number(&storage[0].value, 0), 3, 0);
    assert_float_equal(lfx_value_number(&storage[0].value, 1), 0, 0);
}

static void a_uniforms_own_name_wins_over_its_alias(void **state) {
    (void)state;
    static const float own[16] = {5};
    scene s;
    recorder r;
    start_scene(&s, &vulkan.bundle, "lit");
    assert_int_equal(plan(&s, NULL, 0), LFX_OK);
    assert_true(fill_first(&s, &r, NULL));
    assert_float_equal(float_at(r.bytes[LFX_VERTEX], 60), 1, 0);
    lfx_put_numbers(&s.contexts[LFX_GLOBAL], "u_model", own, 16);
    assert_true(fill_first(&s, &r, NULL));
    assert_float_equal(float_at(r.bytes[LFX_VERTEX], 0), 5, 0);
}

static bool stand_in_nines(void *user, const char *name, const lfx_field *field, lfx_value *value) {
    static const float nines[16] = {9, 9, 9};
    *(const char **)user = name;
    *value =
        (lfx_value){.kind = LFX_NUMBERS_VALUE, .count = lfx_field_numbers(field), .numbers = nines};
    return true;
}

static void a_uniform_that_nothing_sets_is_an_error_or_gets_a_stand_in(void **state) {
    (void)state;
    scene s;
    recorder r;
    const char *asked = NULL;
    start_scene(&s, &vulkan.bundle, "lit");
    s.contexts[LFX_PREDEFINED].count = 0;
    assert_int_equal(plan(&s, NULL, 0), LFX_OK);
    assert_false(fill_first(&s, &r, NULL));
    assert_string_equal(r.binder.error.message,
                        "nothing sets 'object to world' for the block 'Globals' of 'lit'");
    assert_int_equal(r.uploads, 0);
    assert_true(fill_first(&s, &r, &(lfx_fill_options){NULL, stand_in_nines, (void *)&asked}));
    assert_string_equal(asked, "object to world");
    assert_float_equal(float_at(r.bytes[LFX_VERTEX], 0), 9, 0);
}

static void a_variable_of_the_wrong_size_or_kind_is_an_error(void **state) {
    (void)state;
    scene s;
    recorder r;
    start_scene(&s, &vulkan.bundle, "lit");
    lfx_put_numbers(&s.contexts[LFX_MATERIAL], "tint", s.colors[0], 3);
    assert_int_equal(plan(&s, NULL, 0), LFX_OK);
    assert_false(fill_first(&s, &r, NULL));
    assert_string_equal(
        r.binder.error.message,
        "'tint' in the block 'Globals' of 'lit' takes 4 floats, but the variable 'tint' has 3");
    start_scene(&s, &vulkan.bundle, "mirror");
    lfx_put_number(&s.contexts[LFX_MATERIAL], "reflection", 1);
    lfx_put_numbers(&s.contexts[LFX_MATERIAL], "u_model", s.colors[0], 16);
    assert_int_equal(plan(&s, NULL, 0), LFX_OK);
    assert_false(fill_first(&s, &r, NULL));
    assert_string_equal(r.binder.error.message,
                        "'u_image' of 'mirror' is a texture, but its variable holds numbers");
}

static void only_what_the_variant_reads_needs_a_value(void **state) {
    (void)state;
    static const char *const own_blocks[] = {"Shapes", "Mixed", NULL};
    const lfx_fill_options options = {own_blocks, NULL, NULL};
    scene s;
    recorder r;
    start_scene(&s, &vulkan.bundle, "blocks");
    lfx_put_numbers(&s.contexts[LFX_GLOBAL], "u_model", s.colors[0], 16);
    lfx_put_number(&s.contexts[LFX_GLOBAL], "only where rich", 1);
    assert_int_equal(plan(&s, NULL, 0), LFX_OK);
    assert_true(fill_first(&s, &r, &options));
    assert_int_equal(r.uploads, 2);
    assert_float_equal(recorded(&r, "tint"), 0.25, 0);

    lfx_set_flag(&s.material, "FOG", true);
    lfx_put_numbers(&s.contexts[LFX_SECTOR], "fog color", s.colors[2], 3);
    assert_int_equal(plan(&s, NULL, 0), LFX_OK);
    assert_false(fill_first(&s, &r, &options));
    assert_string_equal(r.binder.error.message,
                        "nothing sets 'fog.density' for the block 'Globals' of 'blocks'");
    lfx_put_number(&s.contexts[LFX_SECTOR], "fog density", 8);
    assert_true(fill_first(&s, &r, &options));
    lfx_field fog;
    assert_true(lfx_member_find(&r.blocks[LFX_FRAGMENT].field, "fog", &fog));
    assert_memory_equal(r.bytes[LFX_FRAGMENT] + fog.offset, ((float[]){3, 0, 0, 8}), 16);
}

static void a_texture_turns_its_tied_flag_on(void **state) {
    (void)state;
    static const char *const capabilities[] = {"many lights", NULL};
    scene s;
    recorder r;
    start_scene(&s, &vulkan.bundle, "lit");
    s.device.capabilities = capabilities;
    assert_int_equal(plan(&s, NULL, 1), LFX_OK);
    assert_true(fill_first(&s, &r, NULL));
    assert_int_equal(r.texture_count, 0);

    lfx_set_flag(&s.material, "NORMAL_MAP", true);
    assert_int_equal(plan(&s, NULL, 1), LFX_OK);
    assert_true(fill_first(&s, &r, NULL));
    assert_string_equal(r.textures[0], "flat");

    lfx_set_flag(&s.material, "NORMAL_MAP", false);
    lfx_put_texture(&s.contexts[LFX_MATERIAL], "normal_map", &s);
    assert_int_equal(plan(&s, NULL, 1), LFX_OK);
    assert_true(fill_first(&s, &r, NULL));
    assert_ptr_equal(r.textures[0], &s);
}

static void the_light_count_is_rounded_up_for_its_key(void **state) {
    (void)state;
    static const char *const names[] = {"lit", "lit", "lit LIGHT_COUNT=4", "lit LIGHT_COUNT=16",
                                        "lit LIGHT_COUNT=17"};
    static const uint32_t counts[] = {0, 1, 2, 13, 17};
    scene s;
    start_scene(&s, &vulkan.bundle, "lit");
    for (uint32_t i = 0; i < COUNT(counts); i++) {
        char name[64];
        lfx_scope scope = {.effect = s.material.effect, .light_count = counts[i]};
        assert_int_equal(lfx_apply_ties(&scope, &s.material), LFX_OK);
        lfx_request_name(&s.material, name, sizeof name);
        assert_string_equal(name, names[i]);
    }
}

static void an_array_of_structs_takes_the_lights_under_any_names(void **state) {
    (void)state;
    scene s;
    recorder r;
    start_scene(&s, &vulkan.bundle, "lamps");
    assert_int_equal(plan(&s, NULL, 9), LFX_OK);
    assert_int_equal(s.ticket.draw_count, 2);
    lfx_draw draw = draw_at(&s, 1);
    start_recorder(&r);
    assert_true(lfx_fill(&r.binder, &draw.program, &draw.scope, NULL));
    assert_memory_equal(r.bytes[LFX_FRAGMENT], ((float[7]){3}), 28);
    assert_int_equal(r.texture_count, 2);
    assert_ptr_equal(r.textures[0], &s.lights[2]);
    assert_null(r.textures[1]);
}

int test_variables(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_context_wins_over_those_before_it),
        cmocka_unit_test(a_context_replaces_any_spelling_and_refuses_when_full),
        cmocka_unit_test(a_uniforms_own_name_wins_over_its_alias),
        cmocka_unit_test(a_uniform_that_nothing_sets_is_an_error_or_gets_a_stand_in),
        cmocka_unit_test(a_variable_of_the_wrong_size_or_kind_is_an_error),
        cmocka_unit_test(only_what_the_variant_reads_needs_a_value),
        cmocka_unit_test(a_texture_turns_its_tied_flag_on),
        cmocka_unit_test(the_light_count_is_rounded_up_for_its_key),
        cmocka_unit_test(an_array_of_structs_takes_the_lights_under_any_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
