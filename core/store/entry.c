#include "store/entry.h"

#include <lz4.h>
#include <string.h>

#include "base/hash.h"
#include "base/saving.h"

enum { SIZE_AT = sizeof(lfx_hash), DATA_AT = SIZE_AT + sizeof(int32_t) };

static lfx_hash checksum(lfx_span key, lfx_span file) {
    return lfx_hash_join(lfx_hash_bytes(key.data, key.size),
                         lfx_hash_bytes(file.data + SIZE_AT, file.size - SIZE_AT));
}

bool lfx_entry_read(lfx_arena *arena, const char *path, lfx_span key, lfx_span *content) {
    lfx_span file;
    if (lfx_read_bytes(arena, path, &file) || file.size < DATA_AT || file.size > INT32_MAX)
        return false;
    lfx_hash expected = checksum(key, file);
    int32_t size;
    memcpy(&size, file.data + SIZE_AT, sizeof size);
    if (memcmp(file.data, &expected, sizeof expected) != 0 || size < 0)
        return false;
    char *data = lfx_alloc(arena, (size_t)size + 1);
    if (LZ4_decompress_safe(file.data + DATA_AT, data, (int)(file.size - DATA_AT), size) != size)
        return false;
    *content = (lfx_span){data, (size_t)size};
    lfx_touch(path);
    return true;
}

const char *lfx_entry_write(lfx_arena *scratch, const char *path, lfx_span key, lfx_span content) {
    if (content.size > LZ4_MAX_INPUT_SIZE)
        return "an entry would be larger than 2 GB";
    int32_t size = (int32_t)content.size;
    int room = LZ4_compressBound(size);
    char *data = lfx_alloc(scratch, DATA_AT + (size_t)room);
    int packed = LZ4_compress_default(content.data, data + DATA_AT, size, room);
    lfx_span file = {data, DATA_AT + (size_t)packed};
    memcpy(data + SIZE_AT, &size, sizeof size);
    lfx_hash sum = checksum(key, file);
    memcpy(data, &sum, sizeof sum);
    bool changed;
    return lfx_save(scratch, path, file, &changed);
}
