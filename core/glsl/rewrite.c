#include "glsl/rewrite.h"

#include <stdlib.h>
#include <string.h>

/* Reads tokens as a series of expressions, skipping what cannot start one. An expression is known
 * by a hash of its tree. */
typedef struct reader {
    const lfx_symbols *symbols;
    const lfx_token *tokens;
    uint32_t at, count;
    const lfx_table *rows;     /* from a pattern's hash to its row, from 1; NULL for a pattern */
    uint32_t *row_at, *end_at; /* by a match's first token; an outer match replaces an inner */
} reader;

static lfx_symbol peek(const reader *r) {
    return r->at < r->count ? r->tokens[r->at].text : 0;
}

static lfx_hash found(reader *r, uint32_t first, lfx_hash tree) {
    uint32_t row = r->rows ? lfx_table_get(r->rows, tree) : 0;
    if (row) {
        r->row_at[first] = row;
        r->end_at[first] = r->at;
    }
    return tree;
}

static int precedence(const char *op) {
    static const char *const levels[] = {
        " || ",    " ^^ ",        " && ",    " | ",   " ^ ",    " & ",
        " == != ", " < > <= >= ", " << >> ", " + - ", " * / % "};
    char padded[8];
    if (strlen(op) > 2)
        return 0;
    strcat(strcat(strcpy(padded, " "), op), " "); /* NOLINT: the length is checked */
    for (size_t level = 0; level < LFX_COUNT(levels); level++)
        if (strstr(levels[level], padded))
            return (int)level + 1;
    return 0;
}

static bool is_prefix(lfx_symbol text) {
    return text == '+' || text == '-' || text == '!' || text == '~' || text == LFX_SYM_INCREMENT ||
           text == LFX_SYM_DECREMENT;
}

static bool starts_operand(const reader *r) {
    if (r->at >= r->count || lfx_starts_expression(peek(r)))
        return false;
    uint8_t kind = r->tokens[r->at].kind;
    return kind == LFX_NAME || kind == LFX_NUMERAL || peek(r) == '(' || is_prefix(peek(r));
}

static lfx_hash take_word(reader *r) {
    const lfx_token *token = &r->tokens[r->at++];
    const char *word = lfx_spelling(r->symbols, token->text);
    char *rest;
    unsigned long long number = strtoull(word, &rest, 0);
    return token->kind == LFX_NUMERAL && !*rest ? (lfx_hash){number, 1} : lfx_hash_string(word);
}

static lfx_hash read_binary(reader *r, int weakest);

/* A series of one expression has that expression's hash. */
static lfx_hash read_series(reader *r, lfx_symbol closer) {
    lfx_hash series = {0};
    for (bool is_first = true; r->at < r->count && peek(r) != closer; is_first = false) {
        lfx_hash next = starts_operand(r) ? read_binary(r, 1) : take_word(r);
        series = is_first ? next : lfx_hash_join(series, next);
    }
    r->at += r->at < r->count;
    return series;
}

static lfx_hash read_operand(reader *r) {
    uint32_t first = r->at;
    if (!starts_operand(r))
        return (lfx_hash){0};
    if (is_prefix(peek(r))) {
        lfx_hash op = take_word(r);
        return found(r, first, lfx_hash_join(op, read_operand(r)));
    }
    lfx_hash tree = peek(r) == '(' ? (r->at++, read_series(r, ')')) : found(r, first, take_word(r));
    for (;;) {
        lfx_symbol text = peek(r);
        if (text != '(' && text != '[' && text != '.' && text != LFX_SYM_INCREMENT &&
            text != LFX_SYM_DECREMENT)
            return tree;
        tree = lfx_hash_join(tree, take_word(r));
        if (text == '(' || text == '[')
            tree = lfx_hash_join(tree, read_series(r, text == '(' ? ')' : ']'));
        else if (text == '.' && r->at < r->count)
            tree = lfx_hash_join(tree, take_word(r));
        found(r, first, tree);
    }
}

