/* renderer_test.c: the cache, reloads and misses, with a driver that only counts. */
#include "scene.h"

#include <stdio.h>

typedef struct counter {
    lfx_renderer renderer;
    unsigned made, destroyed, uploads, errors, misses;
    bool refuses;
    char missed[128];
    lfx_variable storage[4];
    lfx_context variables;
    unsigned char memory[1 << 17];
} counter;

static size_t object_size(const lfx_program *program) {
    return 8 + program->hash % 1000;
}

static bool create(lfx_renderer *renderer, const lfx_program *program, void *object) {
    counter *c = (counter *)renderer;
    c->made++;
    memset(object, 0xAB, object_size(program));
    memcpy(object, &program->hash, sizeof program->hash);
    return lfx_scratch_code(renderer, &program->stages[LFX_FRAGMENT]) &&
           (!c->refuses || lfx_refuse(renderer, "the driver says no"));
}

static void destroy(lfx_renderer *renderer, void *object) {
    (void)object;
    ((counter *)renderer)->destroyed++;
}

static bool begin(lfx_renderer *renderer, const lfx_program *program, void *object) {
    (void)renderer;
    assert_memory_equal(object, &program->hash, sizeof program->hash);
    return true;
}

static bool upload(lfx_renderer *renderer, lfx_stage stage, const lfx_resource *block,
                   const void *bytes) {
    (void)stage, (void)block, (void)bytes;
    return ++((counter *)renderer)->uploads;
}

static bool bind(lfx_renderer *renderer, lfx_stage stage, const lfx_resource *resource,
                 uint32_t element, void *handle) {
    (void)stage, (void)element;
    return handle || lfx_refuse_unset(renderer, resource);
}

static bool end(lfx_renderer *renderer) {
    return renderer;
}

static void close_counter(lfx_renderer *renderer) {
    assert_int_equal(renderer->object_count, 0);
}

static void on_error(void *user, const char *message) {
    (void)message;
    ((counter *)user)->errors++;
}

static void on_miss(void *user, const char *line, lfx_result why) {
    counter *c = user;
    assert_true(lfx_is_miss(why));
    c->misses++;
    (void)snprintf(c->missed, sizeof c->missed, "%s", line);
}

static counter *open_counter(const char *substitute) {
    static const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    static const lfx_driver driver = {" spirv ", true,   object_size, create, destroy,
                                      begin,     upload, bind,        end,    close_counter};
    static counter c;
    memset(&c, 0, sizeof c);
    lfx_renderer_desc desc = {.memory = c.memory + 1,
                              .memory_size = sizeof c.memory - 1,
                              .planning = {NULL, substitute, on_miss, &c},
                              .on_error = on_error,
                              .user = &c};
    assert_true(lfx_open_renderer(&c.renderer, &desc, &driver));
    assert_true(lfx_load(&c.renderer, vulkan.bytes, vulkan.size));
    c.variables = (lfx_context){c.storage, COUNT(c.storage), 0};
    lfx_put_numbers(&c.variables, "u_model", identity, 16);
    lfx_put_texture(&c.variables, "reflection", &c);
    return &c;
}

static lfx_mesh mesh_of(counter *c, const char *name) {
    lfx_mesh mesh = {.stack = {{&c->variables}}};
    assert_int_equal(lfx_parse_keys(&c->renderer.bundle, name, &mesh.keys), LFX_OK);
    return mesh;
}

static unsigned draw(counter *c, const char *name) {
    lfx_mesh mesh = mesh_of(c, name);
    unsigned draws = 0;
    for (lfx_start_mesh(&c->renderer, &mesh); lfx_next_draw(&c->renderer);)
        draws++;
    return draws;
}

