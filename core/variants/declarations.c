#include "variants/declarations.h"

enum { MAX_FORKS = 4096 };

/* A declaration being read, as it stands for one set. Several readers share a declaration while
 * they differ only in how deep they are inside one bracket. */
typedef struct reader {
    lfx_declaration *declaration; /* NULL once finished */
    lfx_set set;
    uint32_t depth;
    uint32_t opening; /* the token that opened the bracket */
    bool in_initialiser;
} reader;

typedef struct splitter {
    lfx_arena *arena;
    lfx_space *space;
    const lfx_scan *scan;
    lfx_brace_test *ends_at_brace;
    lfx_place *culprit;
    lfx_set idle; /* between declarations */
    LFX_VEC(reader) readers;
    lfx_declarations finished;
} splitter;

static lfx_symbol text_at(const splitter *s, uint32_t token) {
    return s->scan->tokens.items[token].text;
}

static lfx_symbol closer_of(lfx_symbol text) {
    if (text == '(')
        return ')';
    return text == '[' || text == '{' ? text + 2 : 0;
}

/* Gives the reader a declaration of its own. */
static void unshare(splitter *s, reader *r) {
    lfx_declaration *shared = r->declaration;
    if (shared->set == r->set)
        return;
    shared->set = lfx_set_minus(s->space, shared->set, r->set);
    lfx_declaration *own = r->declaration = LFX_NEW(s->arena, lfx_declaration, 1);
    own->set = r->set;
    lfx_words_append(s->arena, &own->outline, shared->outline.items, shared->outline.count);
    LFX_EACH (const lfx_token_run, run, shared->runs) {
        if (lfx_set_meets(s->space, run->set, r->set))
            LFX_PUSH(s->arena, own->runs, *run);
    }
}

static void add_token(splitter *s, lfx_declaration *d, uint32_t token, lfx_set set) {
    uint32_t end = d->runs.count ? LFX_LAST(d->runs).first + LFX_LAST(d->runs).count : 0;
    if (d->runs.count && end == token && LFX_LAST(d->runs).set == set)
        LFX_LAST(d->runs).count++;
    else if (end <= token)
        LFX_PUSH(s->arena, d->runs, (lfx_token_run){token, 1, set});
}

static void finish(splitter *s, reader *r) {
    unshare(s, r);
    const lfx_words outline = r->declaration->outline;
    /* Most drivers let a stray semicolon pass, and glslang does not. */
    if (outline.count != 1 || text_at(s, outline.items[0]) != ';')
        LFX_PUSH(s->arena, s->finished, *r->declaration);
    s->idle = lfx_set_or(s->space, s->idle, r->set);
    r->declaration = NULL;
}

static bool is_whole(const splitter *s, const reader *r) {
    const lfx_words outline = r->declaration->outline;
    return !r->in_initialiser && text_at(s, LFX_LAST(outline)) == '{' &&
           s->ends_at_brace(s->scan->tokens.items, outline);
}

/* Whether the token changes what the reader is doing, and so must be there throughout its set. */
static bool steers(const splitter *s, const reader *r, lfx_symbol text) {
    if (r->depth)
        return text == text_at(s, r->opening) || text == closer_of(text_at(s, r->opening));
    return !r->in_initialiser || text == ',' || text == ';' || closer_of(text);
}

static void steer(splitter *s, reader *r, uint32_t token, lfx_set set) {
    lfx_symbol text = text_at(s, token);
    bool in_outline = !r->depth && (!r->in_initialiser || text == ',' || text == ';');
    if (in_outline) {
        unshare(s, r);
        LFX_PUSH(s->arena, r->declaration->outline, token);
        r->in_initialiser = text == '=';
    }
    add_token(s, r->declaration, token, set);

    if (closer_of(text)) {
        if (r->depth++ == 0)
            r->opening = token;
    } else if (r->depth) {
        if (--r->depth == 0 && is_whole(s, r))
            finish(s, r);
    } else if (text == ';' || (s->scan->tokens.items[token].kind == LFX_DIRECTIVE &&
                               r->declaration->outline.count == 1)) {
        finish(s, r);
    }
}

