/* outline_cursor.h: walks a declaration's outline, for each language's `classify`. */
#pragma once
#include "variants/declarations.h"

typedef struct cursor {
    lfx_arena *arena;
    const lfx_token *tokens;
    lfx_declaration *declaration;
    uint32_t at;
} cursor;

static inline const lfx_token *peek(const cursor *c, uint32_t ahead) {
    static const lfx_token end = {0};
    const lfx_words outline = c->declaration->outline;
    return c->at + ahead < outline.count ? &c->tokens[outline.items[c->at + ahead]] : &end;
}

static inline bool accept(cursor *c, lfx_symbol text) {
    bool found = peek(c, 0)->text == text;
    c->at += found;
    return found;
}

/* Adds the name to those that the declaration declares. */
static inline bool accept_name(cursor *c) {
    if (peek(c, 0)->kind != LFX_NAME)
        return false;
    LFX_PUSH(c->arena, c->declaration->names, c->declaration->outline.items[c->at]);
    c->at++;
    return true;
}
