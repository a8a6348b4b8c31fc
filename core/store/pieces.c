/* pieces.c: decides how each piece is stored, and writes the lists that join them.
 *
 * A piece that many variants use costs little room and much of the time of copying out, so it stays
 * raw, as do tiny ones. The others are packed with lz4, against the last 64 KB of raw pieces up to
 * their stage's own: that is code much like theirs, and a dictionary that takes no extra room. */
#include "store/pieces.h"

#include <string.h>

#include "base/hash.h"
#include "runtime/format.h"
#include "store/compress.h"

enum {
    MIN_PACKED_SIZE = 128,
    COMMON_SHARE = 4,       /* a piece is common in one of this many variants, */
    COMMON_USES = 8,        /* and in at least this many */
    MIN_SAMPLE_SHARERS = 4, /* whole variants that make it worth keeping one raw */
    TASK_BYTES = 128 << 10,
    LEVEL = 6
};

typedef struct place {
    uint32_t index : 31, is_packed : 1;
} place;

typedef struct packed_piece {
    lfx_span bytes;
    uint32_t window_end;
} packed_piece;

/* Neighbouring packed pieces with one window. */
typedef struct task {
    uint32_t first, count;
    size_t size;
    char *blocks; /* end to end */
} task;

typedef struct store {
    lfx_arena *arena;
    lfx_code_tables tables;
    lfx_table places_by_content, codes_by_content;
    LFX_VEC(place) places;
    LFX_VEC(packed_piece) packed;
    LFX_VEC(task) tasks;
    uint32_t *block_sizes;
    uint32_t raw_count, code_count;
    lfx_writer list;
} store;

static void write_word(store *s, lfx_writer *table, uint64_t word) {
    lfx_write_integer(s->arena, table, word, 4);
}

static size_t length_of(const lfx_stored_variant *variant) {
    return variant->pieces.size / sizeof(uint32_t);
}

static uint32_t piece_at(const lfx_stored_variant *variant, size_t at) {
    uint32_t position;
    memcpy(&position, variant->pieces.data + at * sizeof position, sizeof position);
    return position - 1;
}

static uint32_t *count_uses(lfx_arena *arena, const lfx_stored_stage *stage) {
    uint32_t *uses = LFX_NEW(arena, uint32_t, stage->piece_count);
    for (uint32_t v = 0; v < stage->variant_count; v++) {
        const lfx_stored_variant *variant = &stage->variants[v];
        uint64_t size = 0;
        for (size_t at = 0; at < length_of(variant); at++) {
            uint32_t piece = piece_at(variant, at);
            if (piece >= stage->piece_count)
                lfx_give_up("variant %u names a piece that its stage does not have", v + 1);
            uses[piece]++;
            size += stage->pieces[piece].size;
        }
        if (size != variant->size)
            lfx_give_up("the size of variant %u is not that of its pieces", v + 1);
        if (size > LFX_MAX_CODE_SIZE)
            lfx_give_up("a variant's code is over the limit of %d MB", LFX_MAX_CODE_SIZE >> 20);
    }
    return uses;
}

/* Variants that are one piece each share nothing raw, so one of them becomes the dictionary: the
 * largest, which has most of what the others have. LFX_NONE if they are few. */
static uint32_t choose_sample(const lfx_stored_stage *stage) {
    uint32_t sample = LFX_NONE, whole = 0;
    for (uint32_t v = 0; v < stage->variant_count; v++) {
        if (length_of(&stage->variants[v]) != 1)
            continue;
        uint32_t piece = piece_at(&stage->variants[v], 0);
        if (whole++ == 0 || stage->pieces[piece].size > stage->pieces[sample].size)
            sample = piece;
    }
    return whole >= MIN_SAMPLE_SHARERS ? sample : LFX_NONE;
}

static place place_piece(store *s, lfx_span bytes, bool stays_raw) {
    lfx_hash content = lfx_hash_bytes(bytes.data, bytes.size);
    uint32_t known = lfx_table_add(s->arena, &s->places_by_content, content, s->places.count + 1);
    if (known <= s->places.count)
        return s->places.items[known - 1];
    place where = {stays_raw ? s->raw_count++ : s->packed.count, !stays_raw};
    if (stays_raw) {
        lfx_write_bytes(s->arena, &s->tables.raw_bytes, bytes);
        write_word(s, &s->tables.raw_pieces, s->tables.raw_bytes.bytes.count);
    } else {
        LFX_PUSH(s->arena, s->packed, (packed_piece){bytes, 0});
    }
    LFX_PUSH(s->arena, s->places, where);
    return where;
}

static place *place_pieces(store *s, const lfx_stored_stage *stage) {
    const uint32_t *uses = count_uses(s->arena, stage);
    uint32_t sample = choose_sample(stage), first_packed = s->packed.count;
    place *places = LFX_NEW(s->arena, place, stage->piece_count);
    for (uint32_t i = 0; i < stage->piece_count; i++) {
        bool is_common = uses[i] >= COMMON_USES && uses[i] >= stage->variant_count / COMMON_SHARE;
        bool is_tiny = stage->pieces[i].size < MIN_PACKED_SIZE;
        if (uses[i] > 0 && i != sample)
            places[i] = place_piece(s, stage->pieces[i], is_common || is_tiny);
    }
    if (sample != LFX_NONE)
        places[sample] = place_piece(s, stage->pieces[sample], true);
    for (uint32_t i = first_packed; i < s->packed.count; i++)
        s->packed.items[i].window_end = s->tables.raw_bytes.bytes.count;
    return places;
}

