/* uniforms.h: keeps what the source says of its uniforms, and glslang's SPIR-V does not. */
#pragma once
#include "draft/draft.h"

/* The initialiser for a uniform that has none of its own. */
typedef struct lfx_borrowed {
    const char *name, *text;
} lfx_borrowed;

typedef LFX_VEC(lfx_borrowed) lfx_borrowings;

/* Fills in the draft's hints, and takes the initialisers off its uniforms. With `keep_defaults`,
 * `main` starts by storing each in a variable named with LFX_DEFAULT_PREFIX. */
void lfx_note_uniforms(lfx_draft *draft, bool keep_defaults, lfx_borrowings borrowed);
