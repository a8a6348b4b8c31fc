/* initialisers.h: a shader's loose uniforms under all keys, for the other stage to share their
 * initial values. */
#pragma once
#include "variants/shader.h"

typedef struct lfx_declared_uniform {
    const char *name;
    bool is_initialised;
    const char *text; /* the initialiser; NULL if it depends on keys or on the rest of the shader */
    lfx_set declared, live;
    bool has_location;
} lfx_declared_uniform;

typedef LFX_VEC(lfx_declared_uniform) lfx_declared_uniforms;

/* It adds to the shader's key space: one thread only. */
lfx_declared_uniforms lfx_list_uniforms(lfx_arena *arena, const lfx_shader *shader,
                                        bool only_initialised);
