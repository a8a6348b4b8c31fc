/* luafx.h: reads a bundle in place and picks the code for a set of key values.
 *
 * Nothing here allocates or has global state. Every handle and string is a view of the bytes given
 * to lfx_bundle_open, and lasts as long as they and the lfx_bundle do. Any number of threads may
 * read one bundle. The sources compile as C99 and as C++, and need libc and lz4. */
#ifndef LUAFX_H
#define LUAFX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LFX_FORMAT_VERSION 2u
#define LFX_MAX_KEYS 512u
#define LFX_NONE 0xFFFFFFFFu

typedef enum lfx_result {
    LFX_OK,
    LFX_NOT_A_BUNDLE,
    LFX_NEWER_FORMAT,
    LFX_TRUNCATED,
    LFX_BAD_CHECKSUM,
    LFX_MALFORMED,
    LFX_NO_SUCH_EFFECT,
    LFX_NO_SUCH_KEY,
    LFX_NO_SUCH_PASS,
    LFX_NO_SUCH_STAGE,
    LFX_BAD_VALUE,
    LFX_BUFFER_TOO_SMALL,
    /* The three misses. */
    LFX_MISS_FORBIDDEN, /* a constraint forbids the combination */
    LFX_MISS_VALUE,     /* a key is read, and its value was not built */
    LFX_MISS_VARIANT,   /* each value was built, but not this combination */
    /* From the layers above this header. */
    LFX_NO_TECHNIQUE,
    LFX_STALE,
    LFX_BAD_NAME
} lfx_result;

const char *lfx_result_text(lfx_result result);
bool lfx_is_miss(lfx_result result);

/* ---- Bundles and effects ---- */

/* The fields are private. Handles point here, so do not move it while they are in use. */
typedef struct lfx_bundle {
    const unsigned char *bytes;
    uint32_t stamp;
    struct {
        const unsigned char *start;
        uint32_t count, stride;
    } tables[40];
} lfx_bundle;

/* Once its bundle has been swapped or opened again, it has no keys or passes, and its requests give
 * LFX_STALE. */
typedef struct lfx_effect {
    const lfx_bundle *bundle;
    const char *name;
    uint32_t index;
    uint32_t key_count;
    uint32_t technique_count;
    uint32_t stamp; /* private */
} lfx_effect;

/* Checks the checksum and every offset, in time linear in `size`. The bytes need no alignment, and
 * padding may follow them. After a failure `*bundle` is an empty bundle. */
lfx_result lfx_bundle_open(lfx_bundle *bundle, const void *bytes, size_t size);

const char *lfx_bundle_platform(const lfx_bundle *bundle);
/* What lfx_variant_code gives: "spirv", say. */
const char *lfx_bundle_language(const lfx_bundle *bundle);
/* How it was built: with -O, and without --no-share. */
bool lfx_bundle_is_optimized(const lfx_bundle *bundle);
bool lfx_bundle_is_shared(const lfx_bundle *bundle);

/* Effects are sorted by name. */
uint32_t lfx_effect_count(const lfx_bundle *bundle);
lfx_result lfx_effect_at(const lfx_bundle *bundle, uint32_t index, lfx_effect *effect);
lfx_result lfx_effect_find(const lfx_bundle *bundle, const char *name, lfx_effect *effect);
/* 0 if there is no such technique. */
uint32_t lfx_pass_count(const lfx_effect *effect, uint32_t technique);

/* ---- Keys ---- */

typedef enum lfx_key_kind { LFX_FLAG, LFX_NUMBER, LFX_CHOICE } lfx_key_kind;

typedef struct lfx_key {
    const char *name;
    lfx_key_kind kind;
    uint32_t value_count; /* the values that have a name here: the built ones come first */
    uint32_t built_count;
    uint32_t default_value;
} lfx_key;

/* Keys are sorted by name. Returns LFX_NONE if the effect has no such key. */
uint32_t lfx_key_find(const lfx_effect *effect, const char *name);
lfx_result lfx_key_at(const lfx_effect *effect, uint32_t key, lfx_key *out);
/* The value as it is typed: "true", "16", "MASK". NULL if there is no such key or value. */
const char *lfx_key_value(const lfx_effect *effect, uint32_t key, uint32_t value);

