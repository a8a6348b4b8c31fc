/* modules.c: the list of the modules luafx.core.*. Each has a file of its name in this folder. */
#include "bind/bind.h"

/* clang-format off */
#define MODULES(X) \
    X(cache) \
    X(children) \
    X(compile) \
    X(cross) \
    X(diagrams) \
    X(files) \
    X(journal) \
    X(plain) \
    X(spirv) \
    X(splice) \
    X(runtime) \
    X(sandbox) \
    X(search) \
    X(server) \
    X(store) \
    X(system) \
    X(watch) \
    X(writer)
/* clang-format on */

#define DECLARE(name) int lfx_open_##name(lua_State *L);
MODULES(DECLARE)

void lfx_preload_core(lua_State *L) {
#define LIST(name) {"luafx.core." #name, lfx_open_##name},
    static const luaL_Reg modules[] = {MODULES(LIST){0}};
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    luaL_setfuncs(L, modules, 0);
    lua_pop(L, 1);
}
