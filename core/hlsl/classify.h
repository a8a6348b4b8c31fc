/* classify.h: works out where an HLSL declaration ends, and what it declares. */
#pragma once
#include "variants/declarations.h"

lfx_brace_test lfx_hlsl_ends_at_brace;
void lfx_classify_hlsl(lfx_arena *arena, const lfx_scan *scan, lfx_declaration *declaration);
