/* outline.c: keys, and the top-level declarations. */
#include "draft/outliner.h"

#include <string.h>

#include "spirv/stages.h"

enum { HASH_WORDS = sizeof(lfx_hash) / sizeof(uint32_t), BUFFER_WORDS = 1024 };

void lfx_obstruct(lfx_outliner *o, uint32_t at, const char *reason) {
    if (o->outline.obstacle)
        return;
    o->outline.obstacle = reason;
    o->outline.obstacle_at = at;
}

void lfx_check_for_handles(lfx_outliner *o, lfx_digest type, uint32_t at) {
    if (type.holds_handle)
        lfx_obstruct(o, at, "it keeps a texture or a sampler in a variable");
}

static void weigh_word(lfx_outliner *o, lfx_digest *digest, uint32_t at) {
    const lfx_token *token = &o->tokens[at], *next = lfx_draft_token(o->draft, at + 1);
    lfx_word_class class = o->classes[token->text];
    if (class == LFX_SWEEPING_WORD)
        lfx_obstruct(o, at,
                     lfx_format(o->draft->arena, "it uses %s", lfx_draft_spelling(o->draft, at)));
    if (class == LFX_BUFFERS_WORD && (lfx_draft_token(o->draft, at + 2)->kind != LFX_NUMERAL ||
                                      lfx_draft_token(o->draft, at + 3)->text != ']'))
        lfx_obstruct(o, at, "it indexes gl_FragData with an expression");
    bool is_foreign =
        class == LFX_UNKNOWN_WORD && token->kind == LFX_NAME && !o->binding_of[token->text] &&
        (next->kind == LFX_NAME ||
         ((next->text == '(' || next->text == '[') &&
          !lfx_is_declarator(o->tokens, at, o->draft->listing.tokens.count) &&
          (next->text == '(' ||
           lfx_draft_token(o->draft, lfx_draft_closer(o->draft, at + 1) + 1)->kind == LFX_NAME)));
    digest->holds_handle |= (class == LFX_HANDLE_WORD || class == LFX_OPAQUE_WORD) &&
                            !lfx_is_declarator(o->tokens, at, o->draft->listing.tokens.count);
    digest->is_catching |= is_foreign || class == LFX_NOTABLE_WORD;
    digest->is_notable |= digest->is_catching || class == LFX_OPAQUE_WORD;
}

/* For punctuation, and what follows a dot. A list in braces may be a constructor of any struct. */
static void weigh_members(const lfx_outliner *o, lfx_digest *digest, uint32_t at) {
    const lfx_symbol text = o->tokens[at].text;
    if (o->members[text])
        digest->hash = lfx_hash_add(digest->hash, o->members[text]);
    digest->is_strict |= text == '{' && at && o->tokens[at - 1].text == '=';
}

static void weigh_versions(const lfx_outliner *o, lfx_digest *digest, const lfx_bound_name *binding,
                           uint32_t at) {
    digest->versions = lfx_hash_add((lfx_hash){digest->versions, 0}, binding->digest.versions).low;
    digest->is_strict |=
        binding->is_flexible &&
        lfx_draft_token(o->draft, lfx_draft_skip_sizes(o->draft, at + 1))->text == '(';
}

lfx_hash lfx_key_of(lfx_digest digest) {
    return digest.is_strict ? lfx_hash_add(digest.hash, digest.versions) : digest.hash;
}

/* A macro gives all its tokens one place, so the position counts how often a place has come up. */
lfx_hash lfx_position_of(lfx_outliner *o, uint32_t at) {
    const lfx_place *place = &o->tokens[at].place;
    lfx_hash position = {(uint64_t)place->inclusion << 32 | place->line, place->column};
    for (uint32_t fresh = o->places.count + 1;
         lfx_table_add(o->draft->arena, &o->places, position, fresh) != fresh;)
        position.high += UINT64_C(1) << 32;
    return position;
}

