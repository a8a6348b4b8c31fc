/* server.c: the module luafx.core.server. */
#include "base/server.h"

#include "bind/bind.h"

#define SERVER_TYPE "lfx.server"

static lfx_server *check_server(lua_State *L) {
    lfx_server **server = luaL_checkudata(L, 1, SERVER_TYPE);
    luaL_argcheck(L, *server, 1, "it is closed");
    return *server;
}

static int l_port(lua_State *L) {
    lua_pushinteger(L, lfx_server_port(check_server(L)));
    return 1;
}

static int l_next(lua_State *L) {
    lua_Number seconds = luaL_checknumber(L, 2);
    luaL_argcheck(L, seconds >= 0 && seconds < 1e9, 2, "out of range");
    lfx_span head;
    if (!lfx_server_next(check_server(L), seconds, &head))
        return 0;
    lfx_push_span(L, head);
    return 1;
}

static int l_reply(lua_State *L) {
    lfx_server_reply(check_server(L), lfx_check_span(L, 2));
    return 0;
}

static int l_close(lua_State *L) {
    lfx_server **server = luaL_checkudata(L, 1, SERVER_TYPE);
    if (*server)
        lfx_server_stop(*server);
    *server = NULL;
    return 0;
}

static int l_start(lua_State *L) {
    static const luaL_Reg methods[] = {{"port", l_port},     {"next", l_next},  {"reply", l_reply},
                                       {"__close", l_close}, {"__gc", l_close}, {0}};
    lua_Integer port = luaL_checkinteger(L, 1);
    luaL_argcheck(L, port >= 0 && port <= UINT16_MAX, 1, "out of range");
    lfx_server **server = lua_newuserdatauv(L, sizeof(lfx_server *), 0);
    *server = NULL;
    if (luaL_newmetatable(L, SERVER_TYPE)) {
        luaL_setfuncs(L, methods, 0);
        lua_pushvalue(L, -1);
        lua_setfield(L, -2, "__index");
    }
    lua_setmetatable(L, -2);
    const char *problem = NULL;
    *server = lfx_server_start((int)port, &problem);
    if (*server)
        return 1;
    luaL_pushfail(L);
    lua_pushstring(L, problem);
    return 2;
}

int lfx_open_server(lua_State *L) {
    static const luaL_Reg functions[] = {{"start", l_start}, {0}};
    luaL_newlib(L, functions);
    return 1;
}
