/* vk_context.c: starting and stopping Vulkan, and submitting work. */
#include <stdio.h>
#include <string.h>

#include "vk.h"

typedef struct vw_vk_owned {
    struct vw_vk_owned *previous;
    VkObjectType type;
    union {
        VkBuffer Buffer;
        VkCommandPool CommandPool;
        VkDeviceMemory Memory;
        VkFramebuffer Framebuffer;
        VkImage Image;
        VkImageView ImageView;
        VkRenderPass RenderPass;
        VkSampler Sampler;
    } as;
} vw_vk_owned;

void vw_vk_check(VkResult result, const char *call) {
    if (result < 0)
        vw_fail("Vulkan's %.*s failed with the code %d", (int)strcspn(call, "("), call, result);
}

void vw_vk_own(vw_vk *vk, VkObjectType type, const void *handle) {
    vw_vk_owned owned = {.previous = vk->owned, .type = type};
    memcpy(&owned.as, handle, sizeof owned.as);
    vk->owned = vw_copy(&owned, sizeof owned);
}

static void destroy(VkDevice device, const vw_vk_owned *owned) {
#define DESTROY(TYPE, Type)                                                                        \
    case VK_OBJECT_TYPE_##TYPE:                                                                    \
        vkDestroy##Type(device, owned->as.Type, NULL);                                             \
        break
    switch (owned->type) {
        DESTROY(BUFFER, Buffer);
        DESTROY(COMMAND_POOL, CommandPool);
        DESTROY(FRAMEBUFFER, Framebuffer);
        DESTROY(IMAGE, Image);
        DESTROY(IMAGE_VIEW, ImageView);
        DESTROY(RENDER_PASS, RenderPass);
        DESTROY(SAMPLER, Sampler);
    default:
        vkFreeMemory(device, owned->as.Memory, NULL);
    }
}

static VkBool32 VKAPI_CALL complain(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                    VkDebugUtilsMessageTypeFlagsEXT types,
                                    const VkDebugUtilsMessengerCallbackDataEXT *data, void *vk) {
    (void)severity, (void)types;
    fprintf(stderr, "validation: %s\n", data->pMessage);
    ((vw_vk *)vk)->complaints++;
    return VK_FALSE;
}

static void create_instance(vw_vk *vk, bool validate) {
    const char *layer = "VK_LAYER_KHRONOS_validation", *extension = "VK_EXT_debug_utils";
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .apiVersion = VK_API_VERSION_1_2},
        .enabledLayerCount = validate,
        .ppEnabledLayerNames = &layer,
        .enabledExtensionCount = validate,
        .ppEnabledExtensionNames = &extension,
    };
    VkResult result = vkCreateInstance(&info, NULL, &vk->instance);
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        vw_fail("there is no validation layer here; on Debian, install vulkan-validationlayers");
    if (result != VK_SUCCESS)
        vw_fail("there is no Vulkan driver here; on Debian, install mesa-vulkan-drivers");
    if (!validate)
        return;
    /* Advice on performance is left out: a vertex output that no one reads is legal. */
    VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = complain,
        .pUserData = vk,
    };
    PFN_vkCreateDebugUtilsMessengerEXT create_messenger =
        (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(vk->instance,
                                                                  "vkCreateDebugUtilsMessengerEXT");
    VW_TRY(create_messenger(vk->instance, &messenger, NULL, &vk->messenger));
}

static void choose_physical_device(vw_vk *vk, bool no_hardware) {
    VkPhysicalDevice devices[16];
    uint32_t count = VW_COUNT(devices);
    if (vkEnumeratePhysicalDevices(vk->instance, &count, devices) < 0)
        count = 0;
    int best = 0;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        int rank = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU            ? 1
                   : no_hardware                                                   ? 0
                   : properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3
                                                                                   : 2;
        if (rank > best) {
            best = rank;
            vk->physical = devices[i];
            vk->base.name = vw_format("%s, Vulkan", properties.deviceName);
        }
    }
    if (!best)
        vw_fail("Vulkan finds no device; on Debian, install mesa-vulkan-drivers");
}

static uint32_t choose_queue_family(const vw_vk *vk) {
    VkQueueFamilyProperties families[16];
    uint32_t count = VW_COUNT(families);
    VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    vkGetPhysicalDeviceQueueFamilyProperties(vk->physical, &count, families);
    for (uint32_t i = 0; i < count; i++)
        if ((families[i].queueFlags & needed) == needed)
            return i;
    vw_fail("%s cannot draw", vk->base.name);
}

static void create_device(vw_vk *vk) {
    uint32_t family = choose_queue_family(vk);
    VkPhysicalDeviceFeatures features; /* all that it has, since a shader may need any */
    vkGetPhysicalDeviceFeatures(vk->physical, &features);
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .pEnabledFeatures = &features};
    VW_TRY(vkCreateDevice(vk->physical, &info, NULL, &vk->device));
    vkGetDeviceQueue(vk->device, family, 0, &vk->queue);

    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = family};
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandBufferCount = 1};
    VW_TRY(vkCreateCommandPool(vk->device, &pool, NULL, &commands.commandPool));
    VW_OWN(vk, COMMAND_POOL, commands.commandPool);
    VW_TRY(vkAllocateCommandBuffers(vk->device, &commands, &vk->work));
    VW_TRY(vkAllocateCommandBuffers(vk->device, &commands, &vk->uploads));
}

void vw_vk_start(vw_vk *vk, vw_device_options options) {
    create_instance(vk, options.validate);
    choose_physical_device(vk, options.no_hardware);
    create_device(vk);
}

void vw_vk_stop(vw_device *device) {
    vw_vk *vk = (vw_vk *)device;
    lfx_close(device->renderer);
    for (const vw_vk_owned *owned = vk->owned; owned; owned = owned->previous)
        destroy(vk->device, owned);
    vkDestroyDevice(vk->device, NULL);
    if (vk->messenger)
        ((PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
            vk->instance, "vkDestroyDebugUtilsMessengerEXT"))(vk->instance, vk->messenger, NULL);
    vkDestroyInstance(vk->instance, NULL);
    if (vk->complaints)
        vw_fail("Vulkan's validation layer has %u complaints", vk->complaints);
}

void vw_vk_record(VkCommandBuffer commands) {
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VW_TRY(vkBeginCommandBuffer(commands, &info));
}

void vw_vk_submit(const vw_vk *vk, VkCommandBuffer commands) {
    VkMemoryBarrier everything = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                  .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                                                   VK_ACCESS_MEMORY_WRITE_BIT |
                                                   VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &everything, 0, NULL, 0, NULL);
    VW_TRY(vkEndCommandBuffer(commands));
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &commands};
    VW_TRY(vkQueueSubmit(vk->queue, 1, &info, VK_NULL_HANDLE));
    VW_TRY(vkQueueWaitIdle(vk->queue));
}
