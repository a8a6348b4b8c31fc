/* texture.c: loading and shrinking images. */
#include "texture.h"

#include <math.h>
#include <stb/stb_image.h>
#include <string.h>

enum { LARGEST_IMAGE = 8192 };

size_t vw_texel_size(vw_texel texel) {
    return texel == VW_RGBA32F ? 16 : texel == VW_RGBA16F ? 8 : 4;
}

uint32_t vw_level_extent(uint32_t extent, uint32_t level) {
    return extent >> level ? extent >> level : 1;
}

size_t vw_layer_size(const vw_texture *texture, uint32_t level) {
    return vw_texel_size(texture->texel) * vw_level_extent(texture->width, level) *
           vw_level_extent(texture->height, level);
}

vw_texture *vw_new_target(uint32_t width, uint32_t height) {
    vw_texture target = {
        .width = width, .height = height, .layers = 1, .clamped = true, .level_count = 1};
    return vw_copy(&target, sizeof target);
}

void vw_load_image(vw_texture *texture, const char *path) {
    int width, height, channels;
    stbi_set_flip_vertically_on_load(texture->shape != VW_CUBE); /* a cube's rows go downwards */
    uint8_t *image = stbi_load(path, &width, &height, &channels, 4);
    if (!image)
        vw_fail("cannot read '%s' as a PNG, JPEG, TGA or BMP image: %s", path,
                stbi_failure_reason());
    if (width > LARGEST_IMAGE || height > LARGEST_IMAGE)
        vw_fail("'%s' is %dx%d, and the limit is %d a side", path, width, height, LARGEST_IMAGE);
    if (texture->shape == VW_CUBE && width != height)
        vw_fail("'%s' is %dx%d, but the faces of a cube map are square", path, width, height);
    texture->width = (uint32_t)width;
    texture->height = (uint32_t)height;
    size_t size = vw_layer_size(texture, 0);
    uint8_t *layers = vw_allocate(size, texture->layers);
    for (uint32_t layer = 0; layer < texture->layers; layer++)
        memcpy(layers + layer * size, image, size);
    stbi_image_free(image);
    texture->levels[0] = layers;
}

static uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

uint8_t *vw_shrink(const uint8_t *texels, uint32_t width, uint32_t height, uint32_t factor) {
    uint32_t across = smaller(factor, width), up = smaller(factor, height), count = across * up;
    uint32_t new_width = width / across, new_height = height / up;
    uint8_t *result = VW_NEW(uint8_t, (size_t)new_width * new_height * 4), *out = result;
    for (size_t y = 0; y < new_height; y++)
        for (size_t x = 0; x < new_width; x++)
            for (size_t channel = 0; channel < 4; channel++) {
                uint32_t sum = 0;
                for (size_t i = 0; i < count; i++)
                    sum += texels[((y * up + i / across) * width + x * across + i % across) * 4 +
                                  channel];
                *out++ = (uint8_t)lround((double)sum / count);
            }
    return result;
}

void vw_add_mipmaps(vw_texture *texture) {
    for (uint32_t level = 1; (texture->width | texture->height) >> level; level++) {
        const uint8_t *above = texture->levels[level - 1];
        size_t size = vw_layer_size(texture, level);
        uint8_t *layers = vw_allocate(size, texture->layers);
        for (uint32_t layer = 0; layer < texture->layers; layer++) {
            const uint8_t *half = vw_shrink(above + layer * vw_layer_size(texture, level - 1),
                                            vw_level_extent(texture->width, level - 1),
                                            vw_level_extent(texture->height, level - 1), 2);
            memcpy(layers + layer * size, half, size);
        }
        texture->levels[level] = layers;
        texture->level_count = level + 1;
    }
}
