#include "splice/splice.h"

#include <stdio.h>
#include <string.h>

#include "link/greedy.h"
#include "splice/chunks.h"
#include "splice/text_keys.h"

/* A function or a frame. */
typedef struct lfx_text_unit {
    lfx_words needs;  /* pieces, each after those that it names */
    lfx_words own;    /* the function; or for a frame, the functions after the entry point */
    lfx_symbol entry; /* what the text calls the entry point, for that and for a frame */
    bool is_known, is_unreliable;
} text_unit;

typedef struct lfx_text_piece {
    lfx_chunk_kind kind;
    lfx_words names;
} text_piece;

static lfx_text_keys keys_of(const lfx_splicer *s, uint32_t module, lfx_arena *scratch) {
    size_t size = 0;
    LFX_EACH (const uint32_t, piece, s->modules.modules[module])
        size += s->modules.pieces.items[*piece - 1].size;
    char *code = lfx_alloc(scratch, size), *next = code;
    LFX_EACH (const uint32_t, piece, s->modules.modules[module]) {
        const lfx_span span = s->modules.pieces.items[*piece - 1];
        next = (char *)memcpy(next, span.data, span.size) + span.size;
    }
    return lfx_key_functions(scratch, (const uint32_t *)code, (uint32_t)(size / 4),
                             s->contexts[module]);
}

typedef struct keyed_module {
    lfx_splicer *splicer;
    uint32_t module;
    lfx_text_keys keys;
} keyed_module;

static void number_units(void *context) {
    const keyed_module *m = context;
    lfx_splicer *s = m->splicer;
    const uint32_t count = m->keys.functions.count;
    LFX_RESERVE(&s->arena, s->units_of[m->module], count + 1);
    for (uint32_t i = 0; count && i <= count; i++) {
        lfx_hash key = i < count ? m->keys.functions.items[i].key : m->keys.frame;
        uint32_t unit = lfx_table_add(&s->arena, &s->unit_numbers, key, s->units.count + 1) - 1;
        if (unit == s->units.count)
            LFX_PUSH(&s->arena, s->units, (text_unit){0});
        LFX_PUSH(&s->arena, s->units_of[m->module], unit);
    }
}

static void key_task(void *context, uint32_t module, uint32_t thread, lfx_arena *scratch) {
    (void)thread;
    lfx_locked(number_units, &(keyed_module){context, module, keys_of(context, module, scratch)});
}

lfx_words lfx_splicer_start(lfx_splicer *splicer, uint32_t threads, lfx_arena *scratch) {
    lfx_symbols_init(&splicer->symbols, &splicer->arena);
    splicer->units_of = LFX_NEW(&splicer->arena, lfx_words, splicer->count);
    splicer->texts.modules = LFX_NEW(&splicer->arena, lfx_words, splicer->count);
    lfx_run_batch(&(lfx_batch){splicer->count, threads, splicer, .task = key_task});
    return lfx_greedy_cover(scratch, splicer->units_of, splicer->count, splicer->units.count);
}

/* Returns its number, from 1. A blank line goes before whatever takes several. */
static uint32_t add_piece(lfx_splicer *s, const lfx_text_chunk *chunk) {
    const lfx_span text = chunk->text;
    uint32_t number = lfx_table_add(&s->arena, &s->piece_numbers,
                                    lfx_hash_bytes(text.data, text.size), s->pieces.count + 1);
    if (number > s->pieces.count) {
        text_piece piece = {.kind = chunk->kind};
        lfx_words_append(&s->arena, &piece.names, chunk->names.items, chunk->names.count);
        LFX_PUSH(&s->arena, s->pieces, piece);
        bool is_long = chunk->kind != LFX_SETTING_CHUNK &&
                       chunk->tokens.items[0].place.line != LFX_LAST(chunk->tokens).place.line;
        const char *kept =
            lfx_format(&s->arena, "%s%.*s", is_long ? "\n" : "", (int)text.size, text.data);
        LFX_PUSH(&s->arena, s->texts.pieces, lfx_span_of(kept));
    }
    return number;
}

typedef struct lesson {
    lfx_splicer *splicer;
    lfx_arena *scratch;
    lfx_text_chunks chunks;
    uint32_t *piece_of;   /* by chunk */
    bool *is_keyed;       /* by chunk: it is one of the module's own functions */
    lfx_words *declarers; /* by symbol: the other chunks that declare it */
    bool *is_needed;      /* by chunk */
} lesson;

