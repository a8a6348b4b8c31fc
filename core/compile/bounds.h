/* bounds.h: refuses what would make glslang or SPIRV-Cross crash, crawl or write invalid code. */
#pragma once
#include "draft/draft.h"
#include "spirv/module.h"

/* Each adds at most one fault to the draft. */
void lfx_check_source_limits(lfx_draft *draft);
void lfx_check_module_limits(lfx_draft *draft, const lfx_module *module);
