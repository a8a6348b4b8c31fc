#include "base/hash.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct lfx_table_entry {
    lfx_hash key;
    uint32_t value;
} entry;

lfx_hash lfx_hash_bytes(const void *data, size_t size) {
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (lfx_hash){hash.low64, hash.high64};
}

lfx_hash lfx_hash_string(const char *string) {
    return lfx_hash_bytes(string, strlen(string));
}

lfx_hash lfx_hash_join(lfx_hash first, lfx_hash second) {
    uint64_t words[] = {first.low, first.high, second.low, second.high};
    XXH128_hash_t hash = XXH3_128bits(words, sizeof words);
    return (lfx_hash){hash.low64, hash.high64};
}

lfx_hash lfx_hash_add(lfx_hash hash, uint64_t number) {
    return lfx_hash_join(hash, (lfx_hash){number, 0});
}

static entry *find(const lfx_table *table, lfx_hash key) {
    uint32_t mask = table->capacity - 1;
    uint32_t at = (uint32_t)(((key.low ^ key.high) * 0x9E3779B97F4A7C15u) >> 32) & mask;
    while (table->entries[at].value && !lfx_hash_equal(table->entries[at].key, key))
        at = (at + 1) & mask;
    return &table->entries[at];
}

uint32_t lfx_table_get(const lfx_table *table, lfx_hash key) {
    return table->count ? find(table, key)->value : 0;
}

static void grow(lfx_arena *arena, lfx_table *table) {
    lfx_table old = *table;
    uint32_t capacity = old.capacity ? old.capacity * 2 : 16;
    table->entries = LFX_NEW(arena, entry, capacity);
    table->capacity = capacity;
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].value)
            *find(table, old.entries[i].key) = old.entries[i];
}

uint32_t lfx_table_add(lfx_arena *arena, lfx_table *table, lfx_hash key, uint32_t value) {
    if (table->count * 2 >= table->capacity)
        grow(arena, table);
    entry *slot = find(table, key);
    if (!slot->value) {
        *slot = (entry){key, value};
        table->count++;
    }
    return slot->value;
}

void lfx_table_clear(lfx_table *table) {
    if (table->count)
        memset(table->entries, 0, table->capacity * sizeof(entry));
    table->count = 0;
}
