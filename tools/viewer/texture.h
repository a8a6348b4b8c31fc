/* texture.h: textures as the devices take them. Row 0 is the bottom one, as in GL. */
#pragma once
#include "support.h"

enum { VW_MAX_LEVELS = 16 };

typedef enum vw_shape { VW_2D, VW_CUBE, VW_ARRAY, VW_3D } vw_shape;
/* VW_DEPTH is one float a texel, and is sampled with a comparison. */
typedef enum vw_texel { VW_RGBA8, VW_RGBA32F, VW_DEPTH, VW_RGBA16F } vw_texel;

typedef struct vw_texture {
    vw_shape shape;
    vw_texel texel;
    uint32_t width, height, layers; /* a cube has 6 layers */
    bool nearest, clamped;
    uint32_t level_count;
    const void *levels[VW_MAX_LEVELS]; /* all the layers of each; NULL for a render target */
    void *native;                      /* the device's, made on first use */
} vw_texture;

size_t vw_texel_size(vw_texel texel);
uint32_t vw_level_extent(uint32_t extent, uint32_t level);
size_t vw_layer_size(const vw_texture *texture, uint32_t level);

vw_texture *vw_new_target(uint32_t width, uint32_t height);

/* Reads a PNG, JPEG, TGA or BMP file into level 0. A cube or an array repeats it in each layer. */
void vw_load_image(vw_texture *texture, const char *path);

/* Made here and not by the driver, so that all devices sample the same texels. */
void vw_add_mipmaps(vw_texture *texture);

/* Averages squares of `factor` by `factor` RGBA8 texels. The sizes are the source's. */
uint8_t *vw_shrink(const uint8_t *texels, uint32_t width, uint32_t height, uint32_t factor);
