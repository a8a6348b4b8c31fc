/* diag.h: a fault in the user's input, as data. The Lua side words the rest and prints it. */
#pragma once
#include "base/text.h"

typedef struct lfx_place {
    uint32_t inclusion;    /* which reading of which file: an index into lfx_sources */
    uint32_t line, column; /* from 1, in bytes; line 0 means the file as a whole */
    uint32_t length;
} lfx_place;

typedef struct lfx_diag {
    bool is_warning;
    lfx_place place;
    const char *message;
    const char *help;  /* may be NULL */
    uint32_t when;     /* the key set in which it happens */
    uint32_t variants; /* how many variants have it; 0 before variants are known */
} lfx_diag;

typedef LFX_VEC(lfx_diag) lfx_diags;

/* The diagnostic with the same message at the same place, or NULL. */
lfx_diag *lfx_diag_find(const lfx_diags *diags, const lfx_diag *like);