void lfx_digest_tokens(lfx_outliner *o, lfx_digest *digest, uint32_t first, uint32_t end) {
    do {
        uint32_t used = HASH_WORDS;
        for (; first < end && used + 1 + HASH_WORDS <= BUFFER_WORDS; first++) {
            const lfx_token *token = &o->tokens[first];
            o->buffer[used++] = token->text;
            if (token->kind == LFX_PUNCTUATION || (first && token[-1].text == '.')) {
                if (o->struct_kinds)
                    weigh_members(o, digest, first);
                if (o->classes[token->text] == LFX_NOTABLE_WORD ||
                    o->classes[token->text] == LFX_SWEEPING_WORD)
                    weigh_word(o, digest, first); /* gl_in[0].gl_ClipDistance */
                continue;
            }
            if (o->classes[token->text] != LFX_PLAIN_WORD)
                weigh_word(o, digest, first);
            if (o->binding_of[token->text]) {
                const lfx_bound_name *binding = &o->bindings.items[o->binding_of[token->text]];
                const lfx_digest *named = &binding->digest;
                if (named->versions)
                    weigh_versions(o, digest, binding, first);
                memcpy(o->buffer + used, &named->hash, sizeof named->hash);
                used += HASH_WORDS;
                digest->is_catching |= named->is_catching;
                digest->is_notable |= named->is_catching;
                digest->holds_handle |= named->holds_handle;
            }
        }
        memcpy(o->buffer, &digest->hash, sizeof digest->hash);
        digest->hash = lfx_hash_bytes(o->buffer, used * sizeof *o->buffer);
    } while (first < end);
}

lfx_digest lfx_digest_start(const lfx_outliner *o) {
    return (lfx_digest){.hash = {o->setting.low + o->scope.low, o->setting.high + o->scope.high},
                        .versions = o->result_versions};
}

void lfx_bind(lfx_outliner *o, lfx_symbol name, lfx_digest digest) {
    LFX_PUSH(o->draft->arena, o->bindings,
             (lfx_bound_name){digest, false, name, o->binding_of[name]});
    o->binding_of[name] = o->bindings.count - 1;
}

void lfx_unbind_to(lfx_outliner *o, uint32_t count) {
    for (; o->bindings.count > count; o->bindings.count--)
        o->binding_of[LFX_LAST(o->bindings).name] = LFX_LAST(o->bindings).shadowed;
}

uint32_t lfx_add_unit(lfx_outliner *o, lfx_unit_kind kind, lfx_digest digest, uint32_t first,
                      uint32_t end) {
    LFX_PUSH(o->draft->arena, o->outline.units,
             (lfx_unit){.key = lfx_key_of(digest),
                        .versions = digest.is_strict ? 0 : digest.versions,
                        .first = first,
                        .end = end,
                        .kind = kind,
                        .is_notable = digest.is_notable});
    return o->outline.units.count - 1;
}

static lfx_symbol scan_symbol(const lfx_outliner *o, uint32_t token) {
    return o->draft->shader->scan.tokens.items[token].text;
}

/* Returns the number of the prologue's unit if this is the entry point, or else LFX_NONE. */
static uint32_t outline_function(lfx_outliner *o, const lfx_listed *listed) {
    lfx_symbol name = scan_symbol(o, listed->declaration->names.items[0]);
    uint32_t parenthesis = listed->first + 1, prologue = LFX_NONE;
    while (o->tokens[parenthesis].text != '(' || o->tokens[parenthesis - 1].text != name)
        parenthesis++;
    lfx_digest signature = lfx_digest_start(o);
    lfx_digest_tokens(o, &signature, listed->first, lfx_draft_closer(o->draft, parenthesis) + 2);
    /* The source may be adding an overload to a built-in function that needs a capability. */
    const char *spelling = lfx_spelling(o->draft->symbols, name);
    signature.is_catching |= lfx_starts_with(spelling, "textureGather") ||
                             lfx_starts_with(spelling, "interpolateAt") ||
                             lfx_starts_with(spelling, "subgroup");
    lfx_bind(o, name, signature);
    if (listed->declaration->kind == LFX_PROTOTYPE) {
        lfx_add_unit(o, LFX_DECLARATION_UNIT, signature, listed->first, listed->end);
        return prologue;
    }

    lfx_mark mark = {.unit = lfx_add_unit(o, LFX_HEAD_UNIT, signature, listed->first, listed->end),
                     .after = LFX_NONE};
    LFX_PUSH(o->draft->arena, o->outline.marks, mark);
    lfx_unit *head = &LFX_LAST(o->outline.units);
    head->position = lfx_hash_add(lfx_position_of(o, parenthesis), name);
    head->key = lfx_hash_join(head->key, head->position);
    /* The parameters may vary without changing the statements that do not name them. */
    lfx_digest result = {.hash = lfx_hash_join(o->setting, head->position)};
    lfx_digest_tokens(o, &result, listed->first, parenthesis - 1);
    if (name == o->draft->entry) {
        prologue = mark.unit = lfx_add_unit(o, LFX_PROLOGUE_UNIT, (lfx_digest){0}, 0, 0);
        LFX_PUSH(o->draft->arena, o->outline.marks, mark);
    }
    o->scope = result.hash;
    o->result_versions = result.versions;
    lfx_outline_body(o, parenthesis, listed->end);
    o->scope = (lfx_hash){0};
    o->result_versions = 0;
    return prologue;
}