static void a_pipeline_is_made_once_for_its_code_states_layout_and_target(void **state) {
    (void)state;
    counter *c = open_counter(NULL);
    assert_int_equal(draw(c, "simple") + draw(c, "simple"), 4);
    assert_int_equal(c->made, 2);
    assert_int_equal(draw(c, "simple GLASS=true"), 2); /* only its second pass has other states */
    assert_int_equal(c->made, 3);

    lfx_mesh mesh = mesh_of(c, "simple");
    const lfx_pipeline *first = lfx_pipeline_of(&c->renderer, &mesh.keys);
    assert_ptr_equal(lfx_pipeline_of(&c->renderer, &mesh.keys), first);
    assert_int_equal(lfx_pipeline_at(&c->renderer, &mesh.keys, 0, 1)->program.pass, 1);
    assert_true(lfx_bind_pipeline(&c->renderer, first, &mesh.stack));
    assert_int_equal(c->made, 3);
    lfx_use_layout(&c->renderer, &(lfx_vertex_layout){.topology = LFX_LINES});
    assert_ptr_not_equal(lfx_pipeline_of(&c->renderer, &mesh.keys)->object, first->object);
    lfx_use_layout(&c->renderer, NULL);
    assert_ptr_equal(lfx_pipeline_of(&c->renderer, &mesh.keys), first);
    lfx_use_target(&c->renderer, 5);
    assert_ptr_not_equal(lfx_pipeline_of(&c->renderer, &mesh.keys)->object, first->object);
    lfx_close(&c->renderer);
    assert_int_equal(c->destroyed, 5);
    assert_int_equal(c->errors, 0);
}

static void a_reload_destroys_what_it_replaced_and_keeps_the_rest(void **state) {
    (void)state;
    counter *c = open_counter(NULL);
    assert_int_equal(draw(c, "mirror") + draw(c, "simple"), 3);
    assert_false(lfx_load(&c->renderer, rebuilt.bytes, rebuilt.size - 1));
    assert_false(lfx_load(&c->renderer, gles2.bytes, gles2.size));
    assert_string_equal(c->renderer.error.message,
                        "the bundle is for gles2, which this backend cannot draw");
    assert_int_equal(draw(c, "mirror"), 1);
    assert_true(lfx_load(&c->renderer, rebuilt.bytes, rebuilt.size));
    assert_int_equal(c->destroyed, 1);
    assert_int_equal(draw(c, "simple"), 2);
    assert_int_equal(c->made, 3);
    assert_int_equal(draw(c, "mirror"), 1);
    assert_int_equal(c->made, 4);
    assert_int_equal(c->renderer.object_count, 3);
}

static void prewarming_makes_what_is_drawn_later(void **state) {
    (void)state;
    counter *c = open_counter(NULL);
    lfx_mesh mesh = mesh_of(c, "simple");
    assert_true(lfx_prewarm_mesh(&c->renderer, &mesh));
    assert_int_equal(c->made, 2);
    assert_true(lfx_prewarm(&c->renderer, "sparse"));
    assert_int_equal(c->made, 3);
    assert_int_equal(c->uploads, 0);
    assert_int_equal(draw(c, "simple"), 2);
    mesh = mesh_of(c, "sparse A=true");
    assert_non_null(lfx_pipeline_of(&c->renderer, &mesh.keys));
    assert_int_equal(c->made, 3);
    assert_true(lfx_prewarm(&c->renderer, NULL));
    assert_true(c->made > 3);
    assert_false(lfx_prewarm(&c->renderer, "absent"));
}

static void a_miss_draws_the_substitute_and_is_heard_once(void **state) {
    (void)state;
    counter *c = open_counter("simple");
    for (int frame = 0; frame < 3; frame++) {
        lfx_mesh mesh = mesh_of(c, "lit LIGHT_COUNT=7 GLASS=true");
        assert_string_equal(lfx_pipeline_of(&c->renderer, &mesh.keys)->program.effect.name,
                            "simple");
        assert_int_equal(c->misses, frame ? 2 : 1);
        assert_int_equal(draw(c, "kinds KIND=9"), 2);
        assert_true(c->renderer.planner.is_substituted);
        assert_string_equal(c->missed, "kinds KIND=9");
        assert_true(lfx_load(&c->renderer, vulkan.bytes, vulkan.size));
    }
    assert_int_equal(c->misses, 2);
    assert_int_equal(c->errors, 0);

    c = open_counter(NULL);
    assert_int_equal(draw(c, "kinds KIND=9"), 0);
    assert_string_equal(c->renderer.error.message,
                        "kinds KIND=9: a key is read, and its value was not built");
}

