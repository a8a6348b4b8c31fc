#include "vulkan_context.h"

#include <string.h>

#define TRY(call) ((call) >= 0 ? (void)0 : fail(NULL, #call))
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name

/* One buffer holds the vertices, the indices and the picture. */
typedef struct contents {
    vertex vertices[VERTEX_COUNT];
    uint16_t indices[INDEX_COUNT];
    unsigned char texels[SIZE * SIZE * 4];
} contents;

static const VkFormat formats[] = {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_D16_UNORM};

static context c;
static VkQueue queue;
static VkCommandPool pool;
static VkDeviceMemory memories[3];
static VkImage images[2];
static VkImageView views[2];
static VkFramebuffer framebuffer;
static VkBuffer buffer;
static contents *mapped;

static void open_device(void) {
    VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo instance = {TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application};
    TRY(vkCreateInstance(&instance, NULL, &c.instance));
    uint32_t count = 1, family = 0;
    TRY(vkEnumeratePhysicalDevices(c.instance, &count, &c.physical));
    if (count == 0)
        fail(NULL, "Vulkan finds no device");
    VkQueueFamilyProperties families[16];
    count = 16;
    vkGetPhysicalDeviceQueueFamilyProperties(c.physical, &count, families);
    while (family + 1 < count && !(families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT))
        family++;
    VkDeviceQueueCreateInfo queues = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueFamilyIndex = family,
                                      .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device = {TYPE(DEVICE_CREATE_INFO), .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queues};
    TRY(vkCreateDevice(c.physical, &device, NULL, &c.device));
    vkGetDeviceQueue(c.device, family, 0, &queue);
    VkCommandPoolCreateInfo commands = {TYPE(COMMAND_POOL_CREATE_INFO), .queueFamilyIndex = family,
                                        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    TRY(vkCreateCommandPool(c.device, &commands, NULL, &pool));
    VkCommandBufferAllocateInfo one = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = pool,
                                       .commandBufferCount = 1};
    TRY(vkAllocateCommandBuffers(c.device, &one, &c.commands));
}

static void allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags, VkDeviceMemory *out) {
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetPhysicalDeviceMemoryProperties(c.physical, &kinds);
    VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = needs.size};
    while (!(needs.memoryTypeBits >> info.memoryTypeIndex & 1) ||
           (kinds.memoryTypes[info.memoryTypeIndex].propertyFlags & flags) != flags)
        info.memoryTypeIndex++;
    TRY(vkAllocateMemory(c.device, &info, NULL, out));
}

static void make_image(int i, VkImageUsageFlags usage, VkImageAspectFlags aspect) {
    VkImageCreateInfo image = {TYPE(IMAGE_CREATE_INFO),
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = formats[i],
                               .extent = {SIZE, SIZE, 1},
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = usage};
    VkMemoryRequirements needs;
    TRY(vkCreateImage(c.device, &image, NULL, &images[i]));
    vkGetImageMemoryRequirements(c.device, images[i], &needs);
    allocate(needs, 0, &memories[i]);
    TRY(vkBindImageMemory(c.device, images[i], memories[i], 0));
    VkImageViewCreateInfo view = {TYPE(IMAGE_VIEW_CREATE_INFO), .image = images[i],
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = formats[i],
                                  .subresourceRange = {aspect, 0, 1, 0, 1}};
    TRY(vkCreateImageView(c.device, &view, NULL, &views[i]));
}

