/* embedded.c: loads the Lua modules that are compiled in. */
#include "bind/embedded.h"

#include <lauxlib.h>

static int load_embedded(lua_State *L) {
    const lfx_embedded_file *file = lua_touserdata(L, lua_upvalueindex(1));
    const char *chunk_name = lua_pushfstring(L, "@%s", file->path);
    if (luaL_loadbuffer(L, file->data, file->size, chunk_name) != LUA_OK)
        return lua_error(L);
    lua_pushstring(L, file->module);
    lua_call(L, 1, 1);
    return 1;
}

void lfx_preload_embedded(lua_State *L) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    for (const lfx_embedded_file *file = lfx_embedded_files; file->module; file++) {
        lua_pushlightuserdata(L, (void *)file);
        lua_pushcclosure(L, load_embedded, 1);
        lua_setfield(L, -2, file->module);
    }
    lua_pop(L, 1);
}
