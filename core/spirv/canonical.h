/* canonical.h: one form for all modules that differ only in their ids and in the order of their
 * declarations, as a linked variant does after an edit to other variants. */
#pragma once
#include "base/text.h"

/* Gives the words as they are if they are no module, or one with forward pointers. */
lfx_words lfx_canonical_module(lfx_arena *arena, const uint32_t *words, size_t count);
