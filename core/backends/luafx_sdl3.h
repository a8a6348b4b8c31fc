/* luafx_sdl3.h: the backend for SDL 3's GPU API. It takes bundles of the platforms sdl3_vulkan,
 * sdl3_metal and sdl3_d3d12, the last once a `finish` has made bytecode of it.
 *
 * Each draw binds the pipeline, the textures and the storage buffers, and pushes the uniforms. The
 * render pass and the vertex and index buffers stay yours. */
#ifndef LUAFX_SDL3_H
#define LUAFX_SDL3_H

#include <SDL3/SDL_gpu.h>

#include "luafx_renderer.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The handle for lfx_put_texture points to an SDL_GPUTextureSamplerBinding, of which a separate
 * texture or sampler state needs only its own half. For a storage block it is the SDL_GPUBuffer. An
 * lfx_pipeline's `object` points to this. */
typedef struct lfx_sdl_pipeline {
    SDL_GPUGraphicsPipeline *graphics;
    SDL_GPUComputePipeline *compute;
} lfx_sdl_pipeline;

#define LFX_SDL_STAGES 3 /* vertex, fragment and compute */
#define LFX_SDL_MAX_TARGETS 4u

/* What pipelines are made for. */
typedef struct lfx_sdl_target {
    SDL_GPUTextureFormat color_formats[LFX_SDL_MAX_TARGETS]; /* up to the first that is 0 */
    SDL_GPUTextureFormat depth_format;                       /* or 0 */
    SDL_GPUSampleCount samples;
    SDL_GPUFrontFace front_face;
} lfx_sdl_target;

typedef struct lfx_sdl {
    lfx_renderer renderer;
    /* SDL binds what a compute shader writes when a pass begins. So the draw of a compute effect
     * begins this pass, for you to dispatch in and to end. */
    SDL_GPUComputePass *compute_pass;
    /* The rest is private. */
    SDL_GPUDevice *device;
    SDL_GPUCommandBuffer *commands;
    SDL_GPURenderPass *pass;
    lfx_sdl_target target;
    const void *object;
    void *handles[LFX_SDL_STAGES][6][16];
} lfx_sdl;

bool lfx_sdl_open(lfx_sdl *sdl, SDL_GPUDevice *device, const lfx_renderer_desc *desc);

/* Draws go into `pass` from here on. It is NULL for compute effects, and both are NULL to prewarm.
 */
void lfx_sdl_use(lfx_sdl *sdl, SDL_GPUCommandBuffer *commands, SDL_GPURenderPass *pass,
                 const lfx_sdl_target *target);

#ifdef __cplusplus
}
#endif
#endif
