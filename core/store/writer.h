/* writer.h: builds a binary file in an arena, in a stated byte order. */
#pragma once
#include "base/text.h"

/* Zero is an empty little-endian file. */
typedef struct lfx_writer {
    lfx_text bytes;
    bool big_endian;
} lfx_writer;

/* Writes the low `size` bytes of `value`, from 1 to 8. */
void lfx_write_integer(lfx_arena *arena, lfx_writer *writer, uint64_t value, unsigned size);
/* The same, over bytes that are already written. */
void lfx_patch_integer(lfx_writer *writer, size_t offset, uint64_t value, unsigned size);

/* Seven bits a byte, lowest first; the top bit says that more follow. */
void lfx_write_varint(lfx_arena *arena, lfx_writer *writer, uint64_t value);
void lfx_write_bytes(lfx_arena *arena, lfx_writer *writer, lfx_span bytes);
void lfx_write_padding(lfx_arena *arena, lfx_writer *writer, size_t alignment, unsigned char fill);
