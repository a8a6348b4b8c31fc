/* effects.h: takes out of a scan what only Direct3D's old effect framework reads: techniques,
 * annotations, and the states of samplers. */
#pragma once
#include "variants/shader.h"

void lfx_drop_effect_syntax(lfx_shader *shader, lfx_arena *scratch);
