#include "draft/draft.h"

#include <string.h>

void lfx_drop_idle_directives(lfx_draft *draft, bool (*is_idle)(const char *line)) {
    lfx_listing *listing = &draft->listing;
    lfx_token *tokens = listing->tokens.items;
    lfx_live_run *run = listing->runs.items;
    uint32_t read = 0, kept = 0, declarations = 0;
    LFX_EACH (const lfx_listed, listed, listing->declarations) {
        const uint32_t first = kept;
        for (; read < listed->end; run++) {
            const uint32_t run_start = kept;
            for (const uint32_t end = read + run->count; read < end; read++)
                if (tokens[read].kind != LFX_DIRECTIVE || !is_idle(lfx_draft_spelling(draft, read)))
                    tokens[kept++] = tokens[read];
            run->count = kept - run_start;
        }
        if (kept > first)
            listing->declarations.items[declarations++] =
                (lfx_listed){listed->declaration, first, .end = kept};
    }
    listing->tokens.count = kept;
    listing->declarations.count = declarations;
}

lfx_draft lfx_draft_start(lfx_arena *arena, const lfx_shader *shader,
                          const lfx_value_index *values) {
    lfx_draft draft = {.arena = arena, .shader = shader, .symbols = &shader->sources->symbols};
    draft.listing = lfx_list(shader, arena, values);
    draft.entry = shader->entry;
    shader->language->simplify(&draft);
    return draft;
}

const lfx_token *lfx_draft_token(const lfx_draft *draft, uint32_t at) {
    static const lfx_token none = {0};
    return at < draft->listing.tokens.count ? &draft->listing.tokens.items[at] : &none;
}

const char *lfx_draft_spelling(const lfx_draft *draft, uint32_t at) {
    return lfx_spelling(draft->symbols, lfx_draft_token(draft, at)->text);
}

const char *lfx_draft_word(const lfx_draft *draft, uint32_t at) {
    return draft->edits[at].text ? draft->edits[at].text : lfx_draft_spelling(draft, at);
}

uint32_t lfx_draft_closer(const lfx_draft *draft, uint32_t at) {
    const lfx_tokens tokens = draft->listing.tokens;
    lfx_symbol opener = tokens.items[at].text, closer = opener == '(' ? ')' : opener + 2;
    for (uint32_t depth = 0; at < tokens.count; at++) {
        depth += tokens.items[at].text == opener;
        if (tokens.items[at].text == closer && --depth == 0)
            break;
    }
    return at;
}

uint32_t lfx_draft_skip_sizes(const lfx_draft *draft, uint32_t at) {
    while (lfx_draft_token(draft, at)->text == '[')
        at = lfx_draft_closer(draft, at) + 1;
    return at < draft->listing.tokens.count ? at : draft->listing.tokens.count;
}

uint32_t lfx_draft_separator(const lfx_draft *draft, uint32_t at, uint32_t end) {
    for (; at < end; at++) {
        lfx_symbol text = lfx_draft_token(draft, at)->text;
        if (text == '=' || text == ',' || text == ';')
            return at;
        if (text == '(' || text == '[' || text == '{')
            at = lfx_draft_closer(draft, at);
    }
    return end;
}

const char *lfx_draft_words(const lfx_draft *draft, uint32_t first, uint32_t end) {
    lfx_text text = {0};
    for (uint32_t at = first; at < end && at < draft->listing.tokens.count; at++) {
        lfx_append_string(draft->arena, &text, lfx_draft_word(draft, at));
        lfx_append_string(draft->arena, &text, " ");
    }
    return lfx_text_span(&text).data;
}

void lfx_draft_declare(lfx_draft *draft, const char *declaration) {
    if (!strstr(lfx_text_span(&draft->preamble).data, declaration))
        lfx_append_string(draft->arena, &draft->preamble, declaration);
}

void lfx_draft_add_after(lfx_draft *draft, uint32_t at, const char *text) {
    const char *earlier = draft->edits[at].after;
    draft->edits[at].after = earlier ? lfx_format(draft->arena, "%s %s", earlier, text) : text;
}

void lfx_draft_fault(lfx_draft *draft, uint32_t at, const char *message, const char *help) {
    lfx_place place = lfx_draft_place(draft, at + LFX_FIRST_TOKEN_LINE);
    LFX_PUSH(draft->arena, draft->diags,
             (lfx_diag){.place = place, .message = message, .help = help});
}

bool lfx_draft_failed(const lfx_draft *draft) {
    LFX_EACH (const lfx_diag, diag, draft->diags) {
        if (!diag->is_warning)
            return true;
    }
    return false;
}

