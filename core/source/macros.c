/* macros.c: the macro table, which holds each name's definitions by key set. */
#include "source/scanner.h"

#include <string.h>

#include "keys/walks.h"

/* The lexer has no token for `...`, which only a macro's parameters hold. */
static bool starts_with_dots(lfx_line line) {
    return line.count >= 3 && line.items[0].text == '.' && line.items[1].text == '.' &&
           line.items[2].text == '.';
}

static bool parse_parameters(lfx_scanner *s, lfx_line *rest, lfx_macro *macro) {
    uint32_t at = 1;
    for (bool more = at < rest->count && rest->items[at].text != ')'; more;) {
        const bool is_named = at < rest->count && rest->items[at].kind == LFX_NAME;
        macro->is_variadic = starts_with_dots(lfx_line_after(*rest, at + is_named));
        if (!is_named && !macro->is_variadic)
            return false;
        const lfx_symbol name =
            is_named ? rest->items[at].text : lfx_intern(s->symbols, lfx_span_of("__VA_ARGS__"));
        if (lfx_words_have(macro->parameters, name))
            return false;
        LFX_PUSH(s->scratch, macro->parameters, name);
        at += is_named + (macro->is_variadic ? 3 : 0);
        more = !macro->is_variadic && at < rest->count && rest->items[at].text == ',';
        at += more;
    }
    bool closed = at < rest->count && rest->items[at].text == ')';
    *rest = lfx_line_after(*rest, at + 1);
    return closed;
}

/* Whether `0 && BODY` could be other than 0. Pasting '|' to '|' gives `||`. */
static bool is_loose(lfx_line body) {
    int depth = 0;
    LFX_EACH (const lfx_token, token, body) {
        depth += (token->text == '(') - (token->text == ')');
        const bool splits = token->text == LFX_SYM_OR || token->text == '?';
        if (depth < 0 || (depth == 0 && (splits || token->text == LFX_SYM_PASTE)))
            return true;
    }
    return false;
}

const lfx_macro *lfx_macro_parse(lfx_scanner *s, lfx_line words, lfx_set set, lfx_place place) {
    const char *name = lfx_spelling(s->symbols, words.items[0].text);
    lfx_macro *macro = LFX_NEW(s->scratch, lfx_macro, 1);
    lfx_line body = lfx_line_after(words, 1);
    if (body.count && body.items[0].text == '(' && !(body.items[0].flags & LFX_AFTER_SPACE)) {
        macro->kind = LFX_FUNCTION_MACRO;
        if (!parse_parameters(s, &body, macro)) {
            lfx_fault(s, set, place,
                      macro->is_variadic
                          ? "'...' must end the parameters of macro '%s', as in %s(a, ...)"
                          : "the parameters of macro '%s' must be different names, as in %s(a, b)",
                      name, name);
            return NULL;
        }
    }
    if (body.count &&
        (body.items[0].text == LFX_SYM_PASTE || LFX_LAST(body).text == LFX_SYM_PASTE)) {
        lfx_fault(s, set, place, "'##' cannot start or end macro '%s'", name);
        return NULL;
    }
    LFX_EACH (const lfx_token, token, body)
        macro->pastes |= token->text == LFX_SYM_PASTE || token->text == '#';
    if (is_loose(body))
        s->has_loose_macro = lfx_set_or(s->space, s->has_loose_macro, set);
    macro->body = body;
    return macro;
}

static bool same_macro(const lfx_macro *a, const lfx_macro *b) {
    if (!a || !b)
        return a == b;
    if (a->kind != b->kind || a->line_offset != b->line_offset || a->body.count != b->body.count ||
        a->parameters.count != b->parameters.count || a->is_variadic != b->is_variadic)
        return false;
    for (uint32_t i = 0; i < a->parameters.count; i++)
        if (a->parameters.items[i] != b->parameters.items[i])
            return false;
    for (uint32_t i = 0; i < a->body.count; i++)
        if (a->body.items[i].text != b->body.items[i].text)
            return false;
    return true;
}

