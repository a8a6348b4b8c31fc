/* scan.c: walks the lines of a file and its includes, keeping the guard of the current branch. */
#include "source/scanner.h"

typedef struct conditional {
    lfx_set outer;
    lfx_set untaken; /* where no branch so far has held */
    lfx_place opening;
    lfx_line directive; /* of the current branch */
    bool has_else;
} conditional;

typedef struct reading {
    uint32_t file, inclusion, depth;
    lfx_set set; /* empty while skipping */
    LFX_VEC(conditional) open;
    lfx_set whole;
} reading;

static void read_file(lfx_scanner *s, uint32_t file, lfx_place from, lfx_set set, uint32_t depth);

/* Text waits until a directive could change its meaning, so a call's arguments may hold an #if. */
static void expand_pending(lfx_scanner *s) {
    lfx_items done = lfx_expand(s, s->pending, false);
    s->pending = (lfx_items){0};
    for (const lfx_item *item = done.first; item; item = item->next)
        lfx_emit(s, item->token, item->set);
}

/* A set that no allowed assignment reaches is left unread, and so becomes unknown. */
static lfx_set worth_reading(lfx_scanner *s, lfx_set set) {
    if (lfx_set_meets(s->space, set, s->desc->allowed))
        return set;
    s->scan->known = lfx_set_minus(s->space, s->scan->known, set);
    return LFX_EMPTY;
}

static lfx_set where_holds(lfx_scanner *s, lfx_line line, lfx_place place, lfx_set set) {
    lfx_symbol kind = line.items[1].text;
    lfx_line words = lfx_line_after(line, 2);
    if (set == LFX_EMPTY || kind == LFX_SYM_ELSE)
        return set;
    if (kind == LFX_SYM_IF || kind == LFX_SYM_ELIF)
        return lfx_condition(s, lfx_items_of(s, words, place.inclusion, set), set, place);
    if (!words.count || words.items[0].kind != LFX_NAME) {
        lfx_fault(s, set, place, "#%s needs a macro's name", lfx_spelling(s->symbols, kind));
        return LFX_EMPTY;
    }
    if (words.count > 1 && words.items[1].text != ';')
        lfx_fault(s, set, place, "#%s tests one name; for more, write #if defined(A) && defined(B)",
                  lfx_spelling(s->symbols, kind));
    lfx_token name = words.items[0];
    name.place.inclusion = place.inclusion;
    lfx_set defined = lfx_macro_defined(s, &name, set);
    return kind == LFX_SYM_IFDEF ? defined : lfx_set_minus(s->space, set, defined);
}

static void start_branch(lfx_scanner *s, reading *r, lfx_line line, lfx_place place) {
    conditional *c = &LFX_LAST(r->open);
    lfx_set holds = where_holds(s, line, place, worth_reading(s, c->untaken));
    c->untaken = lfx_set_minus(s->space, c->untaken, holds);
    c->directive = line;
    r->set = worth_reading(s, holds);
}

static void next_branch(lfx_scanner *s, reading *r, lfx_line line, lfx_place place) {
    lfx_symbol kind = line.items[1].text;
    const char *name = lfx_spelling(s->symbols, kind);
    if (!r->open.count) {
        lfx_fault(s, r->whole, place, "this #%s has no #if before it in this file", name);
        return;
    }
    conditional *c = &LFX_LAST(r->open);
    if (r->set != LFX_EMPTY)
        LFX_PUSH(s->sources->arena, s->scan->branches,
                 (lfx_branch){c->directive, r->inclusion, place.line});
    if (kind == LFX_SYM_ENDIF) {
        r->set = c->outer;
        r->open.count--;
        return;
    }
    if (c->has_else)
        lfx_fault(s, r->whole, place, "this #%s comes after the #else of the #if on line %u", name,
                  c->opening.line);
    if (kind == LFX_SYM_ELSE && line.count > 2 && line.items[2].text == LFX_SYM_IF)
        lfx_fault(s, c->outer, place, "'#else if' is not a directive; write #elif");
    c->has_else |= kind == LFX_SYM_ELSE;
    start_branch(s, r, line, place);
}

