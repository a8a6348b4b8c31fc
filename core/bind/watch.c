/* watch.c: the module luafx.core.watch. */
#include "base/watcher.h"
#include "bind/bind.h"

#define WATCHER_TYPE "lfx.watcher"

static int l_wait(lua_State *L) {
    lfx_watcher **watcher = luaL_checkudata(L, 1, WATCHER_TYPE);
    lua_Number seconds = luaL_checknumber(L, 2);
    luaL_argcheck(L, *watcher, 1, "it is closed");
    luaL_argcheck(L, seconds >= 0 && seconds < 1e9, 2, "out of range");
    lua_pushboolean(L, lfx_watcher_wait(*watcher, seconds));
    return 1;
}

static int l_close(lua_State *L) {
    lfx_watcher **watcher = luaL_checkudata(L, 1, WATCHER_TYPE);
    if (*watcher)
        lfx_watcher_stop(*watcher);
    *watcher = NULL;
    return 0;
}

static int l_start(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"wait", l_wait}, {"__close", l_close}, {"__gc", l_close}, {0}};
    luaL_checktype(L, 1, LUA_TTABLE);
    lfx_arena *scratch = lfx_push_scratch(L);
    lfx_names folders = {0};
    for (; lua_rawgeti(L, 1, folders.count + 1) != LUA_TNIL; lua_pop(L, 1))
        LFX_PUSH(scratch, folders, lfx_string(scratch, lfx_check_span(L, -1)));
    lfx_watcher **watcher = lua_newuserdatauv(L, sizeof(lfx_watcher *), 0);
    *watcher = NULL;
    if (luaL_newmetatable(L, WATCHER_TYPE)) {
        luaL_setfuncs(L, methods, 0);
        lua_pushvalue(L, -1);
        lua_setfield(L, -2, "__index");
    }
    lua_setmetatable(L, -2);
    *watcher = lfx_watcher_start(folders);
    if (!*watcher)
        lfx_give_up("cannot watch for changes: out of memory or file descriptors");
    return 1;
}

int lfx_open_watch(lua_State *L) {
    static const luaL_Reg functions[] = {{"start", l_start}, {0}};
    luaL_newlib(L, functions);
    return 1;
}