static void write_step(store *s, unsigned kind, uint32_t index, uint32_t expected) {
    uint64_t zigzag = index >= expected ? 2ull * (index - expected) : 2ull * (expected - index) - 1;
    lfx_write_varint(s->arena, &s->list, zigzag << LFX_STEP_BITS | kind);
}

static void write_list(store *s, const lfx_stored_variant *variant, const place *places) {
    uint32_t next_raw = 0, next_packed = 0;
    size_t length = length_of(variant);
    s->list.bytes.count = 0;
    for (size_t at = 0; at < length;) {
        place first = places[piece_at(variant, at++)];
        if (first.is_packed) {
            write_step(s, LFX_STEP_PACKED, first.index, next_packed);
            next_packed = first.index + 1;
            continue;
        }
        uint32_t run = 1;
        for (; at < length; at++, run++) {
            place next = places[piece_at(variant, at)];
            if (next.is_packed || next.index != first.index + run)
                break;
        }
        unsigned kind = run == 1 ? LFX_STEP_RAW : run == 2 ? LFX_STEP_RAW_PAIR : LFX_STEP_RAW_RUN;
        write_step(s, kind, first.index, next_raw);
        if (kind == LFX_STEP_RAW_RUN)
            lfx_write_varint(s->arena, &s->list, run);
        next_raw = first.index + run;
    }
}

static uint32_t add_code(store *s, const lfx_stored_variant *variant, const place *places) {
    write_list(s, variant, places);
    lfx_span list = lfx_text_span(&s->list.bytes);
    lfx_hash content = lfx_hash_add(lfx_hash_bytes(list.data, list.size), variant->hash);
    uint32_t known = lfx_table_add(s->arena, &s->codes_by_content, content, s->code_count + 1);
    if (known <= s->code_count)
        return known - 1;
    write_word(s, &s->tables.codes, s->tables.piece_lists.bytes.count);
    write_word(s, &s->tables.codes, list.size);
    write_word(s, &s->tables.codes, variant->size);
    lfx_write_integer(s->arena, &s->tables.codes, variant->hash, 8);
    lfx_write_bytes(s->arena, &s->tables.piece_lists, list);
    return s->code_count++;
}

static void plan_tasks(store *s) {
    for (uint32_t i = 0; i < s->packed.count; i++) {
        const packed_piece *piece = &s->packed.items[i];
        if (i == 0 || piece->window_end != piece[-1].window_end ||
            LFX_LAST(s->tasks).size >= TASK_BYTES)
            LFX_PUSH(s->arena, s->tasks, (task){.first = i});
        LFX_LAST(s->tasks).count++;
        LFX_LAST(s->tasks).size += lfx_block_bound(piece->bytes.size);
    }
    s->block_sizes = LFX_NEW(s->arena, uint32_t, s->packed.count);
}

typedef struct finished_task {
    store *s;
    task *work;
    lfx_span blocks;
} finished_task;

static void keep_blocks(void *context) {
    const finished_task *done = context;
    done->work->blocks = lfx_copy(done->s->arena, done->blocks.data, done->blocks.size);
}

static void run_task(void *context, uint32_t index, uint32_t thread, lfx_arena *scratch) {
    (void)thread;
    store *s = context;
    task *work = &s->tasks.items[index];
    uint32_t end = s->packed.items[work->first].window_end;
    lfx_span window = {NULL, end < LFX_WINDOW_SIZE ? end : LFX_WINDOW_SIZE};
    if (end > 0)
        window.data = s->tables.raw_bytes.bytes.items + end - window.size;
    lfx_compressor *compressor = lfx_new_compressor(scratch, window, LEVEL);
    char *blocks = lfx_alloc(scratch, work->size);
    size_t size = 0;
    for (uint32_t i = work->first; i < work->first + work->count; i++) {
        s->block_sizes[i] = lfx_compress(compressor, s->packed.items[i].bytes, blocks + size);
        size += s->block_sizes[i];
    }
    lfx_locked(keep_blocks, &(finished_task){s, work, {blocks, size}});
}

static void write_blocks(store *s, const task *work) {
    const char *block = work->blocks;
    for (uint32_t i = work->first; i < work->first + work->count; i++) {
        write_word(s, &s->tables.packed_pieces, s->tables.packed_bytes.bytes.count);
        write_word(s, &s->tables.packed_pieces, s->block_sizes[i]);
        write_word(s, &s->tables.packed_pieces, s->packed.items[i].bytes.size);
        write_word(s, &s->tables.packed_pieces, s->packed.items[i].window_end);
        lfx_write_bytes(s->arena, &s->tables.packed_bytes, (lfx_span){block, s->block_sizes[i]});
        block += s->block_sizes[i];
    }
}

lfx_code_tables lfx_store_code(lfx_arena *arena, const lfx_stored_stage *stages, uint32_t count,
                               lfx_batch batch) {
    store s = {.arena = arena};
    write_word(&s, &s.tables.raw_pieces, 0);
    for (const lfx_stored_stage *stage = stages; stage < stages + count; stage++) {
        const place *places = place_pieces(&s, stage);
        for (uint32_t v = 0; v < stage->variant_count; v++)
            stage->variants[v].code = add_code(&s, &stage->variants[v], places);
    }
    plan_tasks(&s);
    batch.count = s.tasks.count;
    batch.context = &s;
    batch.task = run_task;
    lfx_run_batch(&batch);
    LFX_EACH (task, work, s.tasks)
        write_blocks(&s, work);
    return s.tables;
}
