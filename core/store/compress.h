/* compress.h: makes lz4 blocks, optionally against a dictionary. */
#pragma once
#include "base/text.h"

enum { LFX_MAX_LZ4_LEVEL = 12 };

typedef struct lfx_compressor lfx_compressor;

/* Borrows `dictionary`, which may be empty. Only its last 64 KB count. */
lfx_compressor *lfx_new_compressor(lfx_arena *arena, lfx_span dictionary, int level);

/* The room that the block for `size` bytes may need. Gives up if lz4 cannot take that many. */
size_t lfx_block_bound(size_t size);

/* Returns the block's size. Its bytes do not depend on what was compressed before. */
size_t lfx_compress(lfx_compressor *compressor, lfx_span bytes, char *block);
