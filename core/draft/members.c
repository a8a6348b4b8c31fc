/* members.c: the units of flexible structs and uniform blocks.
 *
 * The linker declares these anew for each variant, by the rules of std140. So one is flexible only
 * if its members are plain, and if nothing stores it by other rules or passes it between stages. */
#include <string.h>

#include "draft/outliner.h"

enum {
    IS_PLAIN = 1, /* each member is a number, vector, matrix or plain struct, or an array of one */
    IS_RIGID = 2,
    IS_FLEXIBLE = 4
};

/* One name that a struct or a block declares. */
typedef struct member {
    uint32_t first, type_end; /* the tokens of its type */
    uint32_t name, end;
} member;

typedef LFX_VEC(member) members;

static lfx_symbol text_at(const lfx_outliner *o, uint32_t at) {
    return lfx_draft_token(o->draft, at)->text;
}

static bool has_members(const lfx_declaration *d) {
    return d->kind == LFX_BLOCK || (d->kind == LFX_VARIABLES && d->defines_struct);
}

static lfx_symbol name_of(const lfx_outliner *o, const lfx_declaration *d) {
    return o->draft->shader->scan.tokens.items[d->type].text;
}

static uint32_t opener_of(const lfx_outliner *o, const lfx_listed *listed) {
    uint32_t at = listed->first;
    while (at < listed->end && text_at(o, at) != '{')
        at++;
    return at;
}

static bool is_plain_type(const lfx_outliner *o, uint32_t at) {
    const lfx_symbol type = text_at(o, at);
    if (o->classes[type] != LFX_PLAIN_WORD)
        return o->struct_kinds[type] & IS_PLAIN;
    return !lfx_is_qualifier(type) && type != LFX_SYM_STRUCT;
}

/* The token after at most one size, which is not empty. */
static uint32_t past_size(const lfx_outliner *o, uint32_t at) {
    return text_at(o, at) == '[' && text_at(o, at + 1) != ']' ? lfx_draft_closer(o->draft, at) + 1
                                                              : at;
}

static bool has_name(const lfx_outliner *o, members list, lfx_symbol name) {
    LFX_EACH (const member, it, list) {
        if (text_at(o, it->name) == name)
            return true;
    }
    return false;
}

/* Gives none unless all are plain. */
static members read_members(const lfx_outliner *o, uint32_t opener) {
    members found = {0};
    for (uint32_t at = opener + 1; text_at(o, at) != '}'; at++) {
        const uint32_t first = at;
        const lfx_symbol word = text_at(o, at);
        at += (word >= LFX_SYM_HIGHP && word <= LFX_SYM_LOWP) || word == LFX_SYM_ROW_MAJOR ||
              word == LFX_SYM_COLUMN_MAJOR;
        const uint32_t type_end = past_size(o, at + 1);
        const bool is_array = type_end > at + 1;
        if (!is_plain_type(o, at))
            return (members){0};
        at = type_end - 1;
        do {
            const uint32_t name = at + 1;
            if (lfx_draft_token(o->draft, name)->kind != LFX_NAME ||
                has_name(o, found, text_at(o, name)))
                return (members){0};
            at = is_array ? name + 1 : past_size(o, name + 1);
            LFX_PUSH(o->draft->arena, found, (member){first, type_end, name, at});
        } while (text_at(o, at) == ',');
        if (text_at(o, at) != ';')
            return (members){0};
    }
    return found;
}

static bool has_other_layout(const lfx_outliner *o, const lfx_listed *listed) {
    static const char *const words[] = {"std430", "scalar", "row_major", "push_constant", "align"};
    for (uint32_t at = listed->first; at + 1 < listed->end; at++) {
        const uint32_t end = text_at(o, at) == LFX_SYM_LAYOUT && text_at(o, at + 1) == '('
                                 ? lfx_draft_closer(o->draft, at + 1)
                                 : at;
        for (; at < end; at++)
            for (size_t i = 0; i < LFX_COUNT(words); i++)
                if (strcmp(lfx_draft_spelling(o->draft, at), words[i]) == 0)
                    return true;
    }
    return false;
}

/* Whether the structs that it names must each be one fixed type. */
static bool needs_rigid(const lfx_outliner *o, const lfx_listed *listed) {
    const lfx_declaration *d = listed->declaration;
    if (d->kind == LFX_FUNCTION || d->kind == LFX_PROTOTYPE)
        return false;
    if (listed->is_rigid ||
        (d->storage && d->storage != LFX_SYM_UNIFORM && d->storage != LFX_SYM_CONST))
        return true;
    if (d->kind == LFX_UNCLASSIFIED || has_other_layout(o, listed))
        return true;
    const uint32_t opener = opener_of(o, listed);
    if (!has_members(d))
        return d->storage == LFX_SYM_UNIFORM && opener < listed->end;
    const bool is_array_of_blocks =
        d->kind == LFX_BLOCK && text_at(o, lfx_draft_closer(o->draft, opener) + 2) == '[';
    return o->struct_kinds[name_of(o, d)] != IS_PLAIN || is_array_of_blocks;
}

