/* mending.h: puts right what glslang's SPIR-V gets wrong or leaves out. */
#pragma once
#include "draft/draft.h"
#include "spirv/module.h"

/* Returns false if the result is no module. It lives in the draft's arena. */
bool lfx_mend_module(const lfx_draft *draft, lfx_module *module);
