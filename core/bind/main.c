/* main.c: starts Lua with the embedded modules, and hands the arguments to luafx.cli. */
#include <lualib.h>
#include <stdio.h>

#include "base/system.h"
#include "bind/bind.h"
#include "bind/embedded.h"
#include "bind/file_functions.h"

enum { INTERNAL_ERROR = 70 };

/* Most of what a build allocates lives to its end, so collecting as often as Lua does by default,
 * at 200, takes a quarter of a large project's time and frees little. */
enum { PERCENT_OF_HEAP_TO_COLLECT_AT = 300 };

static int run(lua_State *L) {
    char **arguments = lua_touserdata(L, 1);
    lua_gc(L, LUA_GCINC, PERCENT_OF_HEAP_TO_COLLECT_AT, 0, 0);
    luaL_openlibs(L);
    if (LFX_IS_WINDOWS)
        lfx_mend_file_functions(L);
    lfx_preload_core(L);
    lfx_preload_embedded(L);
    lua_getglobal(L, "require");
    lua_pushliteral(L, "luafx.cli");
    lua_call(L, 1, 1);
    lua_getfield(L, -1, "main");
    lua_newtable(L);
    for (int i = 0; arguments[i]; i++) {
        lua_pushstring(L, arguments[i]);
        lua_rawseti(L, -2, i);
    }
    lua_call(L, 1, 1);
    return 1;
}

static int add_traceback(lua_State *L) {
    luaL_traceback(L, L, luaL_tolstring(L, 1, NULL), 1);
    return 1;
}

int main(int argc, char **argv) {
    (void)argc;
    lfx_prepare_process();
    lua_State *L = luaL_newstate();
    if (!L) {
        fputs("luafx: error: out of memory\n", stderr);
        return 1;
    }
    lua_pushcfunction(L, add_traceback);
    lua_pushcfunction(L, run);
    lua_pushlightuserdata(L, argv);
    int status = INTERNAL_ERROR;
    if (lua_pcall(L, 1, 1, 1) == LUA_OK)
        status = (int)lua_tointeger(L, -1);
    else
        fprintf(stderr, "luafx: internal error: %s\n", lua_tostring(L, -1));
    lua_close(L);
    return status;
}
