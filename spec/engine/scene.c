/* scene.c: the tests' bundles, backend and mesh, and main(). With an argument, only the threads. */
#include "scene.h"

#include <stdio.h>

file vulkan, gles2, rebuilt, gained;

static bool keep_block(void *user, const lfx_program *program, lfx_stage stage,
                       const lfx_resource *block, const void *bytes) {
    recorder *r = user;
    (void)program;
    r->uploads++;
    r->blocks[stage] = *block;
    memcpy(r->bytes[stage], bytes, block->field.size);
    return true;
}

static bool keep_texture(void *user, const lfx_program *program, lfx_stage stage,
                         const lfx_resource *resource, uint32_t element, void *texture,
                         const char *name) {
    recorder *r = user;
    (void)program, (void)stage, (void)resource, (void)element;
    r->textures[r->texture_count++ % MOST_LIGHTS] = name ? (void *)name : texture;
    return true;
}

void start_recorder(recorder *r) {
    *r = (recorder){.binder = {.backend = {r, keep_block, keep_texture, NULL},
                               .scratch = r->scratch,
                               .scratch_size = sizeof r->scratch}};
}

float float_at(const unsigned char *bytes, size_t offset) {
    float number;
    memcpy(&number, bytes + offset, sizeof number);
    return number;
}

float recorded(const recorder *r, const char *member) {
    lfx_field field;
    float numbers[16] = {0};
    assert_true(lfx_member_find(&r->blocks[LFX_FRAGMENT].field, member, &field));
    lfx_unpack_field(&field, r->bytes[LFX_FRAGMENT], numbers);
    return numbers[0];
}

void start_scene(scene *s, const lfx_bundle *bundle, const char *effect) {
    static const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    lfx_effect found;
    memset(&s->device, 0, sizeof s->device);
    lfx_effect_find(bundle, effect, &found);
    lfx_request_init(&s->material, &found);
    for (int level = 0; level < LFX_LEVEL_COUNT; level++) {
        s->contexts[level] = (lfx_context){s->storage[level], COUNT(s->storage[level]), 0};
        s->stack.contexts[level] = &s->contexts[level];
    }
    lfx_put_numbers(&s->contexts[LFX_PREDEFINED], "object to world", identity, 16);
    for (int i = 0; i < MOST_LIGHTS; i++) {
        s->lights[i] = (lfx_light){.variables = {s->light_storage[i], 3, 0}, .intensity = 1};
        s->colors[i][0] = (float)i + 1;
        s->colors[i][1] = s->colors[i][2] = 0;
        lfx_put_numbers(&s->lights[i].variables, "light color", s->colors[i], 3);
        lfx_put_texture(&s->lights[i].variables, "light shadow map", &s->lights[i]);
    }
}

lfx_result plan(scene *s, const char *layer, uint32_t lights) {
    lfx_setup setup;
    lfx_layer found;
    bool has_layer = false;
    lfx_setup_find(s->material.effect.bundle, "scene", &setup);
    for (uint32_t i = 0; layer && !has_layer && lfx_layer_at(&setup, i, &found); i++)
        has_layer = strcmp(found.name, layer) == 0;
    if (layer && !has_layer)
        return LFX_NO_SUCH_PASS;
    lfx_choice choice;
    lfx_result result = lfx_choose(&s->material, layer ? &found : NULL, &choice);
    if (result != LFX_OK)
        return result;
    const lfx_sphere bounds = {{0, 0, 0}, 1};
    s->selection = lfx_select_lights(&choice, &bounds, s->lights, lights, s->chosen, MOST_LIGHTS);
    return lfx_take_ticket(&s->device, &s->selection, &s->stack, &s->ticket);
}

lfx_draw draw_at(const scene *s, uint32_t index) {
    lfx_draw draw;
    assert_int_equal(lfx_ticket_draw(&s->ticket, index, &s->selection, &s->stack, &draw), LFX_OK);
    return draw;
}

lfx_program program_of(const file *f, const char *effect, const char *key, const char *value) {
    lfx_effect found;
    lfx_request request;
    lfx_program program;
    assert_int_equal(lfx_effect_find(&f->bundle, effect, &found), LFX_OK);
    lfx_request_init(&request, &found);
    if (key)
        assert_int_equal(lfx_set_text(&request, key, value), LFX_OK);
    assert_int_equal(lfx_program_find(&request, &program), LFX_OK);
    return program;
}

static bool load(file *f, const char *path) {
    enum { LARGEST = 1 << 20 };
    FILE *in = fopen(path, "rb");
    if (!in)
        return false;
    f->bytes = malloc(LARGEST);
    f->size = f->bytes ? fread(f->bytes, 1, LARGEST, in) : 0;
    return fclose(in) == 0 && lfx_bundle_open(&f->bundle, f->bytes, f->size) == LFX_OK;
}

int main(int argc, char **argv) {
    (void)argv;
    if (!load(&vulkan, "vulkan.fxb") || !load(&gles2, "gles2.fxb") ||
        !load(&rebuilt, "rebuilt/vulkan.fxb") || !load(&gained, "gained/vulkan.fxb"))
        return 2;
    if (argc > 1)
        return test_threads();
    return test_blocks() + test_variables() + test_tickets() + test_targets() + test_loading() +
               test_changes() + test_keys() + test_programs() + test_renderer() !=
           0;
}
