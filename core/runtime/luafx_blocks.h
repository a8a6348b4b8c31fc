/* luafx_blocks.h: programs, the backend interface, and binding a uniform block by name. */
#ifndef LUAFX_BLOCKS_H
#define LUAFX_BLOCKS_H

#include "luafx.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The variants that are drawn together, and their states. */
typedef struct lfx_program {
    lfx_effect effect;
    uint32_t technique, pass;
    lfx_variant stages[LFX_STAGE_COUNT]; /* a stage that it lacks has the index LFX_NONE */
    lfx_states states;
    uint64_t hash; /* of its code and reflection: programs with one hash are interchangeable */
} lfx_program;

/* Looks up every stage of the request's pass, and its states. */
lfx_result lfx_program_find(const lfx_request *request, lfx_program *program);

/* Matrices go column by column, and arrays element by element, with no padding. */
typedef struct lfx_member {
    const char *name; /* "tint", "fog.color", "weights", "weights[2]", "lights[1].position" */
    const float *numbers;
    uint32_t count; /* of floats: 9 for a mat3, 6 for a vec2[3] */
} lfx_member;

typedef enum lfx_binding {
    LFX_ABSENT, /* false: the program has no such block, and nothing reached the backend */
    LFX_BOUND,  /* true */
    LFX_DRIFTED /* an error, which the message explains. Compare with this by name. */
} lfx_binding;

typedef struct lfx_error {
    char message[256];
} lfx_error;

/* What a renderer supplies. A function that returns false makes the binding fail. */
typedef struct lfx_backend {
    void *user;

    /* Gets `block->field.size` bytes, laid out as `block->field` says, once for each stage that has
     * the block. They last for the call. "Globals" has other members in each stage. */
    bool (*upload_block)(void *user, const lfx_program *program, lfx_stage stage,
                         const lfx_resource *block, const void *bytes);

    /* Gets each element of each sampler, texture and image. `texture` is the renderer's own handle.
     * If it is NULL, `name` is the effect's `{ Texture = name }`, or NULL for an unused light. */
    bool (*bind_texture)(void *user, const lfx_program *program, lfx_stage stage,
                         const lfx_resource *resource, uint32_t element, void *texture,
                         const char *name);

    /* Usually NULL. It replaces lfx_bind_block's checking and packing, for a backend with its own
     * reflection or none. One with none keeps the members by name, and answers LFX_BOUND. */
    lfx_binding (*bind_members)(void *user, const lfx_program *program, const char *block,
                                const lfx_member *members, uint32_t count, lfx_error *error);
} lfx_backend;

/* One for each thread that binds. */
typedef struct lfx_binder {
    lfx_backend backend;
    void *scratch; /* as large as the largest block: see lfx_largest_block */
    size_t scratch_size;
    lfx_error error; /* after a failure */
} lfx_binder;

/* The size of the largest uniform block in the bundle. */
size_t lfx_largest_block(const lfx_bundle *bundle);

/* Checks every member before it writes anything. Members that are not named take their initialiser,
 * or zero. Integers and booleans are converted. In "Globals", a loose uniform that only other
 * variants of the effect have is accepted, and its size is checked if a built one has it. */
lfx_binding lfx_bind_block(lfx_binder *binder, const lfx_program *program, const char *block,
                           const lfx_member *members, uint32_t count);

/* A stage's "Globals" has the loose uniforms of all its variants. This says whether one variant
 * reads the member at a position. */
bool lfx_reads_loose(const lfx_variant *variant, uint32_t member);

/* How many floats a member of this type takes. 0 for a struct. */
uint32_t lfx_field_numbers(const lfx_field *field);

/* The reverse of packing, for APIs that take uniforms one by one. `bytes` is the start of the
 * field's parent. Writes lfx_field_numbers(field) floats. */
void lfx_unpack_field(const lfx_field *field, const void *bytes, float *numbers);

#ifdef __cplusplus
}
#endif
#endif