static bool is_alike(const splitter *s, const reader *a, const reader *b) {
    return a->declaration == b->declaration && a->depth == b->depth &&
           a->in_initialiser == b->in_initialiser &&
           (!a->depth || text_at(s, a->opening) == text_at(s, b->opening));
}

/* Drops finished readers, and joins those that have come back to the same depth. */
static void tidy(splitter *s) {
    uint32_t kept = 0;
    LFX_EACH (const reader, r, s->readers) {
        uint32_t twin = 0;
        while (twin < kept && !is_alike(s, &s->readers.items[twin], r))
            twin++;
        if (twin < kept)
            s->readers.items[twin].set = lfx_set_or(s->space, s->readers.items[twin].set, r->set);
        else if (r->declaration)
            s->readers.items[kept++] = *r;
    }
    s->readers.count = kept;
}

static void read_token(splitter *s, uint32_t token, lfx_set set) {
    lfx_set starting = lfx_set_and(s->space, s->idle, set);
    if (starting != LFX_EMPTY) {
        s->idle = lfx_set_minus(s->space, s->idle, starting);
        reader fresh = {.declaration = LFX_NEW(s->arena, lfx_declaration, 1), .set = starting};
        fresh.declaration->set = starting;
        LFX_PUSH(s->arena, s->readers, fresh);
    }

    bool steered = false;
    for (uint32_t i = 0, count = s->readers.count; i < count; i++) {
        reader rest = s->readers.items[i];
        lfx_set inside = lfx_set_and(s->space, rest.set, set);
        if (inside == LFX_EMPTY)
            continue;
        if (!steers(s, &rest, text_at(s, token))) {
            add_token(s, rest.declaration, token, set);
            continue;
        }
        rest.set = lfx_set_minus(s->space, rest.set, inside);
        if (rest.set != LFX_EMPTY)
            LFX_PUSH(s->arena, s->readers, rest);
        s->readers.items[i].set = inside;
        steer(s, &s->readers.items[i], token, set);
        steered = true;
    }
    if (steered)
        tidy(s);
    if (s->readers.count <= MAX_FORKS)
        return;
    *s->culprit = s->scan->tokens.items[token].place;
    lfx_give_up("one declaration's qualifiers, type and names vary in more than %d ways",
                MAX_FORKS);
}

lfx_declarations lfx_split_declarations(lfx_scan *scan, lfx_space *space, lfx_set allowed,
                                        lfx_brace_test *ends_at_brace, lfx_place *culprit) {
    splitter s = {space->arena, space, scan, ends_at_brace, culprit, .idle = LFX_ALL};
    LFX_EACH (const lfx_token_run, run, scan->runs) {
        for (uint32_t token = run->first; token < run->first + run->count; token++)
            read_token(&s, token, run->set);
    }

    lfx_set known = scan->known;
    LFX_EACH (const reader, r, s.readers) {
        uint32_t token = r->depth ? r->opening : LFX_LAST(r->declaration->outline);
        lfx_diag fault = {.place = scan->tokens.items[token].place,
                          .message = "the shader ends before this declaration's ';'",
                          .when = lfx_set_and(space, r->set, known)};
        if (r->depth)
            fault.message = lfx_format(s.arena, "this '%c' is never closed", text_at(&s, token));
        lfx_scan_fault(scan, space, allowed, fault);
    }
    return s.finished;
}

bool lfx_is_declarator(const lfx_token *tokens, uint32_t at, uint32_t count) {
    if (at == 0 || at + 1 >= count || tokens[at + 1].kind == LFX_NAME)
        return false;
    const lfx_token *before = &tokens[at - 1];
    return before->kind == LFX_NAME && !lfx_is_qualifier(before->text) &&
           !lfx_starts_expression(before->text);
}
