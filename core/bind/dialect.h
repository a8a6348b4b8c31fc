/* dialect.h: the userdata that luafx.core.cross makes for a dialect. */
#pragma once
#include "bind/bind.h"
#include "cross/cross.h"

const lfx_dialect *lfx_check_dialect(lua_State *L, int index);
lfx_depth_change lfx_depth_change_field(lua_State *L, int index);
