/* arena.h: memory with one lifetime, and growing arrays inside it.
 * Allocation never returns NULL: it gives up to the innermost guard. One thread an arena. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#include "base/guard.h"

/* Zero is an empty arena; releasing returns it to zero. */
typedef struct lfx_arena {
    struct lfx_chunk *chunks;
    char *free;
    size_t room;
} lfx_arena;

/* The memory is zeroed, and aligned for pointers and 64-bit numbers. */
void *lfx_alloc(lfx_arena *arena, size_t size);
void *lfx_copy(lfx_arena *arena, const void *data, size_t size);
void lfx_arena_release(lfx_arena *arena);
/* Frees a large allocation early. A small one stays until the arena is released. */
void lfx_give_back(lfx_arena *arena, void *memory, size_t size);

#define LFX_NEW(arena, type, count) ((type *)lfx_alloc((arena), sizeof(type) * (size_t)(count)))
#define LFX_COUNT(array) (sizeof(array) / sizeof *(array))

/* A growing array; zero is empty. Growth moves the items, so hold indices across a push. */
#define LFX_VEC(type)                                                                              \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

void *lfx_grow(lfx_arena *arena, void *items, size_t item_size, uint32_t *capacity, size_t wanted);

#define LFX_RESERVE(arena, vec, wanted)                                                            \
    ((void)((size_t)(wanted) > (vec).capacity &&                                                   \
            ((vec).items =                                                                         \
                 lfx_grow((arena), (vec).items, sizeof *(vec).items, &(vec).capacity, (wanted)))))

/* The value must not itself push to `vec`. */
#define LFX_PUSH(arena, vec, ...)                                                                  \
    (LFX_RESERVE(arena, vec, (size_t)(vec).count + 1), (vec).items[(vec).count] = (__VA_ARGS__),   \
     (void)(vec).count++)

#define LFX_LAST(vec) ((vec).items[(vec).count - 1])

/* Visits a pointer to each item. The loop must not push to `vec`. */
#define LFX_EACH(type, item, vec)                                                                  \
    for (type *item = (vec).items; item && item < (vec).items + (vec).count; item++)

typedef LFX_VEC(uint32_t) lfx_words;

static inline bool lfx_words_have(lfx_words words, uint32_t word) {
    for (uint32_t at = 0; at < words.count; at++)
        if (words.items[at] == word)
            return true;
    return false;
}

void lfx_words_append(lfx_arena *arena, lfx_words *words, const uint32_t *more, size_t count);
