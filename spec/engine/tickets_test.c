/* tickets_test.c: techniques, fallbacks, the selection of lights, and their passes. */
#include "scene.h"

#include <stdio.h>

static const char *const many_lights[] = {"other", "many lights", NULL};

/* As "effect/technique: 4 +4 +1": each draw's lights, with a plus where it is added. */
static void assert_plan(scene *s, const char *layer, uint32_t lights, const char *expected) {
    lfx_effect effect;
    lfx_technique technique;
    char text[256];
    assert_int_equal(plan(s, layer, lights), LFX_OK);
    lfx_effect_at(s->material.effect.bundle, s->ticket.effect, &effect);
    assert_true(lfx_technique_at(&effect, s->ticket.technique, &technique));
    int length = snprintf(text, sizeof text, "%s/%s:", effect.name, technique.name);
    for (uint32_t i = 0; i < s->ticket.draw_count; i++) {
        lfx_draw draw = draw_at(s, i);
        length += snprintf(text + length, sizeof text - (size_t)length, " %s%u",
                           draw.scope.additive ? "+" : "", draw.scope.light_count);
    }
    assert_string_equal(text, expected);
}

static void the_build_knows_what_each_technique_handles(void **state) {
    (void)state;
    lfx_effect effect, fallback;
    lfx_technique technique;
    lfx_effect_find(&vulkan.bundle, "lit", &effect);
    assert_int_equal(lfx_promised_lights(&effect), 20);
    assert_true(lfx_technique_at(&effect, 0, &technique));
    assert_string_equal(technique.name, "full");
    assert_int_equal(technique.priority, 1);
    assert_int_equal(technique.lights, 16);
    assert_true(lfx_technique_at(&effect, 1, &technique));
    assert_int_equal(technique.lights, 4);
    assert_false(lfx_technique_at(&effect, 2, &technique));
    assert_true(lfx_effect_fallback(&effect, &fallback));
    assert_string_equal(fallback.name, "simple");
    assert_int_equal(lfx_promised_lights(&fallback), 2);
    assert_false(lfx_effect_fallback(&fallback, &effect));
}

static void needs_decide_the_technique(void **state) {
    (void)state;
    scene s;
    start_scene(&s, &vulkan.bundle, "lit");
    assert_plan(&s, NULL, 9, "lit/four: 4 +4 +1");
    s.device.capabilities = many_lights;
    assert_plan(&s, NULL, 9, "lit/full: 9");
    assert_plan(&s, NULL, 24, "lit/full: 16 +4");
    start_scene(&s, &gles2.bundle, "lit");
    s.device.capabilities = many_lights;
    assert_plan(&s, NULL, 24, "lit/four: 4 +4 +4 +4 +4");
}

static void a_fallback_keeps_the_promise_and_takes_the_keys(void **state) {
    (void)state;
    scene s;
    start_scene(&s, &gles2.bundle, "lit");
    lfx_set_flag(&s.material, "NORMAL_MAP", true);
    assert_plan(&s, NULL, 5, "simple/1: 0 2 +2 +1");
    assert_int_equal(draw_at(&s, 0).program.states.color_mask, 0);
    assert_int_equal(draw_at(&s, 1).program.states.cull, LFX_CULL_BACK);
    assert_int_equal(draw_at(&s, 2).program.states.depth_compare, LFX_EQUAL);
    lfx_set_flag(&s.material, "GLASS", true);
    assert_plan(&s, NULL, 1, "simple/1: 0 1");
    assert_int_equal(draw_at(&s, 1).program.states.cull, LFX_CULL_NONE);
    start_scene(&s, &gles2.bundle, "desktop");
    assert_plan(&s, NULL, 3, "mirror/1: 0");
}

/* What the uniforms of all the draws add up to: the ambient once, and each light once, in order. */
static void assert_each_light_is_drawn_once(const scene *s, uint32_t lights) {
    uint32_t seen = 0, bases = 0;
    for (uint32_t i = 0; i < s->ticket.draw_count; i++) {
        recorder r;
        lfx_field array;
        lfx_draw draw = draw_at(s, i);
        start_recorder(&r);
        assert_true(lfx_fill(&r.binder, &draw.program, &draw.scope, NULL));
        if (draw.program.states.color_mask == 0)
            continue;
        uint32_t count = (uint32_t)recorded(&r, "light_count");
        bases += (uint32_t)recorded(&r, "base_pass");
        assert_true(lfx_member_find(&r.blocks[LFX_FRAGMENT].field, "lights", &array));
        assert_true(count <= array.array_length);
        for (uint32_t slot = 0; slot < array.array_length; slot++)
            assert_float_equal(float_at(r.bytes[LFX_FRAGMENT], array.offset + 16 * slot),
                               slot < count ? seen + slot + 1 : 0, 0);
        seen += count;
    }
    assert_int_equal(seen, lights);
    assert_int_equal(s->ticket.light_count, lights);
    assert_int_equal(bases, 1);
}

