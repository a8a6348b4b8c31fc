/* changes_test.c: what belongs to the lights, and what makes a ticket or a request out of date. */
#include "scene.h"

#include <stdio.h>

static const float weights[2] = {3, 4};

static void start_wrap(scene *s) {
    static const uint32_t mask[2] = {0xFFFFFFFF, 0x80000001};
    static const bool sides[2] = {false, true};
    start_scene(s, &vulkan.bundle, "wrap");
    lfx_put_number(&s->contexts[LFX_MATERIAL], "light_wrap", 0.5F);
    lfx_put_numbers(&s->contexts[LFX_MATERIAL], "light_weights", weights, 2);
    lfx_put_texture(&s->contexts[LFX_MATERIAL], "light_map", s);
    lfx_put_int(&s->contexts[LFX_GLOBAL], "seed", -16777217);
    lfx_put_uints(&s->contexts[LFX_GLOBAL], "mask", mask, 2);
    lfx_put_bools(&s->contexts[LFX_GLOBAL], "sides", sides, 2);
}

static void fill(const scene *s, uint32_t index, recorder *r) {
    lfx_draw draw = draw_at(s, index);
    start_recorder(r);
    assert_true(lfx_fill(&r->binder, &draw.program, &draw.scope, NULL));
}

static const unsigned char *bytes_of(const recorder *r, const char *member) {
    lfx_field field;
    assert_true(lfx_member_find(&r->blocks[LFX_FRAGMENT].field, member, &field));
    return r->bytes[LFX_FRAGMENT] + field.offset;
}

static void a_materials_uniform_may_have_a_lights_name(void **state) {
    (void)state;
    scene s;
    recorder r;
    start_wrap(&s);
    assert_int_equal(lfx_promised_lights(&s.material.effect), 4);
    for (uint32_t lights = 0; lights <= 4; lights++) {
        assert_int_equal(plan(&s, NULL, lights), LFX_OK);
        assert_int_equal(s.ticket.draw_count, 1);
        fill(&s, 0, &r);
        assert_float_equal(recorded(&r, "light_wrap"), 0.5, 0);
        assert_float_equal(float_at(bytes_of(&r, "light_weights"), 16), 4, 0);
        assert_float_equal(float_at(bytes_of(&r, "light_color"), 48), lights == 4 ? 4 : 0, 0);
        assert_ptr_equal(r.textures[0], &s);
    }
}

static void a_uniform_becomes_the_lights_once_they_supply_it(void **state) {
    (void)state;
    scene s;
    recorder r;
    start_wrap(&s);
    assert_int_equal(plan(&s, NULL, 3), LFX_OK);
    lfx_put_number(&s.lights[1].variables, "light wrap", 9);
    assert_false(lfx_ticket_holds(&s.ticket, &s.selection, &s.stack));
    assert_int_equal(plan(&s, NULL, 3), LFX_OK);
    assert_int_equal(s.ticket.draw_count, 3);
    for (uint32_t i = 0; i < 3; i++) {
        fill(&s, i, &r);
        assert_float_equal(recorded(&r, "light_wrap"), i == 1 ? 9 : 0.5F, 0);
    }
}

static void integers_and_booleans_are_exact(void **state) {
    (void)state;
    scene s;
    recorder r;
    start_wrap(&s);
    assert_int_equal(plan(&s, NULL, 0), LFX_OK);
    fill(&s, 0, &r);
    assert_memory_equal(bytes_of(&r, "seed"), &(int32_t){-16777217}, 4);
    assert_memory_equal(bytes_of(&r, "mask"), ((uint32_t[]){0xFFFFFFFF, 0x80000001}), 8);
    assert_memory_equal(bytes_of(&r, "sides"), ((uint32_t[]){0, 1}), 8);
    s.contexts[LFX_GLOBAL].count = 0; /* which leaves the effect's own */
    lfx_put_numbers(&s.contexts[LFX_GLOBAL], "mask", weights, 2);
    fill(&s, 0, &r);
    assert_memory_equal(bytes_of(&r, "seed"), &(int32_t){16777217}, 4);
    assert_memory_equal(bytes_of(&r, "sides"), ((uint32_t[]){1, 0}), 8);
}

