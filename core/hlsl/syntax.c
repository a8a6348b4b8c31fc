#include "hlsl/syntax.h"

#include <stdlib.h>
#include <string.h>

static bool is_name(const lfx_draft *draft, uint32_t at) {
    return lfx_draft_token(draft, at)->kind == LFX_NAME;
}

void lfx_drop_tokens(lfx_draft *draft, uint32_t first, uint32_t end) {
    for (; first < end && first < draft->listing.tokens.count; first++)
        draft->edits[first].text = "";
}

uint32_t lfx_find_token(const lfx_draft *draft, uint32_t first, uint32_t end, lfx_symbol text) {
    while (first < end && lfx_text_at(draft, first) != text)
        first++;
    return first;
}

static uint32_t past_type(const lfx_draft *draft, uint32_t at, uint32_t end) {
    if (lfx_text_at(draft, at) == LFX_SYM_STRUCT) {
        const uint32_t brace = at + 1 + is_name(draft, at + 1);
        return lfx_text_at(draft, brace) == '{' ? lfx_draft_closer(draft, brace) + 1 : brace;
    }
    while (lfx_text_at(draft, at + 1) == LFX_SYM_SCOPE)
        at += 2;
    if (lfx_text_at(draft, at + 1) != '<')
        return at + 1;
    int depth = 0;
    do {
        const lfx_symbol text = lfx_text_at(draft, ++at);
        depth += (text == '<') - (text == '>') - 2 * (text == LFX_SYM_SHIFT_RIGHT);
    } while (depth > 0 && at < end);
    return at + 1;
}

static void read_type(const lfx_draft *draft, uint32_t at, uint32_t end, lfx_declarator *it) {
    it->first = at;
    at = lfx_draft_skip_sizes(draft, at);
    while ((lfx_is_hlsl_qualifier(lfx_text_at(draft, at)) ||
            lfx_text_at(draft, at) == LFX_SYM_TYPEDEF) &&
           is_name(draft, at + 1))
        at++;
    it->type = at;
    it->type_end = past_type(draft, at, end);
}

static void read_name(const lfx_draft *draft, uint32_t at, uint32_t end, lfx_declarator *it) {
    it->name = at;
    it->sizes_end = at = lfx_draft_skip_sizes(draft, at + 1);
    it->semantic = it->value = 0;
    while (at < end && lfx_text_at(draft, at) == ':') {
        if (lfx_text_at(draft, at + 2) == '(') {
            at = lfx_draft_closer(draft, at + 2) + 1;
        } else {
            it->semantic = at + 1;
            at += 2;
        }
    }
    if (at < end && lfx_text_at(draft, at) == '=')
        it->value = ++at;
    it->end = lfx_draft_separator(draft, at, end);
}

/* The token after a method's body, or after its semicolon. */
static uint32_t past_method(const lfx_draft *draft, uint32_t at, uint32_t end) {
    while (at < end && lfx_text_at(draft, at) != '{' && lfx_text_at(draft, at) != ';')
        at++;
    return (lfx_text_at(draft, at) == '{' ? lfx_draft_closer(draft, at) : at) + 1;
}

lfx_declarators lfx_read_declarators(const lfx_draft *draft, uint32_t first, uint32_t end,
                                     bool are_parameters) {
    lfx_declarators found = {0};
    lfx_declarator it = {0};
    for (uint32_t at = first; at < end;) {
        if (lfx_text_at(draft, at) == ';') {
            at++;
            continue;
        }
        if (at == first || are_parameters || lfx_text_at(draft, at - 1) != ',') {
            read_type(draft, at, end, &it);
            at = it.type_end;
        }
        if (at >= end || !is_name(draft, at) || lfx_text_at(draft, at + 1) == '(') {
            at = are_parameters ? lfx_draft_separator(draft, at, end) + 1
                                : past_method(draft, at, end);
            continue;
        }
        read_name(draft, at, end, &it);
        LFX_PUSH(draft->arena, found, it);
        at = it.end + 1;
    }
    return found;
}

bool lfx_has_qualifier(const lfx_draft *draft, const lfx_declarator *it, lfx_symbol qualifier) {
    const uint32_t first = lfx_draft_skip_sizes(draft, it->first);
    return lfx_find_token(draft, first, it->type, qualifier) < it->type;
}

uint32_t lfx_find_attribute(const lfx_draft *draft, uint32_t first, const char *word) {
    const lfx_symbol symbol = lfx_symbol_find(draft->symbols, lfx_span_of(word));
    const uint32_t end = lfx_draft_skip_sizes(draft, first);
    const uint32_t at = lfx_find_token(draft, first, end, symbol);
    return at < end ? at : 0;
}

uint32_t lfx_attribute_number(const lfx_draft *draft, uint32_t first, const char *word) {
    const uint32_t at = lfx_find_attribute(draft, first, word);
    return at ? (uint32_t)strtoul(lfx_draft_spelling(draft, at + 2), NULL, 0) : LFX_NONE;
}

/* The type that a typedef gives this name to, or the name itself. Each step leads to an earlier
 * token, so it ends. */
static uint32_t resolved(const lfx_draft *draft, uint32_t type) {
    const lfx_listed *listed = lfx_draft_declaration(draft, lfx_draft_spelling(draft, type));
    if (!listed || listed->declaration->storage != LFX_SYM_TYPEDEF || listed->end > type)
        return type;
    const lfx_declarators names = lfx_read_declarators(draft, listed->first, listed->end, false);
    LFX_EACH (const lfx_declarator, it, names) {
        if (lfx_text_at(draft, it->name) == lfx_text_at(draft, type) &&
            it->sizes_end == it->name + 1 && lfx_text_at(draft, it->type_end - 1) != '}')
            return resolved(draft, it->type);
    }
    return type;
}