static void every_way_of_drawing_gives_each_light_once(void **state) {
    (void)state;
    for (uint32_t way = 0; way < 8; way++) {
        for (uint32_t lights = 0; lights <= MOST_LIGHTS; lights++) {
            scene s;
            start_scene(&s, way & 1 ? &gles2.bundle : &vulkan.bundle, "lit");
            s.device.capabilities = way & 2 ? many_lights : NULL;
            lfx_set_flag(&s.material, "NORMAL_MAP", way & 4);
            assert_int_equal(plan(&s, NULL, lights), LFX_OK);
            assert_each_light_is_drawn_once(&s, lights < 20 ? lights : 20);
        }
    }
}

static void added_passes_blend_and_take_the_smallest_bucket(void **state) {
    (void)state;
    scene s;
    start_scene(&s, &gles2.bundle, "lit");
    assert_plan(&s, NULL, 9, "lit/four: 4 +4 +1");
    lfx_program first = draw_at(&s, 0).program, last = draw_at(&s, 2).program;
    assert_true(!first.states.blend && first.states.depth_write);
    assert_true(last.states.blend && !last.states.depth_write);
    assert_int_equal(last.states.depth_compare, LFX_LESS_EQUAL);
    const lfx_blend sum = {LFX_ONE, LFX_ONE, LFX_ADD}, kept = {LFX_ZERO, LFX_ONE, LFX_ADD};
    assert_memory_equal(&last.states.color_blend, &sum, sizeof sum);
    assert_memory_equal(&last.states.alpha_blend, &kept, sizeof kept);
    assert_int_equal(first.hash, program_of(&gles2, "lit", "LIGHT_COUNT", "4").hash);
    assert_int_equal(last.hash, program_of(&gles2, "lit", "LIGHT_COUNT", "1").hash);
    assert_int_not_equal(first.hash, last.hash);

    lfx_set_flag(&s.material, "GLASS", true);
    assert_plan(&s, NULL, 7, "lit/four: 4 +3");
    assert_int_equal(draw_at(&s, 1).program.states.color_blend.source, LFX_SOURCE_ALPHA);
    assert_int_equal(draw_at(&s, 1).program.states.color_blend.destination, LFX_ONE);
}

static void the_strongest_lights_are_selected(void **state) {
    (void)state;
    static const float lamps[][3] = {/* x, range, intensity */
                                     {9, 10, 1}, {50, 10, 1000}, {1, 10, 1}, {0, 0, 0.5F},
                                     {1, 10, 1}, {10.5F, 10, 1}, {5, 10, 30}};
    static const int ranked[] = {6, 2, 4, 3, 0, 5};
    scene s;
    start_scene(&s, &vulkan.bundle, "lit");
    for (uint32_t i = 0; i < COUNT(lamps); i++) {
        s.lights[i].position[0] = lamps[i][0];
        s.lights[i].range = lamps[i][1];
        s.lights[i].intensity = lamps[i][2];
    }
    lfx_choice choice;
    lfx_choose(&s.material, NULL, &choice);
    for (uint32_t room = 0; room <= COUNT(lamps); room++) {
        lfx_selection selection = lfx_select_lights(&choice, &(lfx_sphere){{0, 0, 0}, 1}, s.lights,
                                                    COUNT(lamps), s.chosen, room);
        assert_int_equal(selection.light_count, room < COUNT(ranked) ? room : COUNT(ranked));
        for (uint32_t i = 0; i < selection.light_count; i++)
            assert_int_equal(selection.lights[i] - s.lights, ranked[i]);
    }
    assert_ptr_equal(lfx_select_lights(&choice, NULL, s.lights, 7, s.chosen, 2).lights[1],
                     &s.lights[1]);
}

static void a_layer_limits_lights_and_passes(void **state) {
    (void)state;
    scene s;
    start_scene(&s, &vulkan.bundle, "lit");
    assert_plan(&s, "ambient", 9, "lit/four: 0");
    assert_plan(&s, "capped", 20, "lit/four: 4 +4");
    assert_int_equal(s.selection.light_count, 12);
    assert_int_equal(s.ticket.light_count, 8);
    assert_plan(&s, "mirrors", 9, "mirror/1: 0");
    lfx_set_flag(&s.material, "NORMAL_MAP", true);
    assert_plan(&s, "capped", 20, "simple/1: 0 2");
    assert_int_equal(plan(&s, "single", 1), LFX_NO_TECHNIQUE);
    s.device.capabilities = many_lights;
    assert_plan(&s, "capped", 20, "lit/full: 12");
}

