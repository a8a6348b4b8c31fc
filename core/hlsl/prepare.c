/* prepare.c: the edits that make glslang take a simplified variant. Registers and offsets become
 * hints, since glslang would hold them to Vulkan's rules. */
#include <stdlib.h>
#include <string.h>

#include "hlsl/expressions.h"
#include "hlsl/hlsl.h"
#include "hlsl/ports.h"

static bool is_numbered(const char *word, const char *letters) {
    return word[0] && strchr(letters, word[0] | ' ') && word[1] >= '0' && word[1] <= '9';
}

static uint32_t number_in(const char *digits) {
    return (uint32_t)strtoul(digits, NULL, 10);
}

/* `at` is the parenthesis of `register(t1, space2)` or of `packoffset(c1.y)`. */
static void note_place(lfx_draft *draft, uint32_t at, const char *owner, const char *name) {
    const bool is_offset = lfx_text_at(draft, at - 1) == LFX_SYM_PACKOFFSET;
    for (const uint32_t closer = lfx_draft_closer(draft, at); at < closer; at++) {
        const char *word = lfx_draft_spelling(draft, at), *next = lfx_draft_spelling(draft, at + 2);
        const lfx_symbol joint = lfx_text_at(draft, at + 1);
        if (is_offset && is_numbered(word, "c")) {
            static const char components[] = "xyzwrgba";
            const char *component = joint == '.' ? strchr(components, next[0]) : NULL;
            const uint32_t further = component ? (uint32_t)(component - components) % 4 : 0;
            lfx_add_hint(draft, LFX_HINT_OFFSET, owner, name,
                         number_in(word + 1) * 16 + further * 4);
        } else if (is_numbered(word, "btsu")) {
            lfx_add_hint(draft, LFX_HINT_BINDING, "", name,
                         number_in(word + 1) + (joint == '[' ? number_in(next) : 0));
        } else if (lfx_starts_with(word, "space")) {
            lfx_add_hint(draft, LFX_HINT_SET, "", name, number_in(word + strlen("space")));
        }
    }
}

/* Notes and drops what stands between a name and its initialiser, or its brace. */
static void note_places(lfx_draft *draft, uint32_t at, const char *owner, const char *name) {
    while (lfx_text_at(draft, at) == ':' && lfx_text_at(draft, at + 2) == '(') {
        const uint32_t end = lfx_draft_closer(draft, at + 2) + 1;
        note_place(draft, at + 2, owner, name);
        lfx_drop_tokens(draft, at, end);
        at = end;
    }
}

static void note_binding(lfx_draft *draft, uint32_t first, const char *name) {
    const uint32_t at = lfx_find_attribute(draft, first, "binding");
    if (!at)
        return;
    const bool has_set = lfx_text_at(draft, at + 3) == ',';
    lfx_add_hint(draft, LFX_HINT_BINDING, "", name, number_in(lfx_draft_spelling(draft, at + 2)));
    lfx_add_hint(draft, LFX_HINT_SET, "", name,
                 has_set ? number_in(lfx_draft_spelling(draft, at + 4)) : 0);
}

/* The first hint stands. */
static void note_slots(lfx_draft *draft, const lfx_hlsl_options *options, uint32_t first,
                       uint32_t name, uint32_t places) {
    const char *spelling = lfx_draft_spelling(draft, name);
    if (!options->prefers_registers)
        note_binding(draft, first, spelling);
    note_places(draft, places, "", spelling);
}

/* glslang loses a matrix's order in a typedef, and in the struct of a ConstantBuffer. */
static void note_type(lfx_draft *draft, const lfx_declarator *it, const char *owner) {
    const char *name = lfx_draft_spelling(draft, it->name);
    const lfx_numeric type = lfx_numeric_at(draft, it->type);
    if (type.scalar && strcmp(type.scalar, "bool") == 0)
        lfx_add_hint(draft, LFX_HINT_BOOL, owner, name, 0);
    if (type.order)
        lfx_add_hint(draft, LFX_HINT_ROW_MAJOR, owner, name, type.order == LFX_SYM_ROW_MAJOR);
}

static void note_members(lfx_draft *draft, const lfx_listed *listed, const char *owner) {
    const lfx_declarators members = lfx_members_of(draft, listed);
    LFX_EACH (const lfx_declarator, member, members) {
        note_type(draft, member, owner);
        note_places(draft, member->sizes_end, owner, lfx_draft_spelling(draft, member->name));
        if (member->value && listed->declaration->kind == LFX_BLOCK)
            lfx_drop_tokens(draft, member->value - 1, member->end);
    }
}

static void move_initialiser(lfx_draft *draft, const lfx_listed *listed, const lfx_declarator *it,
                             bool keep_defaults) {
    const bool defines_struct = lfx_text_at(draft, it->type_end - 1) == '}';
    if (keep_defaults && !defines_struct)
        lfx_draft_add_after(draft, listed->end - 1,
                            lfx_format(draft->arena, "static %s " LFX_DEFAULT_PREFIX "%s = %s;",
                                       lfx_draft_words(draft, it->type, it->type_end),
                                       lfx_draft_words(draft, it->name, it->sizes_end),
                                       lfx_draft_words(draft, it->value, it->end)));
    lfx_drop_tokens(draft, it->value - 1, it->end);
}

static void prepare_uniforms(lfx_draft *draft, const lfx_listed *listed,
                             const lfx_hlsl_options *options) {
    const lfx_declarators names = lfx_read_declarators(draft, listed->first, listed->end, false);
    LFX_EACH (const lfx_declarator, it, names) {
        note_type(draft, it, LFX_GATHERED_BLOCK);
        note_slots(draft, options, it->first, it->name, it->sizes_end);
        if (it->value)
            move_initialiser(draft, listed, it, options->keep_defaults);
        /* The block of a ConstantBuffer<S> has the members of S, and the buffer's name. */
        const lfx_listed *held =
            lfx_text_at(draft, it->type + 1) == '<' ? lfx_struct_named(draft, it->type + 2) : NULL;
        if (held)
            note_members(draft, held, lfx_draft_spelling(draft, it->name));
    }
}

static void prepare_declaration(lfx_draft *draft, const lfx_listed *listed,
                                const lfx_hlsl_options *options) {
    const lfx_declaration *d = listed->declaration;
    const uint32_t word = lfx_draft_skip_sizes(draft, listed->first);
    if (d->kind == LFX_BLOCK) {
        note_slots(draft, options, listed->first, word + 1, word + 2);
        note_members(draft, listed, lfx_draft_spelling(draft, word + 1));
    }
    if (d->kind != LFX_VARIABLES)
        return;
    if (d->defines_struct)
        note_members(draft, listed,
                     lfx_spelling(draft->symbols, draft->shader->scan.tokens.items[d->type].text));
    if (d->storage == LFX_SYM_UNIFORM)
        prepare_uniforms(draft, listed, options);
    if (!d->storage && d->names.count > d->defines_struct)
        draft->edits[word].text =
            lfx_format(draft->arena, "static %s", lfx_draft_word(draft, word));
}

void lfx_prepare_hlsl(lfx_draft *draft, const lfx_hlsl_options *options) {
    lfx_reword_expressions(draft);
    LFX_EACH (const lfx_listed, listed, draft->listing.declarations)
        prepare_declaration(draft, listed, options);
    lfx_spell_ports(draft, *(const lfx_ports *)draft->findings);
    if (options->epilogue && lfx_draft_declaration(draft, "gl_Position"))
        draft->edits[draft->listing.tokens.count - 1].text =
            lfx_format(draft->arena, "%s }", options->epilogue);
}
