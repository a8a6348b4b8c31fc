#include "base/sort.h"

#include <stdlib.h>
#include <string.h>

#include "base/guard.h"

typedef struct sorter {
    size_t size;
    int (*compare)(const void *, const void *);
    char *spare; /* room for half of the items */
} sorter;

static void merge_sort(const sorter *s, char *items, size_t count) {
    if (count < 2)
        return;
    const size_t size = s->size, half = count / 2;
    char *right = items + half * size, *end = items + count * size;
    merge_sort(s, items, half);
    merge_sort(s, right, count - half);
    if (s->compare(right - size, right) <= 0)
        return;
    char *left = memcpy(s->spare, items, half * size), *left_end = left + half * size;
    for (; left < left_end; items += size) {
        char **next = right < end && s->compare(left, right) > 0 ? &right : &left;
        memcpy(items, *next, size);
        *next += size;
    }
}

void lfx_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    if (count < 2)
        return;
    const sorter s = {size, compare, malloc(count / 2 * size)};
    if (!s.spare)
        lfx_give_up("out of memory");
    merge_sort(&s, items, count);
    free(s.spare);
}