static void a_layer_sets_keys_states_and_settings(void **state) {
    (void)state;
    scene s;
    recorder r;
    start_scene(&s, &vulkan.bundle, "lit");
    assert_plan(&s, "added", 0, "lit/four:");
    assert_plan(&s, "added", 6, "lit/four: +4 +2");
    lfx_draw draw = draw_at(&s, 1);
    assert_true(draw.program.states.stencil);
    assert_int_equal(draw.program.states.stencil_back.compare, LFX_EQUAL);
    assert_int_equal(draw.program.states.depth_compare, LFX_EQUAL);
    assert_int_equal(draw.program.states.cull, LFX_CULL_BACK);
    start_recorder(&r);
    assert_true(lfx_fill(&r.binder, &draw.program, &draw.scope, NULL));
    const void *maps[] = {&s.lights[4], &s.lights[5], NULL, NULL};
    assert_int_equal(r.texture_count, 4);
    assert_memory_equal(r.textures, maps, sizeof maps);
    start_scene(&s, &vulkan.bundle, "mirror");
    assert_plan(&s, "added", 6, "mirror/1:");

    lfx_setup setup;
    lfx_layer layer;
    lfx_value value;
    assert_false(lfx_setup_find(&vulkan.bundle, "absent", &setup));
    assert_true(lfx_setup_find(&vulkan.bundle, "scene", &setup) && lfx_layer_at(&setup, 0, &layer));
    assert_true(lfx_layer_variable(&layer, "software", &value));
    assert_float_equal(lfx_value_number(&value, 0), 1, 0);
    assert_false(lfx_layer_variable(&layer, "absent", &value));
}

static void a_ticket_serves_until_its_selection_changes(void **state) {
    (void)state;
    scene s, other;
    lfx_draw draw;
    start_scene(&s, &vulkan.bundle, "lit");
    start_scene(&other, &vulkan.bundle, "lit");
    assert_int_equal(plan(&s, NULL, 5), LFX_OK);
    assert_int_equal(plan(&other, NULL, 5), LFX_OK);
    assert_memory_equal(&s.ticket, &other.ticket, sizeof s.ticket);
    assert_int_equal(lfx_ticket_draw(&s.ticket, 1, &other.selection, NULL, &draw), LFX_OK);
    assert_ptr_equal(draw.scope.lights[0], &other.lights[4]);
    assert_int_equal(lfx_ticket_draw(&s.ticket, 2, &s.selection, NULL, &draw), LFX_NO_SUCH_PASS);
    assert_int_equal(plan(&other, NULL, 4), LFX_OK);
    assert_int_equal(lfx_ticket_draw(&s.ticket, 0, &other.selection, NULL, &draw), LFX_STALE);
    assert_int_equal(plan(&other, "capped", 5), LFX_OK);
    assert_false(lfx_ticket_fits(&s.ticket, &other.selection));
    start_scene(&other, &rebuilt.bundle, "lit");
    assert_int_equal(plan(&other, NULL, 5), LFX_OK);
    assert_false(lfx_ticket_fits(&s.ticket, &other.selection));
    assert_false(lfx_ticket_fits(&(lfx_ticket){0}, &s.selection));
    start_scene(&other, &vulkan.bundle, "absent");
    assert_int_equal(plan(&other, NULL, 5), LFX_NO_SUCH_EFFECT);
}

static void name_miss(void *user, const lfx_request *request, lfx_result why) {
    char *name = user;
    assert_int_equal(why, LFX_MISS_VARIANT);
    assert_string_equal(name, "");
    lfx_request_name(request, name, 64);
}

static void a_miss_is_reported_even_when_a_fallback_covers_it(void **state) {
    (void)state;
    scene s;
    char missed[64] = "";
    start_scene(&s, &vulkan.bundle, "sparse");
    s.device = (lfx_device){NULL, name_miss, missed};
    lfx_set_flag(&s.material, "A", true);
    assert_plan(&s, NULL, 0, "sparse/1: 0");
    assert_string_equal(missed, "");
    lfx_set_flag(&s.material, "B", true);
    assert_plan(&s, NULL, 0, "mirror/1: 0");
    assert_string_equal(missed, "sparse A=true B=true");
}

int test_tickets(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_build_knows_what_each_technique_handles),
        cmocka_unit_test(needs_decide_the_technique),
        cmocka_unit_test(a_fallback_keeps_the_promise_and_takes_the_keys),
        cmocka_unit_test(every_way_of_drawing_gives_each_light_once),
        cmocka_unit_test(added_passes_blend_and_take_the_smallest_bucket),
        cmocka_unit_test(the_strongest_lights_are_selected),
        cmocka_unit_test(a_layer_limits_lights_and_passes),
        cmocka_unit_test(a_layer_sets_keys_states_and_settings),
        cmocka_unit_test(a_ticket_serves_until_its_selection_changes),
        cmocka_unit_test(a_miss_is_reported_even_when_a_fallback_covers_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
