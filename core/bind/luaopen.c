/* luaopen.c: the entry of luafx.so, with which any Lua 5.4 can `require "luafx"`. */
#include <string.h>

#include "bind/bind.h"
#include "bind/embedded.h"

static bool is_on_lua_path(lua_State *L, int package, const char *module) {
    lua_getfield(L, package, "searchpath");
    lua_pushstring(L, module);
    lua_getfield(L, package, "path");
    lua_call(L, 2, 1);
    bool found = !lua_isnil(L, -1);
    lua_pop(L, 1);
    return found;
}

/* luafx carries a few libraries, which must not hide the host's own copies. */
static void yield_to_host(lua_State *L, int package, int preload) {
    for (const lfx_embedded_file *file = lfx_embedded_files; file->module; file++) {
        bool is_ours = strncmp(file->module, "luafx", strlen("luafx")) == 0;
        if (!is_ours && is_on_lua_path(L, package, file->module)) {
            lua_pushnil(L);
            lua_setfield(L, preload, file->module);
        }
    }
}

#ifdef __GNUC__
__attribute__((visibility("default")))
#endif
int luaopen_luafx(lua_State *L) {
    luaL_checkversion(L);
    lfx_preload_core(L);
    lfx_preload_embedded(L);

    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_getfield(L, -1, "package");
    int package = lua_gettop(L);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    int preload = lua_gettop(L);
    if (lua_istable(L, package))
        yield_to_host(L, package, preload);

    lua_getfield(L, preload, "luafx");
    lua_call(L, 0, 1);
    return 1;
}
