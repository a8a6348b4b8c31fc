/* canonical.c: sorts the chunks between one setting and the next by their words, and then numbers
 * the locals in the order in which they occur. A local is a name such as `x_35` or `_35`. */
#include "splice/canonical.h"

#include <string.h>

#include "base/sort.h"
#include "splice/chunks.h"

typedef struct entry {
    uint64_t key;
    uint32_t chunk;
} entry;

typedef struct name {
    size_t stem;       /* its length without the number, or 0 if it stays as it is */
    const char *fresh; /* its new spelling */
    lfx_words declarers;
} name;

typedef struct job {
    lfx_arena *arena;
    lfx_symbols symbols;
    lfx_text_chunks chunks;
    name *names; /* by symbol */
    bool *is_written;
    uint32_t locals;
    lfx_text out;
} job;

static size_t stem_length(lfx_span word) {
    size_t length = word.size;
    while (length && word.data[length - 1] >= '0' && word.data[length - 1] <= '9')
        length--;
    return length && length < word.size && word.data[length - 1] == '_' ? length : 0;
}

/* What the source named keeps its name if it is seen outside a function, is a member, or has an
 * attribute, as MSL's resources do. */
static void find_locals(job *j) {
    j->names = LFX_NEW(j->arena, name, j->symbols.spellings.count);
    for (lfx_symbol symbol = LFX_SYM_FIRST_FREE; symbol < j->symbols.spellings.count; symbol++)
        j->names[symbol].stem = stem_length(j->symbols.spellings.items[symbol]);
    for (uint32_t index = 0; index < j->chunks.count; index++) {
        const lfx_text_chunk *chunk = &j->chunks.items[index];
        const lfx_token *tokens = chunk->tokens.items;
        for (uint32_t at = 0; at < chunk->tokens.count; at++) {
            const bool has_attribute = at + 2 < chunk->tokens.count && tokens[at + 1].text == '[' &&
                                       tokens[at + 2].text == '[';
            const bool is_seen = chunk->kind != LFX_FUNCTION_CHUNK || has_attribute ||
                                 lfx_words_have(chunk->names, tokens[at].text);
            name *it = &j->names[tokens[at].text];
            if (tokens[at].kind != LFX_NAME || (at && tokens[at - 1].text == '.') ||
                (is_seen && it->stem > 1))
                it->stem = 0;
        }
        LFX_EACH (const uint32_t, symbol, chunk->names)
            LFX_PUSH(j->arena, j->names[*symbol].declarers, index);
    }
}

static uint64_t key_of(const job *j, const lfx_text_chunk *chunk) {
    enum { KIND_BITS = 3 };
    lfx_hash hash = {0};
    LFX_EACH (const lfx_token, token, chunk->tokens) {
        const lfx_span word = j->symbols.spellings.items[token->text];
        const size_t stem = j->names[token->text].stem;
        hash = lfx_hash_join(hash, lfx_hash_bytes(word.data, stem ? stem : word.size));
    }
    return (uint64_t)chunk->kind << (64 - KIND_BITS) | hash.low >> KIND_BITS;
}

static int by_key(const void *first, const void *second) {
    const entry *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->chunk > b->chunk) - (a->chunk < b->chunk);
}

static const char *fresh_name(job *j, lfx_symbol symbol) {
    name *it = &j->names[symbol];
    while (!it->fresh) {
        const char *tried = lfx_format(j->arena, "%.*s%u", (int)it->stem,
                                       lfx_spelling(&j->symbols, symbol), ++j->locals);
        const lfx_symbol other = lfx_symbol_find(&j->symbols, lfx_span_of(tried));
        it->fresh = other && !j->names[other].stem ? NULL : tried;
    }
    return it->fresh;
}

/* Writes first the chunks that it names and that came before it. */
static void write_chunk(job *j, uint32_t index) {
    const lfx_text_chunk *chunk = &j->chunks.items[index];
    if (j->is_written[index])
        return;
    j->is_written[index] = true;
    LFX_EACH (const lfx_token, token, chunk->tokens) {
        LFX_EACH (const uint32_t, declarer, j->names[token->text].declarers) {
            if (*declarer < index && (token == chunk->tokens.items || token[-1].text != '.'))
                write_chunk(j, *declarer);
        }
    }
    const char *rest = chunk->text.data;
    LFX_EACH (const lfx_token, token, chunk->tokens) {
        if (!j->names[token->text].stem)
            continue;
        const char *start = chunk->line_starts[token->place.line - 1] + token->place.column - 1;
        lfx_append(j->arena, &j->out, (lfx_span){rest, (size_t)(start - rest)});
        lfx_append_string(j->arena, &j->out, fresh_name(j, token->text));
        rest = start + j->symbols.spellings.items[token->text].size;
    }
    lfx_append(j->arena, &j->out,
               (lfx_span){rest, (size_t)(chunk->text.data + chunk->text.size - rest)});
}

lfx_span lfx_canonical_text(lfx_arena *arena, lfx_span text) {
    job j = {.arena = arena};
    lfx_symbols_init(&j.symbols, arena);
    j.chunks = lfx_divide_text(arena, &j.symbols, text);
    if (!j.chunks.count)
        return text;
    find_locals(&j);
    j.is_written = LFX_NEW(arena, bool, j.chunks.count);
    entry *run = LFX_NEW(arena, entry, j.chunks.count);
    for (uint32_t at = 0, count; at < j.chunks.count; at++) {
        for (count = 0; at < j.chunks.count && j.chunks.items[at].kind != LFX_SETTING_CHUNK; at++)
            run[count++] = (entry){key_of(&j, &j.chunks.items[at]), at};
        lfx_sort(run, count, sizeof *run, by_key);
        for (uint32_t i = 0; i < count; i++)
            write_chunk(&j, run[i].chunk);
        if (at < j.chunks.count)
            write_chunk(&j, at);
    }
    return lfx_text_span(&j.out);
}
