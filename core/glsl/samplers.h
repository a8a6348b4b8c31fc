/* samplers.h: takes samplers out of structs, where SPIR-V for Vulkan cannot have them.
 * Each becomes a uniform of its own, and a parameter of its own beside a struct parameter. */
#pragma once
#include "draft/draft.h"

void lfx_lift_samplers(lfx_draft *draft);
