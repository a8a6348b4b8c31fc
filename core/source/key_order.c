#include "source/key_order.h"

#include <assert.h>
#include <string.h>

#include "base/sort.h"

enum { MAX_DEPTH = 64 };

typedef struct group {
    lfx_words keys;
    lfx_words around; /* the keys of the nearest enclosing condition that has any */
    uint32_t position;
} group;

typedef struct survey {
    lfx_sources *sources;
    lfx_arena *scratch;
    LFX_VEC(lfx_words) keys_behind; /* by symbol */
    LFX_VEC(bool) visited;          /* by file */
    LFX_VEC(group) groups;
    LFX_VEC(lfx_words) enclosing;
} survey;

static uint32_t position_in(lfx_words words, uint32_t word) {
    uint32_t at = 0;
    while (at < words.count && words.items[at] != word)
        at++;
    return at;
}

static void add_keys(survey *s, lfx_words *keys, lfx_words more) {
    LFX_EACH (const uint32_t, key, more) {
        if (position_in(*keys, *key) == keys->count)
            LFX_PUSH(s->scratch, *keys, *key);
    }
}

static lfx_words *behind(survey *s, lfx_symbol name) {
    LFX_RESERVE(s->scratch, s->keys_behind, name + 1);
    return &s->keys_behind.items[name];
}

static lfx_words keys_in(survey *s, lfx_line words) {
    lfx_words keys = {0};
    LFX_EACH (const lfx_token, token, words)
        add_keys(s, &keys, *behind(s, token->text));
    return keys;
}

static lfx_words innermost(const survey *s) {
    return s->enclosing.count ? LFX_LAST(s->enclosing) : (lfx_words){0};
}

static void add_group(survey *s, lfx_words keys) {
    group added = {keys, innermost(s), s->groups.count};
    if (keys.count)
        LFX_PUSH(s->scratch, s->groups, added);
}

static void survey_file(survey *s, uint32_t file, uint32_t depth);

static void survey_directive(survey *s, uint32_t file, lfx_line line, uint32_t depth) {
    lfx_symbol kind = line.items[1].text;
    lfx_line words = lfx_line_after(line, 2);
    bool opens = kind == LFX_SYM_IF || kind == LFX_SYM_IFDEF || kind == LFX_SYM_IFNDEF;
    if (opens || kind == LFX_SYM_ELIF) {
        lfx_words keys = keys_in(s, words), scope = keys.count ? keys : innermost(s);
        add_group(s, keys);
        if (opens)
            LFX_PUSH(s->scratch, s->enclosing, scope);
        else if (s->enclosing.count)
            LFX_LAST(s->enclosing) = scope;
    } else if (kind == LFX_SYM_ENDIF && s->enclosing.count) {
        s->enclosing.count--;
    } else if ((kind == LFX_SYM_DEFINE || kind == LFX_SYM_UNDEF) && words.count) {
        lfx_words keys = keys_in(s, words);
        add_keys(s, &keys, innermost(s));
        *behind(s, words.items[0].text) = keys;
    } else if (kind == LFX_SYM_INCLUDE && depth < MAX_DEPTH) {
        const char *composed = lfx_composed_path(s->sources, words);
        const char *name = lfx_include_name(s->sources, words);
        if (composed)
            survey_file(s, lfx_sources_open(s->sources, composed), depth + 1);
        else if (name)
            survey_file(s, lfx_sources_find(s->sources, file, name), depth + 1);
    }
}

static void survey_file(survey *s, uint32_t file, uint32_t depth) {
    LFX_RESERVE(s->scratch, s->visited, file + 1);
    assert(s->visited.items);
    if (s->visited.items[file])
        return;
    s->visited.items[file] = true;
    const lfx_line tokens = s->sources->files.items[file].tokens;
    for (uint32_t at = 0; at < tokens.count;) {
        lfx_line line = lfx_line_at(tokens, at);
        if (line.count > 1 && line.items[0].text == '#')
            survey_directive(s, file, line, depth);
        at += line.count;
    }
}

static int widest_first(const void *left, const void *right) {
    const group *a = left, *b = right;
    if (a->keys.count != b->keys.count)
        return a->keys.count > b->keys.count ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

/* One past the last of `keys` in the order so far, or 0 if none is in it. */
static uint32_t after_last(lfx_words order, lfx_words keys) {
    uint32_t after = order.count;
    while (after && position_in(keys, order.items[after - 1]) == keys.count)
        after--;
    return after;
}

static void place(lfx_words *order, bool *placed, const group *g) {
    uint32_t at = 0;
    LFX_EACH (const uint32_t, key, g->keys) {
        if (placed[*key])
            continue;
        at = at ? at : after_last(*order, g->keys);
        at = at ? at : after_last(*order, g->around);
        at = at ? at : order->count;
        memmove(order->items + at + 1, order->items + at, (order->count++ - at) * sizeof *key);
        order->items[at++] = *key;
        placed[*key] = true;
    }
}

void lfx_order_keys(lfx_sources *sources, lfx_arena *scratch, const lfx_order_desc *desc,
                    uint32_t *order) {
    survey s = {.sources = sources, .scratch = scratch};
    LFX_EACH (const lfx_keyed_name, name, desc->names)
        add_keys(&s, behind(&s, lfx_intern(&sources->symbols, lfx_span_of(name->name))),
                 name->keys);
    LFX_EACH (const lfx_words, keys, desc->groups)
        add_group(&s, *keys);
    LFX_EACH (const uint32_t, file, desc->files) {
        s.enclosing.count = 0;
        survey_file(&s, *file, 0);
    }
    lfx_sort(s.groups.items, s.groups.count, sizeof(group), widest_first);

    lfx_words placing = {.items = order, .capacity = desc->key_count};
    bool *placed = LFX_NEW(scratch, bool, desc->key_count);
    LFX_EACH (const group, g, s.groups)
        place(&placing, placed, g);
    for (uint32_t key = 0; key < desc->key_count; key++)
        if (!placed[key])
            order[placing.count++] = key;
}
