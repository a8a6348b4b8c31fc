/* cache.c: the module luafx.core.cache. */
#include "base/identity.h"
#include "bind/bind.h"
#include "store/entry.h"

static int l_read(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    lfx_span key = lfx_check_span(L, 2), content;
    if (!lfx_entry_read(lfx_push_scratch(L), path, key, &content))
        return 0;
    lfx_push_span(L, content);
    return 1;
}

static int l_write(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    lfx_span key = lfx_check_span(L, 2), content = lfx_check_span(L, 3);
    const char *problem = lfx_entry_write(lfx_push_scratch(L), path, key, content);
    lua_pushboolean(L, !problem);
    lua_pushstring(L, problem);
    return 2;
}

static int l_build_identity(lua_State *L) {
    lfx_hash hash = lfx_build_identity();
    lua_pushlstring(L, (const char *)&hash, sizeof hash);
    return 1;
}

int lfx_open_cache(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"read", l_read}, {"write", l_write}, {"build_identity", l_build_identity}, {0}};
    luaL_newlib(L, functions);
    return 1;
}
