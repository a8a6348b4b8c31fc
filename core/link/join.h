/* join.h: turns lists of atoms into shorter lists of pieces, for SPIR-V and for text alike.
 *
 * Two atoms become one piece if each is the other's only neighbour. So the lists "a b c d" and
 * "a b d" give the pieces "ab", "c" and "d". */
#pragma once
#include "base/text.h"

typedef struct lfx_linked {
    LFX_VEC(lfx_span) pieces;
    LFX_VEC(lfx_span) marks; /* by piece, if the atoms have marks */
    lfx_words *modules;      /* for each module, its pieces, counted from 1 */
} lfx_linked;

typedef struct lfx_joining {
    const lfx_span *atoms;
    uint32_t atom_count, module_count;
    /* Gives a module's atoms, the same each time. It is called on several threads. */
    lfx_words (*list)(const void *context, uint32_t module, lfx_arena *scratch);
    const void *context;
    uint32_t threads;
    const lfx_span *marks; /* by atom, to be joined as the atoms are; may be NULL */
} lfx_joining;

/* The pieces are in the order of their first atoms. The result lives in `arena`. */
lfx_linked lfx_join(const lfx_joining *joining, lfx_arena *arena);
