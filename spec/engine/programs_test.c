/* programs_test.c: the reflection of a whole program. */
#include "scene.h"

#include <stdio.h>

static lfx_program rich_pass(uint32_t pass) {
    lfx_request request;
    lfx_program program;
    char buffer[8];
    lfx_parse_request(&vulkan.bundle, "rich", buffer, sizeof buffer, &request);
    request.pass = pass;
    assert_int_equal(lfx_program_find(&request, &program), LFX_OK);
    return program;
}

/* A line for each resource: its stages, slot and access, and then what its kind has. */
static void assert_resources(uint32_t pass, const char *expected) {
    static const char *const dimensions[] = {"", "1D", "2D", "3D", "cube", "rectangle", "buffer"};
    static const char *const samples[] = {"", "float", "int", "uint", "depth"};
    lfx_program program = rich_pass(pass);
    lfx_linked_resource list[32];
    char text[2048], *at = text, *end = text + sizeof text;
    uint32_t count = lfx_program_resources(&program, list, COUNT(list));
    assert_true(lfx_program_resources(&program, list + count, 1) >= count);
#define SAY(...) (at += snprintf(at, (size_t)(end - at), __VA_ARGS__))
    for (const lfx_linked_resource *each = list; each < list + count; each++) {
        const lfx_resource *r = &each->resource;
        SAY("%s stages %u at %u.%d access %u", r->name, each->stages, r->set, (int)r->slot,
            r->access);
        if (each->descriptor != LFX_DESCRIBES_NOTHING)
            SAY(" type %d x%u", each->descriptor, r->slot_count);
        if (each->texture.dimension)
            SAY(" %s%s%s %s%s", dimensions[each->texture.dimension],
                each->texture.is_multisampled ? " ms" : "", each->texture.is_array ? " array" : "",
                samples[each->texture.sample_type], r->image_format);
        if (r->kind == LFX_PUSH_CONSTANTS)
            SAY(" bytes %u+%u", each->range_offset, each->range_size);
        if (r->kind == LFX_SPECIALIZATION_CONSTANT)
            SAY(" %s %g", r->field.type, lfx_field_default(&r->field, 0));
        SAY(r->blend_index ? " second\n" : "\n");
    }
    assert_string_equal(text, expected);
}

static void each_resource_is_listed_once_with_all_that_a_pipeline_needs(void **state) {
    (void)state;
    assert_resources(0, "a_joints stages 1 at 0.0 access 1\n"
                        "a_turn stages 1 at 0.2 access 1\n"
                        "color stages 2 at 0.0 access 2\n"
                        "weight stages 2 at 0.0 access 2 second\n"
                        "Camera stages 3 at 1.3 access 1 type 6 x1\n"
                        "Far stages 2 at 0.-1 access 1 bytes 32+8\n"
                        "Near stages 1 at 0.-1 access 1 bytes 0+16\n"
                        "shadows stages 2 at 0.0 access 1 type 1 x2 2D array depth\n"
                        "ids stages 2 at 0.1 access 1 type 1 x1 2D ms uint\n"
                        "table stages 2 at 0.2 access 1 type 4 x1 buffer int\n"
                        "FAST stages 2 at 0.2 access 1 bool 1\n"
                        "SCALE stages 3 at 0.7 access 1 float 1.5\n");
    assert_resources(1, "Steps stages 4 at 0.6 access 1 type 7 x1\n"
                        "volume stages 4 at 0.4 access 2 type 3 x1 3D floatrgba16f\n"
                        "counts stages 4 at 0.5 access 3 type 3 x1 cube uintr32ui\n");
}

static void a_layout_is_matched_by_name_and_kind_of_number(void **state) {
    (void)state;
    lfx_program program = rich_pass(0);
    lfx_attribute attributes[] = {{"unread", {LFX_FLOAT32, 4}, 0, 0},
                                  {"a_turn", {LFX_FLOAT16, 2}, 20, 3},
                                  {"a_joints", {LFX_UINT8, 4}, 16, 1},
                                  {0}};
    lfx_vertex_layout layout = {.attributes = attributes};
    lfx_vertex_input input;
    lfx_resource turn;
    lfx_error error;
    assert_true(lfx_resource_find(&program.stages[LFX_VERTEX], LFX_INPUT, "a_turn", &turn));
    assert_int_equal(lfx_vertex_format_of(&turn).component, LFX_FLOAT32);
    assert_int_equal(lfx_vertex_format_of(&turn).count, 2);
    assert_true(lfx_match_layout(&program, &layout, &input, &error));
    assert_int_equal(input.count, 4);
    assert_int_equal(input.buffers, 1 << 1 | 1 << 3);
    assert_int_equal(input.locations[3].location, 4);
    assert_int_equal(input.locations[3].attribute.offset, 28);
    attributes[2].format.component = LFX_UINT8_NORM;
    assert_false(lfx_match_layout(&program, &layout, &input, &error));
    assert_string_equal(error.message,
                        "the vertex layout has floats for 'uvec4 a_joints' of 'rich'");
    assert_false(lfx_match_layout(&program, NULL, &input, &error));
    assert_string_equal(error.message,
                        "the vertex layout has no attribute for 'uvec4 a_joints' of 'rich'");
}

static void a_pipelines_hash_covers_its_states(void **state) {
    (void)state;
    lfx_program opaque = program_of(&vulkan, "lit", NULL, NULL);
    lfx_program glass = program_of(&vulkan, "lit", "GLASS", "true");
    lfx_program later = program_of(&rebuilt, "lit", NULL, NULL);
    assert_int_equal(opaque.hash, glass.hash);
    assert_int_not_equal(lfx_pipeline_hash(&opaque), lfx_pipeline_hash(&glass));
    assert_int_equal(lfx_pipeline_hash(&opaque), lfx_pipeline_hash(&later));
    later.states.stencil_back.depth_fail = LFX_INVERT;
    assert_int_not_equal(lfx_pipeline_hash(&opaque), lfx_pipeline_hash(&later));
}

int test_programs(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_resource_is_listed_once_with_all_that_a_pipeline_needs),
        cmocka_unit_test(a_layout_is_matched_by_name_and_kind_of_number),
        cmocka_unit_test(a_pipelines_hash_covers_its_states),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