static void include_file(lfx_scanner *s, const reading *r, uint32_t file, lfx_place place,
                         lfx_set set) {
    LFX_RESERVE(s->scratch, s->once, file + 1);
    set = worth_reading(s, lfx_set_minus(s->space, set, s->once.items[file]));
    if (set == LFX_EMPTY)
        return;
    s->current = place;
    if (r->depth == LFX_MAX_INCLUDE_DEPTH)
        lfx_give_up("includes nest past the limit of %d; if '%s' includes itself, give it "
                    "#pragma once",
                    LFX_MAX_INCLUDE_DEPTH, s->sources->files.items[file].path);
    read_file(s, file, place, set, r->depth + 1);
}

static void include_words(lfx_scanner *s, const reading *r, lfx_line words, lfx_place place,
                          lfx_set set) {
    const char *composed = lfx_composed_path(s->sources, words);
    const char *name = composed ? composed : lfx_include_name(s->sources, words);
    if (!name && words.count == 1 && words.items[0].kind == LFX_NAME) {
        const char *slot = lfx_spelling(s->symbols, words.items[0].text);
        lfx_fault(s, set, place,
                  "nothing fills '#include %s'; give the effect Compose = { %s = \"file\" }", slot,
                  slot);
    } else if (!name) {
        lfx_fault(s, set, place, "#include needs \"file\", <file> or a name from Compose");
    } else {
        uint32_t file = composed ? lfx_sources_open(s->sources, composed)
                                 : lfx_sources_find(s->sources, r->file, name);
        const char *meant = file ? NULL : lfx_sources_other_case(s->sources, r->file, name);
        if (file)
            include_file(s, r, file, place, set);
        else if (meant)
            lfx_fault(s, set, place, "cannot find '%s'; letter case counts, and the file is '%s'",
                      name, meant);
        else
            lfx_fault(s, set, place,
                      "cannot find '%s' beside this file, in include_dirs or in the project's root",
                      name);
    }
}

static void include(lfx_scanner *s, const reading *r, lfx_line words, lfx_place place) {
    if (lfx_composed_path(s->sources, words) || lfx_include_name(s->sources, words)) {
        include_words(s, r, words, place, r->set);
        return;
    }
    lfx_items expanded = lfx_expand(s, lfx_items_of(s, words, r->inclusion, r->set), false);
    lfx_words parts = lfx_items_parts(s, expanded.first, r->set);
    LFX_EACH (const lfx_set, part, parts)
        include_words(s, r, lfx_items_line(s, expanded.first, *part), place, *part);
}

static void read_directive(lfx_scanner *s, reading *r, lfx_line line) {
    lfx_place place = line.items[0].place, end = LFX_LAST(line).place;
    place.inclusion = r->inclusion;
    if (end.line == place.line && end.column >= place.column)
        place.length = end.column + end.length - place.column;
    s->current = place;

    lfx_symbol kind = line.items[1].text;
    if (kind == LFX_SYM_IF || kind == LFX_SYM_IFDEF || kind == LFX_SYM_IFNDEF) {
        LFX_PUSH(s->scratch, r->open,
                 (conditional){.outer = r->set, .untaken = r->set, .opening = place});
        start_branch(s, r, line, place);
    } else if (kind == LFX_SYM_ELIF || kind == LFX_SYM_ELSE || kind == LFX_SYM_ENDIF) {
        next_branch(s, r, line, place);
    } else if (r->set != LFX_EMPTY) {
        expand_pending(s);
        if (kind == LFX_SYM_INCLUDE)
            include(s, r, lfx_line_after(line, 2), place);
        else
            lfx_directive(s, lfx_line_after(line, 1), place, r->set);
    }
}

