/* samplers.h: takes samplers out of structs, where SPIR-V for Vulkan cannot have them.
 * Each becomes a uniform of its own, and a parameter of its own beside a struct parameter. */
#pragma once
#include "glsl/draft.h"

/* Joins the names on the way to such a sampler. Reflection shows a dot in its place. */
#define LFX_PATH_JOINT "_" LFX_PREFIX

void lfx_lift_samplers(lfx_draft *draft);
