/* device.h: what the viewer asks of a graphics API besides what its backend does: targets,
 * textures and geometry.
 *
 * All devices take the same matrices and give the same picture. Clip space has y up and z from 0
 * to w, which both APIs accept. Vulkan is not flipped, so its row 0 is GL's bottom row, and its
 * viewport maps z as GL's does: gl_FragCoord, derivatives and render targets then agree. */
#pragma once
#include "runtime/luafx_renderer.h"
#include "texture.h"

typedef struct vw_geometry {
    lfx_vertex_layout layout; /* of one buffer */
    const void *vertices;
    uint32_t vertex_count, index_count; /* with no indices, the vertices are drawn in order */
    const uint16_t *indices;
} vw_geometry;

typedef struct vw_device vw_device;
struct vw_device {
    const char *name; /* the driver's */
    lfx_renderer *renderer;
    /* Clears a target, with its own depth and stencil, and draws to it until `end`. */
    void (*begin)(vw_device *device, vw_texture *target, const float color[4]);
    void (*end)(vw_device *device);
    /* Before and after the renderer binds a draw. */
    void (*prepare)(vw_device *device, const vw_geometry *geometry);
    void (*draw)(vw_device *device, const vw_geometry *geometry);
    /* The same for a compute shader, outside `begin` and `end`. NULL where there are none. */
    void (*prepare_dispatch)(vw_device *device);
    void (*dispatch)(vw_device *device, const uint32_t groups[3]);
    /* The backend's handle for a texture, and for a buffer of zeros where there are storage blocks.
     */
    void *(*handle_of)(vw_device *device, vw_texture *texture);
    void *(*new_buffer)(vw_device *device, size_t size);
    /* Gives a texture the texels of its `levels` again. */
    void (*upload)(vw_device *device, vw_texture *texture);
    /* A target or a written image, as RGBA8. */
    uint8_t *(*read)(vw_device *device, vw_texture *texture);
    /* Fails if the API's validation had anything to say. */
    void (*close)(vw_device *device);
};

typedef struct vw_device_options {
    bool validate;    /* with Vulkan's validation layer, which must be installed */
    bool no_hardware; /* Mesa's llvmpipe or lavapipe, even where there is a GPU */
    bool full_depth;  /* the code's clip depth is converted, so Vulkan's viewport need not */
    bool flips_y;     /* the shaders do, which turns the faces round */
    lfx_renderer_desc renderer;
} vw_device_options;

/* `version` is that of the shading language: 330, or with `is_es` 300 or 100. */
vw_device *vw_open_gl(bool is_es, uint32_t version, vw_device_options options);
vw_device *vw_open_vulkan(vw_device_options options);
