/* children.c: the module luafx.core.children. */
#include "base/children.h"

#include "bind/bind.h"

#define CHILDREN_TYPE "lfx.children"

static lfx_children *check_children(lua_State *L) {
    lfx_children **children = luaL_checkudata(L, 1, CHILDREN_TYPE);
    luaL_argcheck(L, *children, 1, "it is closed");
    return *children;
}

static uint32_t check_seat(lua_State *L) {
    const lua_Integer seat = luaL_checkinteger(L, 2);
    luaL_argcheck(L, seat >= 1 && seat <= LFX_MAX_CHILDREN, 2, "out of range");
    return (uint32_t)seat - 1;
}

static int l_start(lua_State *L) {
    lfx_children *children = check_children(L);
    const uint32_t seat = check_seat(L);
    luaL_argcheck(L, !lfx_child_is_seated(children, seat), 2, "it is taken");
    luaL_checktype(L, 3, LUA_TTABLE);
    const char *out_path = luaL_checkstring(L, 4), *error_path = luaL_checkstring(L, 5);
    const size_t count = lua_rawlen(L, 3);
    luaL_argcheck(L, count > 0, 3, "empty");
    lfx_arena *scratch = lfx_push_scratch(L);
    char **words = LFX_NEW(scratch, char *, count + 1);
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, 3, (lua_Integer)i + 1);
        words[i] = lfx_string(scratch, lfx_check_span(L, -1));
    }
    const char *problem = lfx_child_start(children, seat, words, out_path, error_path);
    lua_pushboolean(L, !problem);
    lua_pushstring(L, problem);
    return 2;
}

static int l_kill(lua_State *L) {
    lfx_child_kill(check_children(L), check_seat(L));
    return 0;
}

static int l_wait(lua_State *L) {
    lfx_children *children = check_children(L);
    const lua_Number seconds = luaL_checknumber(L, 2);
    luaL_argcheck(L, seconds >= 0 && seconds < 1e9, 2, "out of range");
    lfx_child_ending ending = {0};
    const lfx_children_event event = lfx_children_wait(children, seconds, &ending);
    if (event == LFX_CHILDREN_INTERRUPTED)
        return luaL_error(L, "interrupted");
    if (event == LFX_CHILDREN_RUN_ON)
        return 0;
    lua_pushinteger(L, ending.seat + 1);
    lua_pushinteger(L, ending.status);
    lua_pushinteger(L, ending.signal);
    return 3;
}

static int l_folder(lua_State *L) {
    lua_pushstring(L, lfx_children_folder(check_children(L)));
    return 1;
}

static int l_close(lua_State *L) {
    lfx_children **owner = luaL_checkudata(L, 1, CHILDREN_TYPE), *children = *owner;
    *owner = NULL;
    if (children)
        lfx_children_close(children);
    return 0;
}

static int l_open(lua_State *L) {
    static const luaL_Reg methods[] = {{"start", l_start},
                                       {"kill", l_kill},
                                       {"wait", l_wait},
                                       {"folder", l_folder},
                                       {"__close", l_close},
                                       {"__gc", l_close},
                                       {0}};
    lfx_children **children = lua_newuserdatauv(L, sizeof(lfx_children *), 0);
    *children = NULL;
    if (luaL_newmetatable(L, CHILDREN_TYPE)) {
        luaL_setfuncs(L, methods, 0);
        lua_pushvalue(L, -1);
        lua_setfield(L, -2, "__index");
    }
    lua_setmetatable(L, -2);
    const char *problem = lfx_children_open(children);
    if (!problem)
        return 1;
    luaL_pushfail(L);
    lua_pushstring(L, problem);
    return 2;
}

int lfx_open_children(lua_State *L) {
    static const luaL_Reg functions[] = {{"open", l_open}, {0}};
    luaL_newlib(L, functions);
    lfx_put_integer(L, "SEATS", LFX_MAX_CHILDREN);
    return 1;
}
