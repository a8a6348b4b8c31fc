#include "glsl/initialisers.h"

#include <string.h>

enum { DEEPEST_CONSTANT = 8, LONGEST_TEXT = 1 << 16 };

typedef struct listing {
    lfx_arena *arena;
    const lfx_shader *shader;
    const lfx_token *tokens;
} listing;

static const char *spelling(const listing *l, uint32_t at) {
    return lfx_spelling(&l->shader->sources->symbols, l->tokens[at].text);
}

/* The position in the outline of the `=` after a declared name, or 0. */
static uint32_t sign_after(const listing *l, const lfx_declaration *d, uint32_t name) {
    uint32_t at = 0;
    while (d->outline.items[at] != name)
        at++;
    do
        at++;
    while (l->tokens[d->outline.items[at]].text == '[');
    return l->tokens[d->outline.items[at]].text == '=' ? at : 0;
}

static bool append_initialiser(const listing *l, const lfx_declaration *d, uint32_t name,
                               uint32_t depth, lfx_text *text);

/* Writes a global constant as `type(initialiser)`. */
static bool append_constant(const listing *l, uint32_t use, lfx_set set, uint32_t depth,
                            lfx_text *text) {
    LFX_EACH (const lfx_declaration, d, l->shader->declarations) {
        LFX_EACH (const uint32_t, name, d->names) {
            if (l->tokens[*name].text != l->tokens[use].text || d->storage != LFX_SYM_CONST ||
                l->tokens[*name + 1].text != '=' || l->tokens[d->type + 1].text == '[' ||
                lfx_set_minus(l->shader->space, set, d->set) != LFX_EMPTY)
                continue;
            lfx_append_string(l->arena, text, lfx_format(l->arena, "%s(", spelling(l, d->type)));
            bool is_whole = append_initialiser(l, d, *name, depth + 1, text);
            lfx_append_string(l->arena, text, ")");
            return is_whole;
        }
    }
    return false;
}

static bool stands_alone(const listing *l, uint32_t at) {
    const lfx_token *token = &l->tokens[at];
    return token->kind != LFX_NAME || token[1].text == '(' || token[1].text == '[' ||
           token[-1].text == '.' || strcmp(spelling(l, at), "true") == 0 ||
           strcmp(spelling(l, at), "false") == 0;
}

static bool append_initialiser(const listing *l, const lfx_declaration *d, uint32_t name,
                               uint32_t depth, lfx_text *text) {
    uint32_t sign = sign_after(l, d, name);
    if (!sign || depth > DEEPEST_CONSTANT || text->count > LONGEST_TEXT)
        return false;
    uint32_t first = d->outline.items[sign] + 1, end = d->outline.items[sign + 1];
    LFX_EACH (const lfx_token_run, run, d->runs) {
        for (uint32_t at = run->first; at < run->first + run->count; at++) {
            if (at < first || at >= end)
                continue;
            if (lfx_set_minus(l->shader->space, d->set, run->set) != LFX_EMPTY)
                return false;
            if (stands_alone(l, at))
                lfx_append_string(l->arena, text, spelling(l, at));
            else if (!append_constant(l, at, d->set, depth, text))
                return false;
            lfx_append_string(l->arena, text, " ");
        }
    }
    return true;
}

static bool has_location(const listing *l, const lfx_declaration *d) {
    LFX_EACH (const lfx_token_run, run, d->runs) {
        for (uint32_t at = run->first; at < run->first + run->count && at < d->type; at++)
            if (strcmp(spelling(l, at), "location") == 0)
                return true;
    }
    return false;
}

lfx_declared_uniforms lfx_list_uniforms(lfx_arena *arena, const lfx_shader *shader,
                                        bool only_initialised) {
    const listing l = {arena, shader, shader->scan.tokens.items};
    lfx_set *live = LFX_NEW(arena, lfx_set, shader->declarations.count);
    LFX_EACH (const lfx_live_run, run, shader->live) {
        if (shader->declarations.items[run->declaration].storage == LFX_SYM_UNIFORM)
            live[run->declaration] = lfx_set_or(shader->space, live[run->declaration], run->set);
    }
    lfx_declared_uniforms found = {0};
    for (uint32_t i = 0; i < shader->declarations.count; i++) {
        const lfx_declaration *d = &shader->declarations.items[i];
        if (d->kind != LFX_VARIABLES || d->storage != LFX_SYM_UNIFORM)
            continue;
        LFX_EACH (const uint32_t, name, d->names) {
            if (d->defines_struct && *name == d->type)
                continue;
            lfx_declared_uniform uniform = {spelling(&l, *name), sign_after(&l, d, *name) != 0,
                                            .declared = d->set, .live = live[i]};
            uniform.has_location = has_location(&l, d);
            lfx_text text = {0};
            if (append_initialiser(&l, d, *name, 0, &text))
                uniform.text = text.items;
            if (uniform.is_initialised || !only_initialised)
                LFX_PUSH(arena, found, uniform);
        }
    }
    return found;
}
