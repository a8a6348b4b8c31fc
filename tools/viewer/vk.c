/* vk.c: the device for Vulkan, which draws offscreen. */
#include "vk.h"

static void begin(vw_device *device, vw_texture *target, const float color[4]) {
    vw_vk *vk = (vw_vk *)device;
    VkRect2D area = {.extent = {target->width, target->height}};
    VkViewport viewport = {.width = target->width,
                           .height = target->height,
                           .minDepth = vk->least_depth,
                           .maxDepth = 1};
    VkClearValue clears[] = {{.color.float32 = {color[0], color[1], color[2], color[3]}},
                             {.depthStencil.depth = 1}};
    VkRenderPassBeginInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                  .renderPass = vk->target.render_pass,
                                  .framebuffer = vw_vk_framebuffer_of(vk, target),
                                  .renderArea = area,
                                  .clearValueCount = 2,
                                  .pClearValues = clears};
    vw_vk_record(vk->work);
    vkCmdBeginRenderPass(vk->work, &info, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdSetViewport(vk->work, 0, 1, &viewport);
    vkCmdSetScissor(vk->work, 0, 1, &area);
}

static void prepare(vw_device *device, const vw_geometry *geometry) {
    vw_vk *vk = (vw_vk *)device;
    size_t size = (size_t)geometry->vertex_count * geometry->layout.strides[0];
    vw_vk_buffer vertices = vw_vk_new_buffer(vk, geometry->vertices, size);
    vkCmdBindVertexBuffers(vk->work, 0, 1, &vertices.buffer, &vertices.offset);
}

static void draw_mesh(vw_device *device, const vw_geometry *geometry) {
    vw_vk *vk = (vw_vk *)device;
    if (geometry->indices) {
        vw_vk_buffer indices =
            vw_vk_new_buffer(vk, geometry->indices, (size_t)geometry->index_count * 2);
        vkCmdBindIndexBuffer(vk->work, indices.buffer, indices.offset, VK_INDEX_TYPE_UINT16);
        vkCmdDrawIndexed(vk->work, geometry->index_count, 1, 0, 0, 0);
    } else {
        vkCmdDraw(vk->work, geometry->vertex_count, 1, 0, 0);
    }
}

static void finish_work(vw_vk *vk) {
    vw_vk_submit(vk, vk->work);
    lfx_vk_next_frame(&vk->backend);
}

static void end(vw_device *device) {
    vw_vk *vk = (vw_vk *)device;
    vkCmdEndRenderPass(vk->work);
    finish_work(vk);
}

static void prepare_dispatch(vw_device *device) {
    vw_vk_record(((vw_vk *)device)->work);
}

static void dispatch(vw_device *device, const uint32_t groups[3]) {
    vw_vk *vk = (vw_vk *)device;
    vkCmdDispatch(vk->work, groups[0], groups[1], groups[2]);
    finish_work(vk);
}

static void *handle_of(vw_device *device, vw_texture *texture) {
    return &vw_vk_texture_of((vw_vk *)device, texture)->handle;
}

static void *new_buffer(vw_device *device, size_t size) {
    vw_vk_buffer part = vw_vk_new_buffer((vw_vk *)device, NULL, size);
    VkDescriptorBufferInfo handle = {part.buffer, part.offset, (size + 15) / 16 * 16};
    return vw_copy(&handle, sizeof handle);
}

/* Every device has one of these two. */
static VkFormat depth_format(const vw_vk *vk) {
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(vk->physical, VK_FORMAT_D24_UNORM_S8_UINT, &properties);
    return properties.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT
               ? VK_FORMAT_D24_UNORM_S8_UINT
               : VK_FORMAT_D32_SFLOAT_S8_UINT;
}

static void create_render_pass(vw_vk *vk) {
    vk->depth_format = depth_format(vk);
    VkAttachmentDescription attachments[2];
    for (int i = 0; i < 2; i++)
        attachments[i] = (VkAttachmentDescription){.format = i == 0 ? VK_FORMAT_R8G8B8A8_UNORM
                                                                    : vk->depth_format,
                                                   .samples = VK_SAMPLE_COUNT_1_BIT,
                                                   .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                   .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                   .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkSubpassDescription subpass = {
        .colorAttachmentCount = 1,
        .pColorAttachments = &(VkAttachmentReference){0, VK_IMAGE_LAYOUT_GENERAL},
        .pDepthStencilAttachment = &(VkAttachmentReference){1, VK_IMAGE_LAYOUT_GENERAL}};
    VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = 2,
                                   .pAttachments = attachments,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass};
    VW_TRY(vkCreateRenderPass(vk->device, &info, NULL, &vk->target.render_pass));
    VW_OWN(vk, RENDER_PASS, vk->target.render_pass);
}

vw_device *vw_open_vulkan(vw_device_options options) {
    vw_vk *vk = VW_NEW(vw_vk, 1);
    vk->base = (vw_device){.begin = begin,
                           .renderer = &vk->backend.renderer,
                           .prepare = prepare,
                           .draw = draw_mesh,
                           .prepare_dispatch = prepare_dispatch,
                           .handle_of = handle_of,
                           .new_buffer = new_buffer,
                           .upload = vw_vk_upload,
                           .end = end,
                           .dispatch = dispatch,
                           .read = vw_vk_read,
                           .close = vw_vk_stop};
    vk->least_depth = options.full_depth ? 0.0f : 0.5f;
    vw_vk_start(vk, options);
    create_render_pass(vk);
    vk->target.color_count = 1;
    /* Vulkan sees the picture upside down. */
    vk->target.front_face =
        options.flips_y ? VK_FRONT_FACE_COUNTER_CLOCKWISE : VK_FRONT_FACE_CLOCKWISE;
    lfx_vk_desc desc = {.load = vkGetInstanceProcAddr,
                        .instance = vk->instance,
                        .physical_device = vk->physical,
                        .device = vk->device,
                        .frames = 1};
    lfx_vk_open(&vk->backend, &desc, &options.renderer);
    lfx_vk_use(&vk->backend, vk->work, &vk->target);
    return &vk->base;
}
