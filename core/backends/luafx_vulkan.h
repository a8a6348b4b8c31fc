/* luafx_vulkan.h: the backend for Vulkan 1.0 and later. It links no Vulkan library.
 *
 * Each draw records the pipeline, its descriptor sets and its push constants. The render pass, the
 * viewport and scissor (which are dynamic), the vertex and index buffers, and barriers stay yours.
 */
#ifndef LUAFX_VULKAN_H
#define LUAFX_VULKAN_H

#include <vulkan/vulkan_core.h>

#include "luafx_renderer.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The handle for lfx_put_texture points to a VkDescriptorImageInfo, to a VkDescriptorBufferInfo for
 * a block, or to a VkBufferView for a texel buffer. An lfx_pipeline's `object` points to this. */
typedef struct lfx_vk_pipeline {
    VkPipeline pipeline;
    VkPipelineLayout layout;
} lfx_vk_pipeline;

#define LFX_VK_MAX_FRAMES 4u
#define LFX_VK_MAX_TARGETS 8u

/* The first four are needed. */
typedef struct lfx_vk_desc {
    PFN_vkGetInstanceProcAddr load;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    const VkAllocationCallbacks *allocator;
    VkPipelineCache pipeline_cache;
    uint32_t frames;        /* in flight; 0 means 2 */
    uint32_t draws;         /* in a frame, at up to 8 descriptors of each type; 0 means 4096 */
    uint32_t uniform_bytes; /* in a frame; 0 means 16 MB */
} lfx_vk_desc;

/* What pipelines are made for. */
typedef struct lfx_vk_target {
    VkRenderPass render_pass; /* pipelines are cached under this handle, so keep it alive */
    uint32_t subpass;
    uint32_t color_count;
    VkSampleCountFlagBits samples; /* 0 means 1 */
    VkFrontFace front_face;
    const VkSpecializationInfo *specialization; /* for every stage; borrowed */
    /* With no render pass, for dynamic rendering. */
    VkFormat color_formats[LFX_VK_MAX_TARGETS], depth_format, stencil_format;
} lfx_vk_target;

typedef struct lfx_vk {
    lfx_renderer renderer;
    /* The rest is private. */
    lfx_vk_desc desc;
    lfx_vk_target target;
    PFN_vkVoidFunction functions[32];
    VkCommandBuffer commands;
    VkDescriptorPool pools[LFX_VK_MAX_FRAMES];
    VkBuffer uniforms;
    VkDeviceMemory memory;
    unsigned char *mapped;
    uint32_t frame, alignment, uniforms_used;
    const void *object;
    struct {
        uint32_t writer; /* 0, or its stage plus 1 */
        union {
            VkDescriptorImageInfo image;
            VkDescriptorBufferInfo buffer;
            VkBufferView view;
        } as;
    } descriptors[256];
} lfx_vk;

/* lfx_load and lfx_close wait for the device to be idle if they destroy anything, so call them when
 * no command buffer with this renderer's draws is waiting to be submitted. */
bool lfx_vk_open(lfx_vk *vk, const lfx_vk_desc *api, const lfx_renderer_desc *desc);

/* Takes over the descriptors and uniforms of the frame `frames` ago, which must have finished. */
void lfx_vk_next_frame(lfx_vk *vk);

/* Draws go into `commands` from here on. It may be VK_NULL_HANDLE, to prewarm. */
void lfx_vk_use(lfx_vk *vk, VkCommandBuffer commands, const lfx_vk_target *target);

#ifdef __cplusplus
}
#endif
#endif
