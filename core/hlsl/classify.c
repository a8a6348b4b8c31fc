/* classify.c: whatever is in doubt stays unclassified, and so is kept for the compiler to judge. */
#include "hlsl/classify.h"

#include "hlsl/syntax.h"
#include "variants/outline_cursor.h"

static bool starts_type(lfx_symbol text) {
    return text == LFX_SYM_STRUCT || (text >= LFX_SYM_CLASS && text <= LFX_SYM_INTERFACE);
}

bool lfx_hlsl_ends_at_brace(const lfx_token *tokens, lfx_words outline) {
    bool is_type = false;
    LFX_EACH (const uint32_t, at, outline) {
        const lfx_symbol text = tokens[*at].text, before = *at ? tokens[*at - 1].text : 0;
        is_type = text != '(' && (is_type || (starts_type(text) && before != '<' && before != ','));
    }
    return !is_type;
}

static void skip_arguments(cursor *c) {
    for (int depth = accept(c, '<'); depth > 0 && peek(c, 0)->text; c->at++) {
        const lfx_symbol text = peek(c, 0)->text;
        depth += (text == '<') - (text == '>') - 2 * (text == LFX_SYM_SHIFT_RIGHT);
    }
}

/* Sizes, semantics, registers and the types that a struct extends. */
static void skip_endings(cursor *c) {
    while (accept(c, '[')) {
    }
    while (accept(c, ':')) {
        c->at++;
        accept(c, '(');
    }
}

/* A global is a uniform, even a `const` one, unless it says otherwise. */
static lfx_symbol read_storage(cursor *c) {
    lfx_symbol storage = LFX_SYM_UNIFORM;
    bool has_attributes = false;
    for (;; c->at++) {
        const lfx_symbol text = peek(c, 0)->text;
        has_attributes |= text == '[';
        const bool is_specialisable =
            text == LFX_SYM_CONST && has_attributes && storage == LFX_SYM_UNIFORM;
        if (text == LFX_SYM_STATIC)
            storage = 0;
        else if (text == LFX_SYM_GROUPSHARED || text == LFX_SYM_TYPEDEF || is_specialisable)
            storage = text;
        else if (text != '[' && !(lfx_is_hlsl_qualifier(text) && peek(c, 1)->kind == LFX_NAME))
            return storage;
    }
}

static bool read_declarators(cursor *c) {
    do {
        if (!accept_name(c))
            return false;
        skip_endings(c);
        accept(c, '=');
    } while (accept(c, ','));
    return accept(c, ';');
}

/* Other names may slip in, which only keeps more. */
static void add_members(cursor *c, uint32_t brace) {
    LFX_EACH (const lfx_token_run, run, c->declaration->runs) {
        const uint32_t end = run->first + run->count;
        for (uint32_t at = run->first > brace ? run->first : brace; at < end; at++) {
            const lfx_symbol next = at + 1 < end ? c->tokens[at + 1].text : ';';
            const lfx_symbol before = at > run->first ? c->tokens[at - 1].text : 0;
            if (c->tokens[at].kind == LFX_NAME && before != '[' && before != ':' && before != '<' &&
                (next == ';' || next == ',' || next == '[' || next == ':' || next == '='))
                LFX_PUSH(c->arena, c->declaration->names, at);
        }
    }
}

static lfx_declaration_kind read_block(cursor *c) {
    lfx_declaration *d = c->declaration;
    if (peek(c, 0)->kind == LFX_NAME)
        d->type = d->outline.items[c->at++];
    skip_endings(c);
    if (!accept(c, '{'))
        return LFX_UNCLASSIFIED;
    add_members(c, LFX_LAST(d->outline));
    return LFX_BLOCK;
}

static lfx_declaration_kind read_struct(cursor *c) {
    lfx_declaration *d = c->declaration;
    d->defines_struct = accept_name(c);
    if (d->defines_struct)
        d->type = d->names.items[0];
    skip_endings(c);
    if (!accept(c, '{'))
        return LFX_UNCLASSIFIED;
    if (!accept(c, ';'))
        return read_declarators(c) ? LFX_VARIABLES : LFX_UNCLASSIFIED;
    d->storage = 0;
    return LFX_VARIABLES;
}

static lfx_declaration_kind read_declaration(cursor *c) {
    lfx_declaration *d = c->declaration;
    if (accept(c, LFX_SYM_TEMPLATE))
        skip_arguments(c);
    d->storage = read_storage(c);
    const lfx_symbol type = peek(c, 0)->text;
    if (peek(c, 0)->kind != LFX_NAME || type == LFX_SYM_NAMESPACE || type == LFX_SYM_ENUM)
        return LFX_UNCLASSIFIED;
    d->type = d->outline.items[c->at++];
    if (type == LFX_SYM_CBUFFER || type == LFX_SYM_TBUFFER)
        return read_block(c);
    if (starts_type(type))
        return read_struct(c);
    while (accept(c, LFX_SYM_SCOPE))
        c->at++;
    skip_arguments(c);
    if (peek(c, 1)->text != '(' || !accept_name(c))
        return read_declarators(c) ? LFX_VARIABLES : LFX_UNCLASSIFIED;
    d->storage = 0;
    c->at++;
    skip_endings(c);
    if (accept(c, '{'))
        return LFX_FUNCTION;
    return accept(c, ';') ? LFX_PROTOTYPE : LFX_UNCLASSIFIED;
}

void lfx_classify_hlsl(lfx_arena *arena, const lfx_scan *scan, lfx_declaration *declaration) {
    cursor c = {.arena = arena, .tokens = scan->tokens.items, .declaration = declaration};
    declaration->kind = read_declaration(&c);
    if (declaration->kind == LFX_UNCLASSIFIED)
        declaration->storage = 0;
}