static void set_number(lfx_scanner *s, const char *name, int number, lfx_set set) {
    const char *text = number ? lfx_format(s->scratch, "%d", number) : NULL;
    lfx_macro_set_text(s, &(lfx_predefined){.name = name, .text = text, .set = set});
}

static void set_extension(lfx_scanner *s, lfx_symbol name, lfx_version version, lfx_set set) {
    const char *spelling = lfx_spelling(s->symbols, name);
    const char *missing = s->desc->missing_extensions;
    const bool is_missing = missing && strstr(missing, lfx_format(s->scratch, " %s ", spelling));
    set_number(s, spelling, !is_missing && s->desc->has_extension(spelling, version), set);
}

static bool follows_version(const char *name) {
    return strcmp(name, "GL_ES") == 0 || strcmp(name, "GL_FRAGMENT_PRECISION_HIGH") == 0 ||
           strcmp(name, "GL_core_profile") == 0 || strcmp(name, "GL_compatibility_profile") == 0;
}

lfx_meanings *lfx_macro_slot_of(lfx_scanner *s, lfx_symbol name) {
    LFX_RESERVE(s->scratch, s->macros, name + 1);
    if (!s->macros.items[name].seen) {
        s->macros.items[name].seen = true;
        /* Asking the compiler starts it, so only names that the source uses are asked about. */
        const char *spelling = lfx_spelling(s->symbols, name);
        if (s->desc->has_extension && lfx_starts_with(spelling, "GL_") &&
            !follows_version(spelling)) {
            LFX_PUSH(s->scratch, s->extensions, name);
            LFX_EACH (const lfx_version_set, entry, s->scan->versions)
                set_extension(s, name, entry->version, entry->set);
        }
    }
    return &s->macros.items[name].meanings;
}

void lfx_macro_set(lfx_scanner *s, lfx_symbol name, lfx_meaning meaning) {
    lfx_meanings *meanings = lfx_macro_slot_of(s, name);
    bool needs_entry = meaning.macro || meaning.reads.count;
    s->macros.items[name].is_summed_up = false;
    /* The values of a key, which may be very many, replace nothing. */
    lfx_set *touched = &s->macros.items[name].touched;
    bool is_new_ground = !lfx_set_meets(s->space, *touched, meaning.set);
    *touched = lfx_set_or(s->space, *touched, meaning.set);
    if (is_new_ground && meaning.reads.count && meaning.set != LFX_EMPTY) {
        LFX_PUSH(s->scratch, *meanings, meaning);
        return;
    }
    uint32_t kept = 0;
    LFX_EACH (lfx_meaning, old, *meanings) {
        if (needs_entry && !old->reads.count && !meaning.reads.count &&
            same_macro(old->macro, meaning.macro)) {
            old->set = lfx_set_or(s->space, old->set, meaning.set);
            needs_entry = false;
        } else {
            old->set = lfx_set_minus(s->space, old->set, meaning.set);
        }
        if (old->set != LFX_EMPTY)
            meanings->items[kept++] = *old;
    }
    meanings->count = kept;
    if (needs_entry && meaning.set != LFX_EMPTY)
        LFX_PUSH(s->scratch, *meanings, meaning);
}

void lfx_macro_set_text(lfx_scanner *s, const lfx_predefined *predefined) {
    const char *line =
        lfx_format(s->scratch, "%s %s", predefined->name, predefined->text ? predefined->text : "");
    lfx_line words = lfx_lex(s->scratch, s->symbols, lfx_span_of(line));
    if (!words.count)
        return;
    lfx_meaning meaning = {.set = predefined->set,
                           .reads = predefined->reads,
                           .unlisted = predefined->unlisted,
                           .is_key = predefined->is_key};
    if (predefined->text)
        meaning.macro = lfx_macro_parse(s, words, predefined->set, s->scan->file);
    if (predefined->unbuilt_text) {
        lfx_macro *unbuilt = LFX_NEW(s->scratch, lfx_macro, 1);
        unbuilt->body = lfx_lex(s->scratch, s->symbols, lfx_span_of(predefined->unbuilt_text));
        meaning.unbuilt = unbuilt;
    }
    lfx_macro_set(s, words.items[0].text, meaning);
}

