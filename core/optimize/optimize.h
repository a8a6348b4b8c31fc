/* optimize.h: what `-O` does to a module.
 *
 * It inlines every call, turns variables into SSA values, folds constants, computes equal values
 * once and drops dead code. SPIRV-Tools takes a pass over the module for each of these, and some
 * forty in all; here one walk does all but the last, as if it ran the shader:
 *
 *     float half(float x) { return x * 0.5; }      the walk knows          and writes
 *     float k = 4.0;                               k: 4.0
 *     k = half(k);                                 k: 2.0
 *     if (k > 3.0) k = a;                          the branch is not taken
 *     if (b) k = c;                                k: %1                   %1 = OpPhi 2.0 %c
 *
 * Resources, inputs, outputs and specialisation constants all stay, so reflection remains true. */
#pragma once
#include "spirv/module.h"

/* The module is glslang's or the linker's. One that cannot be inlined comes back as it is: see
 * lfx_ssa_walk. The result lives in the arena. Safe on several threads. */
lfx_words lfx_optimize(lfx_arena *arena, const uint32_t *words, size_t count);