static lfx_hash read_binary(reader *r, int weakest) {
    uint32_t first = r->at;
    lfx_hash tree = read_operand(r);
    for (int level; (level = precedence(lfx_spelling(r->symbols, peek(r)))) >= weakest;) {
        tree = lfx_hash_join(take_word(r), tree);
        tree = lfx_hash_join(tree, read_binary(r, level + 1));
        found(r, first, tree);
    }
    return tree;
}

static lfx_table index_rows(lfx_arena *arena, const lfx_rewrite *rewrite) {
    lfx_table rows = {0};
    lfx_symbols symbols;
    lfx_symbols_init(&symbols, arena);
    for (uint32_t i = 0; i < rewrite->rows.count; i++) {
        lfx_line line = lfx_lex(arena, &symbols, lfx_span_of(rewrite->rows.items[i].pattern));
        reader r = {.symbols = &symbols, .tokens = line.items, .count = line.count};
        lfx_table_add(arena, &rows, read_series(&r, 0), i + 1);
    }
    return rows;
}

static void replace(lfx_draft *draft, const lfx_rewrite_row *row, uint32_t first, uint32_t end) {
    for (uint32_t at = first; at < end; at++)
        draft->edits[at].text = at == first ? row->text : "";
    if (row->declaration && !lfx_draft_declaration(draft, row->input))
        lfx_draft_declare(draft, row->declaration);
    if (row->note && row->input)
        LFX_PUSH(draft->arena, draft->notes, (lfx_note){row->input, row->note});
}

static bool mentions(const lfx_draft *draft, const char *name) {
    lfx_symbol word = lfx_symbol_find(draft->symbols, lfx_span_of(name));
    LFX_EACH (const lfx_token, token, draft->listing.tokens) {
        if (token->text == word)
            return true;
    }
    return false;
}

/* The tokens, with the word in place of each variable that starts as a copy of it. Writing to such
 * a variable then counts as a use that no row matches. */
static lfx_tokens without_aliases(lfx_draft *draft, lfx_symbol word) {
    lfx_tokens tokens = draft->listing.tokens;
    tokens.items = lfx_copy(draft->arena, tokens.items, tokens.count * sizeof *tokens.items);
    for (uint32_t at = 3; at + 1 < tokens.count; at++) {
        lfx_token *value = &tokens.items[at];
        if (value->text != word || value[-1].text != '=' || value[1].text != ';' ||
            strcmp(lfx_draft_spelling(draft, at - 3), "int") != 0)
            continue;
        value->text = value[-2].text;
        draft->edits[at].text = "0";
        int depth = 0;
        for (lfx_token *it = value + 1; it < tokens.items + tokens.count && depth >= 0; it++) {
            depth += (it->text == '{') - (it->text == '}');
            if (it->text == value->text && it[-1].text != '.')
                it->text = word;
        }
    }
    return tokens;
}

static bool matches_bare_word(const lfx_rewrite *rewrite) {
    LFX_EACH (const lfx_rewrite_row, row, rewrite->rows) {
        if (strcmp(row->pattern, rewrite->word) == 0)
            return true;
    }
    return false;
}

void lfx_apply_rewrite(lfx_draft *draft, const lfx_rewrite *rewrite) {
    if (rewrite->beside && !mentions(draft, rewrite->beside))
        return;
    lfx_symbol word = lfx_symbol_find(draft->symbols, lfx_span_of(rewrite->word));
    const lfx_tokens tokens = rewrite->is_local || matches_bare_word(rewrite)
                                  ? draft->listing.tokens
                                  : without_aliases(draft, word);
    lfx_table rows = index_rows(draft->arena, rewrite);
    reader r = {.symbols = draft->symbols,
                .tokens = tokens.items,
                .count = tokens.count,
                .rows = &rows,
                .row_at = LFX_NEW(draft->arena, uint32_t, tokens.count),
                .end_at = LFX_NEW(draft->arena, uint32_t, tokens.count)};
    read_series(&r, 0);

    const char *family = NULL;
    for (uint32_t at = 0; at < tokens.count; at = r.row_at[at] ? r.end_at[at] : at + 1) {
        if (!r.row_at[at]) {
            if (tokens.items[at].text == word)
                lfx_draft_fault(draft, at, rewrite->unmatched, rewrite->help);
            continue;
        }
        const lfx_rewrite_row *row = &rewrite->rows.items[r.row_at[at] - 1];
        if (family && row->family && strcmp(family, row->family) != 0)
            lfx_draft_fault(draft, at, rewrite->mixed, rewrite->help);
        family = family ? family : row->family;
        replace(draft, row, at, r.end_at[at]);
    }
}

