/* learn.c: cuts a translated text at its markers, and adds the units to the stock. */
#include <stdlib.h>
#include <string.h>

#include "splice/stock.h"

/* What the text has for one step. */
typedef struct segment {
    lfx_text text;
    lfx_words mentions; /* symbols */
    lfx_symbol name;    /* of a head's function */
    bool is_there, leaks;
} segment;

typedef struct lesson {
    lfx_splicer *splicer;
    lfx_text_stock *stock;
    lfx_arena *scratch;
    uint32_t order, place;
    lfx_text_plan plan;
    lfx_symbols symbols;
    lfx_text_chunks chunks;
    uint32_t entry;          /* its chunk */
    segment *segments;       /* by step, and one more for what is thrown away */
    lfx_words *declarers;    /* by symbol: the chunks, without the source's functions */
    lfx_span *lifted;        /* by symbol: the line that declares a local apart from its uses */
    lfx_words *lifted_names; /* by symbol: the other names in that line */
    uint32_t *declared_as;   /* by chunk: its declaration in the stock, from 1 */
    uint32_t *seen, stamp;   /* by symbol */
} lesson;

static lfx_span spelling(const lesson *l, lfx_symbol symbol) {
    return l->symbols.spellings.items[symbol];
}

/* The step that a line marks, or LFX_NONE. */
static uint32_t marked_step(const lesson *l, lfx_line line) {
    if (line.count < 4 ||
        !lfx_starts_with(spelling(l, line.items[line.count - 4].text).data, LFX_TEXT_MARKER))
        return LFX_NONE;
    uint32_t step = (uint32_t)strtoul(spelling(l, line.items[line.count - 2].text).data, NULL, 10);
    return step < l->plan.steps.count ? step : l->plan.steps.count;
}

/* SPIRV-Cross names some temporaries by ids of its own, which differ from module to module. */
static bool is_leaked_id(const lesson *l, const lfx_token *token) {
    const char *word = spelling(l, token->text).data;
    return token->kind == LFX_NAME && word[0] == '_' &&
           strtoul(word + 1, NULL, 10) >= l->splicer->program->bound;
}

static bool is_mentioned_again(lfx_line tokens, const lfx_token *name) {
    LFX_EACH (const lfx_token, token, tokens) {
        if (token->text == name->text && token != name)
            return true;
    }
    return false;
}

/* A declaration that its segment does not use belongs to the statements that do. */
static void add_segment(lesson *l, uint32_t step, const lfx_text_chunk *chunk, lfx_line tokens,
                        bool may_lift) {
    segment *it = &l->segments[step];
    it->is_there = true;
    for (uint32_t at = 0; at < tokens.count;) {
        const lfx_line line = lfx_line_at(tokens, at);
        const lfx_span text = lfx_text_of(chunk, line);
        const lfx_token *name = may_lift ? lfx_bare_declaration(chunk, line) : NULL;
        at += line.count;
        if (name && (step == l->plan.steps.count || !is_mentioned_again(tokens, name))) {
            const size_t indent = strspn(text.data, " ");
            l->lifted[name->text] = (lfx_span){text.data + indent - 4, text.size - indent + 4};
            LFX_EACH (const lfx_token, token, line) {
                if (token->kind == LFX_NAME && token != name)
                    LFX_PUSH(l->scratch, l->lifted_names[name->text], token->text);
            }
            continue;
        }
        lfx_append(l->scratch, &it->text, text);
        for (uint32_t i = 0; i < line.count; i++) {
            it->leaks |= is_leaked_id(l, &line.items[i]);
            if (line.items[i].kind == LFX_NAME && (!i || line.items[i - 1].text != '.'))
                LFX_PUSH(l->scratch, it->mentions, line.items[i].text);
        }
    }
}

