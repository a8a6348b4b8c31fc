/* device.h: what the viewer asks of a graphics API.
 *
 * All devices take the same matrices and give the same picture. Clip space has y up and z from 0
 * to w, which both APIs accept. Vulkan is not flipped, so its row 0 is GL's bottom row, and its
 * viewport maps z as GL's does: gl_FragCoord, derivatives and render targets then agree. */
#pragma once
#include "runtime/luafx.h"
#include "texture.h"

enum { VW_MAX_BINDINGS = 128, VW_MAX_ATTRIBUTES = 32 };

/* A block's bytes, or a texture. An array of textures has a binding for each element. */
typedef struct vw_binding {
    lfx_stage stage;
    lfx_resource resource;
    uint32_t element;
    const void *bytes;
    size_t size;
    vw_texture *texture;
} vw_binding;

/* One location: four 32-bit numbers a vertex. */
typedef struct vw_attribute {
    uint32_t slot;
    lfx_scalar scalar;
    const void *data;
} vw_attribute;

typedef struct vw_draw {
    lfx_variant variants[LFX_STAGE_COUNT]; /* an absent stage has no bundle */
    lfx_states states;
    vw_binding bindings[VW_MAX_BINDINGS];
    vw_attribute attributes[VW_MAX_ATTRIBUTES];
    uint32_t binding_count, attribute_count;
    bool is_strip;
    uint32_t vertex_count, index_count; /* with no indices, the vertices are drawn in order */
    const uint16_t *indices;
    uint32_t groups[3]; /* of a compute shader */
} vw_draw;

typedef struct vw_device vw_device;
struct vw_device {
    const char *name; /* the driver's */
    /* Clears a target, with its own depth and stencil, and draws to it until `end`. */
    void (*begin)(vw_device *device, vw_texture *target, const float color[4]);
    void (*draw)(vw_device *device, const vw_draw *draw);
    void (*end)(vw_device *device);
    /* Outside `begin` and `end`. NULL where there are no compute shaders. */
    void (*dispatch)(vw_device *device, const vw_draw *draw);
    /* A target or a written image, as RGBA8. */
    uint8_t *(*read)(vw_device *device, vw_texture *texture);
    /* Fails if the API's validation had anything to say. */
    void (*close)(vw_device *device);
};

typedef struct vw_device_options {
    bool validate;    /* with Vulkan's validation layer, which must be installed */
    bool no_hardware; /* Mesa's llvmpipe or lavapipe, even where there is a GPU */
    bool full_depth;  /* the code's clip depth is converted, so Vulkan's viewport need not */
} vw_device_options;

/* `version` is that of the shading language: 330, or with `is_es` 300 or 100. */
vw_device *vw_open_gl(bool is_es, uint32_t version, vw_device_options options);
vw_device *vw_open_vulkan(vw_device_options options);