static bool has_parameter(const lesson *l, const lfx_text_chunk *chunk, uint32_t id) {
    char suffix[16];
    size_t length = (size_t)snprintf(suffix, sizeof suffix, "_%u", id);
    const lfx_token *token = chunk->tokens.items;
    for (; token < &LFX_LAST(chunk->tokens) && token->text != '{'; token++) {
        lfx_span word = l->splicer->symbols.spellings.items[token->text];
        if (id ? word.size >= length && strcmp(word.data + word.size - length, suffix) == 0
               : token->text == '(' && token[1].text == ')')
            return true;
    }
    return false;
}

/* The one function of this name and first parameter, or LFX_NONE. */
static uint32_t find_function(const lesson *l, const char *name, uint32_t first_parameter) {
    lfx_symbol symbol = lfx_symbol_find(&l->splicer->symbols, lfx_span_of(name));
    uint32_t found = LFX_NONE, matches = 0;
    for (uint32_t i = 0; i < l->chunks.count; i++) {
        const lfx_text_chunk *chunk = &l->chunks.items[i];
        if (chunk->kind == LFX_FUNCTION_CHUNK && chunk->names.items[0] == symbol &&
            has_parameter(l, chunk, first_parameter)) {
            found = i;
            matches++;
        }
    }
    return matches == 1 ? found : LFX_NONE;
}

/* The entry point's code is in the innermost of the functions that may be wrapped around it. */
static uint32_t find_entry(const lesson *l) {
    static const char *const names[] = {"lfx_main", "vert_main", "frag_main", "comp_main", "main"};
    uint32_t found = LFX_NONE;
    for (size_t i = 0; i < LFX_COUNT(names) && found == LFX_NONE; i++)
        found = find_function(l, names[i], 0);
    return found;
}

static void need_what_it_names(lesson *l, uint32_t chunk) {
    const lfx_line tokens = l->chunks.items[chunk].tokens;
    for (uint32_t at = 0; at < tokens.count; at++) {
        if (at && tokens.items[at - 1].text == '.')
            continue;
        LFX_EACH (const uint32_t, declarer, l->declarers[tokens.items[at].text]) {
            if (*declarer < chunk && !l->is_needed[*declarer]) {
                l->is_needed[*declarer] = true;
                need_what_it_names(l, *declarer);
            }
        }
    }
}

/* Sums, since the order of declarations may differ between two texts that agree. */
static uint64_t sum_of(lfx_words pieces) {
    uint64_t sum = 0;
    LFX_EACH (const uint32_t, piece, pieces)
        sum += lfx_hash_add((lfx_hash){0}, *piece).low;
    return sum;
}

/* The unit's own chunks are those from `first` up to `end`. Its needs are marked. */
static void record(lesson *l, uint32_t number, uint32_t first, uint32_t end, lfx_symbol entry) {
    lfx_arena *arena = &l->splicer->arena;
    text_unit *known = &l->splicer->units.items[number], found = {.entry = entry, .is_known = true};
    for (uint32_t i = first; i < end; i++)
        need_what_it_names(l, i);
    for (uint32_t i = 0; i < l->chunks.count; i++) {
        if (i >= first && i < end)
            LFX_PUSH(l->scratch, found.own, l->piece_of[i]);
        else if (l->is_needed[i])
            LFX_PUSH(l->scratch, found.needs, l->piece_of[i]);
        l->is_needed[i] = false;
    }
    if (known->is_known) {
        known->is_unreliable |=
            sum_of(known->own) != sum_of(found.own) || sum_of(known->needs) != sum_of(found.needs);
        return;
    }
    *known = (text_unit){.entry = entry, .is_known = true};
    lfx_words_append(arena, &known->own, found.own.items, found.own.count);
    lfx_words_append(arena, &known->needs, found.needs.items, found.needs.count);
}

static void record_frame(lesson *l, uint32_t number, uint32_t entry) {
    for (uint32_t i = 0; i < entry; i++) {
        lfx_chunk_kind kind = l->chunks.items[i].kind;
        l->is_needed[i] |= kind == LFX_SETTING_CHUNK || kind == LFX_INTERFACE_CHUNK;
        if (kind == LFX_INTERFACE_CHUNK)
            need_what_it_names(l, i);
    }
    record(l, number, entry + 1, l->chunks.count, l->chunks.items[entry].names.items[0]);
}

