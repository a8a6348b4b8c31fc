/* clip_space.h: converts the position that a vertex shader gives. SPIRV-Cross can do this too, but
 * in one direction for each language. */
#pragma once
#include "spirv/ir.h"

typedef enum lfx_depth_change {
    LFX_KEEP_DEPTH,
    LFX_HALVE_DEPTH,
    LFX_DOUBLE_DEPTH
} lfx_depth_change;

void lfx_change_clip_space(lfx_ir *ir, bool flip_y, lfx_depth_change depth_change);
