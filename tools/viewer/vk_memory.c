/* vk_memory.c: Vulkan's buffers, images and framebuffers. */
#include <string.h>

#include "vk.h"

/* No device asks for more alignment than this, for any use of a buffer. */
enum { BUFFER_ALIGNMENT = 256, BUFFER_BYTES = 4 << 20 };

static const VkFormat formats[] = {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R32G32B32A32_SFLOAT,
                                   VK_FORMAT_D32_SFLOAT, VK_FORMAT_R16G16B16A16_SFLOAT};

static VkDeviceMemory allocate(vw_vk *vk, VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetPhysicalDeviceMemoryProperties(vk->physical, &kinds);
    for (uint32_t i = 0; i < kinds.memoryTypeCount; i++) {
        if (!(needs.memoryTypeBits >> i & 1) ||
            (kinds.memoryTypes[i].propertyFlags & flags) != flags)
            continue;
        VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                     .allocationSize = needs.size,
                                     .memoryTypeIndex = i};
        VkDeviceMemory memory;
        VW_TRY(vkAllocateMemory(vk->device, &info, NULL, &memory));
        VW_OWN(vk, DEVICE_MEMORY, memory);
        return memory;
    }
    vw_fail("%s has no suitable memory", vk->base.name);
}

static vw_vk_buffer create_buffer(vw_vk *vk, VkDeviceSize size) {
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT};
    vw_vk_buffer whole = {.size = size};
    VkMemoryRequirements needs;
    VW_TRY(vkCreateBuffer(vk->device, &info, NULL, &whole.buffer));
    vkGetBufferMemoryRequirements(vk->device, whole.buffer, &needs);
    VkDeviceMemory memory = allocate(
        vk, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    VW_OWN(vk, BUFFER, whole.buffer);
    VW_TRY(vkBindBufferMemory(vk->device, whole.buffer, memory, 0));
    VW_TRY(vkMapMemory(vk->device, memory, 0, size, 0, (void **)&whole.mapped));
    return whole;
}

vw_vk_buffer vw_vk_new_buffer(vw_vk *vk, const void *bytes, size_t size) {
    VkDeviceSize room = (size / BUFFER_ALIGNMENT + 1) * BUFFER_ALIGNMENT;
    if (room > vk->spare.size)
        vk->spare = create_buffer(vk, room > BUFFER_BYTES ? room : BUFFER_BYTES);
    vw_vk_buffer part = vk->spare;
    part.size = size;
    vk->spare.offset += room;
    vk->spare.mapped += room;
    vk->spare.size -= room;
    memset(part.mapped, 0, room);
    if (bytes)
        memcpy(part.mapped, bytes, size);
    return part;
}

static VkImageSubresourceRange all_of(VkImageAspectFlags aspect) {
    return (VkImageSubresourceRange){aspect, 0, VK_REMAINING_MIP_LEVELS, 0,
                                     VK_REMAINING_ARRAY_LAYERS};
}

static vw_vk_texture *create_image(vw_vk *vk, const vw_texture *texture, VkFormat format,
                                   VkImageUsageFlags usage, VkImageAspectFlags aspect) {
    static const VkImageViewType view_types[] = {VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_VIEW_TYPE_CUBE,
                                                 VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                                 VK_IMAGE_VIEW_TYPE_3D};
    bool is_3d = texture->shape == VW_3D;
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = texture->shape == VW_CUBE ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        .imageType = is_3d ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = {texture->width, texture->height, is_3d ? texture->layers : 1},
        .mipLevels = texture->level_count,
        .arrayLayers = is_3d ? 1 : texture->layers,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = usage};
    vw_vk_texture *native = VW_NEW(vw_vk_texture, 1);
    VkMemoryRequirements needs;
    VW_TRY(vkCreateImage(vk->device, &info, NULL, &native->image));
    vkGetImageMemoryRequirements(vk->device, native->image, &needs);
    VW_TRY(vkBindImageMemory(vk->device, native->image, allocate(vk, needs, 0), 0));
    VW_OWN(vk, IMAGE, native->image);
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = native->image,
                                  .viewType = view_types[texture->shape],
                                  .format = format,
                                  .subresourceRange = all_of(aspect)};
    VW_TRY(vkCreateImageView(vk->device, &view, NULL, &native->handle.imageView));
    VW_OWN(vk, IMAGE_VIEW, native->handle.imageView);
    return native;
}

static VkSampler create_sampler(vw_vk *vk, const vw_texture *texture) {
    VkFilter filter = texture->nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
    VkSamplerAddressMode wrap =
        texture->clamped ? VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE : VK_SAMPLER_ADDRESS_MODE_REPEAT;
    VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                .magFilter = filter,
                                .minFilter = filter,
                                .mipmapMode = texture->level_count > 1
                                                  ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                  : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                                .addressModeU = wrap,
                                .addressModeV = wrap,
                                .addressModeW = wrap,
                                .compareEnable = texture->texel == VW_DEPTH,
                                .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
                                .maxLod = VK_LOD_CLAMP_NONE};
    VkSampler sampler;
    VW_TRY(vkCreateSampler(vk->device, &info, NULL, &sampler));
    VW_OWN(vk, SAMPLER, sampler);
    return sampler;
}