void lfx_splicer_learn(lfx_splicer *splicer, uint32_t module, lfx_span text,
                       const lfx_dialect *dialect, lfx_arena *scratch) {
    lesson l = {splicer, scratch, .chunks = lfx_divide_text(scratch, &splicer->symbols, text)};
    const lfx_text_keys keys = keys_of(splicer, module, scratch);
    const uint32_t count = keys.functions.count;
    uint32_t *chunk_of = LFX_NEW(scratch, uint32_t, count);
    l.piece_of = LFX_NEW(scratch, uint32_t, l.chunks.count);
    l.is_keyed = LFX_NEW(scratch, bool, l.chunks.count);
    l.is_needed = LFX_NEW(scratch, bool, l.chunks.count);
    l.declarers = LFX_NEW(scratch, lfx_words, splicer->symbols.spellings.count);
    for (uint32_t i = 0; i < count; i++) {
        const lfx_keyed_function *function = &keys.functions.items[i];
        chunk_of[i] =
            i + 1 == count
                ? find_entry(&l)
                : find_function(&l, lfx_cross_name(scratch, dialect, function->name, false),
                                function->first_parameter);
        if (chunk_of[i] == LFX_NONE)
            return;
        l.is_keyed[chunk_of[i]] = true;
    }
    for (uint32_t i = 0; i < l.chunks.count; i++) {
        l.piece_of[i] = add_piece(splicer, &l.chunks.items[i]);
        for (uint32_t n = 0; !l.is_keyed[i] && n < l.chunks.items[i].names.count; n++)
            LFX_PUSH(scratch, l.declarers[l.chunks.items[i].names.items[n]], i);
    }
    const uint32_t *units = splicer->units_of[module].items;
    for (uint32_t i = 0; i < count; i++)
        record(&l, units[i], chunk_of[i], chunk_of[i] + 1,
               l.chunks.items[chunk_of[i]].names.items[0]);
    if (count)
        record_frame(&l, units[count], chunk_of[count - 1]);
}

typedef struct claim {
    uint32_t stamp;
    bool is_function;
} claim;

typedef struct assembly {
    lfx_splicer *splicer;
    uint32_t stamp;
    uint32_t *stamp_of; /* by piece */
    claim *claims;      /* by symbol */
    lfx_words pieces;
    bool has_clash;
} assembly;

static void take(assembly *a, uint32_t number) {
    const text_piece *piece = &a->splicer->pieces.items[number - 1];
    bool is_function = piece->kind == LFX_FUNCTION_CHUNK;
    if (a->stamp_of[number] == a->stamp)
        return;
    a->stamp_of[number] = a->stamp;
    a->pieces.items[a->pieces.count++] = number;
    LFX_EACH (const lfx_symbol, name, piece->names) {
        claim *earlier = &a->claims[*name];
        a->has_clash |= earlier->stamp == a->stamp && !(is_function && earlier->is_function);
        *earlier = (claim){a->stamp, is_function};
    }
}

static bool assemble(assembly *a, lfx_words numbers) {
    const text_unit *units = a->splicer->units.items;
    LFX_EACH (const uint32_t, number, numbers) {
        if (!units[*number].is_known || units[*number].is_unreliable)
            return false;
    }
    if (!numbers.count ||
        units[LFX_LAST(numbers)].entry != units[numbers.items[numbers.count - 2]].entry)
        return false;
    for (lfx_chunk_kind kind = LFX_SETTING_CHUNK; kind <= LFX_FUNCTION_CHUNK; kind++) {
        /* The frame goes first here, and last below. */
        for (uint32_t i = 0; i < numbers.count; i++) {
            const text_unit *unit = &units[numbers.items[(i + numbers.count - 1) % numbers.count]];
            LFX_EACH (const uint32_t, piece, unit->needs) {
                if (a->splicer->pieces.items[*piece - 1].kind == kind)
                    take(a, *piece);
            }
        }
    }
    LFX_EACH (const uint32_t, number, numbers) {
        LFX_EACH (const uint32_t, piece, units[*number].own)
            take(a, *piece);
    }
    return !a->has_clash;
}

lfx_words lfx_splicer_splice(lfx_splicer *splicer, lfx_arena *scratch) {
    lfx_words left = {0};
    assembly a = {.splicer = splicer,
                  .stamp_of = LFX_NEW(scratch, uint32_t, splicer->pieces.count + 1),
                  .claims = LFX_NEW(scratch, claim, splicer->symbols.spellings.count)};
    a.pieces.items = LFX_NEW(scratch, uint32_t, splicer->pieces.count);
    for (uint32_t module = 0; module < splicer->count; module++) {
        a.stamp++;
        a.pieces.count = 0;
        a.has_clash = false;
        if (assemble(&a, splicer->units_of[module]))
            lfx_words_append(&splicer->arena, &splicer->texts.modules[module], a.pieces.items,
                             a.pieces.count);
        else
            LFX_PUSH(scratch, left, module);
    }
    return left;
}

void lfx_splicer_set_whole(lfx_splicer *splicer, uint32_t module, lfx_span text) {
    text.data = lfx_string(&splicer->arena, text);
    LFX_PUSH(&splicer->arena, splicer->texts.pieces, text);
    splicer->texts.modules[module].count = 0;
    LFX_PUSH(&splicer->arena, splicer->texts.modules[module], splicer->texts.pieces.count);
}