/* Returns false if the function has no markers, so that it is a helper or a wrapper. */
static bool cut_function(lesson *l, uint32_t number) {
    const lfx_text_chunk *chunk = &l->chunks.items[number];
    const lfx_line all = chunk->tokens;
    const lfx_text_function *function = NULL;
    uint32_t current = LFX_NONE, first = 0;
    for (uint32_t at = 0, length; at < all.count; at += length) {
        const lfx_line line = lfx_line_at(all, at);
        const uint32_t step = marked_step(l, line);
        const lfx_line before = {all.items + first, at - first};
        length = line.count;
        if (step == LFX_NONE || (!function && step == l->plan.steps.count))
            continue;
        if (function) {
            add_segment(l, current, chunk, before, function->is_divided);
            current = step;
        } else {
            function = &l->plan.functions.items[l->plan.steps.items[step].function];
            l->entry = function == l->plan.entry ? number : l->entry;
            l->segments[step].name = chunk->names.items[0];
            /* WGSL declares a function's shared locals before its first marker. */
            add_segment(l, step, chunk, before, function->is_divided && chunk->var);
            current = l->plan.steps.count;
        }
        first = at + length;
    }
    if (function)
        add_segment(l, current, chunk, lfx_line_after(all, first), function->is_divided);
    return function;
}

/* ---- From here on, the lock is held ---- */

static uint32_t number_in(lesson *l, lfx_table *table, lfx_hash key) {
    return lfx_table_add(&l->splicer->arena, table, key, table->count + 1) - 1;
}

/* Which lesson comes first depends on the threads, so the order of things goes by the least. */
static void rank(lesson *l, uint64_t *known) {
    const uint64_t here = (uint64_t)l->order << 32 | ++l->place;
    *known = *known && *known < here ? *known : here;
}

static uint32_t name_number(lesson *l, lfx_symbol symbol) {
    const lfx_span name = spelling(l, symbol);
    return number_in(l, &l->stock->names, lfx_hash_bytes(name.data, name.size));
}

/* Equal texts of different owners stay apart, so that each can join its own neighbours. */
static void add_atom(lesson *l, lfx_words *atoms, lfx_span text, uint64_t owner) {
    lfx_arena *arena = &l->splicer->arena;
    if (!text.size)
        return;
    const uint32_t number = number_in(l, &l->stock->atom_numbers,
                                      lfx_hash_add(lfx_hash_bytes(text.data, text.size), owner));
    if (number == l->stock->atoms.count)
        LFX_PUSH(arena, l->stock->atoms,
                 (lfx_text_atom){.text = {lfx_string(arena, text), text.size}});
    rank(l, &l->stock->atoms.items[number].rank);
    LFX_PUSH(l->scratch, *atoms, number);
}

/* For what variants have many versions of: an atom for each line, and for each parameter. */
static void add_small_atoms(lesson *l, lfx_words *atoms, lfx_span text, lfx_symbol name) {
    const uint64_t owner = lfx_hash_string(spelling(l, name).data).low;
    const char *end = text.data + text.size, *first = text.data;
    if (text.size && memchr(first, '\n', text.size - 1))
        add_atom(l, atoms, lfx_span_of("\n"), owner);
    for (const char *at = first; at < end; at++)
        if (*at == '\n' || (at + 2 < end && at[1] == ',' && at[2] == ' ' && *first != ' ')) {
            add_atom(l, atoms, (lfx_span){first, (size_t)(at + 1 - first)}, owner);
            first = at + 1;
        }
}

static lfx_words kept(lesson *l, lfx_words words) {
    lfx_words copy = {0};
    lfx_words_append(&l->splicer->arena, &copy, words.items, words.count);
    return copy;
}

static uint32_t declaration_of(lesson *l, uint32_t number);

