/* text_keys.h: keys for the text that the functions of a linked module will have.
 *
 * In linked modules the id of a type or a constant stands for its content. So a function's text
 * follows from its words, the variables that it names, and what a caller must know of its callees.
 */
#pragma once
#include "base/hash.h"
#include "spirv/module.h"

typedef struct lfx_keyed_function {
    lfx_hash key;
    const char *name;         /* in the module */
    uint32_t first_parameter; /* its id, or 0 */
} lfx_keyed_function;

typedef struct lfx_text_keys {
    /* Callees come before their callers, so the entry point is last. None if it cannot be spliced.
     */
    LFX_VEC(lfx_keyed_function) functions;
    lfx_hash frame; /* of the rest: directives, inputs, outputs and the code that passes them on */
} lfx_text_keys;

/* The words must come from lfx_link. `context` is whatever else decides the text. */
lfx_text_keys lfx_key_functions(lfx_arena *arena, const uint32_t *words, uint32_t count,
                                lfx_hash context);