static void make_target(void) {
    make_image(0, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
               VK_IMAGE_ASPECT_COLOR_BIT);
    make_image(1, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, VK_IMAGE_ASPECT_DEPTH_BIT);
    VkAttachmentDescription attachments[2];
    for (int i = 0; i < 2; i++)
        attachments[i] = (VkAttachmentDescription){.format = formats[i],
                                                   .samples = VK_SAMPLE_COUNT_1_BIT,
                                                   .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                   .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                                   .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkSubpassDescription subpass = {
        .colorAttachmentCount = 1,
        .pColorAttachments = &(VkAttachmentReference){0, VK_IMAGE_LAYOUT_GENERAL},
        .pDepthStencilAttachment = &(VkAttachmentReference){1, VK_IMAGE_LAYOUT_GENERAL}};
    VkRenderPassCreateInfo pass = {TYPE(RENDER_PASS_CREATE_INFO), .attachmentCount = 2,
                                   .pAttachments = attachments, .subpassCount = 1,
                                   .pSubpasses = &subpass};
    TRY(vkCreateRenderPass(c.device, &pass, NULL, &c.pass));
    VkFramebufferCreateInfo both = {TYPE(FRAMEBUFFER_CREATE_INFO),
                                    .renderPass = c.pass,
                                    .attachmentCount = 2,
                                    .pAttachments = views,
                                    .width = SIZE,
                                    .height = SIZE,
                                    .layers = 1};
    TRY(vkCreateFramebuffer(c.device, &both, NULL, &framebuffer));
}

const context *open_context(const scene *s) {
    open_device();
    make_target();
    VkBufferCreateInfo info = {TYPE(BUFFER_CREATE_INFO), .size = sizeof(contents),
                               .usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                        VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkMemoryRequirements needs;
    TRY(vkCreateBuffer(c.device, &info, NULL, &buffer));
    vkGetBufferMemoryRequirements(c.device, buffer, &needs);
    allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
             &memories[2]);
    TRY(vkBindBufferMemory(c.device, buffer, memories[2], 0));
    TRY(vkMapMemory(c.device, memories[2], 0, VK_WHOLE_SIZE, 0, (void **)&mapped));
    memcpy(mapped->vertices, s->vertices, sizeof s->vertices);
    memcpy(mapped->indices, s->indices, sizeof s->indices);
    return &c;
}

void begin_frame(const float color[4]) {
    VkRect2D area = {.extent = {SIZE, SIZE}};
    VkViewport whole = {.width = SIZE, .height = SIZE, .maxDepth = 1};
    VkClearValue clears[] = {{.color.float32 = {color[0], color[1], color[2], color[3]}},
                             {.depthStencil.depth = 1}};
    VkRenderPassBeginInfo pass = {TYPE(RENDER_PASS_BEGIN_INFO), .renderPass = c.pass,
                                  .framebuffer = framebuffer,   .renderArea = area,
                                  .clearValueCount = 2,         .pClearValues = clears};
    VkCommandBufferBeginInfo begin = {TYPE(COMMAND_BUFFER_BEGIN_INFO)};
    TRY(vkBeginCommandBuffer(c.commands, &begin));
    vkCmdBeginRenderPass(c.commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdSetViewport(c.commands, 0, 1, &whole);
    vkCmdSetScissor(c.commands, 0, 1, &area);
    vkCmdBindVertexBuffers(c.commands, 0, 1, &buffer, &(VkDeviceSize){0});
    vkCmdBindIndexBuffer(c.commands, buffer, offsetof(contents, indices), VK_INDEX_TYPE_UINT16);
}

static void wait_for_writes(void) {
    VkMemoryBarrier barrier = {TYPE(MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT};
    vkCmdPipelineBarrier(c.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
}

void end_frame(int frame) {
    VkBufferImageCopy whole = {.bufferOffset = offsetof(contents, texels),
                               .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = {SIZE, SIZE, 1}};
    vkCmdEndRenderPass(c.commands);
    wait_for_writes();
    vkCmdCopyImageToBuffer(c.commands, images[0], VK_IMAGE_LAYOUT_GENERAL, buffer, 1, &whole);
    wait_for_writes();
    TRY(vkEndCommandBuffer(c.commands));
    VkSubmitInfo submit = {TYPE(SUBMIT_INFO), .commandBufferCount = 1,
                           .pCommandBuffers = &c.commands};
    TRY(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    TRY(vkQueueWaitIdle(queue));
    save_frame(frame, mapped->texels);
}

void close_context(void) {
    vkDestroyFramebuffer(c.device, framebuffer, NULL);
    vkDestroyRenderPass(c.device, c.pass, NULL);
    vkDestroyBuffer(c.device, buffer, NULL);
    for (int i = 0; i < 2; i++) {
        vkDestroyImageView(c.device, views[i], NULL);
        vkDestroyImage(c.device, images[i], NULL);
    }
    for (int i = 0; i < 3; i++)
        vkFreeMemory(c.device, memories[i], NULL);
    vkDestroyCommandPool(c.device, pool, NULL);
    vkDestroyDevice(c.device, NULL);
    vkDestroyInstance(c.instance, NULL);
}
