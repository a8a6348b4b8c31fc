#include "splice/chunks.h"

#include <string.h>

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

/* The members of a block are names too, unless the block has an instance. */
static void find_names(lfx_arena *arena, lfx_text_chunk *chunk) {
    const lfx_token *tokens = chunk->tokens.items;
    const uint32_t count = chunk->tokens.count;
    bool is_open_block =
        chunk->kind != LFX_STRUCT_CHUNK && count > 1 && tokens[count - 2].text == '}';
    bool wants_name = true;
    int depth = 0, braces = 0;
    for (uint32_t at = 0; at + 1 < count; at++) {
        lfx_symbol text = tokens[at].text;
        depth += depth_change(text);
        braces += (text == '{') - (text == '}');
        if (text == '=' || (chunk->kind == LFX_FUNCTION_CHUNK && chunk->names.count))
            return;
        wants_name |= text == '{' || text == '}' || text == ';';
        bool is_in_view = depth == 0 || (is_open_block && depth == 1 && braces == 1);
        if (wants_name && is_in_view && tokens[at].kind == LFX_NAME &&
            ends_name(tokens[at + 1].text) && text != LFX_SYM_LAYOUT &&
            !(lfx_is_qualifier(text) && at + 2 == count)) {
            LFX_PUSH(arena, chunk->names, text);
            wants_name = false;
        }
    }
}

static bool is_interface(lfx_line tokens) {
    int depth = 0;
    LFX_EACH (const lfx_token, token, tokens) {
        lfx_symbol text = token->text;
        depth += depth_change(text);
        if (depth == 0 && (text == LFX_SYM_IN || text == LFX_SYM_OUT || text == LFX_SYM_ATTRIBUTE ||
                           text == LFX_SYM_VARYING || text == LFX_SYM_INVARIANT))
            return true;
    }
    return false;
}

static void classify(lfx_arena *arena, lfx_text_chunk *chunk) {
    lfx_symbol first = chunk->tokens.items[0].text;
    if (first == '#' || first == LFX_SYM_PRECISION)
        return;
    if (LFX_LAST(chunk->tokens).text == '}')
        chunk->kind = LFX_FUNCTION_CHUNK;
    else if (first == LFX_SYM_STRUCT)
        chunk->kind = LFX_STRUCT_CHUNK;
    else
        chunk->kind = is_interface(chunk->tokens) ? LFX_INTERFACE_CHUNK : LFX_DECLARATION_CHUNK;
    /* `invariant x;` only speaks of a name. */
    if (first != LFX_SYM_INVARIANT || chunk->tokens.count != 3)
        find_names(arena, chunk);
    if (!chunk->names.count && first != LFX_SYM_INVARIANT)
        chunk->kind = LFX_SETTING_CHUNK;
}

lfx_text_chunks lfx_divide_text(lfx_arena *arena, lfx_symbols *symbols, lfx_span text) {
    const lfx_line all = lfx_lex(arena, symbols, text);
    lfx_words line_starts = {0};
    for (const char *at = text.data; at; at = strchr(at, '\n'), at += at != NULL)
        LFX_PUSH(arena, line_starts, (uint32_t)(at - text.data));
    LFX_PUSH(arena, line_starts, (uint32_t)text.size);

    lfx_text_chunks chunks = {0};
    for (uint32_t at = 0, end; at < all.count; at = end) {
        if (!(all.items[at].flags & LFX_STARTS_LINE))
            return (lfx_text_chunks){0};
        end = all.items[at].text == '#' ? directives_end(all, at) : declaration_end(all, at);
        uint32_t first = line_starts.items[all.items[at].place.line - 1];
        uint32_t last = line_starts.items[all.items[end - 1].place.line];
        lfx_text_chunk chunk = {.text = {text.data + first, last - first},
                                .tokens = {all.items + at, end - at}};
        classify(arena, &chunk);
        LFX_PUSH(arena, chunks, chunk);
    }
    return chunks;
}
