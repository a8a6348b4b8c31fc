#include "store/writer.h"

#include <assert.h>
#include <string.h>

static char *extend(lfx_arena *arena, lfx_writer *writer, size_t size) {
    LFX_RESERVE(arena, writer->bytes, writer->bytes.count + size + 1);
    writer->bytes.count += size;
    return writer->bytes.items + writer->bytes.count - size;
}

void lfx_patch_integer(lfx_writer *writer, size_t offset, uint64_t value, unsigned size) {
    assert(offset + size <= writer->bytes.count);
    for (unsigned i = 0; i < size; i++, value >>= 8)
        writer->bytes.items[offset + (writer->big_endian ? size - 1 - i : i)] = (char)value;
}

void lfx_write_integer(lfx_arena *arena, lfx_writer *writer, uint64_t value, unsigned size) {
    extend(arena, writer, size);
    lfx_patch_integer(writer, writer->bytes.count - size, value, size);
}

void lfx_write_varint(lfx_arena *arena, lfx_writer *writer, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        *extend(arena, writer, 1) = (char)(value | 0x80);
    *extend(arena, writer, 1) = (char)value;
}

void lfx_write_bytes(lfx_arena *arena, lfx_writer *writer, lfx_span bytes) {
    if (bytes.size > 0)
        memcpy(extend(arena, writer, bytes.size), bytes.data, bytes.size);
}

void lfx_write_padding(lfx_arena *arena, lfx_writer *writer, size_t alignment, unsigned char fill) {
    size_t size = (alignment - writer->bytes.count % alignment) % alignment;
    memset(extend(arena, writer, size), fill, size);
}
