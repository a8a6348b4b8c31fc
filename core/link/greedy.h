/* greedy.h: greedy set cover. */
#pragma once
#include "base/arena.h"

/* Picks sets until they have every item that any set has. Each time it takes the set with the most
 * items left, and of those the first. Items are below `item_count`. */
lfx_words lfx_greedy_cover(lfx_arena *arena, const lfx_words *sets, uint32_t set_count,
                           uint32_t item_count);
