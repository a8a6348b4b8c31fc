/* bind.h: what the modules luafx.core.* share. lua/luafx/core/ describes each to Lua's tools.
 *
 * Lua owns all memory first, so a binding may raise at any point. Outside a guard, giving up raises
 * a Lua error too. Inside a guard or a batch, nothing may call Lua. */
#pragma once
#include <lauxlib.h>
#include <lua.h>

#include "base/text.h"
#include "base/workers.h"
#include "runtime/luafx.h"

/* Call this, or lfx_push_scratch, before anything that may give up. */
void lfx_enter(lua_State *L);

/* Pushes an arena that is released when the C function returns or raises. */
lfx_arena *lfx_push_scratch(lua_State *L);

/* Pushes a zeroed userdata with one user value. Its first member must be an lfx_arena, which is
 * released when it is closed or collected. `methods` become its __index. */
void *lfx_push_owner(lua_State *L, const char *type, size_t size, const luaL_Reg *methods);
/* The owner at `index`; raises if it has another type or is closed. Calls lfx_enter. */
void *lfx_check_owner(lua_State *L, int index, const char *type);

lfx_span lfx_check_span(lua_State *L, int index);
void lfx_push_span(lua_State *L, lfx_span span);

/* Read a field of the table at `index`. Strings are copied; nil gives the fallback, or NULL. */
const char *lfx_string_field(lua_State *L, int index, const char *name, lfx_arena *arena);
lua_Integer lfx_integer_field(lua_State *L, int index, const char *name, lua_Integer fallback);
bool lfx_boolean_field(lua_State *L, int index, const char *name);

/* Set a field of the table on top of the stack. A NULL string sets nothing. */
void lfx_put_string(lua_State *L, const char *name, const char *value);
void lfx_put_integer(lua_State *L, const char *name, lua_Integer value);
void lfx_put_boolean(lua_State *L, const char *name, bool value);

/* A batch with the `jobs` and `progress` of the options at `index`. Pushes one value, which must
 * stay on the stack while the batch runs. */
lfx_batch lfx_batch_options(lua_State *L, int index, lfx_arena *scratch);

/* Makes the modules luafx.core.* available to `require`. */
void lfx_preload_core(lua_State *L);

lfx_stage lfx_check_stage(lua_State *L, int index);
