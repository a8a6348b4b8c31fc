/* words.h: the classes of HLSL's words. */
#pragma once
#include "draft/words.h"

void lfx_classify_hlsl_words(uint8_t *classes, const lfx_symbols *symbols, lfx_stage stage);

/* tex2D, texCUBElod and the like. */
bool lfx_is_legacy_sampling(const char *word);
