/* directives.c: the directives that neither branch nor read another file. */
#include "source/scanner.h"

#include <stdlib.h>
#include <string.h>

bool lfx_version_parse(const char *text, lfx_version *version) {
    static const uint16_t desktop[] = {110, 120, 130, 140, 150, 330, 400,
                                       410, 420, 430, 440, 450, 460};
    char *profile;
    long number = strtol(text, &profile, 10);
    profile += strspn(profile, " ");
    *version = (lfx_version){.number = (uint16_t)number,
                             .es = number == 100 || strcmp(profile, "es") == 0,
                             .compatibility = strcmp(profile, "compatibility") == 0};
    if (version->es)
        return (number == 100 || number == 300 || number == 310 || number == 320) &&
               (!*profile || strcmp(profile, "es") == 0);
    if (*profile && (number < 150 || !(version->compatibility || strcmp(profile, "core") == 0)))
        return false;
    for (size_t i = 0; i < LFX_COUNT(desktop); i++)
        if (desktop[i] == number)
            return true;
    return false;
}

const char *lfx_version_text(lfx_arena *arena, lfx_version version) {
    const char *profile = version.compatibility ? " compatibility" : "";
    return lfx_format(arena, "%d%s", version.number,
                      version.es && version.number > 100 ? " es" : profile);
}

lfx_version lfx_scan_version(const lfx_scan *scan, const lfx_space *space,
                             const lfx_value_index *values) {
    LFX_EACH (const lfx_version_set, entry, scan->versions) {
        if (lfx_set_at(space, entry->set, values))
            return entry->version;
    }
    return (lfx_version){0};
}

static void set_version(lfx_scanner *s, lfx_line words, lfx_place place, lfx_set set) {
    const char *text = lfx_line_text(s->scratch, s->symbols, words);
    lfx_version version;
    if (!lfx_version_parse(text, &version)) {
        lfx_fault(s, set, place, "GLSL has no version '%s'; try 450, 330, 300 es or 100", text);
        return;
    }
    /* Includes that stand alone in an editor often repeat the version. */
    LFX_EACH (const lfx_version_set, entry, s->scan->versions) {
        if (entry->version.number != version.number)
            lfx_fault(s,
                      lfx_set_and(s->space, lfx_set_and(s->space, entry->set, s->has_version), set),
                      place, "'#version %s' disagrees with the earlier '#version %s'", text,
                      lfx_version_text(s->scratch, entry->version));
    }
    lfx_macro_set_version(s, version, lfx_set_minus(s->space, set, s->has_version));
    s->has_version = lfx_set_or(s->space, s->has_version, set);
}

static void set_line_in(lfx_scanner *s, lfx_line words, lfx_place place, uint32_t next_line,
                        lfx_set set) {
    char *rest = NULL;
    long long number = -1;
    if (words.count == 1 || words.count == 2)
        number = strtoll(lfx_spelling(s->symbols, words.items[0].text), &rest, 10);
    if (number < 0 || number > INT32_MAX || *rest) {
        lfx_fault(s, set, place, "#line needs a line number, and then at most a file");
        return;
    }
    LFX_EACH (const lfx_version_set, entry, s->scan->versions) {
        /* Before 330, the number is that of the directive's own line. */
        bool names_own_line = !entry->version.es && entry->version.number < 330;
        lfx_macro *macro = LFX_NEW(s->scratch, lfx_macro, 1);
        *macro =
            (lfx_macro){.kind = LFX_LINE_MACRO, .line_offset = number + names_own_line - next_line};
        lfx_macro_set(s, LFX_SYM_LINE_MACRO,
                      (lfx_meaning){.set = lfx_set_and(s->space, entry->set, set), .macro = macro});
    }
    if (words.count == 2 && words.items[1].kind == LFX_NUMERAL) {
        const char *file = lfx_spelling(s->symbols, words.items[1].text);
        lfx_macro_set_text(s, &(lfx_predefined){.name = "__FILE__", .text = file, .set = set});
    }
}

static void set_line(lfx_scanner *s, lfx_line line, lfx_place place, lfx_set set) {
    lfx_items words = lfx_items_of(s, lfx_line_after(line, 1), place.inclusion, set);
    words = lfx_expand(s, words, false);
    lfx_words parts = lfx_items_parts(s, words.first, set);
    LFX_EACH (const lfx_set, part, parts)
        set_line_in(s, lfx_items_line(s, words.first, *part), place, LFX_LAST(line).place.line + 1,
                    *part);
}

static void define(lfx_scanner *s, lfx_line line, lfx_place place, lfx_set set) {
    lfx_line words = lfx_line_after(line, 1);
    if (!words.count || words.items[0].kind != LFX_NAME || words.items[0].text == LFX_SYM_DEFINED) {
        lfx_fault(s, set, place, "#%s needs a macro's name",
                  lfx_spelling(s->symbols, line.items[0].text));
        return;
    }
    lfx_meaning meaning = {.set = set};
    if (line.items[0].text == LFX_SYM_DEFINE)
        meaning.macro = lfx_macro_parse(s, words, set, place);
    lfx_token name = words.items[0];
    name.place.inclusion = place.inclusion;
    if (meaning.macro)
        lfx_macro_check_key(s, &name, meaning.macro, set, place);
    lfx_macro_set(s, name.text, meaning);
}

static void pass_on(lfx_scanner *s, lfx_line line, lfx_place place, lfx_set set) {
    lfx_text text = {0};
    LFX_EACH (const lfx_token, token, line) {
        lfx_append_string(s->scratch, &text, text.count ? " " : "#");
        lfx_append_string(s->scratch, &text, lfx_spelling(s->symbols, token->text));
    }
    lfx_symbol symbol = lfx_intern(s->symbols, lfx_text_span(&text));
    lfx_emit(s, (lfx_token){.text = symbol, .kind = LFX_DIRECTIVE, .place = place}, set);
}

void lfx_directive(lfx_scanner *s, lfx_line line, lfx_place place, lfx_set set) {
    lfx_symbol name = line.items[0].text;
    lfx_line words = lfx_line_after(line, 1);
    if (name == LFX_SYM_DEFINE || name == LFX_SYM_UNDEF) {
        define(s, line, place, set);
    } else if (name == LFX_SYM_VERSION) {
        set_version(s, words, place, set);
    } else if (name == LFX_SYM_LINE) {
        set_line(s, line, place, set);
    } else if (name == LFX_SYM_ERROR || name == LFX_SYM_WARNING) {
        const char *text = lfx_line_text(s->scratch, s->symbols, line);
        lfx_report(s, (lfx_diag){.is_warning = name == LFX_SYM_WARNING,
                                 .place = place,
                                 .message = lfx_format(s->sources->arena, "#%s", text),
                                 .when = set});
    } else if (name == LFX_SYM_PRAGMA && words.count && words.items[0].text == LFX_SYM_ONCE) {
        lfx_set *once = &s->once.items[s->sources->inclusions.items[place.inclusion].file];
        *once = lfx_set_or(s->space, *once, set);
    } else if (name == LFX_SYM_PRAGMA || name == LFX_SYM_EXTENSION) {
        pass_on(s, line, place, set);
    } else {
        lfx_fault(s, set, place, "'#%s' is not a directive", lfx_spelling(s->symbols, name));
    }
}