/* The smallest built number that is at least `wanted`: 13 lights give the bucket 16.
 * LFX_MISS_VALUE if all are smaller; `*bucket` is then the largest. */
lfx_result lfx_round_up(const lfx_effect *effect, uint32_t key, double wanted, double *bucket);

/* ---- Requests ---- */

/* Key values for one effect. Keep it and change it between look-ups, or make one each time. */
typedef struct lfx_request {
    lfx_effect effect;
    uint32_t technique, pass; /* yours to set; both start at 0 */
    /* The rest is private. */
    uint32_t unbuilt_count;
    uint16_t values[LFX_MAX_KEYS];
    struct {
        const char *text;
        double number;
    } unlisted[LFX_MAX_KEYS];
} lfx_request;

/* Every key starts at its default. */
void lfx_request_init(lfx_request *request, const lfx_effect *effect);

/* A value that was not built is accepted: it misses later, and only where the key is read.
 * LFX_BAD_VALUE is for the wrong kind of value, and leaves the request as it was.
 *
 * _flag: for a flag, or for a choice that lists that boolean.
 * _number: for a number or a choice; 0.1f finds 0.1. For a flag, 0 is off and anything else is on.
 * _text: any value as it is typed. Text that the bundle does not list is borrowed, to name a miss;
 *   it may not hold '|', '?' or ')'.
 * _value: by its position, as in lfx_key_value. The fastest. */
lfx_result lfx_set_flag(lfx_request *request, const char *key, bool on);
lfx_result lfx_set_number(lfx_request *request, const char *key, double number);
lfx_result lfx_set_text(lfx_request *request, const char *key, const char *text);
lfx_result lfx_set_flag_at(lfx_request *request, uint32_t key, bool on);
lfx_result lfx_set_number_at(lfx_request *request, uint32_t key, double number);
lfx_result lfx_set_text_at(lfx_request *request, uint32_t key, const char *text);
lfx_result lfx_set_value_at(lfx_request *request, uint32_t key, uint32_t value);

/* Names a request, as in `materials/lit LIGHT_COUNT=7 NORMAL_MAP=true`: the effect, then the keys
 * that are not at their defaults. Returns the full length, and truncates as snprintf does. */
size_t lfx_request_name(const lfx_request *request, char *buffer, size_t capacity);

/* ---- Variants ---- */

typedef enum lfx_stage {
    LFX_VERTEX,
    LFX_FRAGMENT,
    LFX_COMPUTE,
    LFX_TESS_CONTROL,
    LFX_TESS_EVALUATION,
    LFX_GEOMETRY,
    LFX_TASK,
    LFX_MESH,
    LFX_RAY_GENERATION,
    LFX_INTERSECTION,
    LFX_ANY_HIT,
    LFX_CLOSEST_HIT,
    LFX_RAY_MISS,
    LFX_CALLABLE,
    LFX_STAGE_COUNT
} lfx_stage;

/* As the command line has it: "vertex", "tess_control". NULL past the last. */
const char *lfx_stage_name(lfx_stage stage);

typedef struct lfx_variant {
    const lfx_bundle *bundle;
    uint32_t index; /* in the bundle: equal indices are the same variant */
    uint32_t stamp; /* private */
    size_t size;    /* of the code, in bytes */
    uint64_t hash;  /* of the code, whatever the numbers of its ids and locals */
} lfx_variant;

/* A hit is exactly the code of the request's values. Anything else is a miss. */
lfx_result lfx_lookup(const lfx_request *request, lfx_stage stage, lfx_variant *variant);

/* After LFX_MISS_VALUE, a key to blame; otherwise LFX_NONE. LFX_STAGE_COUNT asks about states. */
uint32_t lfx_missed_key(const lfx_request *request, lfx_stage stage);

