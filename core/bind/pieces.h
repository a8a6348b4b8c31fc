/* pieces.h: pushes linked modules as the variants and pieces of an lfx.BuiltStage. */
#pragma once
#include "bind/bind.h"
#include "link/link.h"

/* Pushes a list of lfx.Variant without their reflection, and then the list of pieces. */
void lfx_push_linked(lua_State *L, const lfx_linked *linked, uint32_t count, uint32_t threads,
                     lfx_arena *scratch);
