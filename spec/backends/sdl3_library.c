/* sdl3_library.c BUNDLE: draws every effect of a bundle with the backend for SDL 3, on the
 * examples' scene, into frameN.ppm. It prints each effect's name, and the verdicts of
 * lfx_check_backend. */
#include <stdio.h>
#include <string.h>

#include "luafx_conformance.h"
#include "luafx_sdl3.h"
#include "sdl3_context.h"

static const lfx_sdl_target target = {{COLOR_FORMAT}, DEPTH_FORMAT, .front_face = FRONT};
static lfx_sdl sdl;
static SDL_GPUTextureSamplerBinding grey, canvas;

static bool stand_in(void *user, const char *name, const lfx_field *field, lfx_value *value) {
    static float numbers[4096];
    (void)user;
    for (uint32_t i = 0; i < lfx_field_numbers(field); i++)
        numbers[i] = field->columns == 4 ? i % 16 % 5 == 0 : strstr(name, "time") ? 1 : 0.5F;
    if (field->scalar != LFX_OPAQUE)
        *value = (lfx_value){LFX_NUMBERS_VALUE, lfx_field_numbers(field), .numbers = numbers};
    return true;
}

static void *find_texture(void *user, const lfx_resource *resource, const char *name) {
    (void)user, (void)name;
    return resource->kind == LFX_IMAGE ? &canvas : &grey;
}

static void make_textures(SDL_GPUDevice *device) {
    canvas.texture = make_texture(COLOR_FORMAT, SDL_GPU_TEXTUREUSAGE_COMPUTE_STORAGE_WRITE);
    grey.texture = make_texture(COLOR_FORMAT,
                                SDL_GPU_TEXTUREUSAGE_SAMPLER | SDL_GPU_TEXTUREUSAGE_COLOR_TARGET);
    grey.sampler = SDL_CreateGPUSampler(device, &(SDL_GPUSamplerCreateInfo){0});
    SDL_GPUColorTargetInfo clear = {grey.texture, .clear_color = {0.7F, 0.7F, 0.7F, 1},
                                    .load_op = SDL_GPU_LOADOP_CLEAR};
    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(device);
    SDL_EndGPURenderPass(SDL_BeginGPURenderPass(commands, &clear, 1, NULL));
    SDL_SubmitGPUCommandBuffer(commands);
}

static void dispatch(SDL_GPUDevice *device, const lfx_mesh *mesh, int frame) {
    SDL_GPUCommandBuffer *commands = SDL_AcquireGPUCommandBuffer(device);
    lfx_sdl_use(&sdl, commands, NULL, &target);
    for (lfx_start_mesh(&sdl.renderer, mesh); lfx_next_draw(&sdl.renderer);) {
        uint32_t group[3];
        lfx_workgroup_size(&sdl.renderer.draw.program.stages[LFX_COMPUTE], group);
        SDL_DispatchGPUCompute(sdl.compute_pass, SIZE / group[0], SIZE / group[1], 1);
        SDL_EndGPUComputePass(sdl.compute_pass);
    }
    save_texture(commands, canvas.texture, frame);
}

static void draw(const context *c, const scene *s, const lfx_mesh *mesh, int frame) {
    lfx_conformance report;
    lfx_resource position;
    const lfx_program *program = &sdl.renderer.draw.program;
    begin_frame(s->background);
    lfx_sdl_use(&sdl, c->commands, c->pass, &target);
    for (lfx_start_mesh(&sdl.renderer, mesh); lfx_next_draw(&sdl.renderer);)
        if (lfx_resource_find(&program->stages[LFX_VERTEX], LFX_INPUT, "a_position", &position) ||
            lfx_resource_find(&program->stages[LFX_VERTEX], LFX_INPUT, "POSITION0", &position))
            SDL_DrawGPUIndexedPrimitives(c->pass, INDEX_COUNT, 1, 0, 0, 0);
        else
            SDL_DrawGPUPrimitives(c->pass, 6, 1, 0, 0);
    lfx_begin_draw(&sdl.renderer, program);
    lfx_check_backend(&sdl.renderer.binder, program, NULL, &report);
    printf(" %u passed", (unsigned)report.passed);
    end_frame(frame);
}

int main(int argc, char **argv) {
    static char memory[4 << 20];
    static const char *const capabilities[] = {"pixel lighting", NULL};
    static const lfx_attribute attributes[8] = {
        {"a_position", {LFX_FLOAT32, 3}, 0, 0}, {"POSITION0", {LFX_FLOAT32, 3}, 0, 0},
        {"NORMAL0", {LFX_FLOAT32, 3}, 12, 0},   {"TEXCOORD0", {LFX_FLOAT32, 2}, 24, 0},
        {"a_normal", {LFX_FLOAT32, 3}, 12, 0},  {"a_software_light", {LFX_FLOAT32, 3}, 12, 0},
        {"a_texcoord", {LFX_FLOAT32, 2}, 24, 0}};
    const lfx_vertex_layout layout = {attributes, .strides = {sizeof(vertex)}};
    const scene *s = make_scene();
    const context *c = open_context(s);
    lfx_renderer_desc desc = {memory,
                              sizeof memory,
                              .planning = {.capabilities = capabilities},
                              .filling = {.stand_in = stand_in},
                              .find_texture = find_texture,
                              .on_error = fail};
    file bundle = read_file(argv[argc - 1]);
    make_textures(c->device);
    lfx_sdl_open(&sdl, c->device, &desc);
    lfx_load(&sdl.renderer, bundle.bytes, bundle.size);

    lfx_variable storage[VALUE_COUNT], lamp_storage[LAMP_COUNT][2];
    lfx_context globals = {storage, VALUE_COUNT, 0};
    lfx_light lamps[LAMP_COUNT];
    for (int i = 0; i < 3; i++) {
        lfx_put_numbers(&globals, s->values[i].name, s->values[i].numbers, s->values[i].count);
        lamps[i] = (lfx_light){.variables = {lamp_storage[i], 2, 0}};
        lfx_put_numbers(&lamps[i].variables, "light position", s->lamp_positions[i], 4);
        lfx_put_numbers(&lamps[i].variables, "light color", s->lamp_colors[i], 3);
    }
    lfx_effect effect;
    for (uint32_t i = 0; lfx_effect_at(&sdl.renderer.bundle, i, &effect) == LFX_OK; i++) {
        lfx_mesh mesh = {.stack = {{&globals}}, &layout, lamps, LAMP_COUNT};
        lfx_program program;
        /* With its decal, it has a separate texture and sampler. */
        const char *keys = strcmp(effect.name, "car_paint") ? effect.name : "car_paint DECAL=true";
        lfx_parse_keys(&sdl.renderer.bundle, keys, &mesh.keys);
        lfx_plan_program(&sdl.renderer.planner, &mesh.keys, 0, 0, &program);
        printf("%u %s", (unsigned)i, effect.name);
        if (program.stages[LFX_COMPUTE].index != LFX_NONE)
            dispatch(c->device, &mesh, (int)i);
        else
            draw(c, s, &mesh, (int)i);
        puts("");
    }
    lfx_close(&sdl.renderer);
    SDL_ReleaseGPUSampler(c->device, grey.sampler);
    SDL_ReleaseGPUTexture(c->device, grey.texture);
    SDL_ReleaseGPUTexture(c->device, canvas.texture);
    close_context();
    return 0;
}
