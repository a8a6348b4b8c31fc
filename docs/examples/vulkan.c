/* vulkan.c BUNDLE [REBUILT_BUNDLE]: draws the effect `lit` with Vulkan, into three .ppm files. The
 * keys change in the second frame, and the bundle is loaded again in the third. */
#include <stdlib.h>

#include "luafx_vulkan.h"
#include "vulkan_context.h"

static const lfx_attribute attributes[4] = {{"a_position", {LFX_FLOAT32, 3}, 0, 0},
                                            {"a_normal", {LFX_FLOAT32, 3}, 12, 0},
                                            {"a_texcoord", {LFX_FLOAT32, 2}, 24, 0}};
static const lfx_vertex_layout layout = {.attributes = attributes, .strides = {sizeof(vertex)}};
static char memory[4 << 20];
static lfx_vk vk;

int main(int argc, char **argv) {
    const scene *s = make_scene();
    const context *c = open_context(s);
    lfx_renderer_desc desc = {.memory = memory, .memory_size = sizeof memory, .on_error = fail};
    lfx_vk_desc api = {vkGetInstanceProcAddr, c->instance, c->physical, .device = c->device};
    lfx_vk_open(&vk, &api, &desc);
    lfx_vk_use(&vk, c->commands, &(lfx_vk_target){c->pass, .color_count = 1, .front_face = FRONT});

    lfx_context globals = {(lfx_variable[VALUE_COUNT]){{0}}, VALUE_COUNT, 0};
    for (const setting *v = s->values; v < s->values + VALUE_COUNT; v++)
        lfx_put_numbers(&globals, v->name, v->numbers, v->count);
    lfx_mesh mesh = {.stack = {{&globals}}, .layout = &layout};

    file bundles[] = {read_file(argv[1]), read_file(argv[argc - 1])};
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        if (frame != 1)
            lfx_load(&vk.renderer, bundles[frame / 2].bytes, bundles[frame / 2].size);
        lfx_parse_keys(&vk.renderer.bundle, frame ? "lit CLEARCOAT=true" : "lit", &mesh.keys);
        lfx_vk_next_frame(&vk);
        begin_frame(s->background);
        for (lfx_start_mesh(&vk.renderer, &mesh); lfx_next_draw(&vk.renderer);)
            vkCmdDrawIndexed(c->commands, INDEX_COUNT, 1, 0, 0, 0);
        end_frame(frame);
    }
    lfx_close(&vk.renderer);
    close_context();
    free(bundles[0].bytes);
    free(bundles[1].bytes);
    return 0;
}
