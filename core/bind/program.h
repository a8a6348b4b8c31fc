/* program.h: reads the arguments that name a compiled program and the modules to make of it. */
#pragma once
#include "bind/bind.h"
#include "link/link.h"

/* Reads a compiled program at index 1, a list of its variants at 2, and their layouts at 3. */
lfx_shader_program *lfx_check_orders(lua_State *L, lfx_arena *arena, lfx_link_order **orders,
                                     uint32_t *count);
