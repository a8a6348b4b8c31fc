#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

typedef struct lfx_chunk {
    struct lfx_chunk *next;
} lfx_chunk;

/* With one chunk an allocation, AddressSanitizer sees every overrun. */
#if defined(__SANITIZE_ADDRESS__) || defined(LFX_FUZZING)
enum { CHUNK_SIZE = 0 };
#else
enum { CHUNK_SIZE = 32 * 1024 };
#endif

static char *add_chunk(lfx_arena *arena, size_t size) {
    lfx_chunk *chunk = size < SIZE_MAX / 2 ? calloc(1, sizeof *chunk + size) : NULL;
    if (!chunk)
        lfx_give_up("out of memory");
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    return (char *)(chunk + 1);
}

static bool has_own_chunk(size_t size) {
    return size >= CHUNK_SIZE / 4 + 1 || CHUNK_SIZE == 0;
}

void *lfx_alloc(lfx_arena *arena, size_t size) {
    if (has_own_chunk(size))
        return add_chunk(arena, size);
    size = (size + 7) & ~(size_t)7;
    if (size >= arena->room) {
        arena->free = add_chunk(arena, CHUNK_SIZE);
        arena->room = CHUNK_SIZE;
    }
    void *memory = arena->free;
    arena->free += size;
    arena->room -= size;
    return memory;
}

void *lfx_copy(lfx_arena *arena, const void *data, size_t size) {
    void *copy = lfx_alloc(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

void lfx_arena_release(lfx_arena *arena) {
    for (lfx_chunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    *arena = (lfx_arena){0};
}

void lfx_give_back(lfx_arena *arena, void *memory, size_t size) {
    if (!memory || !has_own_chunk(size))
        return;
    lfx_chunk *chunk = (lfx_chunk *)memory - 1, **link = &arena->chunks;
    while (*link != chunk)
        link = &(*link)->next;
    *link = chunk->next;
    free(chunk);
}

void *lfx_grow(lfx_arena *arena, void *items, size_t item_size, uint32_t *capacity, size_t wanted) {
    size_t grown = *capacity ? (size_t)*capacity * 2 : 4;
    if (grown < wanted)
        grown = wanted;
    if (grown > UINT32_MAX)
        lfx_give_up("out of memory");
    void *moved = lfx_alloc(arena, grown * item_size);
    if (items)
        memcpy(moved, items, *capacity * item_size);
    *capacity = (uint32_t)grown;
    return moved;
}

void lfx_words_append(lfx_arena *arena, lfx_words *words, const uint32_t *more, size_t count) {
    if (!count)
        return;
    LFX_RESERVE(arena, *words, words->count + count);
    memcpy(words->items + words->count, more, count * sizeof *more);
    words->count += (uint32_t)count;
}
