#include "glsl/uniforms.h"

#include <string.h>

static const char *scan_spelling(const lfx_draft *draft, uint32_t token) {
    return lfx_spelling(draft->symbols, draft->shader->scan.tokens.items[token].text);
}

static void note_slots(lfx_draft *draft, const lfx_listed *listed) {
    const lfx_declaration *d = listed->declaration;
    for (uint32_t at = listed->first + 1; at + 1 < listed->end; at++) {
        const lfx_token *token = lfx_draft_token(draft, at);
        if ((token->text != LFX_SYM_BINDING && token->text != LFX_SYM_SET) ||
            token[1].text != '=' || (token[-1].text != '(' && token[-1].text != ','))
            continue;
        lfx_hint hint = token->text == LFX_SYM_SET ? LFX_HINT_SET : LFX_HINT_BINDING;
        if (d->kind == LFX_BLOCK)
            lfx_add_hint(draft, hint, "", scan_spelling(draft, d->type), 0);
        for (uint32_t i = 0; d->kind != LFX_BLOCK && i < d->names.count; i++)
            lfx_add_hint(draft, hint, "", scan_spelling(draft, d->names.items[i]), 0);
    }
}

static bool is_bool_type(const char *word) {
    return strcmp(word, "bool") == 0 || (lfx_starts_with(word, "bvec") && strlen(word) == 5);
}

static void note_bools(lfx_draft *draft, const lfx_listed *listed) {
    const char *owner = LFX_GATHERED_BLOCK;
    bool in_bools = false;
    for (uint32_t at = listed->first; at < listed->end; at++) {
        const lfx_token *token = lfx_draft_token(draft, at);
        const char *word = lfx_draft_spelling(draft, at);
        if (token->text == '(' || token->text == '[')
            at = lfx_draft_closer(draft, at);
        else if (token->text == '{')
            owner = scan_spelling(draft, listed->declaration->type);
        else if (token->text == ';')
            in_bools = false;
        else if (is_bool_type(word) && lfx_draft_token(draft, at + 1)->text != '(')
            in_bools = true;
        else if (in_bools && token->kind == LFX_NAME)
            lfx_add_hint(draft, LFX_HINT_BOOL, owner, word, 0);
    }
}

static const char *borrowed_for(lfx_borrowings borrowed, const char *name) {
    LFX_EACH (const lfx_borrowed, it, borrowed) {
        if (strcmp(it->name, name) == 0)
            return it->text;
    }
    return NULL;
}

/* The length of an array such as `w[] = float[](1.0, 2.0)` is that of its initialiser. */
static void size_by_initialiser(lfx_draft *draft, uint32_t first, uint32_t end) {
    for (uint32_t at = first; at + 1 < end; at++) {
        if (lfx_draft_token(draft, at)->text != '[' || lfx_draft_token(draft, at + 1)->text != ']')
            continue;
        uint32_t list = end + 1, count = 0;
        if (lfx_draft_token(draft, list)->text != '{')
            list = lfx_draft_skip_sizes(draft, list + 1);
        lfx_symbol opener = lfx_draft_token(draft, list)->text;
        if (opener != '(' && opener != '{')
            return;
        for (uint32_t item = list + 1, last = lfx_draft_closer(draft, list); item < last; count++)
            item = lfx_draft_separator(draft, item, last) + 1;
        draft->edits[at].text = lfx_format(draft->arena, "[%u", count);
        return;
    }
}

static void move_initialisers(lfx_draft *draft, const lfx_listed *listed, bool keep_defaults,
                              lfx_borrowings borrowed) {
    uint32_t type = listed->first;
    while (lfx_is_qualifier(lfx_draft_token(draft, type)->text))
        type = lfx_draft_token(draft, type + 1)->text == '(' ? lfx_draft_closer(draft, type + 1) + 1
                                                             : type + 1;
    /* In `uniform struct S { ... } s = S(...);` the type is S. */
    bool has_members = listed->declaration->defines_struct;
    type += has_members;
    uint32_t sizes = has_members ? lfx_draft_closer(draft, type + 1) + 1 : type + 1;
    uint32_t first_name = lfx_draft_skip_sizes(draft, sizes), last = listed->end - 1;
    for (uint32_t name = first_name, end; name < last; name = end + 1) {
        uint32_t sign = end = lfx_draft_separator(draft, name, last);
        const char *spelling = lfx_draft_spelling(draft, name);
        const char *value = borrowed_for(borrowed, spelling);
        if (lfx_draft_token(draft, sign)->text == '=') {
            end = lfx_draft_separator(draft, sign + 1, last);
            value = lfx_draft_words(draft, sign + 1, end);
            size_by_initialiser(draft, name == first_name ? sizes : name, sign);
        }
        if (!value)
            continue;
        const char *type_text = lfx_format(draft->arena, "%s %s", lfx_draft_word(draft, type),
                                           lfx_draft_words(draft, sizes, first_name));
        const char *constant =
            lfx_format(draft->arena, "const %s " LFX_PREFIX "value_%s %s = %s;", type_text,
                       spelling, lfx_draft_words(draft, name + 1, sign), value);
        const char *variable =
            lfx_format(draft->arena, "%s " LFX_DEFAULT_PREFIX "%s %s = " LFX_PREFIX "value_%s;",
                       type_text, spelling, lfx_draft_words(draft, name + 1, sign), spelling);
        lfx_draft_add_after(draft, last, constant);
        if (keep_defaults)
            lfx_draft_add_after(draft, last, variable);
        for (uint32_t at = sign; at < end; at++)
            draft->edits[at].text = "";
    }
}

void lfx_note_uniforms(lfx_draft *draft, bool keep_defaults, lfx_borrowings borrowed) {
    LFX_EACH (const lfx_listed, listed, draft->listing.declarations) {
        const lfx_declaration *d = listed->declaration;
        bool is_resource = d->storage == LFX_SYM_UNIFORM || d->storage == LFX_SYM_BUFFER;
        if (d->kind != LFX_VARIABLES && d->kind != LFX_BLOCK)
            continue;
        if (is_resource || d->defines_struct)
            note_bools(draft, listed);
        if (is_resource)
            note_slots(draft, listed);
        if (is_resource && d->kind == LFX_VARIABLES)
            move_initialisers(draft, listed, keep_defaults, borrowed);
    }
}