/* A flag is 1, and sources turn one on with a bare `#define FOG`. */
static bool repeats(const lfx_scanner *s, const lfx_macro *key, const lfx_macro *macro) {
    const bool is_one =
        key->body.count == 1 && strcmp(lfx_spelling(s->symbols, key->body.items[0].text), "1") == 0;
    return same_macro(key, macro) ||
           (is_one && macro->kind == LFX_OBJECT_MACRO && !macro->body.count);
}

void lfx_macro_check_key(lfx_scanner *s, const lfx_token *name, const lfx_macro *macro, lfx_set set,
                         lfx_place place) {
    lfx_set overridden = LFX_EMPTY, repeated = LFX_EMPTY;
    LFX_EACH (const lfx_meaning, old, *lfx_macro_slot_of(s, name->text)) {
        if (!old->is_key || !old->macro)
            continue;
        lfx_set *kind = set != LFX_ALL && repeats(s, old->macro, macro) ? &repeated : &overridden;
        *kind = lfx_set_or(s->space, *kind, lfx_set_and(s->space, old->set, set));
    }
    /* What stands in for a value that is not built may be the same, where the value is not. */
    if (repeated != LFX_EMPTY)
        lfx_macro_look(s, name, LFX_FOR_VALUE, repeated);
    const char *spelling = lfx_spelling(s->symbols, name->text);
    if (overridden != LFX_EMPTY)
        lfx_fault(s, overridden, place,
                  "%s is a key, and this would replace the value that was asked for; put it inside "
                  "'#ifndef %s' for a default, or write '#undef %s' first",
                  spelling, spelling, spelling);
}

void lfx_macro_set_version(lfx_scanner *s, lfx_version version, lfx_set set) {
    bool listed = false;
    LFX_EACH (lfx_version_set, entry, s->scan->versions) {
        bool same = memcmp(&entry->version, &version, sizeof version) == 0;
        entry->set = (same ? lfx_set_or : lfx_set_minus)(s->space, entry->set, set);
        listed |= same;
    }
    if (!listed)
        LFX_PUSH(s->sources->arena, s->scan->versions, (lfx_version_set){version, set});

    set_number(s, "__VERSION__", version.number, set);
    set_number(s, "GL_ES", version.es, set);
    set_number(s, "GL_FRAGMENT_PRECISION_HIGH", version.es || version.number >= 130, set);
    set_number(s, "GL_core_profile", !version.es && version.number >= 150, set);
    set_number(s, "GL_compatibility_profile", version.compatibility, set);
    LFX_EACH (lfx_symbol, name, s->extensions)
        set_extension(s, *name, version, set);
}

static void note_reading(lfx_scanner *s, const lfx_token *name, lfx_use use, uint32_t key,
                         lfx_set set) {
    lfx_scan *scan = s->scan;
    const lfx_place at = name->place;
    const uint32_t identity[] = {name->text, at.inclusion, at.line, at.column, use, key};
    uint32_t number =
        lfx_table_add(s->scratch, &s->readings, lfx_hash_bytes(identity, sizeof identity),
                      scan->readings.count + 1);
    if (number > scan->readings.count)
        LFX_PUSH(s->sources->arena, scan->readings,
                 (lfx_reading){name->text, at, use, key, LFX_EMPTY});
    lfx_reading *reading = &scan->readings.items[number - 1];
    reading->set = lfx_set_or(s->space, reading->set, set);
}

