/* sdl3_context.h: an SDL device that draws into a texture. It uses nothing of luafx. */
#pragma once
#include <SDL3/SDL.h>

#include "scene.h"

#define COLOR_FORMAT SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM
#define DEPTH_FORMAT SDL_GPU_TEXTUREFORMAT_D32_FLOAT_S8_UINT
/* The starter library has OpenGL's clip space, so the picture is drawn upside down. */
#define FRONT SDL_GPU_FRONTFACE_CLOCKWISE

typedef struct context {
    SDL_GPUDevice *device;
    SDL_GPUCommandBuffer *commands; /* these two are of the current frame */
    SDL_GPURenderPass *pass;
} context;

const context *open_context(const scene *s);
/* Begins the render pass, and binds the scene's vertices and indices. */
void begin_frame(const float color[4]);
void end_frame(int frame);
/* Submits the commands, and saves a texture of SIZE by SIZE. */
void save_texture(SDL_GPUCommandBuffer *commands, SDL_GPUTexture *texture, int frame);
SDL_GPUTexture *make_texture(SDL_GPUTextureFormat format, SDL_GPUTextureUsageFlags usage);
void close_context(void);
