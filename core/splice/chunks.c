#include "splice/chunks.h"

#include <string.h>

#include "cross/cross.h"

/* A conditional group of directives stays together. */
static uint32_t directives_end(lfx_line all, uint32_t at) {
    int depth = 0;
    do {
        lfx_line line = lfx_line_at(all, at);
        lfx_symbol word = line.count > 1 && line.items[0].text == '#' ? line.items[1].text : 0;
        depth += (word == LFX_SYM_IF || word == LFX_SYM_IFDEF || word == LFX_SYM_IFNDEF) -
                 (word == LFX_SYM_ENDIF);
        at += line.count;
    } while (depth > 0 && at < all.count);
    return at;
}

static int depth_change(lfx_symbol text) {
    return (text == '(' || text == '[' || text == '{') -
           (text == ')' || text == ']' || text == '}');
}

/* A declaration ends at a semicolon, and a function at a brace that ends its line. */
static uint32_t declaration_end(lfx_line all, uint32_t at) {
    for (int depth = 0; at < all.count; at++) {
        lfx_symbol text = all.items[at].text;
        bool ends_line = at + 1 == all.count || (all.items[at + 1].flags & LFX_STARTS_LINE);
        depth += depth_change(text);
        if (depth == 0 && (text == ';' || (text == '}' && ends_line)))
            return at + 1;
    }
    return at;
}

static bool ends_name(lfx_symbol text) {
    return text == '(' || text == '[' || text == '{' || text == ';' || text == '=' || text == ':';
}

/* Whether the token is a name that follows its type. */
static bool follows_type(const lfx_token *token) {
    return token->kind == LFX_NAME && !(token->flags & LFX_STARTS_LINE) &&
           (token[-1].text == '>' ||
            (token[-1].kind == LFX_NAME && !lfx_starts_expression(token[-1].text)));
}

/* The members of a block are names too, unless the block has an instance. */
static void find_names(lfx_arena *arena, lfx_text_chunk *chunk, uint32_t first) {
    const lfx_token *tokens = chunk->tokens.items;
    const uint32_t count = chunk->tokens.count;
    bool is_open_block =
        chunk->kind != LFX_STRUCT_CHUNK && count > 1 && tokens[count - 2].text == '}';
    bool wants_name = true;
    int depth = 0, braces = 0;
    for (uint32_t at = first; at + 1 < count; at++) {
        lfx_symbol text = tokens[at].text;
        depth += depth_change(text);
        braces += (text == '{') - (text == '}');
        if ((text == '=' && depth == 0) ||
            (chunk->kind == LFX_FUNCTION_CHUNK && chunk->names.count))
            return;
        wants_name |= text == '{' || text == '}' || text == ';';
        bool is_in_view = depth == 0 || (is_open_block && depth == 1 && braces == 1);
        /* MSL's __attribute__((always_inline)) is no name. */
        bool is_attribute =
            at + 2 < count && tokens[at + 1].text == '(' && tokens[at + 2].text == '(';
        if (wants_name && is_in_view && tokens[at].kind == LFX_NAME &&
            ends_name(tokens[at + 1].text) && text != LFX_SYM_LAYOUT && !is_attribute &&
            !(lfx_is_qualifier(text) && at + 2 == count)) {
            LFX_PUSH(arena, chunk->names, text);
            wants_name = false;
        }
    }
}

static bool has_outer_word(lfx_line tokens, bool (*is_wanted)(lfx_symbol)) {
    int depth = 0;
    LFX_EACH (const lfx_token, token, tokens) {
        depth += depth_change(token->text);
        if (depth == 0 && is_wanted(token->text))
            return true;
    }
    return false;
}

static bool is_interface(lfx_symbol text) {
    return text == LFX_SYM_IN || text == LFX_SYM_OUT || text == LFX_SYM_ATTRIBUTE ||
           text == LFX_SYM_VARYING || text == LFX_SYM_INVARIANT;
}

static bool is_struct(lfx_symbol text) {
    return text == LFX_SYM_STRUCT;
}

/* A specialisation constant gets its default from `#ifndef NAME`, `#define NAME ...`. */
static void classify_directives(lfx_arena *arena, lfx_text_chunk *chunk) {
    const lfx_line all = chunk->tokens, second = lfx_line_after(all, 3);
    if (second.count > 2 && all.items[1].text == LFX_SYM_IFNDEF &&
        second.items[1].text == LFX_SYM_DEFINE && second.items[2].text == all.items[2].text) {
        chunk->kind = LFX_DECLARATION_CHUNK;
        LFX_PUSH(arena, chunk->names, all.items[2].text);
    }
}

