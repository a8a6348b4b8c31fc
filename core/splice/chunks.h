/* chunks.h: divides the text that lfx_cross gives into its top-level declarations. */
#pragma once
#include "source/lexer.h"

/* In the order in which a spliced text has them. */
typedef enum lfx_chunk_kind {
    LFX_SETTING_CHUNK,   /* a directive, a precision statement, or a layout for the stage */
    LFX_INTERFACE_CHUNK, /* GLSL's inputs and outputs */
    LFX_STRUCT_CHUNK,
    LFX_DECLARATION_CHUNK,
    LFX_FUNCTION_CHUNK
} lfx_chunk_kind;

typedef struct lfx_text_chunk {
    lfx_chunk_kind kind;
    lfx_span text; /* whole lines */
    lfx_line tokens;
    lfx_words names;                /* the symbols that it declares */
    const char *const *line_starts; /* of the whole text, from line 1 */
    lfx_symbol var, let;            /* these words, if the text is WGSL; otherwise 0 */
} lfx_text_chunk;

typedef LFX_VEC(lfx_text_chunk) lfx_text_chunks;

/* `text` has a NUL after it. Gives no chunks if two of them would share a line. */
lfx_text_chunks lfx_divide_text(lfx_arena *arena, lfx_symbols *symbols, lfx_span text);

/* The lines that some of the chunk's tokens stand in. */
lfx_span lfx_text_of(const lfx_text_chunk *chunk, lfx_line tokens);

/* The names that the chunk uses, without members and those that it declares itself. */
lfx_words lfx_outer_names(lfx_arena *arena, const lfx_text_chunk *chunk);

/* The name, if the line only declares a variable and gives it no value. Otherwise NULL. */
const lfx_token *lfx_bare_declaration(const lfx_text_chunk *chunk, lfx_line line);
