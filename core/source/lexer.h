/* lexer.h: splits text into preprocessing tokens. Comments and line continuations go. */
#pragma once
#include "base/diag.h"
#include "source/symbols.h"

typedef enum lfx_token_kind {
    LFX_PUNCTUATION,
    LFX_NAME,
    LFX_NUMERAL,
    LFX_STRING,
    LFX_STRAY,        /* characters that GLSL has no use for */
    LFX_OPEN_COMMENT, /* a comment that never ends: always the last token */
    LFX_DIRECTIVE     /* a whole line that the scan passes on, such as #extension */
} lfx_token_kind;

enum { LFX_STARTS_LINE = 1, LFX_AFTER_SPACE = 2, LFX_AFTER_DIRECTIVE = 4 };

typedef struct lfx_token {
    lfx_symbol text;
    uint8_t kind, flags;
    lfx_place place;
} lfx_token;

typedef LFX_VEC(lfx_token) lfx_tokens;

/* A view of consecutive tokens. */
typedef struct lfx_line {
    const lfx_token *items;
    uint32_t count;
} lfx_line;

/* `text` has LF line ends and a NUL after it. Never fails: bad input gives stray tokens. */
lfx_line lfx_lex(lfx_arena *arena, lfx_symbols *symbols, lfx_span text);

/* The tokens from `at` up to the next that starts a line. */
lfx_line lfx_line_at(lfx_line file, uint32_t at);

static inline lfx_line lfx_line_after(lfx_line line, uint32_t skipped) {
    return skipped < line.count ? (lfx_line){line.items + skipped, line.count - skipped}
                                : (lfx_line){line.items, 0};
}

/* The tokens as text, with one space wherever the source had any. */
const char *lfx_line_text(lfx_arena *arena, const lfx_symbols *symbols, lfx_line line);
