/* rewrite.h: replaces whole expressions that match a pattern, for what a platform lacks.
 * It matches the parsed expression, so spacing and spare parentheses do not matter. Unless
 * the rewrite is local, `int id = WORD;` makes `id` stand for the word. */
#pragma once
#include "draft/draft.h"

typedef struct lfx_rewrite_row {
    const char *pattern, *text;
    const char *family;      /* rows of two families may not meet in one variant; may be NULL */
    const char *input;       /* the name that `text` uses; may be NULL */
    const char *declaration; /* of that name, added unless the source has its own */
    const char *note;        /* for the input's reflection; may be NULL */
} lfx_rewrite_row;

typedef struct lfx_rewrite {
    const char *word;   /* every use of it must be inside a match */
    const char *beside; /* it applies only to variants that have this word too; may be NULL */
    bool is_local;      /* a statement's edits depend on nothing outside it */
    LFX_VEC(lfx_rewrite_row) rows;
    const char *unmatched, *mixed, *help; /* the messages */
} lfx_rewrite;

void lfx_apply_rewrite(lfx_draft *draft, const lfx_rewrite *rewrite);

/* Has the entry point run `statements` wherever it returns; a geometry shader, before each vertex
 * that it emits. */
void lfx_add_epilogue(lfx_draft *draft, const char *statements);

/* Multiplies what is assigned to gl_Position. A mesh shader cannot read it back to change it. */
void lfx_convert_positions(lfx_draft *draft, const char *matrix);
