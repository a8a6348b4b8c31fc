/* splice.h: the text of all a stage's modules, from the text of a few.
 *
 * A cover of the modules is translated, and each text is cut into functions, each with the
 * declarations that it names, and a frame. Every module's text is then put together from those.
 * It lacks only declarations that nothing uses. Where that fails, the caller translates it whole.
 */
#pragma once
#include "cross/cross.h"
#include "link/link.h"
#include "source/symbols.h"

typedef struct lfx_splicer {
    /* Filled by the caller. */
    lfx_arena arena;
    lfx_linked modules;
    uint32_t count;
    const lfx_hash *contexts; /* by module: whatever else decides its text */

    /* The texts, as pieces. A module that has none yet has an empty list. */
    lfx_linked texts;

    /* Private. */
    lfx_words *units_of; /* by module: its functions, and then its frame */
    LFX_VEC(struct lfx_text_unit) units;
    LFX_VEC(struct lfx_text_piece) pieces;
    lfx_table unit_numbers, piece_numbers;
    lfx_symbols symbols;
} lfx_splicer;

/* Returns the modules to translate. */
lfx_words lfx_splicer_start(lfx_splicer *splicer, uint32_t threads, lfx_arena *scratch);

/* Takes in the text, with a NUL after it, of one of those. */
void lfx_splicer_learn(lfx_splicer *splicer, uint32_t module, lfx_span text,
                       const lfx_dialect *dialect, lfx_arena *scratch);

/* Makes the texts that it can, and returns the modules that are left. */
lfx_words lfx_splicer_splice(lfx_splicer *splicer, lfx_arena *scratch);

/* Gives one of those its text. */
void lfx_splicer_set_whole(lfx_splicer *splicer, uint32_t module, lfx_span text);
