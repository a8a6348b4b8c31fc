/* vk.c: the device for Vulkan, which draws offscreen. */
#include "vk.h"

enum { MAX_DRAWS_A_TARGET = 512 };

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
                                  .renderPass = vk->render_pass,
                                  .framebuffer = vw_vk_framebuffer_of(vk, target),
                                  .renderArea = area,
                                  .clearValueCount = 2,
                                  .pClearValues = clears};
    vw_vk_record(vk->work);
    vkCmdBeginRenderPass(vk->work, &info, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdSetViewport(vk->work, 0, 1, &viewport);
    vkCmdSetScissor(vk->work, 0, 1, &area);
}

static void push_constants(vw_vk *vk, VkPipelineLayout layout, const vw_binding *binding) {
    /* The stages may use different parts, so each leaves alone what comes before its own. */
    lfx_field first = {0};
    lfx_member_at(&binding->resource.field, 0, &first);
    if (binding->size > VW_PUSH_BYTES)
        vw_fail("'%s' has more than %d bytes of push constants", binding->resource.name,
                VW_PUSH_BYTES);
    vkCmdPushConstants(vk->work, layout, VK_SHADER_STAGE_ALL, first.offset,
                       (uint32_t)binding->size - first.offset,
                       (const char *)binding->bytes + first.offset);
}

static void write_descriptor(vw_vk *vk, const VkDescriptorSet *sets, const vw_binding *binding) {
    const lfx_resource *resource = &binding->resource;
    if (resource->set >= VW_MAX_SETS)
        vw_fail("'%s' is in set %u, and the viewer has %d", resource->name, resource->set,
                VW_MAX_SETS);
    VkDescriptorImageInfo image = {0};
    VkDescriptorBufferInfo buffer = {0};
    if (binding->texture) {
        const vw_vk_texture *native = vw_vk_texture_of(vk, binding->texture);
        image = (VkDescriptorImageInfo){native->sampler, native->view, VK_IMAGE_LAYOUT_GENERAL};
    } else {
        vw_vk_buffer part = vw_vk_new_buffer(vk, binding->bytes, binding->size);
        buffer = (VkDescriptorBufferInfo){part.buffer, part.offset, (part.size + 15) / 16 * 16};
    }
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = sets[resource->set],
                                  .dstBinding = resource->slot,
                                  .dstArrayElement = binding->element,
                                  .descriptorCount = 1,
                                  .descriptorType = vw_vk_descriptor_type(resource),
                                  .pImageInfo = &image,
                                  .pBufferInfo = &buffer};
    vkUpdateDescriptorSets(vk->device, 1, &write, 0, NULL);
}

static void bind_all(vw_vk *vk, const vw_draw *draw, VkPipelineBindPoint point) {
    const vw_vk_pipeline *pipeline = vw_vk_pipeline_of(vk, draw);
    VkDescriptorSet sets[VW_MAX_SETS];
    VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = vk->descriptors,
                                        .descriptorSetCount = VW_MAX_SETS,
                                        .pSetLayouts = pipeline->sets};
    VW_TRY(vkAllocateDescriptorSets(vk->device, &info, sets));
    vkCmdBindPipeline(vk->work, point, pipeline->pipeline);
    for (uint32_t i = 0; i < draw->binding_count; i++)
        if (draw->bindings[i].resource.kind == LFX_PUSH_CONSTANTS)
            push_constants(vk, pipeline->layout, &draw->bindings[i]);
        else
            write_descriptor(vk, sets, &draw->bindings[i]);
    vkCmdBindDescriptorSets(vk->work, point, pipeline->layout, 0, VW_MAX_SETS, sets, 0, NULL);
}

static void draw_mesh(vw_device *device, const vw_draw *draw) {
    vw_vk *vk = (vw_vk *)device;
    bind_all(vk, draw, VK_PIPELINE_BIND_POINT_GRAPHICS);
    for (uint32_t i = 0; i < draw->attribute_count; i++) {
        vw_vk_buffer stream =
            vw_vk_new_buffer(vk, draw->attributes[i].data, (size_t)draw->vertex_count * 16);
        vkCmdBindVertexBuffers(vk->work, i, 1, &stream.buffer, &stream.offset);
    }
    if (draw->indices) {
        vw_vk_buffer indices = vw_vk_new_buffer(vk, draw->indices, (size_t)draw->index_count * 2);
        vkCmdBindIndexBuffer(vk->work, indices.buffer, indices.offset, VK_INDEX_TYPE_UINT16);
        vkCmdDrawIndexed(vk->work, draw->index_count, 1, 0, 0, 0);
    } else {
        vkCmdDraw(vk->work, draw->vertex_count, 1, 0, 0);
    }
}

static void finish_work(vw_vk *vk) {
    vw_vk_submit(vk, vk->work);
    VW_TRY(vkResetDescriptorPool(vk->device, vk->descriptors, 0));
}

static void end(vw_device *device) {
    vw_vk *vk = (vw_vk *)device;
    vkCmdEndRenderPass(vk->work);
    finish_work(vk);
}

static void dispatch(vw_device *device, const vw_draw *draw) {
    vw_vk *vk = (vw_vk *)device;
    vw_vk_record(vk->work);
    bind_all(vk, draw, VK_PIPELINE_BIND_POINT_COMPUTE);
    vkCmdDispatch(vk->work, draw->groups[0], draw->groups[1], draw->groups[2]);
    finish_work(vk);
}

static void create_descriptor_pool(vw_vk *vk) {
    enum { EACH = MAX_DRAWS_A_TARGET * 16 };
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, EACH},
                                          {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, EACH},
                                          {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, EACH},
                                          {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, EACH},
                                          {VK_DESCRIPTOR_TYPE_SAMPLER, EACH},
                                          {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, EACH}};
    VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = MAX_DRAWS_A_TARGET * VW_MAX_SETS,
                                       .poolSizeCount = VW_COUNT(sizes),
                                       .pPoolSizes = sizes};
    VW_TRY(vkCreateDescriptorPool(vk->device, &info, NULL, &vk->descriptors));
    VW_OWN(vk, DESCRIPTOR_POOL, vk->descriptors);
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
    VW_TRY(vkCreateRenderPass(vk->device, &info, NULL, &vk->render_pass));
    VW_OWN(vk, RENDER_PASS, vk->render_pass);
}

vw_device *vw_open_vulkan(vw_device_options options) {
    vw_vk *vk = VW_NEW(vw_vk, 1);
    vk->base = (vw_device){.begin = begin,
                           .draw = draw_mesh,
                           .end = end,
                           .dispatch = dispatch,
                           .read = vw_vk_read,
                           .close = vw_vk_stop};
    vk->least_depth = options.full_depth ? 0.0f : 0.5f;
    vw_vk_start(vk, options);
    create_descriptor_pool(vk);
    create_render_pass(vk);
    return &vk->base;
}
