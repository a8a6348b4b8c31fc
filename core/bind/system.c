/* system.c: the module luafx.core.system. */
#include "base/system.h"
#include "base/hash.h"
#include "base/paths.h"
#include "base/process.h"
#include "bind/bind.h"

static int l_clock(lua_State *L) {
    lua_pushnumber(L, lfx_wall_seconds());
    return 1;
}

static int l_cores(lua_State *L) {
    lua_pushinteger(L, lfx_core_count());
    return 1;
}

static int l_executable(lua_State *L) {
    char path[4096];
    const bool is_known = lfx_executable_path(path, sizeof path);
    lua_pushstring(L, is_known ? lfx_own_path(lfx_push_scratch(L), path) : NULL);
    return 1;
}

static int l_is_terminal(lua_State *L) {
    static const char *const streams[] = {"stdin", "stdout", "stderr", NULL};
    lua_pushboolean(L, lfx_is_terminal(luaL_checkoption(L, 1, NULL, streams)));
    return 1;
}

static int l_hash(lua_State *L) {
    lfx_span bytes = lfx_check_span(L, 1);
    lfx_hash hash = lfx_hash_bytes(bytes.data, bytes.size);
    lua_pushlstring(L, (const char *)&hash, sizeof hash);
    return 1;
}

int lfx_open_system(lua_State *L) {
    static const luaL_Reg functions[] = {{"clock", l_clock},
                                         {"cores", l_cores},
                                         {"executable", l_executable},
                                         {"is_terminal", l_is_terminal},
                                         {"hash", l_hash},
                                         {0}};
    luaL_newlib(L, functions);
    lfx_put_boolean(L, "IS_WINDOWS", LFX_IS_WINDOWS);
    lfx_put_boolean(L, "IGNORES_CASE", LFX_IGNORES_CASE);
    return 1;
}
