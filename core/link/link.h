/* link.h: turns a program's variants into lists of pieces of SPIR-V.
 *
 * Say one variant has the nodes <float>, <variable fog> and the statements a, b, c, and another
 * only <float>, a and c. Each node's fragments go to their sections, the most used first, so the
 * modules are "float fog a b c" and "float a c". Joining leaves the pieces float, fog, a, b and c,
 * since no two of them are always side by side. */
#pragma once
#include "link/join.h"
#include "link/program.h"

typedef struct lfx_slot {
    uint32_t set, slot;
} lfx_slot;

/* One module to make. A variant may be asked for twice, with different slots. */
typedef struct lfx_link_order {
    uint32_t variant;
    const lfx_slot *slots; /* by the program's resources */
} lfx_link_order;

/* Appends the decorations, of four words each, that give `target` the resource's slot. */
void lfx_write_slot(const lfx_resource_info *resource, uint32_t target, lfx_slot slot,
                    lfx_arena *arena, lfx_words *words);

/* The program must have no errors. The result lives in `arena`. */
lfx_linked lfx_link(lfx_shader_program *program, const lfx_link_order *orders, uint32_t count,
                    uint32_t threads, lfx_arena *arena);
