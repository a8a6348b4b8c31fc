/* messages.h: turns glslang's log into diagnostics at the places that the artist wrote. */
#pragma once
#include "draft/draft.h"

void lfx_read_log(lfx_draft *draft, const char *log);
