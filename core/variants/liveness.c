#include "variants/liveness.h"

#include <string.h>

typedef struct name_state {
    lfx_words declarations;
    bool is_function;
    lfx_set called, mentioned;
} name_state;

typedef struct analysis {
    const lfx_token *tokens;
    const lfx_symbols *symbols;
    lfx_space *space;
    lfx_arena *scratch;
    const lfx_declarations *declarations;
    name_state *names; /* by symbol */
    lfx_set *live;     /* by declaration */
    bool *is_stale;    /* by declaration: its set grew after its tokens were last read */
} analysis;

static bool is_function(const lfx_declaration *d) {
    return d->kind == LFX_FUNCTION || d->kind == LFX_PROTOTYPE;
}

static void keep(analysis *a, uint32_t declaration, lfx_set set) {
    set = lfx_set_and(a->space, set, a->declarations->items[declaration].set);
    lfx_set grown = lfx_set_or(a->space, a->live[declaration], set);
    a->is_stale[declaration] |= grown != a->live[declaration];
    a->live[declaration] = grown;
}

static void use(analysis *a, lfx_symbol symbol, bool may_call, lfx_set set) {
    name_state *name = &a->names[symbol];
    lfx_set mentioned = lfx_set_or(a->space, name->mentioned, set);
    lfx_set called = may_call ? lfx_set_or(a->space, name->called, set) : name->called;
    if (mentioned == name->mentioned && called == name->called)
        return;
    name->mentioned = mentioned;
    name->called = called;
    LFX_EACH (const uint32_t, index, name->declarations)
        keep(a, *index, is_function(&a->declarations->items[*index]) ? called : mentioned);
}

static void read_declaration(analysis *a, uint32_t index) {
    LFX_EACH (const lfx_token_run, run, a->declarations->items[index].runs) {
        lfx_set set = lfx_set_and(a->space, run->set, a->live[index]);
        const lfx_token *tokens = a->tokens + run->first;
        for (uint32_t at = 0; set != LFX_EMPTY && at < run->count; at++) {
            if (a->names[tokens[at].text].declarations.count &&
                (at == 0 || tokens[at - 1].text != '.') &&
                !lfx_is_declarator(tokens, at, run->count))
                use(a, tokens[at].text, at + 1 == run->count || tokens[at + 1].text == '(', set);
        }
    }
}

static bool assigns(const char *op) {
    size_t length = strlen(op);
    return length > 1 && op[length - 1] == '=' && (length == 3 || !strchr("=!<>", op[0]));
}

/* A built-in function that writes to an argument or to memory, or that waits. */
static bool has_effect(const char *name) {
    static const char *const starts[] = {"modf",          "frexp",
                                         "uaddCarry",     "usubBorrow",
                                         "umulExtended",  "imulExtended",
                                         "atomic",        "imageAtomic",
                                         "imageStore",    "sparse",
                                         "rayQuery",      "barrier",
                                         "memoryBarrier", "groupMemoryBarrier",
                                         "debugPrintf",   "reportIntersection"};
    for (size_t i = 0; i < LFX_COUNT(starts); i++)
        if (lfx_starts_with(name, starts[i]))
            return true;
    return false;
}

/* Where running a global's initialiser could change something else. */
static lfx_set side_effects(const analysis *a, const lfx_declaration *d) {
    lfx_set set = LFX_EMPTY;
    uint32_t sign = UINT32_MAX;
    LFX_EACH (const uint32_t, token, d->outline) {
        if (a->tokens[*token].text == '=' && sign == UINT32_MAX)
            sign = *token;
    }
    uint32_t passed = 0; /* of the outline */
    LFX_EACH (const lfx_token_run, run, d->runs) {
        for (uint32_t at = run->first; at < run->first + run->count; at++) {
            const lfx_token *token = &a->tokens[at];
            bool in_outline = passed < d->outline.count && d->outline.items[passed] == at;
            passed += in_outline;
            if (at > sign && !in_outline &&
                (a->names[token->text].is_function || token->text == LFX_SYM_INCREMENT ||
                 token->text == LFX_SYM_DECREMENT || token->text == '=' ||
                 (token->kind == LFX_NAME && has_effect(lfx_spelling(a->symbols, token->text))) ||
                 (token->kind == LFX_PUNCTUATION &&
                  assigns(lfx_spelling(a->symbols, token->text)))))
                set = lfx_set_or(a->space, set, run->set);
        }
    }
    return set;
}

static bool is_always_kept(const analysis *a, const lfx_declaration *d, bool is_vertex) {
    if (d->kind == LFX_UNCLASSIFIED || d->storage == LFX_SYM_OUT ||
        (d->storage == LFX_SYM_VARYING && is_vertex))
        return true;
    /* Redeclaring a built-in changes how the stage runs, whether or not it is used. */
    LFX_EACH (const uint32_t, token, d->names) {
        if (lfx_starts_with(lfx_spelling(a->symbols, a->tokens[*token].text), "gl_"))
            return true;
    }
    return false;
}

static void find_fixed_point(analysis *a, const lfx_liveness_desc *desc) {
    const uint32_t count = a->declarations->count;
    for (uint32_t i = 0; i < count; i++) {
        const lfx_declaration *d = &a->declarations->items[i];
        LFX_EACH (const uint32_t, token, d->names) {
            name_state *name = &a->names[a->tokens[*token].text];
            LFX_PUSH(a->scratch, name->declarations, i);
            name->is_function |= is_function(d);
        }
        /* The name of a buffer_reference block is a type. */
        if (d->kind == LFX_BLOCK && d->storage == LFX_SYM_BUFFER)
            LFX_PUSH(a->scratch, a->names[a->tokens[d->type].text].declarations, i);
    }
    for (uint32_t i = 0; i < count; i++) {
        const lfx_declaration *d = &a->declarations->items[i];
        if (desc->keep_dead_code || is_always_kept(a, d, desc->is_vertex))
            keep(a, i, LFX_ALL);
        else if (d->kind == LFX_VARIABLES)
            keep(a, i, side_effects(a, d));
    }
    use(a, desc->entry, true, LFX_ALL);

    /* Names are declared before they are used, so one backward pass nearly always settles it. */
    for (bool again = true; again;) {
        again = false;
        for (uint32_t i = count; i-- > 0;) {
            if (a->is_stale[i]) {
                a->is_stale[i] = false;
                read_declaration(a, i);
                again = true;
            }
        }
    }
}

lfx_live_runs lfx_find_live_runs(const lfx_scan *scan, const lfx_symbols *symbols, lfx_space *space,
                                 lfx_arena *scratch, const lfx_declarations *declarations,
                                 const lfx_liveness_desc *desc) {
    analysis a = {.tokens = scan->tokens.items,
                  .symbols = symbols,
                  .space = space,
                  .scratch = scratch,
                  .declarations = declarations,
                  .names = LFX_NEW(scratch, name_state, symbols->spellings.count),
                  .live = LFX_NEW(scratch, lfx_set, declarations->count),
                  .is_stale = LFX_NEW(scratch, bool, declarations->count)};
    find_fixed_point(&a, desc);

    lfx_live_runs runs = {0};
    for (uint32_t i = 0; i < declarations->count; i++) {
        LFX_EACH (const lfx_token_run, run, declarations->items[i].runs) {
            lfx_set set = lfx_set_and(space, run->set, a.live[i]);
            if (set != LFX_EMPTY)
                LFX_PUSH(space->arena, runs, (lfx_live_run){run->first, run->count, set, i});
        }
    }
    return runs;
}