static bool outline_has(const lfx_outliner *o, const lfx_declaration *d, lfx_symbol text) {
    LFX_EACH (const uint32_t, token, d->outline) {
        if (scan_symbol(o, *token) == text)
            return true;
    }
    return false;
}

static bool is_per_vertex(const lfx_outliner *o, const lfx_declaration *d) {
    const lfx_stage_row *row = &LFX_STAGE_ROWS[o->draft->shader->stage];
    return !outline_has(o, d, LFX_SYM_PATCH) &&
           (d->storage == LFX_SYM_IN ? row->has_arrayed_inputs
                                     : d->storage == LFX_SYM_OUT && row->has_arrayed_outputs);
}

/* An array of vertices has its size from the stage's layout. */
static bool is_sized_by_use(const lfx_outliner *o, const lfx_listed *listed) {
    const bool has_vertices = is_per_vertex(o, listed->declaration);
    for (uint32_t at = listed->first, braces = 0; at + 2 < listed->end; at++) {
        braces += (o->tokens[at].text == '{') - (o->tokens[at].text == '}');
        if (o->tokens[at].text == '(')
            at = lfx_draft_closer(o->draft, at);
        if (lfx_draft_token(o->draft, at)->text == '=')
            return false;
        if (braces ? listed->declaration->storage == LFX_SYM_BUFFER : has_vertices)
            continue;
        if (at + 2 < listed->end && o->tokens[at].text == '[' && o->tokens[at + 1].text == ']')
            return !outline_has(o, listed->declaration, '=');
    }
    return false;
}

static bool redeclares_built_in(const lfx_outliner *o, const lfx_declaration *d) {
    LFX_EACH (const uint32_t, token, d->names) {
        if (lfx_starts_with(lfx_spelling(o->draft->symbols, scan_symbol(o, *token)), "gl_"))
            return true;
    }
    return false;
}

/* Returns false for what is no declaration of names, but a setting for all that follows. */
static bool bind_variables(lfx_outliner *o, const lfx_listed *listed, lfx_digest *digest) {
    const lfx_declaration *d = listed->declaration;
    *digest = lfx_digest_start(o);
    lfx_digest_tokens(o, digest, listed->first, listed->end);
    if (d->kind == LFX_UNCLASSIFIED || redeclares_built_in(o, d)) {
        o->setting = lfx_hash_add(digest->hash, digest->versions);
        LFX_PUSH(o->draft->arena, o->outline.settings, listed->first);
        return false;
    }
    lfx_digest named = *digest;
    named.hash = lfx_key_of(*digest);
    if (d->kind == LFX_BLOCK)
        lfx_bind(o, scan_symbol(o, d->type), named);
    LFX_EACH (const uint32_t, token, d->names)
        lfx_bind(o, scan_symbol(o, *token), named);
    return true;
}

static void outline_variables(lfx_outliner *o, const lfx_listed *listed, lfx_digest *prologue) {
    const lfx_declaration *d = listed->declaration;
    lfx_digest digest;
    if (!lfx_outline_members(o, listed, &digest) && !bind_variables(o, listed, &digest))
        return;
    if (is_sized_by_use(o, listed))
        lfx_obstruct(o, listed->first, "it has an array without a size");
    if (!d->storage && !d->defines_struct) {
        lfx_digest type = {0};
        lfx_digest_tokens(o, &type, listed->first,
                          listed->first + 1 + (o->tokens[listed->first].text == LFX_SYM_CONST));
        lfx_check_for_handles(o, type, listed->first);
    }
    bool is_output = d->storage == LFX_SYM_OUT ||
                     (d->storage == LFX_SYM_VARYING && o->draft->shader->stage == LFX_VERTEX);
    lfx_add_unit(o, is_output ? LFX_OUTPUT_UNIT : LFX_DECLARATION_UNIT, digest, listed->first,
                 listed->end);
    LFX_LAST(o->outline.units).declaration = d;
    /* An ES 100 const may be initialised at run time too. */
    bool may_run =
        !d->storage || (d->storage == LFX_SYM_CONST && o->draft->listing.version.number == 100);
    if (!may_run || !outline_has(o, d, '='))
        return;
    if (!o->grain.divides_globals) {
        prologue->hash = lfx_hash_join(prologue->hash, digest.hash);
        prologue->is_notable |= digest.is_notable;
        return;
    }
    const lfx_hash position = lfx_position_of(o, listed->first);
    digest.hash = lfx_hash_join(digest.hash, position);
    const uint32_t unit = lfx_add_unit(o, LFX_INITIALISER_UNIT, digest, listed->first, listed->end);
    LFX_LAST(o->outline.units).declaration = d;
    LFX_LAST(o->outline.units).position = position;
    LFX_PUSH(o->draft->arena, o->outline.initialisers, unit);
}

