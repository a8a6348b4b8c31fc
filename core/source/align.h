/* align.h: gives the tokens of a filtered text the places of what the artist wrote.
 *
 * A filter tells only its result, so each of its lines is matched with a written one: an equal
 * line, or else the most alike of those that the filter changed. Many lines may match one, as the
 * turns of an unrolled loop do. Text that is like nothing goes to the line that it replaces. */
#pragma once
#include "source/lexer.h"

/* Returns a copy of `filtered`, in `arena`, that differs only in its places. */
lfx_line lfx_align(lfx_arena *arena, const lfx_symbols *symbols, lfx_line written,
                   lfx_line filtered);