const char *lfx_draft_text(const lfx_draft *draft) {
    lfx_arena *arena = draft->arena;
    lfx_text text = {0};
    LFX_RESERVE(arena, text, (size_t)draft->listing.tokens.count * 8);
    lfx_append_string(arena, &text,
                      lfx_format(arena, "%s\n%s\n", draft->shader->language->opening(draft),
                                 lfx_text_span(&draft->preamble).data));
    for (uint32_t at = 0; at < draft->listing.tokens.count; at++) {
        lfx_append_string(arena, &text, lfx_draft_word(draft, at));
        if (draft->edits[at].after) {
            lfx_append_string(arena, &text, " ");
            lfx_append_string(arena, &text, draft->edits[at].after);
        }
        lfx_append_string(arena, &text, "\n");
    }
    return lfx_text_span(&text).data;
}

lfx_place lfx_draft_place(const lfx_draft *draft, uint32_t line) {
    const lfx_tokens tokens = draft->listing.tokens;
    if (line < LFX_FIRST_TOKEN_LINE || !tokens.count)
        return draft->shader->scan.file;
    uint32_t at = line - LFX_FIRST_TOKEN_LINE;
    return tokens.items[at < tokens.count ? at : tokens.count - 1].place;
}

/* The token of the scan by which a declaration declares the name, or NULL. */
static const lfx_token *declarator(const lfx_draft *draft, const lfx_declaration *declaration,
                                   lfx_symbol name) {
    const lfx_token *tokens = draft->shader->scan.tokens.items;
    if (declaration->kind == LFX_BLOCK && tokens[declaration->type].text == name)
        return &tokens[declaration->type];
    LFX_EACH (const uint32_t, token, declaration->names) {
        if (tokens[*token].text == name)
            return &tokens[*token];
    }
    return NULL;
}

const lfx_listed *lfx_draft_declaration(const lfx_draft *draft, const char *name) {
    lfx_symbol symbol = lfx_symbol_find(draft->symbols, lfx_span_of(name));
    LFX_EACH (const lfx_listed, listed, draft->listing.declarations) {
        if (listed->declaration->kind != LFX_UNCLASSIFIED &&
            declarator(draft, listed->declaration, symbol))
            return listed;
    }
    return NULL;
}

bool lfx_draft_qualifies(const lfx_draft *draft, const char *name, const char *word) {
    lfx_symbol symbol = lfx_symbol_find(draft->symbols, lfx_span_of(word));
    const lfx_listed *listed = symbol ? lfx_draft_declaration(draft, name) : NULL;
    for (uint32_t at = listed ? listed->first : 0; listed && at < listed->end; at++)
        if (draft->listing.tokens.items[at].text == symbol)
            return true;
    return false;
}

lfx_place lfx_draft_place_of(const lfx_draft *draft, const char *name) {
    const char *other = strchr(name, ' ');
    name = lfx_string(draft->arena, (lfx_span){name, strcspn(name, ". ")});
    if (strcmp(name, "main") == 0)
        name = lfx_spelling(draft->symbols, draft->shader->entry);
    /* A fixed-function built-in or a semantic is declared under a name of luafx's. */
    static const char *const prefixes[] = {LFX_VARYING_PREFIX, LFX_PREFIX};
    for (size_t i = 0; i < LFX_COUNT(prefixes); i++) {
        const char *prefixed = lfx_format(draft->arena, "%s%s", prefixes[i], name);
        name = lfx_draft_declaration(draft, prefixed) ? prefixed : name;
    }
    lfx_symbol symbol = lfx_symbol_find(draft->symbols, lfx_span_of(name));
    const lfx_listed *listed = lfx_draft_declaration(draft, name);
    if (listed && declarator(draft, listed->declaration, symbol)->place.inclusion)
        return declarator(draft, listed->declaration, symbol)->place;
    LFX_EACH (const lfx_token, token, draft->listing.tokens) {
        if (token->text == symbol)
            return token->place;
    }
    return other ? lfx_draft_place_of(draft, other + 1) : draft->shader->scan.file;
}

const char *lfx_source_name(const char *name) {
    return lfx_starts_with(name, LFX_PREFIX) ? name + sizeof LFX_PREFIX - 1 : name;
}

static lfx_hash hint_key(lfx_hint hint, const char *owner, const char *name) {
    return lfx_hash_add(lfx_hash_join(lfx_hash_string(lfx_source_name(owner)),
                                      lfx_hash_string(lfx_source_name(name))),
                        hint);
}

void lfx_add_hint(lfx_draft *draft, lfx_hint hint, const char *owner, const char *name,
                  uint32_t value) {
    lfx_table_add(draft->arena, &draft->hints, hint_key(hint, owner, name), value + 1);
}

uint32_t lfx_hint_of(const lfx_draft *draft, lfx_hint hint, const char *owner, const char *name) {
    return lfx_table_get(&draft->hints, hint_key(hint, owner, name)) - 1;
}
