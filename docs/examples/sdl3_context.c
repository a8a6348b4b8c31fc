#include "sdl3_context.h"

static context c;
static SDL_GPUTexture *color_target, *depth_target;
static SDL_GPUBuffer *vertices, *indices;

static void *made(void *handle) {
    if (!handle)
        fail(NULL, SDL_GetError());
    return handle;
}

static SDL_GPUTransferBuffer *make_transfer(SDL_GPUTransferBufferUsage usage, Uint32 size) {
    SDL_GPUTransferBufferCreateInfo info = {.usage = usage, .size = size};
    return made(SDL_CreateGPUTransferBuffer(c.device, &info));
}

static SDL_GPUBuffer *make_buffer(SDL_GPUBufferUsageFlags usage, const void *bytes, Uint32 size) {
    SDL_GPUBuffer *buffer = made(
        SDL_CreateGPUBuffer(c.device, &(SDL_GPUBufferCreateInfo){.usage = usage, .size = size}));
    SDL_GPUTransferBuffer *transfer = make_transfer(SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, size);
    SDL_memcpy(made(SDL_MapGPUTransferBuffer(c.device, transfer, false)), bytes, size);
    SDL_UnmapGPUTransferBuffer(c.device, transfer);
    SDL_GPUCommandBuffer *commands = made(SDL_AcquireGPUCommandBuffer(c.device));
    SDL_GPUCopyPass *copy = SDL_BeginGPUCopyPass(commands);
    SDL_UploadToGPUBuffer(copy, &(SDL_GPUTransferBufferLocation){transfer, 0},
                          &(SDL_GPUBufferRegion){buffer, 0, size}, false);
    SDL_EndGPUCopyPass(copy);
    SDL_SubmitGPUCommandBuffer(commands);
    SDL_ReleaseGPUTransferBuffer(c.device, transfer);
    return buffer;
}

SDL_GPUTexture *make_texture(SDL_GPUTextureFormat format, SDL_GPUTextureUsageFlags usage) {
    SDL_GPUTextureCreateInfo info = {.format = format,
                                     .usage = usage,
                                     .width = SIZE,
                                     .height = SIZE,
                                     .layer_count_or_depth = 1,
                                     .num_levels = 1};
    return made(SDL_CreateGPUTexture(c.device, &info));
}

const context *open_context(const scene *s) {
    SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "offscreen");
    if (!SDL_Init(SDL_INIT_VIDEO))
        fail(NULL, SDL_GetError());
    c.device = made(SDL_CreateGPUDevice(SDL_GPU_SHADERFORMAT_SPIRV, true, NULL));
    color_target = make_texture(COLOR_FORMAT, SDL_GPU_TEXTUREUSAGE_COLOR_TARGET);
    depth_target = make_texture(DEPTH_FORMAT, SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET);
    vertices = make_buffer(SDL_GPU_BUFFERUSAGE_VERTEX, s->vertices, sizeof s->vertices);
    indices = make_buffer(SDL_GPU_BUFFERUSAGE_INDEX, s->indices, sizeof s->indices);
    return &c;
}

void begin_frame(const float color[4]) {
    SDL_GPUColorTargetInfo colors = {.texture = color_target,
                                     .load_op = SDL_GPU_LOADOP_CLEAR,
                                     .clear_color = {color[0], color[1], color[2], color[3]}};
    SDL_GPUDepthStencilTargetInfo depth = {.texture = depth_target,
                                           .clear_depth = 1,
                                           .load_op = SDL_GPU_LOADOP_CLEAR,
                                           .stencil_load_op = SDL_GPU_LOADOP_CLEAR};
    c.commands = made(SDL_AcquireGPUCommandBuffer(c.device));
    c.pass = made(SDL_BeginGPURenderPass(c.commands, &colors, 1, &depth));
    SDL_BindGPUVertexBuffers(c.pass, 0, &(SDL_GPUBufferBinding){vertices, 0}, 1);
    SDL_BindGPUIndexBuffer(c.pass, &(SDL_GPUBufferBinding){indices, 0},
                           SDL_GPU_INDEXELEMENTSIZE_16BIT);
}

void save_texture(SDL_GPUCommandBuffer *commands, SDL_GPUTexture *texture, int frame) {
    SDL_GPUTransferBuffer *transfer =
        make_transfer(SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, SIZE * SIZE * 4);
    SDL_GPUCopyPass *copy = SDL_BeginGPUCopyPass(commands);
    SDL_DownloadFromGPUTexture(
        copy, &(SDL_GPUTextureRegion){.texture = texture, .w = SIZE, .h = SIZE, .d = 1},
        &(SDL_GPUTextureTransferInfo){.transfer_buffer = transfer});
    SDL_EndGPUCopyPass(copy);
    if (!SDL_SubmitGPUCommandBuffer(commands) || !SDL_WaitForGPUIdle(c.device))
        fail(NULL, SDL_GetError());
    save_frame(frame, made(SDL_MapGPUTransferBuffer(c.device, transfer, false)));
    SDL_UnmapGPUTransferBuffer(c.device, transfer);
    SDL_ReleaseGPUTransferBuffer(c.device, transfer);
}

void end_frame(int frame) {
    SDL_EndGPURenderPass(c.pass);
    save_texture(c.commands, color_target, frame);
}

void close_context(void) {
    SDL_ReleaseGPUBuffer(c.device, vertices);
    SDL_ReleaseGPUBuffer(c.device, indices);
    SDL_ReleaseGPUTexture(c.device, color_target);
    SDL_ReleaseGPUTexture(c.device, depth_target);
    SDL_DestroyGPUDevice(c.device);
    SDL_Quit();
}