/* Writes `variant->size` bytes. Vulkan wants SPIR-V aligned to 4. */
lfx_result lfx_variant_code(const lfx_variant *variant, void *buffer, size_t capacity);
/* The same with a NUL after it, so it needs one byte more. */
lfx_result lfx_variant_text(const lfx_variant *variant, char *buffer, size_t capacity);

/* All the variants of all the effects, in no useful order. */
uint32_t lfx_variant_count(const lfx_bundle *bundle);
bool lfx_variant_at(const lfx_bundle *bundle, uint32_t index, lfx_variant *variant);

/* ---- Render states ---- */

typedef enum lfx_compare {
    LFX_NEVER,
    LFX_LESS,
    LFX_EQUAL,
    LFX_LESS_EQUAL,
    LFX_GREATER,
    LFX_NOT_EQUAL,
    LFX_GREATER_EQUAL,
    LFX_ALWAYS
} lfx_compare;

typedef enum lfx_cull { LFX_CULL_NONE, LFX_CULL_FRONT, LFX_CULL_BACK } lfx_cull;

typedef enum lfx_blend_factor {
    LFX_ZERO,
    LFX_ONE,
    LFX_SOURCE_COLOR,
    LFX_ONE_MINUS_SOURCE_COLOR,
    LFX_DESTINATION_COLOR,
    LFX_ONE_MINUS_DESTINATION_COLOR,
    LFX_SOURCE_ALPHA,
    LFX_ONE_MINUS_SOURCE_ALPHA,
    LFX_DESTINATION_ALPHA,
    LFX_ONE_MINUS_DESTINATION_ALPHA
} lfx_blend_factor;

typedef enum lfx_blend_op {
    LFX_ADD,
    LFX_SUBTRACT,
    LFX_REVERSE_SUBTRACT,
    LFX_MIN,
    LFX_MAX
} lfx_blend_op;

typedef enum lfx_stencil_op {
    LFX_KEEP,
    LFX_SET_ZERO,
    LFX_REPLACE,
    LFX_INCREMENT,
    LFX_DECREMENT,
    LFX_INVERT,
    LFX_INCREMENT_WRAP,
    LFX_DECREMENT_WRAP
} lfx_stencil_op;

typedef struct lfx_blend {
    lfx_blend_factor source, destination;
    lfx_blend_op op;
} lfx_blend;

typedef struct lfx_stencil_face {
    lfx_compare compare;
    lfx_stencil_op fail, depth_fail, pass;
} lfx_stencil_face;

/* The enumerations above have Vulkan's numbers. */
typedef struct lfx_states {
    bool blend;
    lfx_blend color_blend, alpha_blend;
    uint8_t color_mask; /* red 1, green 2, blue 4, alpha 8 */
    lfx_cull cull;
    bool depth_test, depth_write;
    lfx_compare depth_compare;
    bool stencil;
    uint8_t stencil_reference, stencil_read_mask, stencil_write_mask;
    lfx_stencil_face stencil_front, stencil_back;
} lfx_states;

lfx_result lfx_lookup_states(const lfx_request *request, lfx_states *states);

/* ---- Reflection ---- */

typedef enum lfx_resource_kind {
    LFX_INPUT,
    LFX_OUTPUT,
    LFX_UNIFORM_BLOCK, /* the loose uniforms are the block "Globals" */
    LFX_STORAGE_BLOCK,
    LFX_PUSH_CONSTANTS,
    LFX_SAMPLER, /* a texture with its sampler, as `sampler2D` is */
    LFX_TEXTURE,
    LFX_SAMPLER_STATE,
    LFX_IMAGE,
    LFX_SUBPASS_INPUT,
    LFX_ACCELERATION_STRUCTURE,
    LFX_SPECIALIZATION_CONSTANT /* only from lfx_constant_at and lfx_program_resources */
} lfx_resource_kind;

enum { LFX_ACCESS_READ = 1, LFX_ACCESS_WRITE = 2 };

typedef enum lfx_scalar {
    LFX_OPAQUE,
    LFX_STRUCT,
    LFX_BOOL, /* 32 bits in a block */
    LFX_INT,
    LFX_UINT,
    LFX_FLOAT
} lfx_scalar;

