/* compare.h: checks a finished module against what glslang makes of the same source.
 * It shares no code with the linker, whose work it is there to judge. */
#pragma once
#include "spirv/module.h"

/* Returns the first difference in words, or NULL if there is none. These do not count: the
 * numbering and order of ids, declarations that nothing uses, slots, and which other members the
 * block of loose uniforms has. */
const char *lfx_compare_modules(lfx_arena *arena, const lfx_module *direct,
                                const lfx_module *finished);
