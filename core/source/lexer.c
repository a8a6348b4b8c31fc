#include "source/lexer.h"

#include <string.h>

typedef struct lexer {
    lfx_arena *arena;
    const char *at, *line_start;
    uint32_t line;
    lfx_text spelling;
} lexer;

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_word(char c) {
    return is_digit(c) || c == '_' || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

static const char *past_continuations(const char *at) {
    while (at[0] == '\\' && at[1] == '\n')
        at += 2;
    return at;
}

/* Keeps `at` on a character that counts. */
static void settle(lexer *l) {
    for (; l->at[0] == '\\' && l->at[1] == '\n'; l->line++)
        l->line_start = l->at += 2;
}

static void advance(lexer *l) {
    if (*l->at++ == '\n') {
        l->line++;
        l->line_start = l->at;
    }
    settle(l);
}

static char peek(const lexer *l) {
    return *past_continuations(l->at + 1);
}

static void take(lexer *l) {
    LFX_PUSH(l->arena, l->spelling, *l->at);
    advance(l);
}

/* Returns false if the comment never ends. */
static bool skip_block_comment(lexer *l) {
    advance(l);
    advance(l);
    while (*l->at && !(*l->at == '*' && peek(l) == '/'))
        advance(l);
    if (!*l->at)
        return false;
    advance(l);
    advance(l);
    return true;
}

static void take_numeral(lexer *l) {
    bool is_hex = l->at[0] == '0' && (peek(l) | 32) == 'x';
    while (is_word(*l->at) || *l->at == '.') {
        bool is_exponent = !is_hex && (*l->at | 32) == 'e';
        take(l);
        if (is_exponent && (*l->at == '+' || *l->at == '-'))
            take(l);
    }
}

static void take_punctuation(lexer *l) {
    char first = *l->at;
    take(l);
    bool doubled = *l->at == first && strchr("+-<>&|^#:", first);
    if (doubled)
        take(l);
    if (*l->at == '=' && strchr(doubled ? "<>" : "+-*/%<>=!&|^", first))
        take(l);
}

static lfx_token_kind take_token(lexer *l) {
    char first = *l->at;
    if (is_digit(first) || (first == '.' && is_digit(peek(l)))) {
        take_numeral(l);
        return LFX_NUMERAL;
    }
    if (is_word(first)) {
        while (is_word(*l->at))
            take(l);
        return LFX_NAME;
    }
    if (strchr("+-*/%<>=!&|^~?:;,.()[]{}#", first)) {
        take_punctuation(l);
        return LFX_PUNCTUATION;
    }
    take(l);
    /* A backslash escapes nothing, so that an include's path may hold one. */
    if (first == '"' && l->at[strcspn(l->at, "\"\n")] == '"') {
        while (*l->at != '"')
            take(l);
        take(l);
        return LFX_STRING;
    }
    while ((first & 0x80) && (*l->at & 0x80))
        take(l);
    return LFX_STRAY;
}

lfx_line lfx_lex(lfx_arena *arena, lfx_symbols *symbols, lfx_span text) {
    lexer l = {.arena = arena, .at = text.data, .line_start = text.data, .line = 1};
    lfx_tokens tokens = {0};
    LFX_RESERVE(arena, tokens, text.size / 4 + 1);
    uint8_t flags = LFX_STARTS_LINE;
    for (settle(&l); *l.at;) {
        lfx_token token = {.flags = flags};
        token.place = (lfx_place){.line = l.line, .column = (uint32_t)(l.at - l.line_start) + 1};
        flags |= LFX_AFTER_SPACE;
        if (*l.at == ' ' || (*l.at >= '\t' && *l.at <= '\r')) {
            flags |= *l.at == '\n' ? LFX_STARTS_LINE : 0;
            advance(&l);
        } else if (*l.at == '/' && peek(&l) == '/') {
            while (*l.at && *l.at != '\n')
                advance(&l);
        } else if (*l.at == '/' && peek(&l) == '*') {
            if (!skip_block_comment(&l)) {
                token.kind = LFX_OPEN_COMMENT;
                token.flags = LFX_STARTS_LINE;
                token.place.length = 2;
                LFX_PUSH(arena, tokens, token);
            }
        } else {
            l.spelling.count = 0;
            token.kind = (uint8_t)take_token(&l);
            token.text = lfx_intern(symbols, lfx_text_span(&l.spelling));
            token.place.length = l.spelling.count;
            LFX_PUSH(arena, tokens, token);
            flags = 0;
        }
    }
    return (lfx_line){tokens.items, tokens.count};
}

lfx_line lfx_line_at(lfx_line file, uint32_t at) {
    uint32_t end = at + 1;
    while (end < file.count && !(file.items[end].flags & LFX_STARTS_LINE))
        end++;
    return (lfx_line){file.items + at, end - at};
}

const char *lfx_line_text(lfx_arena *arena, const lfx_symbols *symbols, lfx_line line) {
    lfx_text text = {0};
    LFX_EACH (const lfx_token, token, line) {
        if (text.count && (token->flags & LFX_AFTER_SPACE))
            lfx_append_string(arena, &text, " ");
        lfx_append_string(arena, &text, lfx_spelling(symbols, token->text));
    }
    return lfx_text_span(&text).data;
}
