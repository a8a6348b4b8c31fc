/* vulkan_context.h: a Vulkan device that draws offscreen. It uses nothing of luafx. */
#pragma once
#include <vulkan/vulkan.h>

#include "scene.h"

/* The starter library has OpenGL's clip space, so the picture is drawn upside down. */
#define FRONT VK_FRONT_FACE_CLOCKWISE

typedef struct context {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkCommandBuffer commands;
    VkRenderPass pass;
} context;

const context *open_context(const scene *s);
/* Begins the render pass, and binds the scene's vertices and indices. */
void begin_frame(const float color[4]);
void end_frame(int frame);
void close_context(void);
