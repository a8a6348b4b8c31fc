/* vulkan_features.c BUNDLE: draws with push constants in two stages, first with a specialisation
 * constant's own value and then with another. Each frame has room for the uniforms of a few draws.
 */
#include <stdio.h>

#include "luafx_vulkan.h"
#include "vulkan_context.h"

int main(int argc, char **argv) {
    static char memory[1 << 20];
    static lfx_vk vk;
    static file bundle;
    static const lfx_attribute attributes[2] = {{"a_position", {LFX_FLOAT32, 3}, 0, 0}};
    const lfx_vertex_layout layout = {attributes, .strides = {sizeof(vertex)}};
    const VkSpecializationInfo blue = {1, &(VkSpecializationMapEntry){3, 0, 4}, 4, &(float){0.8F}};
    const scene *s = make_scene();
    const context *c = open_context(s);
    lfx_vk_desc api = {vkGetInstanceProcAddr, c->instance, c->physical, c->device,
                       .uniform_bytes = 1000};
    bundle = read_file(argv[argc - 1]);
    lfx_vk_open(&vk, &api, &(lfx_renderer_desc){memory, .memory_size = sizeof memory});
    lfx_load(&vk.renderer, bundle.bytes, bundle.size);

    lfx_variable storage[2];
    lfx_context variables = {storage, 2, 0};
    lfx_mesh mesh = {.stack = {{&variables}}, .layout = &layout};
    lfx_put_number(&variables, "size", 0.5F);
    lfx_put_number(&variables, "green", 0.2F);
    lfx_parse_keys(&vk.renderer.bundle, "special", &mesh.keys);
    for (int frame = 0; frame < 2; frame++) {
        lfx_vk_target target = {c->pass, .color_count = 1, .specialization = frame ? &blue : NULL};
        lfx_vk_use(&vk, VK_NULL_HANDLE, &target);
        if (!lfx_prewarm_mesh(&vk.renderer, &mesh) || vk.renderer.object_count != frame + 1U)
            fail(NULL, vk.renderer.error.message);
        lfx_vk_next_frame(&vk);
        lfx_vk_use(&vk, c->commands, &target);
        begin_frame(s->background);
        for (int draws = 0; draws < 100 && lfx_start_mesh(&vk.renderer, &mesh); draws++)
            if (lfx_next_draw(&vk.renderer) && draws == 0)
                vkCmdDrawIndexed(c->commands, INDEX_COUNT, 1, 0, 0, 0);
        end_frame(frame);
    }
    puts(vk.renderer.error.message);
    lfx_close(&vk.renderer);
    close_context();
    return 0;
}
