/* words.h: the classes of GLSL's words. */
#pragma once
#include "draft/words.h"

void lfx_classify_glsl_words(uint8_t *classes, const lfx_symbols *symbols, lfx_stage stage);
