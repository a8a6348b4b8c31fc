/* canonical.h: one form for all translations that differ only in the numbers of their locals and in
 * the order of their declarations, as a variant's text does after an edit to other variants. */
#pragma once
#include "base/text.h"

/* `text` has a NUL after it. No name that a graphics API can see is changed. */
lfx_span lfx_canonical_text(lfx_arena *arena, lfx_span text);
