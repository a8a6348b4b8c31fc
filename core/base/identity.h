/* identity.h: tells one build of luafx from every other. */
#pragma once
#include "base/hash.h"

/* Covers the code that is running, the Lua inside it, and the shared libraries that make output. */
lfx_hash lfx_build_identity(void);
