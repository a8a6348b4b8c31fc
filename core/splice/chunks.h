/* chunks.h: divides the text that SPIRV-Cross writes into its top-level declarations. */
#pragma once
#include "source/lexer.h"

/* In the order in which a spliced text has them. */
typedef enum lfx_chunk_kind {
    LFX_SETTING_CHUNK, /* a directive, a precision statement, or a layout for the stage */
    LFX_STRUCT_CHUNK,
    LFX_INTERFACE_CHUNK, /* GLSL's inputs and outputs */
    LFX_DECLARATION_CHUNK,
    LFX_FUNCTION_CHUNK
} lfx_chunk_kind;

typedef struct lfx_text_chunk {
    lfx_chunk_kind kind;
    lfx_span text; /* whole lines */
    lfx_line tokens;
    lfx_words names; /* the symbols that it declares */
} lfx_text_chunk;

typedef LFX_VEC(lfx_text_chunk) lfx_text_chunks;

/* `text` has a NUL after it. Gives no chunks if two of them would share a line. */
lfx_text_chunks lfx_divide_text(lfx_arena *arena, lfx_symbols *symbols, lfx_span text);