static void a_layer_raises_the_number_of_lights(void **state) {
    (void)state;
    scene s;
    start_wrap(&s);
    assert_int_equal(plan(&s, "capped", 20), LFX_OK);
    assert_int_equal(s.selection.light_count, 12);
    assert_int_equal(s.ticket.light_count, 8);
}

static uint64_t hash_of_kind(uint32_t kind, bool has_shadow) {
    lfx_request request;
    lfx_program program;
    char name[64];
    lfx_effect effect;
    lfx_effect_find(&vulkan.bundle, "kinds", &effect);
    lfx_request_init(&request, &effect);
    (void)snprintf(name, sizeof name, "%u", kind);
    lfx_set_text(&request, "KIND", name);
    lfx_set_flag(&request, "SHADOWS", has_shadow);
    assert_int_equal(lfx_program_find(&request, &program), LFX_OK);
    return program.hash;
}

static void each_light_is_drawn_with_the_variant_of_its_kind(void **state) {
    (void)state;
    uint32_t seed = 1;
    for (uint32_t round = 0; round < 200; round++) {
        scene s;
        uint32_t kinds[MOST_LIGHTS], drawn[MOST_LIGHTS] = {0}, in_group[6] = {0}, draws = 0;
        uint32_t count = 1 + round % MOST_LIGHTS;
        start_scene(&s, &vulkan.bundle, "kinds");
        for (uint32_t i = 0; i < count; i++) {
            seed = seed * 1664525 + 1013904223;
            kinds[i] = (seed >> 16) % 6;
            draws += in_group[kinds[i]]++ % 2 == 0;
            s.lights[i].variables.count = 1; /* a light with no map has no such variable */
            lfx_put_uint(&s.lights[i].variables, "light kind", kinds[i] / 2);
            if (kinds[i] % 2)
                lfx_put_texture(&s.lights[i].variables, "light shadow map", &s);
        }
        assert_int_equal(plan(&s, NULL, count), LFX_OK);
        assert_int_equal(s.ticket.draw_count, draws);
        for (uint32_t d = 0; d < draws; d++) {
            lfx_draw draw = draw_at(&s, d);
            assert_int_equal(draw.scope.additive, d > 0);
            for (uint32_t i = 0; i < draw.scope.light_count; i++) {
                ptrdiff_t light = draw.scope.lights[i] - s.lights;
                drawn[light]++;
                assert_int_equal(draw.program.hash,
                                 hash_of_kind(kinds[light] / 2, kinds[light] % 2));
            }
        }
        for (uint32_t i = 0; i < count; i++)
            assert_int_equal(drawn[i], 1);
    }
}

static void lights_share_a_draw_where_there_is_room_for_only_one(void **state) {
    (void)state;
    scene s;
    start_scene(&s, &vulkan.bundle, "kinds");
    lfx_put_texture(&s.lights[0].variables, "light shadow map", NULL);
    assert_int_equal(plan(&s, "single", 2), LFX_OK);
    assert_int_equal(s.ticket.light_count, 2);
    assert_int_equal(draw_at(&s, 0).program.hash, hash_of_kind(0, true));
}

static bool holds_after_choosing(scene *s) {
    lfx_choice choice;
    lfx_choose(&s->material, NULL, &choice);
    s->selection = lfx_select_lights(&choice, NULL, s->lights, 2, s->chosen, 2);
    bool holds = lfx_ticket_holds(&s->ticket, &s->selection, &s->stack);
    assert_true(holds || !lfx_ticket_fits(&s->ticket, &s->selection));
    return holds;
}