/* The frame has all inputs and outputs, so nothing else needs them. */
static void add_needs(lesson *l, lfx_words *needs, lfx_words mentions, uint32_t before) {
    lfx_words chunks = {0};
    l->stamp++;
    LFX_EACH (const lfx_symbol, symbol, mentions) {
        for (uint32_t i = 0; l->seen[*symbol] != l->stamp && i < l->declarers[*symbol].count; i++)
            LFX_PUSH(l->scratch, chunks, l->declarers[*symbol].items[i]);
        l->seen[*symbol] = l->stamp;
    }
    LFX_EACH (const uint32_t, chunk, chunks) {
        if (*chunk >= before || l->chunks.items[*chunk].kind == LFX_INTERFACE_CHUNK)
            continue;
        const uint32_t need = declaration_of(l, *chunk);
        LFX_PUSH(l->scratch, *needs, need);
    }
}

static uint32_t declaration_of(lesson *l, uint32_t number) {
    if (l->declared_as[number])
        return l->declared_as[number] - 1;
    const lfx_text_chunk *chunk = &l->chunks.items[number];
    const lfx_hash content = lfx_hash_bytes(chunk->text.data, chunk->text.size);
    lfx_text_declaration made = {chunk->kind,
                                 .content = number_in(l, &l->stock->contents, content)};
    add_needs(l, &made.needs, lfx_outer_names(l->scratch, chunk), number);
    if (chunk->kind == LFX_FUNCTION_CHUNK)
        add_atom(
            l, &made.atoms,
            lfx_span_of(lfx_format(l->scratch, "\n%.*s", (int)chunk->text.size, chunk->text.data)),
            0);
    else
        add_small_atoms(l, &made.atoms, chunk->text,
                        chunk->names.count ? chunk->names.items[0] : '#');
    const lfx_hash needs = lfx_hash_bytes(made.needs.items, made.needs.count * sizeof(uint32_t));
    const uint32_t index =
        number_in(l, &l->stock->declaration_numbers, lfx_hash_join(content, needs));
    if (index == l->stock->declarations.count) {
        LFX_EACH (const lfx_symbol, name, chunk->names) {
            const uint32_t kept_name = name_number(l, *name);
            LFX_PUSH(&l->splicer->arena, made.names, kept_name);
        }
        made.atoms = kept(l, made.atoms);
        made.needs = kept(l, made.needs);
        LFX_PUSH(&l->splicer->arena, l->stock->declarations, made);
    }
    rank(l, &l->stock->declarations.items[index].rank);
    l->declared_as[number] = index + 1;
    return index;
}

static void add_frame(lesson *l, lfx_text_unit *unit) {
    for (lfx_chunk_kind kind = LFX_SETTING_CHUNK; kind <= LFX_INTERFACE_CHUNK; kind++)
        for (uint32_t i = 0; i < l->entry; i++) {
            if (l->chunks.items[i].kind != kind)
                continue;
            const uint32_t need = declaration_of(l, i);
            LFX_PUSH(l->scratch, unit->needs, need);
        }
    for (uint32_t i = l->entry + 1; i < l->chunks.count; i++) {
        const lfx_text_chunk *chunk = &l->chunks.items[i];
        add_needs(l, &unit->needs, lfx_outer_names(l->scratch, chunk), l->entry);
        add_small_atoms(l, &unit->trailer, chunk->text,
                        chunk->names.count ? chunk->names.items[0] : '#');
    }
}

/* A struct that a block holds has a name of its own. */
static void add_version(lesson *l, lfx_text_unit *unit, const lfx_node *node) {
    const char *name = lfx_cross_name(l->scratch, l->splicer->dialect, node->name, false);
    const char *joint = name[strlen(name) - 1] == '_' ? "" : "_";
    const char *forms[] = {name, lfx_format(l->scratch, "%s%sstored", name, joint)};
    for (size_t form = 0; form < LFX_COUNT(forms); form++) {
        const lfx_symbol symbol = lfx_symbol_find(&l->symbols, lfx_span_of(forms[form]));
        for (uint32_t i = 0; symbol && i < l->declarers[symbol].count; i++) {
            const uint32_t provided = declaration_of(l, l->declarers[symbol].items[i]);
            LFX_PUSH(l->scratch, unit->provides, provided);
        }
    }
}

