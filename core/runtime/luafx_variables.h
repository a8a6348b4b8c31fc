/* luafx_variables.h: named values in a stack of contexts, and uniforms filled from them.
 *
 * In a variable's name a space, an underscore and a dot are the same, so the variable
 * "object to world" fills `uniform mat4 object_to_world`. */
#ifndef LUAFX_VARIABLES_H
#define LUAFX_VARIABLES_H

#include "luafx_blocks.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum lfx_value_kind { LFX_UNSET, LFX_NUMBERS_VALUE, LFX_TEXTURE_VALUE } lfx_value_kind;

typedef struct lfx_value {
    lfx_value_kind kind;
    uint32_t count;           /* of numbers; read them with lfx_value_number */
    const float *numbers;     /* NULL unless the game gave a list of floats */
    float number;             /* the single number */
    void *texture;            /* the renderer's handle */
    const char *texture_name; /* in place of that, for an effect's `{ Texture = name }` */
    const void *source;       /* private, with the next two */
    uint32_t first, storage;
} lfx_value;

/* 0 past the end. A double holds every integer of 32 bits exactly. */
float lfx_value_number(const lfx_value *value, uint32_t index);
double lfx_value_double(const lfx_value *value, uint32_t index);

typedef struct lfx_variable {
    const char *name;
    uint32_t hash;
    lfx_value value;
} lfx_variable;

/* Start one as `{storage, capacity, 0}`. */
typedef struct lfx_context {
    lfx_variable *variables;
    uint32_t capacity, count;
} lfx_context;

/* Each adds or replaces a variable, and returns false if the context is full. The name and the
 * numbers are borrowed, so a matrix that changes in place need not be set again. */
bool lfx_put_number(lfx_context *context, const char *name, float number);
bool lfx_put_numbers(lfx_context *context, const char *name, const float *numbers, uint32_t count);
bool lfx_put_int(lfx_context *context, const char *name, int32_t number);
bool lfx_put_ints(lfx_context *context, const char *name, const int32_t *numbers, uint32_t count);
bool lfx_put_uint(lfx_context *context, const char *name, uint32_t number);
bool lfx_put_uints(lfx_context *context, const char *name, const uint32_t *numbers, uint32_t count);
bool lfx_put_bool(lfx_context *context, const char *name, bool on);
bool lfx_put_bools(lfx_context *context, const char *name, const bool *values, uint32_t count);
bool lfx_put_texture(lfx_context *context, const char *name, void *texture);

/* Later ones win. The effect's Variables come before them all, then the layer's. */
typedef enum lfx_level {
    LFX_GLOBAL,
    LFX_SECTOR,
    LFX_PREDEFINED,
    LFX_MATERIAL,
    LFX_RENDER_MESH,
    LFX_MESH_OBJECT,
    LFX_LEVEL_COUNT
} lfx_level;

/* Any may be NULL. The lights' contexts go on top, pass by pass. */
typedef struct lfx_stack {
    const lfx_context *contexts[LFX_LEVEL_COUNT];
} lfx_stack;

typedef struct lfx_light {
    lfx_context variables; /* "light position", "light color", "light shadow map", ... */
    /* These three only rank it. */
    float position[3];
    float range; /* 0: it reaches everywhere at full strength, as the sun does */
    float intensity;
} lfx_light;

/* All that one draw can see. lfx_ticket_draw makes one. By hand: zero it, and set `effect`. */
typedef struct lfx_scope {
    lfx_effect effect;
    const lfx_stack *stack;
    const lfx_light *const *lights;
    uint32_t light_count; /* the variable "light count" */
    bool additive;        /* the variable "base pass" is 0 if so, else 1 */
    uint32_t layer;       /* 0, or an lfx_layer's `id` */
} lfx_scope;

/* Follows the effect's other names for variables. `light` counts within the scope's lights; with
 * LFX_NONE, the first that has the variable gives it. Returns false if nothing sets it. */
bool lfx_scope_find(const lfx_scope *scope, const char *name, uint32_t light, lfx_value *value);

/* Gives each tied key its variable's value. A key whose variable is not set keeps its own. Where
 * the scope's lights disagree, the first that turns the key on gives the value. */
lfx_result lfx_apply_ties(const lfx_scope *scope, lfx_request *request);

typedef struct lfx_fill_options {
    const char *const *own_blocks; /* ends in NULL: the blocks that the renderer binds itself */
    /* Asked for a uniform that has no variable and no initialiser. It may fill `*value`, or leave
     * it for zeros. If it is NULL or returns false, that uniform is an error. */
    bool (*stand_in)(void *user, const char *name, const lfx_field *field, lfx_value *value);
    void *user;
} lfx_fill_options;

/* Fills and uploads each uniform block of the program, and binds each texture. What the backend has
 * no function for is left out. `options` may be NULL. On false, `binder->error` says why. */
bool lfx_fill(lfx_binder *binder, const lfx_program *program, const lfx_scope *scope,
              const lfx_fill_options *options);

#ifdef __cplusplus
}
#endif
#endif
