/* luafx_programs.h: reflection for a whole program, in the terms that pipelines are made from. */
#ifndef LUAFX_PROGRAMS_H
#define LUAFX_PROGRAMS_H

#include "luafx_blocks.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The numbers are Vulkan's. */
typedef enum lfx_descriptor_type {
    LFX_DESCRIBES_SAMPLER = 0,
    LFX_DESCRIBES_COMBINED_SAMPLER = 1,
    LFX_DESCRIBES_SAMPLED_IMAGE = 2,
    LFX_DESCRIBES_STORAGE_IMAGE = 3,
    LFX_DESCRIBES_UNIFORM_TEXEL_BUFFER = 4,
    LFX_DESCRIBES_STORAGE_TEXEL_BUFFER = 5,
    LFX_DESCRIBES_UNIFORM_BUFFER = 6,
    LFX_DESCRIBES_STORAGE_BUFFER = 7,
    LFX_DESCRIBES_INPUT_ATTACHMENT = 10,
    LFX_DESCRIBES_ACCELERATION_STRUCTURE = 1000150000,
    LFX_DESCRIBES_NOTHING = 0x7FFFFFFF /* inputs, outputs, push and specialisation constants */
} lfx_descriptor_type;

typedef enum lfx_dimension {
    LFX_NO_DIMENSION,
    LFX_1D,
    LFX_2D,
    LFX_3D,
    LFX_CUBE,
    LFX_RECTANGLE,
    LFX_TEXEL_BUFFER
} lfx_dimension;

typedef enum lfx_sample_type {
    LFX_SAMPLES_NOTHING,
    LFX_SAMPLES_FLOAT,
    LFX_SAMPLES_INT,
    LFX_SAMPLES_UINT,
    LFX_SAMPLES_DEPTH /* with a comparison, as sampler2DShadow does */
} lfx_sample_type;

/* All zero for what is not a texture or an image. */
typedef struct lfx_texture_type {
    lfx_dimension dimension;
    lfx_sample_type sample_type;
    bool is_array, is_multisampled; /* as sampler2DArray and sampler2DMS are */
} lfx_texture_type;

lfx_texture_type lfx_texture_type_of(const lfx_resource *resource);
lfx_descriptor_type lfx_descriptor_type_of(const lfx_resource *resource);

typedef struct lfx_linked_resource {
    lfx_resource resource;
    uint32_t stages; /* 1 << LFX_VERTEX and so on, for each stage that uses it */
    lfx_descriptor_type descriptor;
    lfx_texture_type texture;
    uint32_t range_offset, range_size; /* the bytes of push constants that it covers */
} lfx_linked_resource;

/* Lists once each vertex input, fragment output, descriptor, block of push constants and
 * specialisation constant, sorted by kind, set and slot. What passes between the stages is left
 * out. Each stage's "Globals" is a block of its own. Returns how many there are; if that is more
 * than `capacity`, it is only enough to try again with, and the list is incomplete. */
uint32_t lfx_program_resources(const lfx_program *program, lfx_linked_resource *resources,
                               uint32_t capacity);

/* The first four have the numbers of D3D12_DESCRIPTOR_RANGE_TYPE. */
typedef enum lfx_register_kind {
    LFX_REGISTER_T,
    LFX_REGISTER_U,
    LFX_REGISTER_B,
    LFX_REGISTER_S,
    LFX_ROOT_CONSTANTS /* push constants, in a b register */
} lfx_register_kind;

typedef struct lfx_register_range {
    const char *name; /* the resource's; a LFX_SAMPLER has two ranges, t and s */
    lfx_register_kind kind;
    uint32_t number, space;
    uint32_t count;      /* of registers, LFX_NONE for no end; of root constants, 32-bit values */
    uint32_t stages;     /* 1 << LFX_VERTEX and so on, for each stage that uses it */
    uint32_t visibility; /* the same as a D3D12_SHADER_VISIBILITY */
} lfx_register_range;

/* For a bundle of Direct3D: all that a root signature needs, sorted by kind, space and number.
 * Returns as lfx_program_resources does. */
uint32_t lfx_program_registers(const lfx_program *program, lfx_register_range *ranges,
                               uint32_t capacity);

/* How one number of a vertex attribute is stored. A _NORM integer reads as 0 to 1, or -1 to 1. */
typedef enum lfx_component {
    LFX_FLOAT32,
    LFX_INT32,
    LFX_UINT32,
    LFX_FLOAT16,
    LFX_INT16,
    LFX_UINT16,
    LFX_INT16_NORM,
    LFX_UINT16_NORM,
    LFX_INT8,
    LFX_UINT8,
    LFX_INT8_NORM,
    LFX_UINT8_NORM,
    LFX_FLOAT64
} lfx_component;

typedef struct lfx_vertex_format {
    lfx_component component;
    uint32_t count; /* 1 to 4 */
} lfx_vertex_format;

/* The format that holds one location of a vertex input exactly: one column, for a matrix. */
lfx_vertex_format lfx_vertex_format_of(const lfx_resource *input);
uint32_t lfx_vertex_format_size(lfx_vertex_format format);

#define LFX_MAX_VERTEX_BUFFERS 16u
#define LFX_MAX_ATTRIBUTES 32u

/* Where your vertices hold one of the shaders' inputs. A matrix has its columns side by side. */
typedef struct lfx_attribute {
    const char *name;
    lfx_vertex_format format;
    uint32_t offset; /* in a vertex, in bytes */
    uint32_t buffer;
} lfx_attribute;

typedef enum lfx_topology {
    LFX_TRIANGLES,
    LFX_TRIANGLE_STRIP,
    LFX_LINES,
    LFX_LINE_STRIP,
    LFX_POINTS
} lfx_topology;

/* It goes by names, so one layout serves every effect, whatever its slots. */
typedef struct lfx_vertex_layout {
    const lfx_attribute *attributes; /* ends in one with no name */
    uint32_t strides[LFX_MAX_VERTEX_BUFFERS];
    uint32_t per_instance; /* 1 << buffer, for each that advances once an instance */
    lfx_topology topology;
    uint32_t patch_size; /* vertices in a patch, for a program that tessellates; 0 means 3 */
} lfx_vertex_layout;

/* `layout` may be NULL. */
static inline uint32_t lfx_patch_size(const lfx_vertex_layout *layout) {
    return layout && layout->patch_size ? layout->patch_size : 3;
}

typedef struct lfx_vertex_input {
    uint32_t count;
    uint32_t buffers; /* 1 << buffer, for each that is read */
    struct {
        uint32_t location;
        lfx_attribute attribute; /* with the offset of this column */
    } locations[LFX_MAX_ATTRIBUTES];
} lfx_vertex_input;

/* Finds the attribute for each location that the program reads. False, with a message, if the
 * layout lacks one, or has floats where the shader takes integers or the reverse. */
bool lfx_match_layout(const lfx_program *program, const lfx_vertex_layout *layout,
                      lfx_vertex_input *input, lfx_error *error);

/* Whether a shader reads the format as integers. */
bool lfx_is_integer_format(lfx_vertex_format format);

/* Of the program's `hash` and its states, for a cache of pipelines. It is the same in every bundle
 * that has the same program. */
uint64_t lfx_pipeline_hash(const lfx_program *program);

#ifdef __cplusplus
}
#endif
#endif
