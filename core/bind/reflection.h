/* reflection.h: pushes what a program shows of its variants. */
#pragma once
#include "bind/bind.h"
#include "link/program.h"

/* An lfx.Described. */
void lfx_push_description(lua_State *L, const lfx_shader_program *program, lfx_arena *scratch);