static uint32_t end_of_expression(const lfx_draft *draft, uint32_t at) {
    for (lfx_symbol text; (text = lfx_draft_token(draft, at)->text); at++) {
        if (text == ';' || text == ',' || text == ')')
            break;
        if (text == '(' || text == '[')
            at = lfx_draft_closer(draft, at);
    }
    return at;
}

void lfx_convert_positions(lfx_draft *draft, const char *matrix) {
    for (uint32_t at = 1; at < draft->listing.tokens.count; at++) {
        if (lfx_draft_token(draft, at - 1)->text != '.' ||
            strcmp(lfx_draft_spelling(draft, at), "gl_Position") != 0)
            continue;
        const uint32_t end = end_of_expression(draft, at);
        if (lfx_draft_token(draft, at + 1)->text != '=' || end >= draft->listing.tokens.count) {
            lfx_draft_fault(
                draft, at,
                "the clip space can be converted only where gl_Position is assigned whole",
                "work the position out in a local, and assign that");
            return;
        }
        lfx_draft_add_after(draft, at + 1, lfx_format(draft->arena, "%s * (", matrix));
        lfx_draft_add_after(draft, end - 1, ")");
    }
}

static void add_before_emissions(lfx_draft *draft, const char *statements) {
    for (uint32_t at = 0; at < draft->listing.tokens.count; at++) {
        const char *name = lfx_draft_spelling(draft, at);
        if ((strcmp(name, "EmitVertex") != 0 && strcmp(name, "EmitStreamVertex") != 0) ||
            lfx_draft_token(draft, at + 1)->text != '(')
            continue;
        /* Shaders often emit one position twice, though GLSL does not promise that it stays. */
        draft->edits[at].text =
            lfx_format(draft->arena, "{ highp vec4 " LFX_PREFIX "position = gl_Position; %s %s",
                       statements, name);
        const uint32_t end = lfx_draft_closer(draft, at + 1) + 1;
        if (lfx_draft_token(draft, end)->text == ';')
            draft->edits[end].text = "; gl_Position = " LFX_PREFIX "position; }";
        else
            lfx_draft_fault(
                draft, at,
                "the clip space can be converted only where this call is a statement of its own",
                NULL);
    }
}

void lfx_add_epilogue(lfx_draft *draft, const char *statements) {
    const lfx_token *scanned = draft->shader->scan.tokens.items;
    if (draft->shader->stage == LFX_GEOMETRY) {
        add_before_emissions(draft, statements);
        return;
    }
    LFX_EACH (const lfx_listed, listed, draft->listing.declarations) {
        const lfx_declaration *d = listed->declaration;
        if (d->kind != LFX_FUNCTION || scanned[d->names.items[0]].text != draft->shader->entry)
            continue;
        for (uint32_t at = listed->first; at < listed->end; at++) {
            if (strcmp(lfx_draft_spelling(draft, at), "return") == 0 &&
                lfx_draft_token(draft, at + 1)->text == ';') {
                draft->edits[at].text = lfx_format(draft->arena, "{ %s return", statements);
                draft->edits[at + 1].text = "; }";
            }
        }
        draft->edits[listed->end - 1].text = lfx_format(draft->arena, "%s }", statements);
    }
}