static void add_locals(lesson *l, lfx_text_unit *unit, lfx_words *mentions) {
    l->stamp++;
    for (uint32_t i = 0, count = mentions->count; i < count; i++) {
        const lfx_symbol symbol = mentions->items[i];
        if (!l->lifted[symbol].size || l->seen[symbol] == l->stamp)
            continue;
        l->seen[symbol] = l->stamp;
        add_atom(l, &unit->locals, l->lifted[symbol], 0);
        LFX_EACH (const lfx_symbol, type, l->lifted_names[symbol])
            LFX_PUSH(l->scratch, *mentions, *type);
    }
}

static void teach(lesson *l, const lfx_text_step *step, segment *found, lfx_text_unit *unit) {
    const lfx_node *node = &l->splicer->program->store.nodes.items[step->node];
    if (step->kind == LFX_VERSION_STEP)
        add_version(l, unit, node);
    if (step->kind == LFX_FRAME_STEP)
        add_frame(l, unit);
    if (found->name) {
        unit->name = name_number(l, found->name);
        add_small_atoms(l, &unit->atoms, lfx_text_span(&found->text), found->name);
    } else {
        add_locals(l, unit, &found->mentions);
        add_atom(l, &unit->atoms, lfx_text_span(&found->text), node->range);
    }
    add_needs(l, &unit->needs, found->mentions, l->entry);
    lfx_words *lists[] = {&unit->atoms, &unit->needs, &unit->locals, &unit->trailer,
                          &unit->provides};
    for (size_t i = 0; i < LFX_COUNT(lists); i++)
        *lists[i] = kept(l, *lists[i]);
    unit->is_known = true;
}

static void record(void *context) {
    lesson *l = context;
    for (uint32_t i = 0; i < l->plan.steps.count; i++) {
        const lfx_text_step *step = &l->plan.steps.items[i];
        const uint32_t number = l->splicer->units_of[l->order].items[i];
        lfx_text_unit *unit = &l->stock->units.items[number];
        segment *found = &l->segments[i];
        if (!found->is_there && step->kind != LFX_VERSION_STEP)
            continue;
        if (l->splicer->teacher_of[number] == l->order && !unit->is_known)
            teach(l, step, found, unit);
        /* Many steps are there only for others' sake, which tests their keys at no cost. */
        const uint64_t digest = lfx_hash_bytes(found->text.items, found->text.count).low | 1;
        unit->is_unreliable |= found->leaks || (unit->digest && unit->digest != digest);
        unit->digest = digest;
    }
}

void lfx_splicer_learn(lfx_splicer *splicer, uint32_t order, lfx_span text, lfx_arena *scratch) {
    lesson l = {splicer,
                splicer->stock,
                scratch,
                order,
                .plan = lfx_plan_text(splicer, order, scratch),
                .entry = LFX_NONE};
    lfx_symbols_init(&l.symbols, scratch);
    l.chunks = lfx_divide_text(scratch, &l.symbols, text);
    l.segments = LFX_NEW(scratch, segment, l.plan.steps.count + 1);
    l.declarers = LFX_NEW(scratch, lfx_words, l.symbols.spellings.count);
    l.lifted = LFX_NEW(scratch, lfx_span, l.symbols.spellings.count);
    l.lifted_names = LFX_NEW(scratch, lfx_words, l.symbols.spellings.count);
    l.seen = LFX_NEW(scratch, uint32_t, l.symbols.spellings.count);
    l.declared_as = LFX_NEW(scratch, uint32_t, l.chunks.count);
    for (uint32_t i = 0; i < l.chunks.count; i++) {
        const lfx_text_chunk *chunk = &l.chunks.items[i];
        if (chunk->kind == LFX_FUNCTION_CHUNK && cut_function(&l, i))
            continue;
        LFX_EACH (const lfx_symbol, name, chunk->names)
            LFX_PUSH(scratch, l.declarers[*name], i);
    }
    if (l.entry != LFX_NONE)
        lfx_locked(record, &l);
}
