/* dialect.h: turns GLSL as engines write it into the GLSL that glslang takes for Vulkan. */
#pragma once
#include "draft/draft.h"

/* Rewrites the old forms, renames what newer versions reserve, and makes the entry point `main`. */
void lfx_modernize(lfx_draft *draft);

/* Whether this is one of the old sampling functions, such as texture2DLod. */
bool lfx_is_old_sampling(const char *name);