void lfx_survey_structs(lfx_outliner *o) {
    const lfx_listing *listing = &o->draft->listing;
    bool any_varies = false, has_other_default = false;
    LFX_EACH (const lfx_listed, listed, listing->declarations) {
        any_varies |= has_members(listed->declaration) && listed->declaration->runs.count > 1;
        has_other_default |=
            listed->declaration->kind == LFX_UNCLASSIFIED && has_other_layout(o, listed);
    }
    if (!any_varies || has_other_default)
        return;
    o->struct_kinds = LFX_NEW(o->draft->arena, uint8_t, o->draft->symbols->spellings.count);
    o->members = LFX_NEW(o->draft->arena, uint64_t, o->draft->symbols->spellings.count);
    LFX_EACH (const lfx_listed, listed, listing->declarations) {
        const lfx_declaration *d = listed->declaration;
        const uint32_t opener = has_members(d) ? opener_of(o, listed) : listed->first;
        if (has_members(d)) {
            uint8_t *kind = &o->struct_kinds[name_of(o, d)];
            *kind |= !*kind && read_members(o, opener).count ? IS_PLAIN : IS_RIGID;
        }
        /* The cutter knows a flexible struct by its name, so no other may have that. */
        for (uint32_t at = opener; at < listed->end; at++)
            if (o->tokens[at].text == LFX_SYM_STRUCT)
                o->struct_kinds[text_at(o, at + 1)] |= IS_RIGID;
    }
    /* Backwards, since a rigid struct's members are rigid too. */
    for (uint32_t i = listing->declarations.count; i-- > 0;) {
        const lfx_listed *listed = &listing->declarations.items[i];
        if (!needs_rigid(o, listed))
            continue;
        for (uint32_t at = listed->first; at < listed->end; at++)
            if (o->struct_kinds[o->tokens[at].text] &&
                !lfx_is_declarator(o->tokens, at, listed->end))
                o->struct_kinds[o->tokens[at].text] |= IS_RIGID;
        if (has_members(listed->declaration))
            o->struct_kinds[name_of(o, listed->declaration)] |= IS_RIGID;
    }
}

static void add_form(lfx_outliner *o, lfx_flexible form, members list, const lfx_digest *digests) {
    form.identity = lfx_hash_add(form.identity, form.is_stored);
    form.first_unit = o->outline.units.count;
    for (uint32_t i = 0; i < list.count; i++) {
        lfx_digest digest = {.hash = lfx_hash_join(digests[i].hash, form.identity)};
        lfx_add_unit(o, LFX_MEMBER_UNIT, digest, list.items[i].first, list.items[i].end);
    }
    LFX_PUSH(o->draft->arena, o->outline.flexibles, form);
}

static bool may_be_flexible(const lfx_outliner *o, const lfx_listed *listed) {
    const lfx_declaration *d = listed->declaration;
    if (!o->struct_kinds || !has_members(d) || o->struct_kinds[name_of(o, d)] != IS_PLAIN)
        return false;
    for (uint32_t at = listed->first; at < listed->end; at++)
        if (o->struct_kinds[o->tokens[at].text] & IS_FLEXIBLE)
            return true;
    return d->runs.count > 1;
}

bool lfx_outline_members(lfx_outliner *o, const lfx_listed *listed, lfx_digest *digest) {
    if (!may_be_flexible(o, listed))
        return false;
    const lfx_declaration *d = listed->declaration;
    const lfx_symbol name = name_of(o, d);
    const uint32_t opener = opener_of(o, listed), closer = lfx_draft_closer(o->draft, opener);
    const members list = read_members(o, opener);
    lfx_flexible form = {lfx_spelling(o->draft->symbols, name),
                         lfx_hash_add(lfx_position_of(o, opener), name), .count = list.count};
    lfx_digest type = {.hash = lfx_hash_join(o->setting, form.identity)};
    lfx_digest_tokens(o, &type, listed->first, opener);

    lfx_digest *digests = LFX_NEW(o->draft->arena, lfx_digest, list.count);
    lfx_hash version = {0};
    for (uint32_t i = 0; i < list.count; i++) {
        digests[i] = type;
        lfx_digest_tokens(o, &digests[i], list.items[i].first, list.items[i].type_end);
        lfx_digest_tokens(o, &digests[i], list.items[i].name, list.items[i].end);
        version = lfx_hash_add(lfx_hash_join(version, digests[i].hash), digests[i].versions);
    }
    const bool is_nameless = d->kind == LFX_BLOCK && text_at(o, closer + 1) == ';';
    for (uint32_t i = 0; i < list.count; i++) {
        if (is_nameless)
            lfx_bind(o, text_at(o, list.items[i].name), digests[i]);
        else
            o->members[text_at(o, list.items[i].name)] += digests[i].hash.low;
    }
    if (d->kind != LFX_BLOCK)
        add_form(o, form, list, digests);
    form.is_stored = true;
    add_form(o, form, list, digests);

    type.versions = version.low | 1;
    o->struct_kinds[name] |= IS_FLEXIBLE;
    lfx_bind(o, name, type);
    LFX_LAST(o->bindings).is_flexible = true;
    *digest = type;
    lfx_digest_tokens(o, digest, closer, listed->end);
    lfx_digest variable = *digest;
    variable.hash = lfx_key_of(*digest);
    for (uint32_t i = d->defines_struct; !is_nameless && i < d->names.count; i++)
        lfx_bind(o, o->draft->shader->scan.tokens.items[d->names.items[i]].text, variable);
    return true;
}
