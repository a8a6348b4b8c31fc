/* classify.h: works out what a GLSL declaration declares. */
#pragma once
#include "variants/declarations.h"

void lfx_classify_glsl(lfx_arena *arena, const lfx_scan *scan, lfx_declaration *declaration);
