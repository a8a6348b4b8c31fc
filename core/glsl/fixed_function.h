/* fixed_function.h: declares the built-ins of OpenGL's fixed-function state, which Vulkan lacks.
 *
 * Each one that a shader mentions gets a name with LFX_PREFIX, and a declaration in front of the
 * scanned text. From there on it is an attribute, a varying or a uniform like the source's own. */
#pragma once
#include "variants/shader.h"

void lfx_declare_fixed_function(lfx_shader *shader, lfx_arena *scratch);
