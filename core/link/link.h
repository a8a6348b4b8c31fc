/* link.h: numbers a program's nodes, and turns its variants into lists of pieces of SPIR-V.
 * Code that always occurs together becomes one piece. */
#pragma once
#include "link/program.h"

typedef struct lfx_slot {
    uint32_t set, slot;
} lfx_slot;

/* One module to make. A variant may be asked for twice, with different slots. */
typedef struct lfx_link_order {
    uint32_t variant;
    const lfx_slot *slots; /* by the program's resources */
} lfx_link_order;

typedef struct lfx_linked {
    LFX_VEC(lfx_span) pieces;
    lfx_words *modules; /* for each order, its pieces, counted from 1 */
} lfx_linked;

/* The program must have no errors. The result lives in `arena`. */
lfx_linked lfx_link(lfx_shader_program *program, const lfx_link_order *orders, uint32_t count,
                    lfx_arena *arena);
