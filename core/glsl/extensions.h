/* extensions.h: which version a source is compiled as, and which directives matter there. */
#pragma once
#include "source/scan.h"

/* SPIR-V needs at least 310 es or 140. Desktop sources all become 450, since glslang starts up once
 * for each version that it meets. */
lfx_version lfx_raised_version(lfx_version source);

/* Whether a #pragma or an #extension makes no difference to what glslang compiles. */
bool lfx_is_idle_directive(const char *line);