static void a_ticket_ends_with_a_change_of_a_key_or_a_tied_variable(void **state) {
    (void)state;
    scene s;
    lfx_draw draw;
    float rain = 0;
    start_scene(&s, &vulkan.bundle, "kinds");
    lfx_put_numbers(&s.contexts[LFX_SECTOR], "rain", &rain, 1);
    assert_int_equal(plan(&s, NULL, 2), LFX_OK);
    assert_true(holds_after_choosing(&s));
    rain = 0.5F;
    assert_false(holds_after_choosing(&s));
    assert_int_equal(lfx_ticket_draw(&s.ticket, 0, &s.selection, &s.stack, &draw), LFX_STALE);
    assert_int_equal(plan(&s, NULL, 2), LFX_OK);
    rain = 0.75F;
    assert_true(holds_after_choosing(&s));
    lfx_put_texture(&s.lights[1].variables, "light shadow map", NULL);
    assert_false(holds_after_choosing(&s));
    assert_int_equal(plan(&s, NULL, 2), LFX_OK);
    lfx_set_number(&s.material, "KIND", 2);
    assert_false(holds_after_choosing(&s));

    start_scene(&s, &vulkan.bundle, "lamps");
    assert_int_equal(plan(&s, NULL, 2), LFX_OK);
    assert_true(lfx_ticket_fits(&s.ticket, &s.selection));
}

static void nothing_from_before_a_swap_reads_the_new_bundle(void **state) {
    (void)state;
    lfx_bundle live = vulkan.bundle;
    scene s;
    recorder r;
    lfx_variant variant;
    lfx_choice choice;
    char text[16];
    start_scene(&s, &live, "lit");
    assert_int_equal(plan(&s, NULL, 2), LFX_OK);
    lfx_draw draw = draw_at(&s, 0);
    assert_int_equal(lfx_swap_bundle(&live, &gles2.bundle, NULL), LFX_OK);
    assert_int_equal(lfx_lookup(&s.material, LFX_VERTEX, &variant), LFX_STALE);
    assert_int_equal(lfx_set_flag(&s.material, "GLASS", true), LFX_STALE);
    assert_int_equal(lfx_choose(&s.material, NULL, &choice), LFX_STALE);
    assert_int_equal(lfx_take_ticket(NULL, &s.selection, NULL, &s.ticket), LFX_STALE);
    assert_int_equal(lfx_request_name(&s.material, text, sizeof text), 0);
    assert_int_equal(lfx_variant_code(&draw.program.stages[LFX_VERTEX], text, 0), LFX_STALE);
    start_recorder(&r);
    assert_false(lfx_fill(&r.binder, &draw.program, &draw.scope, NULL));
}

static void equal_code_with_other_slots_has_another_hash(void **state) {
    (void)state;
    lfx_program early = program_of(&gles2, "slots_early", NULL, NULL);
    lfx_program late = program_of(&gles2, "slots_late", NULL, NULL);
    assert_int_equal(early.stages[LFX_FRAGMENT].hash, late.stages[LFX_FRAGMENT].hash);
    assert_int_not_equal(early.hash, late.hash);
    assert_int_equal(program_of(&vulkan, "lit", NULL, NULL).hash,
                     program_of(&rebuilt, "lit", NULL, NULL).hash);
}

int test_changes(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_materials_uniform_may_have_a_lights_name),
        cmocka_unit_test(a_uniform_becomes_the_lights_once_they_supply_it),
        cmocka_unit_test(integers_and_booleans_are_exact),
        cmocka_unit_test(a_layer_raises_the_number_of_lights),
        cmocka_unit_test(each_light_is_drawn_with_the_variant_of_its_kind),
        cmocka_unit_test(lights_share_a_draw_where_there_is_room_for_only_one),
        cmocka_unit_test(a_ticket_ends_with_a_change_of_a_key_or_a_tied_variable),
        cmocka_unit_test(nothing_from_before_a_swap_reads_the_new_bundle),
        cmocka_unit_test(equal_code_with_other_slots_has_another_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
