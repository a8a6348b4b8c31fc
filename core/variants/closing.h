/* closing.h: splits the assignments into classes whose live text is the same: the variants.
 *
 * The live runs become steps, each of which adds one of its texts, or none:
 *
 *     step 1: "c = base;"                 always
 *     step 2: "c *= lit;"                 where LIT
 *     step 3: "c *= 0.5;" or "c *= 0.5;"  where FOG, or else where HAZE
 *
 * The allowed assignments take the steps in at most 2 * 3 ways. Hashing each way's text leaves four
 * variants, since FOG and HAZE give the same. A class holds every assignment that takes one of its
 * ways, allowed or not, so a request that nobody listed can still hit.
 *
 * Fifty flags that each add "n++;" have 2^50 ways and 51 texts. Where the ways so outnumber the
 * texts, closing starts again, and merges equal texts after every step. That takes longer on a
 * usual shader, since each step rebuilds the whole diagram. */
#pragma once
#include "variants/liveness.h"

typedef struct lfx_closing_desc {
    const lfx_scan *scan;
    const lfx_symbols *symbols;
    const lfx_live_runs *runs;
    lfx_set allowed;
    lfx_set permitted; /* holds the allowed set. Outside it, the diagram may have any leaf */
    uint32_t most;     /* stop on passing this many classes */
} lfx_closing_desc;

/* For each class, its allowed assignment that is nearest the preferred values. */
typedef LFX_VEC(const lfx_value_index *) lfx_classes;

/* Fills `classes`, in the space's arena, and `diagram` with their numbers, from 1. Both must be
 * empty. The texts are joined to `*digest`. Returns false if it stopped.
 * The shortest text comes first: the order depends on the texts alone, so that an edit to dead code
 * leaves a cache's entry valid. */
bool lfx_find_classes(lfx_space *space, lfx_arena *scratch, const lfx_closing_desc *desc,
                      lfx_set *diagram, lfx_classes *classes, lfx_hash *digest);

/* Estimates, for each key, the factor by which it multiplies the variants: how many texts its
 * values give while the other keys stand still, as a geometric mean over a fixed sample. */
void lfx_key_costs(lfx_space *space, lfx_arena *scratch, const lfx_closing_desc *desc,
                   double *factors);
