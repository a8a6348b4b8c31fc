/* pieces.h: stores the code of a bundle's variants, with each distinct piece once. */
#pragma once
#include "base/workers.h"
#include "store/writer.h"

typedef struct lfx_stored_variant {
    lfx_span pieces; /* positions in its stage's pieces, from 1, as native 32-bit words */
    uint64_t size, hash;
    uint32_t code; /* the result: its record in `codes` */
} lfx_stored_variant;

typedef struct lfx_stored_stage {
    const lfx_span *pieces;
    lfx_stored_variant *variants;
    uint32_t piece_count, variant_count;
} lfx_stored_stage;

/* The bundle's tables of these names; see runtime/format.h. */
typedef struct lfx_code_tables {
    lfx_writer raw_bytes, packed_bytes, piece_lists, codes, raw_pieces, packed_pieces;
} lfx_code_tables;

/* Compresses on the threads of `batch`, whose number does not change the result. Gives up if a
 * variant names a piece that is not there, or its size is not that of its pieces. */
lfx_code_tables lfx_store_code(lfx_arena *arena, const lfx_stored_stage *stages, uint32_t count,
                               lfx_batch batch);
