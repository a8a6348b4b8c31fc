#include "source/align.h"

#include "base/bits.h"
#include "base/hash.h"

enum {
    PAIR_WORDS = 8,
    MOST_EQUALS = 16,   /* equal lines that are tried, the nearest first */
    MOST_CHANGED = 512, /* the same, of changed lines */
    LONGEST_RUN = 8,    /* lines that tell two equal ones apart */
    LEAST_LIKENESS = 40 /* of 100 */
};

/* The tokens on one line of a text. */
typedef struct row {
    uint32_t first, count;
    lfx_hash hash;
    uint64_t pairs[PAIR_WORDS]; /* a bit for each two characters that follow each other */
    bool is_in_other;           /* the other text has an equal line */
} row;

typedef LFX_VEC(row) rows;

static rows rows_of(lfx_arena *arena, const lfx_symbols *symbols, lfx_line tokens) {
    rows all = {0};
    uint32_t before = 0;
    for (uint32_t at = 0; at < tokens.count; at++) {
        const lfx_token *token = &tokens.items[at];
        if (!all.count || token->place.line != token[-1].place.line) {
            LFX_PUSH(arena, all, (row){.first = at});
            before = 0;
        }
        row *last = &LFX_LAST(all);
        last->count++;
        last->hash = lfx_hash_add(last->hash, token->text);
        for (const char *c = token->text ? lfx_spelling(symbols, token->text) : ""; *c; c++) {
            const uint32_t bit = (before * 131 + (uint8_t)*c) % (PAIR_WORDS * 64);
            last->pairs[bit / 64] |= (uint64_t)1 << bit % 64;
            before = (uint8_t)*c;
        }
    }
    return all;
}

static void mark_shared(lfx_arena *arena, rows own, rows other) {
    lfx_table hashes = {0};
    LFX_EACH (const row, it, other)
        lfx_table_add(arena, &hashes, it->hash, 1);
    LFX_EACH (row, it, own)
        it->is_in_other = lfx_table_get(&hashes, it->hash) != 0;
}

/* From 0 to 100. */
static int likeness(const row *a, const row *b) {
    uint32_t both = 0, sum = 0;
    for (int i = 0; i < PAIR_WORDS; i++) {
        both += lfx_count_bits(a->pairs[i] & b->pairs[i]);
        sum += lfx_count_bits(a->pairs[i]) + lfx_count_bits(b->pairs[i]);
    }
    return sum ? (int)(200 * both / sum) : 0;
}

/* How many lines are equal from here on. */
static int run_from(rows written, uint32_t from, rows filtered, uint32_t at) {
    int run = 0;
    while (run < LONGEST_RUN && from < written.count && at < filtered.count &&
           lfx_hash_equal(written.items[from++].hash, filtered.items[at++].hash))
        run++;
    return run;
}

/* The written row that a filtered one comes from, or the count of rows if it is like none.
 * `next` follows the latest match, and is where a line most likely comes from. */
static uint32_t origin_of(rows written, uint32_t next, rows filtered, uint32_t at) {
    const row *wanted = &filtered.items[at];
    if (run_from(written, next, filtered, at))
        return next;
    const bool is_next_changed = next < written.count && !written.items[next].is_in_other;
    if (wanted->is_in_other && is_next_changed &&
        likeness(wanted, &written.items[next]) >= LEAST_LIKENESS &&
        run_from(written, next + 1, filtered, at + 1))
        return next;

    uint32_t best = written.count, left = wanted->is_in_other ? MOST_EQUALS : MOST_CHANGED;
    int best_score = wanted->is_in_other ? 0 : LEAST_LIKENESS - 1;
    for (uint32_t step = 0; left && step <= 2 * written.count; step++) {
        /* next, next - 1, next + 1, next - 2: those before the first wrap round. */
        const uint32_t from = step % 2 ? next - (step + 1) / 2 : next + step / 2;
        if (from >= written.count)
            continue;
        const row *it = &written.items[from];
        if (wanted->is_in_other ? !lfx_hash_equal(it->hash, wanted->hash) : it->is_in_other)
            continue;
        left--;
        int score = run_from(written, from, filtered, at);
        if (!wanted->is_in_other)
            score = likeness(wanted, it) + (from == next ? 10 : 0) +
                    (run_from(written, from + 1, filtered, at + 1) ? 5 : 0);
        if (score > best_score) {
            best = from;
            best_score = score;
        }
    }
    return best;
}

/* Equal tokens at both ends keep their columns, as do the names between them. Any other token gets
 * the place of the first written one that is not yet matched. */
static void place_row(lfx_token *tokens, uint32_t count, const lfx_token *written, uint32_t end) {
    for (; count && end && tokens[count - 1].text == written[end - 1].text; count--, end--)
        tokens[count - 1].place = written[end - 1].place;
    for (uint32_t at = 0, next = 0; at < count; at++) {
        uint32_t same = next;
        while (tokens[at].kind == LFX_NAME && same < end && written[same].text != tokens[at].text)
            same++;
        if (same < end && written[same].text == tokens[at].text) {
            tokens[at].place = written[same].place;
            next = same + 1;
        } else {
            tokens[at].place = next < end ? written[next].place
                               : end      ? written[end - 1].place
                                          : written[0].place;
        }
    }
}

lfx_line lfx_align(lfx_arena *arena, const lfx_symbols *symbols, lfx_line written,
                   lfx_line filtered) {
    if (!filtered.count)
        return filtered;
    lfx_token *tokens = lfx_copy(arena, filtered.items, filtered.count * sizeof *tokens);
    const rows from = rows_of(arena, symbols, written), to = rows_of(arena, symbols, filtered);
    mark_shared(arena, from, to);
    mark_shared(arena, to, from);
    for (uint32_t at = 0, next = 0; at < to.count; at++) {
        const row *own = &to.items[at];
        const uint32_t origin = origin_of(from, next, to, at);
        if (origin < from.count) {
            place_row(tokens + own->first, own->count, written.items + from.items[origin].first,
                      from.items[origin].count);
            next = origin + 1;
            continue;
        }
        const bool replaces = next < from.count && (!from.items[next].is_in_other || !next);
        lfx_place place = {.line = 1, .column = 1};
        if (from.count)
            place = written.items[from.items[replaces ? next : next - 1].first].place;
        for (uint32_t i = 0; i < own->count; i++)
            tokens[own->first + i].place = place;
    }
    return (lfx_line){tokens, filtered.count};
}