/* A typed, named thing: a resource's own type, or a member of a block or struct. */
typedef struct lfx_field {
    const lfx_bundle *bundle;
    const char *name;
    /* A member's name in the code. Where its block became plain uniforms, that is the uniform. */
    const char *api_name;
    const char *type; /* of one element, in GLSL: "vec3", "sampler2DShadow", "Light" */
    lfx_scalar scalar;
    uint32_t bits, rows, columns; /* vec3 has 32 bits, 3 rows and 1 column */
    uint32_t array_length;        /* 0: no array. LFX_NONE: sized by the buffer */
    /* In bytes, and 0 outside blocks. The offset counts from the start of the parent. */
    uint32_t offset, size, array_stride, matrix_stride;
    bool row_major;
    /* A struct's members. An array of arrays has one nameless member: its element. */
    uint32_t member_count;
    uint32_t default_count; /* the numbers in a uniform's initialiser */
    uint32_t index;         /* private */
} lfx_field;

typedef struct lfx_resource {
    lfx_resource_kind kind;
    const char *name;     /* as the source has it; a block goes by its block name */
    const char *api_name; /* as the code has it, for APIs that bind by name */
    uint32_t set;
    uint32_t slot;       /* location, binding or register; LFX_NONE for push constants */
    uint32_t slot_count; /* a mat4 attribute takes 4 */
    const char *note;    /* "", or an attribute's corner table: "quad_strip" or "quad_batch" */
    lfx_field field;
    uint32_t access;          /* the bits above: what the shader's declaration allows */
    const char *image_format; /* as GLSL has it, such as "rgba16f"; "" if there is none */
    uint32_t blend_index;     /* 1 for the second output of dual-source blending */
    /* For a bind group layout, in WebGPU's words. "" in other languages, and where there is none.
     */
    const char *binding_type;   /* a buffer's type, a texture's sample type or an image's access */
    const char *view_dimension; /* such as "2d-array" */
    const char *texel_format;   /* of an image, such as "rgba16float" */
    const char *sampler_type;   /* "filtering", "non-filtering" or "comparison" */
    uint32_t sampler_slot;      /* where an LFX_SAMPLER's sampler is bound apart; else LFX_NONE */
} lfx_resource;

/* Only what the variant uses, and all its outputs; sorted by kind, then name. */
uint32_t lfx_resource_count(const lfx_variant *variant);
bool lfx_resource_at(const lfx_variant *variant, uint32_t index, lfx_resource *resource);
bool lfx_resource_find(const lfx_variant *variant, lfx_resource_kind kind, const char *name,
                       lfx_resource *resource);

/* The specialisation constants that the variant uses, sorted by name. `slot` is the constant's id,
 * and lfx_field_default gives its value. */
bool lfx_constant_at(const lfx_variant *variant, uint32_t index, lfx_resource *constant);

bool lfx_member_at(const lfx_field *parent, uint32_t index, lfx_field *member);
bool lfx_member_find(const lfx_field *parent, const char *name, lfx_field *member);

/* One number of the initialiser, in the order of a GLSL constructor. 0 past the end. */
double lfx_field_default(const lfx_field *field, uint32_t index);

/* Zeros unless the variant is a compute shader. */
void lfx_workgroup_size(const lfx_variant *variant, uint32_t size[3]);

/* ---- Sprites on platforms with no vertex index ---- */

/* The values of the attribute aQuadCorner: for a four-vertex strip, and for each batched sprite. */
extern const float lfx_quad_strip[4][2];
extern const float lfx_quad_batch[6][2];

/* ---- Descriptors: the .fxd files of the "descriptor" platform ---- */

typedef struct lfx_descriptor {
    bool alpha_transparency, depth_testing, depth_writing, draw_both_triangle_sides;
    const char *vertex_path, *fragment_path; /* views of the bytes */
} lfx_descriptor;

/* `size` is the file's exact size. After a failure the states are off and the paths are "". */
lfx_result lfx_descriptor_open(lfx_descriptor *descriptor, const void *bytes, size_t size);

#ifdef __cplusplus
}
#endif
#endif
