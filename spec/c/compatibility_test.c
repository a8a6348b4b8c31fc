/* compatibility_test.c: a stored bundle of format 1 with the tables for engines. Never regenerate
 * it, and never change what this expects of it. It was built for gl330 from:
 *
 *   flat.effect     Variables = { model = "object to world" }; one light
 *   lit.effect      keys MAP and N (1 or 2), tied to "albedo" and "light count"; Lights = 4;
 *                   a technique "full" that needs "depth textures"; the Fallback flat
 *   forward.layers  "base" (2 lights, 1 pass, MAP on) and "glow" (flat, additive, both sides)
 *   a usage list    lit MAP=true N=2 */
#include "tests.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "runtime/luafx_loading.h"
#include "runtime/luafx_tickets.h"

typedef struct fixture {
    lfx_arena arena;
    lfx_span bytes;
    lfx_bundle bundle;
    lfx_effect lit, flat;
    const lfx_light *chosen[8];
} fixture;

static int open_fixture(void **state) {
    fixture *f = *state = calloc(1, sizeof *f);
    return !f || lfx_read_bytes(&f->arena, "spec/fixtures/format1_engine.fxb", &f->bytes) ||
           lfx_bundle_open(&f->bundle, f->bytes.data, f->bytes.size) != LFX_OK ||
           lfx_effect_find(&f->bundle, "lit", &f->lit) != LFX_OK ||
           lfx_effect_find(&f->bundle, "flat", &f->flat) != LFX_OK;
}

static int close_fixture(void **state) {
    lfx_arena_release(&((fixture *)*state)->arena);
    free(*state);
    return 0;
}

static bool code_has(const lfx_variant *variant, const char *words) {
    char text[512];
    assert_int_equal(lfx_variant_text(variant, text, sizeof text), LFX_OK);
    return strstr(text, words) != NULL;
}

/* Takes a ticket for "lit" under five lights. Returns how many draws it has, and the last. */
static uint32_t draws(fixture *f, const lfx_layer *layer, const char *capability, lfx_draw *last) {
    static const lfx_light lights[5];
    lfx_request request;
    lfx_choice choice;
    lfx_ticket ticket;
    lfx_device device = {.capabilities = (const char *[]){capability, NULL}};
    lfx_request_init(&request, &f->lit);
    assert_int_equal(lfx_choose(&request, layer, &choice), LFX_OK);
    lfx_selection selection = lfx_select_lights(&choice, NULL, lights, 5, f->chosen, 8);
    assert_int_equal(lfx_take_ticket(&device, &selection, NULL, &ticket), LFX_OK);
    assert_int_equal(lfx_ticket_draw(&ticket, ticket.draw_count - 1u, &selection, NULL, last),
                     LFX_OK);
    return ticket.draw_count;
}

static void its_code_is_there(void **state) {
    fixture *f = *state;
    lfx_variant variant;
    lfx_program listed;
    uint32_t count = 0;
    for (; lfx_variant_at(&f->bundle, count, &variant); count++)
        assert_true(code_has(&variant, "#version 330\n") && code_has(&variant, "void main()"));
    assert_int_equal(count, 6);
    assert_true(lfx_listed_program_at(&f->lit, 0, &listed));
    assert_true(code_has(&listed.stages[LFX_FRAGMENT], "light_color[1].x;\n    c *= texture("));
    assert_true(lfx_reads_loose(&listed.stages[LFX_FRAGMENT], 0));
    assert_false(lfx_listed_program_at(&f->lit, 1, &listed));
    assert_int_equal(lfx_layout_hash(&f->lit), 0xc90ad45051a66deu);
}

static void its_variables_are_there(void **state) {
    lfx_variable storage[1];
    lfx_context world = {storage, 1, 0};
    lfx_scope scope = {.effect = ((fixture *)*state)->lit, .stack = &(lfx_stack){{&world}}};
    lfx_value value;
    assert_true(lfx_scope_find(&scope, "tint", LFX_NONE, &value));
    assert_true(value.count == 4 && lfx_value_number(&value, 2) == 0.25f);
    assert_true(lfx_scope_find(&scope, "albedo", LFX_NONE, &value));
    assert_string_equal(value.texture_name, "white");
    assert_true(lfx_put_number(&world, "object to world", 7));
    assert_true(lfx_scope_find(&scope, "model", LFX_NONE, &value));
    assert_true(lfx_value_number(&value, 0) == 7);
}

static void its_techniques_ties_and_fallback_are_there(void **state) {
    fixture *f = *state;
    lfx_technique technique;
    lfx_draw last;
    assert_true(lfx_technique_at(&f->lit, 0, &technique));
    assert_string_equal(technique.name, "full");
    assert_true(technique.priority == 2 && technique.pass_count == 1 && technique.lights == 2);
    assert_int_equal(lfx_promised_lights(&f->lit), 4);
    assert_int_equal(draws(f, NULL, "depth textures", &last), 2);
    assert_true(code_has(&last.program.stages[LFX_FRAGMENT], "light_color[2];"));
    assert_true(last.program.states.blend);
    assert_int_equal(draws(f, NULL, NULL, &last), 4);
    assert_int_equal(last.program.effect.index, f->flat.index);
}

static void its_layers_are_there(void **state) {
    fixture *f = *state;
    lfx_setup setup;
    lfx_layer base = {0}, glow = {0};
    lfx_value tint;
    lfx_draw last;
    assert_true(lfx_setup_find(&f->bundle, "forward", &setup));
    assert_true(lfx_layer_at(&setup, 0, &base) && lfx_layer_at(&setup, 1, &glow));
    assert_string_equal(base.name, "base");
    assert_true(base.lights == 2 && base.max_passes == 1 && !base.additive);
    assert_true(lfx_layer_variable(&base, "tint", &tint) && lfx_value_number(&tint, 1) == 1);
    assert_int_equal(draws(f, &base, "depth textures", &last), 1);
    assert_true(code_has(&last.program.stages[LFX_FRAGMENT], "albedo"));
    assert_true(glow.additive && glow.effect == f->flat.index);
    draws(f, &glow, NULL, &last);
    assert_int_equal(last.program.states.cull, LFX_CULL_NONE);
}

int test_compatibility(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_code_is_there),
        cmocka_unit_test(its_variables_are_there),
        cmocka_unit_test(its_techniques_ties_and_fallback_are_there),
        cmocka_unit_test(its_layers_are_there),
    };
    return cmocka_run_group_tests_name("a stored bundle", tests, open_fixture, close_fixture);
}
