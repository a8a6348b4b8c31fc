/* vk.h: what the files of the Vulkan device share.
 *
 * It is built for clarity, not speed: images stay in the general layout, buffers are visible to the
 * host, and each piece of work is submitted and waited for. */
#pragma once
#include <vulkan/vulkan.h>

#include "backends/luafx_vulkan.h"
#include "device.h"

#define VW_TRY(call) vw_vk_check(call, #call)

typedef struct vw_vk_buffer {
    VkBuffer buffer;
    VkDeviceSize offset, size;
    unsigned char *mapped; /* at the offset */
} vw_vk_buffer;

typedef struct vw_vk_texture {
    VkImage image;
    VkDescriptorImageInfo handle;
    VkFramebuffer framebuffer;
} vw_vk_texture;

typedef struct vw_vk {
    vw_device base;
    lfx_vk backend;
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    uint32_t complaints;
    float least_depth;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    VkCommandBuffer work, uploads; /* an upload may be needed in the middle of a render pass */
    VkFormat depth_format;
    lfx_vk_target target;
    vw_vk_buffer spare; /* what is left of the newest buffer */
    struct vw_vk_owned *owned;
} vw_vk;

/* vk_context.c */
void vw_vk_check(VkResult result, const char *call);
void vw_vk_start(vw_vk *vk, vw_device_options options);
void vw_vk_stop(vw_device *device);
/* Has an object destroyed when the device closes. */
#define VW_OWN(vk, type, handle) vw_vk_own(vk, VK_OBJECT_TYPE_##type, &(handle))
void vw_vk_own(vw_vk *vk, VkObjectType type, const void *handle);
void vw_vk_record(VkCommandBuffer commands);
void vw_vk_submit(const vw_vk *vk, VkCommandBuffer commands);

/* vk_memory.c */
/* `bytes` may be NULL, for zeros. */
vw_vk_buffer vw_vk_new_buffer(vw_vk *vk, const void *bytes, size_t size);
vw_vk_texture *vw_vk_texture_of(vw_vk *vk, vw_texture *texture);
void vw_vk_upload(vw_device *device, vw_texture *texture);
VkFramebuffer vw_vk_framebuffer_of(vw_vk *vk, vw_texture *target);
uint8_t *vw_vk_read(vw_device *device, vw_texture *texture);