static void read_lines(lfx_scanner *s, reading *r, lfx_line tokens) {
    uint8_t flags = LFX_AFTER_DIRECTIVE;
    for (uint32_t at = 0; at < tokens.count; at++) {
        lfx_token token = tokens.items[at];
        token.place.inclusion = r->inclusion;
        if (token.text == '#' && (token.flags & LFX_STARTS_LINE)) {
            lfx_line line = lfx_line_at(tokens, at);
            if (line.count > 1)
                read_directive(s, r, line);
            at += line.count - 1;
            flags = LFX_AFTER_DIRECTIVE;
        } else if (token.kind == LFX_OPEN_COMMENT) {
            lfx_fault(s, r->whole, token.place, "this comment never ends");
            r->open.count = 0;
        } else if (r->set != LFX_EMPTY) {
            token.flags |= flags;
            flags = 0;
            lfx_items_add(s, &s->pending, token, r->set, NULL);
        }
    }
    expand_pending(s);
    LFX_EACH (const conditional, c, r->open)
        lfx_fault(s, r->whole, c->opening, "this conditional has no #endif in this file");
}

/* Swaps in new meanings for a name, and returns the old ones. */
static lfx_meanings swap_meanings(lfx_scanner *s, lfx_symbol name, lfx_meanings meanings) {
    lfx_meanings *slot = lfx_macro_slot_of(s, name), old = *slot;
    *slot = meanings;
    s->macros.items[name].is_summed_up = false;
    return old;
}

static void read_file(lfx_scanner *s, uint32_t file, lfx_place from, lfx_set set, uint32_t depth) {
    static const lfx_macro plain_line = {.kind = LFX_LINE_MACRO};
    const lfx_file source = s->sources->files.items[file];
    if (source.problem) {
        lfx_fault(s, set, from.inclusion ? from : s->scan->file, "cannot read '%s': %s",
                  source.path, source.problem);
        return;
    }
    lfx_spend(s, 16 + source.tokens.count / 16);
    LFX_RESERVE(s->scratch, s->once, file + 1);
    reading r = {.file = file, .depth = depth, .set = set, .whole = set};
    r.inclusion = depth ? lfx_sources_include(s->sources, file, from) : s->scan->file.inclusion;

    /* A #line lasts to the end of its own file. */
    lfx_meanings lines = swap_meanings(s, LFX_SYM_LINE_MACRO, (lfx_meanings){0});
    lfx_meanings files = swap_meanings(s, LFX_SYM_FILE_MACRO, (lfx_meanings){0});
    lfx_macro_set(s, LFX_SYM_LINE_MACRO, (lfx_meaning){.set = LFX_ALL, .macro = &plain_line});
    lfx_macro_set_text(s, &(lfx_predefined){.name = "__FILE__", .text = "0", .set = LFX_ALL});
    read_lines(s, &r, source.tokens);
    swap_meanings(s, LFX_SYM_LINE_MACRO, lines);
    swap_meanings(s, LFX_SYM_FILE_MACRO, files);
}

static void scan_all(void *context) {
    lfx_scanner *s = context;
    lfx_macro_set_version(s, s->desc->version, LFX_ALL);
    LFX_EACH (const lfx_predefined, macro, s->desc->macros)
        lfx_macro_set_text(s, macro);
    read_file(s, s->desc->file, (lfx_place){0}, LFX_ALL, 0);
}

void lfx_scan_file(lfx_sources *sources, lfx_space *space, lfx_arena *scratch,
                   const lfx_scan_desc *desc, lfx_scan *scan) {
    *scan = (lfx_scan){
        .file = {.inclusion = lfx_sources_include(sources, desc->file, (lfx_place){0})},
        .known = LFX_ALL,
        .reads = LFX_NEW(sources->arena, lfx_set, space->key_count),
    };
    lfx_scanner s = {.scratch = scratch,
                     .sources = sources,
                     .symbols = &sources->symbols,
                     .space = space,
                     .desc = desc,
                     .scan = scan,
                     .current = scan->file};
    lfx_failure failure;
    if (lfx_guard(scan_all, &s, &failure))
        return;
    const char *message = lfx_string(sources->arena, lfx_span_of(failure.message));
    LFX_PUSH(sources->arena, scan->diags,
             (lfx_diag){.place = s.current, .message = message, .when = LFX_ALL});
    scan->known = LFX_EMPTY;
}