static VkImageAspectFlags aspect_of(const vw_texture *texture) {
    return texture->texel == VW_DEPTH ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

static VkBufferImageCopy level_region(const vw_texture *texture, uint32_t level,
                                      VkDeviceSize offset) {
    bool is_3d = texture->shape == VW_3D;
    return (VkBufferImageCopy){
        .bufferOffset = offset,
        .imageSubresource = {aspect_of(texture), level, 0, is_3d ? 1 : texture->layers},
        .imageExtent = {vw_level_extent(texture->width, level),
                        vw_level_extent(texture->height, level), is_3d ? texture->layers : 1}};
}

vw_vk_texture *vw_vk_texture_of(vw_vk *vk, vw_texture *texture) {
    if (texture->native)
        return texture->native;
    VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if (texture->texel != VW_DEPTH)
        usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                 VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    vw_vk_texture *native = texture->native =
        create_image(vk, texture, formats[texture->texel], usage, aspect_of(texture));
    native->handle.sampler = create_sampler(vk, texture);
    native->handle.imageLayout = VK_IMAGE_LAYOUT_GENERAL;
    vw_vk_upload(&vk->base, texture);
    return native;
}

void vw_vk_upload(vw_device *device, vw_texture *texture) {
    vw_vk *vk = (vw_vk *)device;
    const vw_vk_texture *native = texture->native;
    VkImageMemoryBarrier to_general = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                       .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .image = native->image,
                                       .subresourceRange = all_of(aspect_of(texture))};
    vw_vk_record(vk->uploads);
    vkCmdPipelineBarrier(vk->uploads, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &to_general);
    for (uint32_t level = 0; level < texture->level_count; level++) {
        size_t size = vw_layer_size(texture, level) * texture->layers;
        vw_vk_buffer texels = vw_vk_new_buffer(vk, texture->levels[level], size);
        VkBufferImageCopy region = level_region(texture, level, texels.offset);
        vkCmdCopyBufferToImage(vk->uploads, texels.buffer, native->image, VK_IMAGE_LAYOUT_GENERAL,
                               1, &region);
    }
    vw_vk_submit(vk, vk->uploads);
}

VkFramebuffer vw_vk_framebuffer_of(vw_vk *vk, vw_texture *target) {
    vw_vk_texture *color = vw_vk_texture_of(vk, target);
    if (color->framebuffer)
        return color->framebuffer;
    const vw_vk_texture *depth =
        create_image(vk, target, vk->depth_format, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
                     VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT);
    VkFramebufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = vk->target.render_pass,
        .attachmentCount = 2,
        .pAttachments = (VkImageView[]){color->handle.imageView, depth->handle.imageView},
        .width = target->width,
        .height = target->height,
        .layers = 1};
    VW_TRY(vkCreateFramebuffer(vk->device, &info, NULL, &color->framebuffer));
    VW_OWN(vk, FRAMEBUFFER, color->framebuffer);
    return color->framebuffer;
}

static vw_texture *converted_to_bytes(vw_vk *vk, vw_texture *texture) {
    vw_texture *bytes = vw_new_target(texture->width, texture->height);
    VkImage from = vw_vk_texture_of(vk, texture)->image, to = vw_vk_texture_of(vk, bytes)->image;
    VkImageSubresourceLayers color = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    VkOffset3D corner = {(int32_t)texture->width, (int32_t)texture->height, 1};
    VkImageBlit blit = {color, {{0}, corner}, color, {{0}, corner}};
    vw_vk_record(vk->work);
    vkCmdBlitImage(vk->work, from, VK_IMAGE_LAYOUT_GENERAL, to, VK_IMAGE_LAYOUT_GENERAL, 1, &blit,
                   VK_FILTER_NEAREST);
    vw_vk_submit(vk, vk->work);
    return bytes;
}

uint8_t *vw_vk_read(vw_device *device, vw_texture *texture) {
    vw_vk *vk = (vw_vk *)device;
    if (texture->texel != VW_RGBA8)
        texture = converted_to_bytes(vk, texture);
    VkImage image = vw_vk_texture_of(vk, texture)->image;
    vw_vk_buffer texels = vw_vk_new_buffer(vk, NULL, vw_layer_size(texture, 0) * texture->layers);
    VkBufferImageCopy region = level_region(texture, 0, texels.offset);
    vw_vk_record(vk->work);
    vkCmdCopyImageToBuffer(vk->work, image, VK_IMAGE_LAYOUT_GENERAL, texels.buffer, 1, &region);
    vw_vk_submit(vk, vk->work);
    return vw_copy(texels.mapped, texels.size);
}
