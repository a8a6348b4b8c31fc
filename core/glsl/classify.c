/* classify.c: whatever is in doubt stays unclassified, and so is kept for the compiler to judge. */
#include "glsl/classify.h"

#include "variants/outline_cursor.h"

static void skip_sizes(cursor *c) {
    while (accept(c, '[')) {
    }
}

static void read_qualifiers(cursor *c) {
    for (lfx_symbol text; lfx_is_qualifier(text = peek(c, 0)->text);) {
        if (text >= LFX_SYM_CONST && text <= LFX_SYM_VARYING)
            c->declaration->storage = text;
        c->at++;
        if (text == LFX_SYM_LAYOUT)
            accept(c, '(');
    }
}

/* Returns whether they reach the closing semicolon. */
static bool read_declarators(cursor *c) {
    do {
        if (!accept_name(c))
            return false;
        skip_sizes(c);
        accept(c, '=');
    } while (accept(c, ','));
    return accept(c, ';');
}

/* A block with no name declares its members. A size's name may slip in, which only keeps more. */
static void add_members(cursor *c, uint32_t brace) {
    LFX_EACH (const lfx_token_run, run, c->declaration->runs) {
        uint32_t end = run->first + run->count;
        for (uint32_t at = run->first; at < end; at++) {
            lfx_symbol next = at + 1 < end ? c->tokens[at + 1].text : ';';
            bool in_size = at > run->first && c->tokens[at - 1].text == '[';
            if (at > brace && c->tokens[at].kind == LFX_NAME && !in_size &&
                (next == ';' || next == ',' || next == '['))
                LFX_PUSH(c->arena, c->declaration->names, at);
        }
    }
}

static lfx_declaration_kind read_declaration(cursor *c) {
    lfx_declaration *d = c->declaration;
    read_qualifiers(c);
    if (peek(c, 0)->kind != LFX_NAME || peek(c, 0)->text == LFX_SYM_PRECISION)
        return LFX_UNCLASSIFIED;
    d->type = d->outline.items[c->at];

    if (accept(c, LFX_SYM_STRUCT)) {
        d->defines_struct = accept_name(c);
        if (d->defines_struct)
            d->type = d->names.items[0];
        if (!accept(c, '{'))
            return LFX_UNCLASSIFIED;
        skip_sizes(c);
        return accept(c, ';') || read_declarators(c) ? LFX_VARIABLES : LFX_UNCLASSIFIED;
    }

    c->at++;
    if (accept(c, '{')) {
        if (d->storage && accept(c, ';')) {
            add_members(c, d->outline.items[c->at - 2]);
            return LFX_BLOCK;
        }
        return d->storage && read_declarators(c) ? LFX_BLOCK : LFX_UNCLASSIFIED;
    }
    skip_sizes(c);
    if (peek(c, 1)->text == '(' && accept_name(c) && accept(c, '(')) {
        if (accept(c, '{'))
            return LFX_FUNCTION;
        return accept(c, ';') ? LFX_PROTOTYPE : LFX_UNCLASSIFIED;
    }
    return read_declarators(c) ? LFX_VARIABLES : LFX_UNCLASSIFIED;
}

void lfx_classify_glsl(lfx_arena *arena, const lfx_scan *scan, lfx_declaration *declaration) {
    cursor c = {.arena = arena, .tokens = scan->tokens.items, .declaration = declaration};
    declaration->kind = read_declaration(&c);
}