static void classify(lfx_arena *arena, const lfx_symbols *symbols, lfx_text_chunk *chunk) {
    lfx_symbol first = chunk->tokens.items[0].text;
    if (first == '#')
        classify_directives(arena, chunk);
    if (first == '#' || first == LFX_SYM_PRECISION ||
        lfx_span_is(symbols->spellings.items[first], "using"))
        return;
    if (LFX_LAST(chunk->tokens).text == '}')
        chunk->kind = LFX_FUNCTION_CHUNK;
    else if (has_outer_word(chunk->tokens, is_struct))
        chunk->kind = LFX_STRUCT_CHUNK;
    else if (has_outer_word(chunk->tokens, is_interface))
        chunk->kind = LFX_INTERFACE_CHUNK;
    else
        chunk->kind = LFX_DECLARATION_CHUNK;
    /* A template's parameters are on a line of their own, and may have defaults. */
    bool is_template = lfx_span_is(symbols->spellings.items[first], "template");
    /* `invariant x;` only speaks of a name. */
    if (first != LFX_SYM_INVARIANT || chunk->tokens.count != 3)
        find_names(arena, chunk, is_template ? lfx_line_at(chunk->tokens, 0).count : 0);
    if (!chunk->names.count && first != LFX_SYM_INVARIANT)
        chunk->kind = LFX_SETTING_CHUNK;
}

/* A name comes just before its type, its members or its parameters, and after any attributes. */
static void classify_wgsl(lfx_arena *arena, lfx_text_chunk *chunk) {
    const lfx_token *tokens = chunk->tokens.items;
    for (uint32_t at = 1; at + 1 < chunk->tokens.count && !chunk->names.count; at++) {
        const lfx_symbol next = tokens[at + 1].text;
        if (follows_type(&tokens[at]) && (next == ':' || next == '{' || next == '('))
            LFX_PUSH(arena, chunk->names, tokens[at].text);
    }
    if (chunk->names.count)
        chunk->kind = LFX_LAST(chunk->tokens).text == '}' ? LFX_FUNCTION_CHUNK
                      : is_struct(tokens[0].text)         ? LFX_STRUCT_CHUNK
                                                          : LFX_DECLARATION_CHUNK;
}

lfx_span lfx_text_of(const lfx_text_chunk *chunk, lfx_line tokens) {
    const char *first = chunk->line_starts[tokens.items[0].place.line - 1];
    return (lfx_span){first, (size_t)(chunk->line_starts[LFX_LAST(tokens).place.line] - first)};
}

lfx_text_chunks lfx_divide_text(lfx_arena *arena, lfx_symbols *symbols, lfx_span text) {
    const bool is_wgsl = lfx_starts_with(text.data, LFX_WGSL_OPENING);
    const lfx_line all = lfx_lex(arena, symbols, text);
    LFX_VEC(const char *) line_starts = {0};
    for (const char *at = text.data; at; at = strchr(at, '\n'), at += at != NULL)
        LFX_PUSH(arena, line_starts, at);
    LFX_PUSH(arena, line_starts, text.data + text.size);

    lfx_text_chunks chunks = {0};
    const lfx_symbol var = is_wgsl ? lfx_intern(symbols, lfx_span_of("var")) : 0;
    const lfx_symbol let = is_wgsl ? lfx_intern(symbols, lfx_span_of("let")) : 0;
    for (uint32_t at = 0, end; at < all.count; at = end) {
        if (!(all.items[at].flags & LFX_STARTS_LINE))
            return (lfx_text_chunks){0};
        end = all.items[at].text == '#' ? directives_end(all, at) : declaration_end(all, at);
        lfx_text_chunk chunk = {.tokens = {all.items + at, end - at},
                                .line_starts = line_starts.items,
                                .var = var,
                                .let = let};
        chunk.text = lfx_text_of(&chunk, chunk.tokens);
        if (is_wgsl)
            classify_wgsl(arena, &chunk);
        else
            classify(arena, symbols, &chunk);
        LFX_PUSH(arena, chunks, chunk);
    }
    return chunks;
}

lfx_words lfx_outer_names(lfx_arena *arena, const lfx_text_chunk *chunk) {
    lfx_table own = {0};
    lfx_words names = {0};
    for (uint32_t at = 0; at + 1 < chunk->tokens.count; at++) {
        const lfx_token *token = &chunk->tokens.items[at];
        const lfx_symbol next = token[1].text;
        if (token->kind != LFX_NAME || (at && token[-1].text == '.'))
            continue;
        /* In WGSL, a member may have the name of its own type, or of another member's. */
        if (chunk->var && next == ':' && chunk->kind != LFX_FUNCTION_CHUNK)
            continue;
        /* A function may call its own overloads. */
        if (chunk->var ? next == ':' ||
                             (at && (token[-1].text == chunk->var || token[-1].text == chunk->let))
                       : follows_type(token) && next != '(' &&
                             (ends_name(next) || next == ',' || next == ')'))
            lfx_table_add(arena, &own, (lfx_hash){token->text, 0}, 1);
        if (!lfx_table_get(&own, (lfx_hash){token->text, 0}))
            LFX_PUSH(arena, names, token->text);
    }
    return names;
}

const lfx_token *lfx_bare_declaration(const lfx_text_chunk *chunk, lfx_line line) {
    if (chunk->var)
        return line.count > 2 && line.items[0].text == chunk->var && line.items[2].text == ':'
                   ? &line.items[1]
                   : NULL;
    const lfx_token *name = NULL;
    int depth = 0;
    for (uint32_t at = 0; at + 1 < line.count; at++) {
        const lfx_token *token = &line.items[at];
        if (token->text == '=' || token->text == '(')
            return NULL;
        if (depth == 0 && token->text != '[')
            name = follows_type(token) ? token : NULL;
        depth += depth_change(token->text);
    }
    return LFX_LAST(line).text == ';' ? name : NULL;
}