static void a_failure_is_told_each_time_and_tried_once(void **state) {
    (void)state;
    counter *c = open_counter(NULL);
    c->refuses = true;
    assert_int_equal(draw(c, "mirror") + draw(c, "mirror"), 0);
    assert_string_equal(c->renderer.error.message, "the driver says no");
    assert_int_equal(c->made, 1);
    assert_int_equal(c->errors, 2);
    c->refuses = false;
    assert_true(lfx_load(&c->renderer, vulkan.bytes, vulkan.size));
    lfx_put_texture(&c->variables, "reflection", NULL);
    assert_int_equal(draw(c, "mirror"), 0);
    assert_string_equal(c->renderer.error.message,
                        "nothing gives a handle for 'u_image': set its variable, or find_texture");
    assert_int_equal(c->errors, 3);
    assert_int_equal(c->destroyed, 0);
}

static void full_memory_is_an_error_and_harms_nothing(void **state) {
    (void)state;
    counter *c = open_counter(NULL);
    uint64_t targets = 0;
    for (; targets < 10000 && draw(c, "mirror") == 1; targets++)
        lfx_use_target(&c->renderer, targets + 1);
    assert_in_range(targets, 50, 9999);
    assert_string_equal(c->renderer.error.message,
                        "the renderer's memory of 131071 bytes is too small");
    lfx_use_target(&c->renderer, 0);
    assert_int_equal(draw(c, "mirror"), 1);
    lfx_close(&c->renderer);
    assert_int_equal(c->destroyed, targets);
}

static void software_light_fades_with_angle_and_distance(void **state) {
    (void)state;
    static const float place[4] = {0, 3, 4, 1}, positions[] = {0, 0, 0, 0, 3, 9, 0, 3, 24};
    static const float normals[] = {0, 2, 0, 0, 0, 1, 0, 0, -1};
    scene s;
    lfx_error error;
    float colors[9];
    lfx_vertices vertices = {positions, normals, 0, colors, 0, 3};
    start_scene(&s, &vulkan.bundle, "lit");
    assert_int_equal(plan(&s, NULL, 2), LFX_OK);
    assert_false(lfx_light_vertices(&s.selection, &s.stack, &vertices, &error));
    assert_string_equal(error.message,
                        "software lighting needs the variable 'light position', of 4 numbers");
    lfx_put_numbers(&s.contexts[LFX_GLOBAL], "light position", place, 4);
    lfx_put_number(&s.contexts[LFX_GLOBAL], "light range", 10);
    assert_true(lfx_light_vertices(&s.selection, &s.stack, &vertices, &error));
    assert_float_equal(colors[0], (1 + 2) * 0.6F * 0.5F, 1e-5);
    assert_memory_equal(colors + 1, (float[8]){0}, 8 * sizeof(float));
}

int test_renderer(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pipeline_is_made_once_for_its_code_states_layout_and_target),
        cmocka_unit_test(a_reload_destroys_what_it_replaced_and_keeps_the_rest),
        cmocka_unit_test(prewarming_makes_what_is_drawn_later),
        cmocka_unit_test(a_miss_draws_the_substitute_and_is_heard_once),
        cmocka_unit_test(a_failure_is_told_each_time_and_tried_once),
        cmocka_unit_test(full_memory_is_an_error_and_harms_nothing),
        cmocka_unit_test(software_light_fades_with_angle_and_distance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
