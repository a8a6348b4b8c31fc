/* hash.h: content hashes, and a table keyed by them.
 * A hash has 128 bits, so equal hashes are taken to mean equal content. */
#pragma once
#include "base/arena.h"

typedef struct lfx_hash {
    uint64_t low, high;
} lfx_hash;

lfx_hash lfx_hash_bytes(const void *data, size_t size);
lfx_hash lfx_hash_string(const char *string);
/* The order matters. */
lfx_hash lfx_hash_join(lfx_hash first, lfx_hash second);
lfx_hash lfx_hash_add(lfx_hash hash, uint64_t number);

static inline bool lfx_hash_equal(lfx_hash a, lfx_hash b) {
    return a.low == b.low && a.high == b.high;
}

/* Maps hashes to numbers other than 0. Zero is an empty table. */
typedef struct lfx_table {
    struct lfx_table_entry *entries;
    uint32_t count, capacity;
} lfx_table;

/* 0 if the key is absent. */
uint32_t lfx_table_get(const lfx_table *table, lfx_hash key);
/* Stores `value` unless the key is present. Returns what the table now holds for the key. */
uint32_t lfx_table_add(lfx_arena *arena, lfx_table *table, lfx_hash key, uint32_t value);
void lfx_table_clear(lfx_table *table);
