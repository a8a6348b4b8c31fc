/* closing.h: splits the assignments into classes whose live text is the same: the variants.
 *
 * It walks the text in order, keeping one diagram whose leaves are the classes. Each run splits
 * them by its guard, and classes whose text so far is equal merge again, so the work follows the
 * variants and not the combinations. A class holds every assignment with its text, allowed or not,
 * and exists if one of them is allowed. */
#pragma once
#include "variants/liveness.h"

typedef struct lfx_closing_desc {
    const lfx_scan *scan;
    const lfx_symbols *symbols;
    const lfx_live_runs *runs;
    lfx_set allowed;
    uint32_t most; /* stop on passing this many classes */
} lfx_closing_desc;

/* Fills `classes` with one set a variant, in the space's arena, and `diagram` with their index.
 * Both must be empty. The texts are joined to `*digest`. Returns false if it stopped.
 * The shortest text comes first: the order depends on the texts alone, so that an edit to dead code
 * leaves a cache's entry valid. */
bool lfx_close(lfx_space *space, lfx_arena *scratch, const lfx_closing_desc *desc, lfx_set *diagram,
               lfx_words *classes, lfx_hash *digest);

/* Estimates, for each key, the factor by which it multiplies the variants: how many texts its
 * values give while the other keys stand still, as a geometric mean over a fixed sample. */
void lfx_key_costs(lfx_space *space, lfx_arena *scratch, const lfx_closing_desc *desc,
                   double *factors);