static void sum_up(lfx_scanner *s, lfx_macro_slot *slot) {
    const uint32_t count = slot->meanings.count;
    lfx_words sets = {0}, has_macro = {0}, keys = {0};
    lfx_spend(s, count / 8);
    LFX_EACH (const lfx_meaning, meaning, slot->meanings) {
        LFX_PUSH(s->scratch, sets, meaning->set);
        LFX_PUSH(s->scratch, has_macro, meaning->macro != NULL);
        LFX_EACH (const uint32_t, key, meaning->reads) {
            if (!lfx_words_have(keys, *key))
                LFX_PUSH(s->scratch, keys, *key);
        }
    }
    slot->index = lfx_set_index(s->space, sets.items, count);
    slot->defined = lfx_set_relabel(s->space, slot->index, has_macro);
    slot->reads.count = 0;
    lfx_words reads_key = has_macro;
    LFX_EACH (const uint32_t, key, keys) {
        for (uint32_t i = 0; i < count; i++)
            reads_key.items[i] = lfx_words_have(slot->meanings.items[i].reads, *key);
        LFX_PUSH(s->scratch, slot->reads,
                 (lfx_key_read){*key, lfx_set_relabel(s->space, slot->index, reads_key)});
    }
    slot->is_summed_up = true;
}

const lfx_macro_slot *lfx_macro_look(lfx_scanner *s, const lfx_token *name, lfx_use use,
                                     lfx_set set) {
    if (!lfx_macro_slot_of(s, name->text)->count && use != LFX_FOR_TEXT && set != LFX_EMPTY)
        note_reading(s, name, use, LFX_NO_KEY, set);
    lfx_macro_slot *slot = &s->macros.items[name->text];
    if (!slot->is_summed_up)
        sum_up(s, slot);
    lfx_spend(s, slot->meanings.count / 64);
    LFX_EACH (const lfx_key_read, read, slot->reads) {
        lfx_set part = lfx_set_and(s->space, read->set, set);
        if (part != LFX_EMPTY) {
            s->scan->reads[read->key] = lfx_set_or(s->space, s->scan->reads[read->key], part);
            note_reading(s, name, use, read->key, part);
        }
    }
    return slot;
}

lfx_meanings lfx_macro_read(lfx_scanner *s, const lfx_token *name, lfx_use use, lfx_set set) {
    const lfx_macro_slot *slot = lfx_macro_look(s, name, use, set);
    bool *occurs = LFX_NEW(s->scratch, bool, slot->meanings.count + 1);
    lfx_set_leaves(s->space, s->scratch, slot->index, set, occurs);
    lfx_meanings found = {0};
    LFX_EACH (const lfx_meaning, meaning, slot->meanings) {
        if (meaning->macro && occurs[meaning - slot->meanings.items + 1])
            LFX_PUSH(s->scratch, found,
                     (lfx_meaning){.set = lfx_set_and(s->space, meaning->set, set),
                                   .macro = meaning->macro});
    }
    lfx_set rest = lfx_set_minus(s->space, set, slot->defined);
    if (rest != LFX_EMPTY)
        LFX_PUSH(s->scratch, found, (lfx_meaning){.set = rest});
    return found;
}

const lfx_token *lfx_macro_numeral(lfx_scanner *s, const lfx_macro *macro) {
    enum { MOST_NAMES = 8 };
    for (int names = 0; names < MOST_NAMES; names++) {
        if (!macro || macro->kind != LFX_OBJECT_MACRO)
            return NULL;
        const lfx_line body = macro->body;
        const bool is_wrapped =
            body.count == 3 && body.items[0].text == '(' && body.items[2].text == ')';
        const lfx_token *only = body.count == 1 || is_wrapped ? &body.items[is_wrapped] : NULL;
        if (!only || only->kind != LFX_NAME)
            return only && only->kind == LFX_NUMERAL ? only : NULL;
        const lfx_meanings next = *lfx_macro_slot_of(s, only->text);
        if (next.count != 1 || next.items[0].set != LFX_ALL || next.items[0].reads.count)
            return NULL;
        macro = next.items[0].macro;
    }
    return NULL;
}

lfx_set lfx_macro_defined(lfx_scanner *s, const lfx_token *name, lfx_set set) {
    return lfx_set_and(s->space, lfx_macro_look(s, name, LFX_FOR_PRESENCE, set)->defined, set);
}
