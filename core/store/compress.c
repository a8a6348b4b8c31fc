#include "store/compress.h"

#include <assert.h>

/* For LZ4_attach_HC_dictionary, which spares indexing the dictionary again for every block. */
#define LZ4_HC_STATIC_LINKING_ONLY
#include <lz4hc.h>

struct lfx_compressor {
    LZ4_streamHC_t dictionary, stream;
    bool has_dictionary;
    int level;
};

lfx_compressor *lfx_new_compressor(lfx_arena *arena, lfx_span dictionary, int level) {
    lfx_compressor *compressor = LFX_NEW(arena, lfx_compressor, 1);
    compressor->level = level;
    compressor->has_dictionary = dictionary.size > 0;
    if (compressor->has_dictionary) {
        LZ4_initStreamHC(&compressor->dictionary, sizeof compressor->dictionary);
        LZ4_setCompressionLevel(&compressor->dictionary, level);
        LZ4_loadDictHC(&compressor->dictionary, dictionary.data, (int)dictionary.size);
    }
    return compressor;
}

size_t lfx_block_bound(size_t size) {
    if (size > LZ4_MAX_INPUT_SIZE)
        lfx_give_up("lz4 cannot compress more than %d bytes at once", LZ4_MAX_INPUT_SIZE);
    return (size_t)LZ4_compressBound((int)size);
}

size_t lfx_compress(lfx_compressor *compressor, lfx_span bytes, char *block) {
    LZ4_streamHC_t *stream = LZ4_initStreamHC(&compressor->stream, sizeof compressor->stream);
    LZ4_setCompressionLevel(stream, compressor->level);
    if (compressor->has_dictionary)
        LZ4_attach_HC_dictionary(stream, &compressor->dictionary);
    int size = LZ4_compress_HC_continue(stream, bytes.data, block, (int)bytes.size,
                                        (int)lfx_block_bound(bytes.size));
    assert(size > 0);
    return (size_t)size;
}