const lfx_listed *lfx_struct_named(const lfx_draft *draft, uint32_t type) {
    if (lfx_numeric_named(lfx_draft_spelling(draft, type)).scalar)
        return NULL;
    type = resolved(draft, type + (lfx_text_at(draft, type) == LFX_SYM_STRUCT));
    const lfx_listed *listed = lfx_draft_declaration(draft, lfx_draft_spelling(draft, type));
    if (!listed || listed->declaration->kind != LFX_VARIABLES || listed->end > type)
        return NULL;
    const uint32_t brace = lfx_find_token(draft, listed->first, listed->end, '{');
    return lfx_find_token(draft, listed->first, brace, LFX_SYM_STRUCT) < brace &&
                   brace < listed->end
               ? listed
               : NULL;
}

const lfx_listed *lfx_base_of(const lfx_draft *draft, const lfx_listed *listed) {
    const uint32_t brace = lfx_find_token(draft, listed->first, listed->end, '{');
    const bool extends =
        lfx_text_at(draft, brace - 4) == LFX_SYM_STRUCT && lfx_text_at(draft, brace - 2) == ':';
    return extends ? lfx_struct_named(draft, brace - 1) : NULL;
}

lfx_declarators lfx_members_of(const lfx_draft *draft, const lfx_listed *listed) {
    const uint32_t brace = lfx_find_token(draft, listed->first, listed->end, '{');
    if (brace == listed->end)
        return (lfx_declarators){0};
    const lfx_listed *base = lfx_base_of(draft, listed);
    lfx_declarators all = base ? lfx_members_of(draft, base) : (lfx_declarators){0};
    const lfx_declarators own =
        lfx_read_declarators(draft, brace + 1, lfx_draft_closer(draft, brace), false);
    LFX_EACH (const lfx_declarator, member, own)
        LFX_PUSH(draft->arena, all, *member);
    return all;
}

static bool is_size(char digit) {
    return digit >= '1' && digit <= '4';
}

lfx_numeric lfx_numeric_named(const char *word) {
    static const char *const scalars[][2] = {
        {"float", "float"}, {"half", "float"},     {"min16float", "float"}, {"min10float", "float"},
        {"int", "int"},     {"min16int", "int"},   {"min12int", "int"},     {"uint", "uint"},
        {"dword", "uint"},  {"min16uint", "uint"}, {"double", "double"},    {"bool", "bool"}};
    for (size_t i = 0; i < LFX_COUNT(scalars); i++) {
        if (word[0] != scalars[i][0][0] || !lfx_starts_with(word, scalars[i][0]))
            continue;
        const char *size = word + strlen(scalars[i][0]);
        if (!size[0] || (is_size(size[0]) && !size[1]))
            return (lfx_numeric){scalars[i][1], 1, .columns = size[0] ? size[0] - '0' : 1};
        if (is_size(size[0]) && size[1] == 'x' && is_size(size[2]) && !size[3])
            return (lfx_numeric){scalars[i][1], size[0] - '0', size[2] - '0', .is_matrix = true};
    }
    if (strcmp(word, "vector") == 0)
        return (lfx_numeric){"float", 1, .columns = 4};
    return strcmp(word, "matrix") == 0 ? (lfx_numeric){"float", 4, 4, .is_matrix = true}
                                       : (lfx_numeric){0};
}

static lfx_symbol order_before(const lfx_draft *draft, uint32_t type) {
    for (lfx_symbol text; lfx_is_hlsl_qualifier(text = lfx_text_at(draft, --type));)
        if (text == LFX_SYM_ROW_MAJOR || text == LFX_SYM_COLUMN_MAJOR)
            return text;
    return 0;
}

lfx_numeric lfx_numeric_at(const lfx_draft *draft, uint32_t type) {
    const lfx_symbol order = order_before(draft, type);
    if (!lfx_numeric_named(lfx_draft_spelling(draft, type)).scalar)
        type = resolved(draft, type);
    lfx_numeric found = lfx_numeric_named(lfx_draft_spelling(draft, type));
    if (found.scalar && lfx_text_at(draft, type + 1) == '<') {
        const char *last = lfx_draft_spelling(draft, type + 4 + 2 * found.is_matrix);
        const char *rows = found.is_matrix ? lfx_draft_spelling(draft, type + 4) : "1";
        found.scalar = lfx_numeric_named(lfx_draft_spelling(draft, type + 2)).scalar;
        found.rows = rows[0] - '0';
        found.columns = last[0] - '0';
        if (!is_size(rows[0]) || !is_size(last[0]))
            return (lfx_numeric){0};
    }
    if (found.scalar && type && lfx_text_at(draft, type - 1) == LFX_SYM_UNSIGNED)
        found.scalar = "uint";
    found.order = order ? order : order_before(draft, type);
    return found;
}

lfx_semantic lfx_read_semantic(lfx_arena *arena, const char *word) {
    static const char centroid[] = "_CENTROID";
    char *name = lfx_string(arena, lfx_span_of(word)), *end = name;
    for (; *end; end++)
        *end = (char)(*end >= 'a' && *end <= 'z' ? *end - 'a' + 'A' : *end);
    lfx_semantic found = {.name = name};
    found.is_centroid =
        strlen(name) > strlen(centroid) && strcmp(end - strlen(centroid), centroid) == 0;
    end -= found.is_centroid ? strlen(centroid) : 0;
    while (end > name && end[-1] >= '0' && end[-1] <= '9')
        end--;
    found.index = (uint32_t)strtoul(end, NULL, 10);
    *end = '\0';
    return found;
}
