/* code.c: joins a variant's code from the pieces that variants share.
 *
 * A piece is raw, or packed with lz4; each kind has its own numbers. A piece list is a series of
 * steps, each a varint: two bits for its kind, then the zigzag distance from the piece after the
 * last one of that kind. Raw pieces lie end to end, so a run of them is one copy. */
#include <lz4.h>
#include <string.h>

#include "format.h"

typedef struct joiner {
    const lfx_bundle *bundle;
    const unsigned char *at, *end; /* in the piece list */
    unsigned char *out;
    uint32_t size, done;
} joiner;

static inline bool read_varint(joiner *join, uint32_t *value) {
    *value = 0;
    for (unsigned shift = 0; shift < 32 && join->at < join->end; shift += 7) {
        uint32_t byte = *join->at++;
        *value |= (byte & 0x7F) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

static inline bool copy_raw(joiner *join, uint32_t first, uint32_t count) {
    if ((uint64_t)first + count >= join->bundle->tables[LFX_RAW_PIECES].count)
        return false;
    lfx_record starts = join->bundle->tables[LFX_RAW_PIECES].start;
    uint32_t start = lfx_word(starts, first), end = lfx_word(starts, first + count);
    if (end < start || end - start > join->size - join->done)
        return false;
    if (join->out)
        memcpy(join->out + join->done, join->bundle->tables[LFX_RAW_BYTES].start + start,
               end - start);
    join->done += end - start;
    return true;
}

static bool unpack_block(const lfx_bundle *bundle, lfx_record piece, unsigned char *out) {
    int size = (int)lfx_word(piece, LFX_PACKED_SIZE);
    uint32_t end = lfx_word(piece, LFX_PACKED_WINDOW_END);
    uint32_t start = end > LFX_WINDOW_SIZE ? end - LFX_WINDOW_SIZE : 0;
    lfx_record block = lfx_follow(bundle, piece, LFX_PACKED_BLOCK, LFX_PACKED_BYTES, 0);
    lfx_record window = lfx_record_at(bundle, LFX_RAW_BYTES, start);
    return LZ4_decompress_safe_usingDict((const char *)block, (char *)out,
                                         (int)lfx_range_count(piece, LFX_PACKED_BLOCK), size,
                                         (const char *)window, (int)(end - start)) == size;
}

static inline bool copy_packed(joiner *join, uint32_t index) {
    if (index >= join->bundle->tables[LFX_PACKED_PIECES].count)
        return false;
    lfx_record piece = lfx_record_at(join->bundle, LFX_PACKED_PIECES, index);
    uint32_t size = lfx_word(piece, LFX_PACKED_SIZE);
    if (size > join->size - join->done)
        return false;
    if (join->out && !unpack_block(join->bundle, piece, join->out + join->done))
        return false;
    join->done += size;
    return true;
}

bool lfx_join_pieces(const lfx_bundle *bundle, lfx_record code, unsigned char *out) {
    lfx_record list = lfx_follow(bundle, code, LFX_CODE_LIST, LFX_PIECE_LISTS, 0);
    joiner join = {bundle,
                   list,
                   list + lfx_range_count(code, LFX_CODE_LIST),
                   out,
                   lfx_word(code, LFX_CODE_SIZE),
                   0};
    uint32_t next_raw = 0, next_packed = 0;
    while (join.at < join.end) {
        uint32_t step;
        if (!read_varint(&join, &step))
            return false;
        uint32_t kind = step & ((1u << LFX_STEP_BITS) - 1), zigzag = step >> LFX_STEP_BITS;
        uint32_t distance = zigzag >> 1 ^ (0 - (zigzag & 1));
        if (kind == LFX_STEP_PACKED) {
            if (!copy_packed(&join, next_packed + distance))
                return false;
            next_packed += distance + 1;
            continue;
        }
        uint32_t count = kind == LFX_STEP_RAW ? 1 : 2;
        if (kind == LFX_STEP_RAW_RUN && !read_varint(&join, &count))
            return false;
        if (!copy_raw(&join, next_raw + distance, count))
            return false;
        next_raw += distance + count;
    }
    return join.done == join.size;
}

uint32_t lfx_variant_count(const lfx_bundle *bundle) {
    return bundle->tables[LFX_VARIANTS].count;
}

static lfx_record code_record(const lfx_bundle *bundle, uint32_t variant) {
    lfx_record record = lfx_record_at(bundle, LFX_VARIANTS, variant);
    return lfx_follow(bundle, record, LFX_VARIANT_CODE, LFX_CODES, 0);
}

bool lfx_variant_at(const lfx_bundle *bundle, uint32_t index, lfx_variant *variant) {
    bool exists = index < lfx_variant_count(bundle);
    lfx_record code = exists ? code_record(bundle, index) : NULL;
    variant->bundle = bundle;
    variant->stamp = bundle->stamp;
    variant->index = exists ? index : LFX_NONE;
    variant->size = exists ? lfx_word(code, LFX_CODE_SIZE) : 0;
    variant->hash = exists ? lfx_long_word(code, LFX_CODE_HASH) : 0;
    return exists;
}

lfx_result lfx_variant_code(const lfx_variant *variant, void *buffer, size_t capacity) {
    if (!lfx_variant_exists(variant))
        return variant->index == LFX_NONE ? LFX_MISS_VARIANT : LFX_STALE;
    lfx_record code = code_record(variant->bundle, variant->index);
    if (capacity < lfx_word(code, LFX_CODE_SIZE))
        return LFX_BUFFER_TOO_SMALL;
    return lfx_join_pieces(variant->bundle, code, (unsigned char *)buffer) ? LFX_OK : LFX_MALFORMED;
}

lfx_result lfx_variant_text(const lfx_variant *variant, char *buffer, size_t capacity) {
    if (capacity == 0)
        return LFX_BUFFER_TOO_SMALL;
    lfx_result result = lfx_variant_code(variant, buffer, capacity - 1);
    buffer[result == LFX_OK ? variant->size : 0] = 0;
    return result;
}