static const uint32_t *runs_of_tokens(const lfx_draft *draft) {
    uint32_t *run_of = LFX_NEW(draft->arena, uint32_t, draft->listing.tokens.count), *next = run_of;
    for (uint32_t run = 0; run < draft->listing.runs.count; run++)
        for (uint32_t i = 0; i < draft->listing.runs.items[run].count; i++)
            *next++ = run;
    return run_of;
}

lfx_outline lfx_make_outline(const lfx_draft *draft, const uint8_t *classes, lfx_grain grain) {
    lfx_arena *arena = draft->arena;
    lfx_outliner o = {.draft = draft,
                      .tokens = draft->listing.tokens.items,
                      .classes = classes,
                      .run_of = runs_of_tokens(draft),
                      .grain = grain,
                      .binding_of = LFX_NEW(arena, uint32_t, draft->symbols->spellings.count),
                      .setting =
                          lfx_hash_bytes(&draft->listing.version, sizeof draft->listing.version),
                      .buffer = LFX_NEW(arena, uint32_t, BUFFER_WORDS)};
    LFX_PUSH(arena, o.bindings, (lfx_bound_name){0});
    if (draft->diags.count)
        lfx_obstruct(&o, 0, "it has errors");
    if (grain.divides_globals)
        lfx_survey_structs(&o);

    lfx_digest initialisers = {0};
    uint32_t prologue = LFX_NONE;
    LFX_EACH (const lfx_listed, listed, draft->listing.declarations) {
        lfx_declaration_kind kind = listed->declaration->kind;
        if (kind == LFX_FUNCTION || kind == LFX_PROTOTYPE) {
            uint32_t unit = outline_function(&o, listed);
            prologue = unit == LFX_NONE ? prologue : unit;
        } else {
            outline_variables(&o, listed, &initialisers);
        }
    }
    if (prologue == LFX_NONE) {
        lfx_obstruct(&o, 0, "its entry point is not understood");
    } else {
        o.outline.units.items[prologue].key = lfx_hash_add(initialisers.hash, 0);
        o.outline.units.items[prologue].is_notable = initialisers.is_notable;
    }
    /* `invariant x;` and the like reach back to earlier declarations. */
    o.outline.context = lfx_hash_add(lfx_hash_add(o.setting, grain.depth), grain.divides_globals);
    LFX_EACH (lfx_unit, unit, o.outline.units)
        unit->key = lfx_hash_join(unit->key, o.outline.context);
    return o.outline;
}

void lfx_add_markers(lfx_draft *draft, const lfx_outline *outline) {
    lfx_append_string(
        draft->arena, &draft->preamble,
        lfx_format(draft->arena, "%s " LFX_MARKER ";", draft->shader->language->private_int));
    for (uint32_t number = 0; number < outline->marks.count; number++) {
        const lfx_mark *mark = &outline->marks.items[number];
        if (mark->after == LFX_NONE)
            continue;
        lfx_draft_add_after(draft, mark->after,
                            lfx_format(draft->arena, LFX_MARKER " = %u; " LFX_MARKER " = %u;",
                                       number / LFX_MARKER_BASE, number % LFX_MARKER_BASE));
        if (mark->local) {
            const char *name = lfx_draft_word(draft, mark->local);
            lfx_draft_add_after(
                draft, mark->after,
                lfx_format(draft->arena, "%s %s %s;", name, mark->is_const ? "==" : "=", name));
        }
    }
}
