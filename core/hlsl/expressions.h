/* expressions.h: says in other words what glslang would refuse or get wrong. */
#pragma once
#include "draft/draft.h"

void lfx_reword_expressions(lfx_draft *draft);
