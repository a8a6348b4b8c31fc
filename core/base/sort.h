/* sort.h: in place of qsort, which orders equal items differently on each system. */
#pragma once
#include <stddef.h>

/* Equal items keep their order. Gives up if memory runs out; `compare` must not give up. */
void lfx_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
