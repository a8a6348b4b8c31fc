#include "bind/file_functions.h"

#include "base/saving.h"
#include "bind/bind.h"

/* In the same frame, so that the original's errors name it and its caller. */
static int with_native_path(lua_State *L) {
    if (lua_type(L, 1) == LUA_TSTRING) {
        const char *path = lua_tostring(L, 1), *native = LFX_NATIVE(path);
        if (native != path) {
            lua_pushstring(L, native);
            lua_replace(L, 1);
        }
    }
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

static int push_outcome(lua_State *L, const char *path, const char *problem) {
    if (!problem) {
        lua_pushboolean(L, true);
        return 1;
    }
    luaL_pushfail(L);
    lua_pushfstring(L, "%s: %s", path, problem);
    return 2;
}

static int l_remove(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    return push_outcome(L, path, lfx_remove(path));
}

static int l_rename(lua_State *L) {
    const char *from = luaL_checkstring(L, 1), *to = luaL_checkstring(L, 2);
    return push_outcome(L, from, lfx_rename(from, to));
}

/* The C library's is in the root of the drive, where users may not write. */
static int l_tmpname(lua_State *L) {
    const char *path = lfx_temporary_file(lfx_push_scratch(L));
    if (!path)
        return luaL_error(L, "unable to generate a unique filename");
    lua_pushstring(L, path);
    return 1;
}

void lfx_mend_file_functions(lua_State *L) {
    static const char *const readers[][2] = {{"_G", "dofile"}, {"_G", "loadfile"},
                                             {"io", "input"},  {"io", "lines"},
                                             {"io", "open"},   {"io", "output"}};
    static const luaL_Reg replacements[] = {
        {"remove", l_remove}, {"rename", l_rename}, {"tmpname", l_tmpname}, {0}};
    for (size_t i = 0; i < LFX_COUNT(readers); i++) {
        lua_getglobal(L, readers[i][0]);
        lua_getfield(L, -1, readers[i][1]);
        lua_pushcclosure(L, with_native_path, 1);
        lua_setfield(L, -2, readers[i][1]);
        lua_pop(L, 1);
    }
    lua_getglobal(L, "os");
    luaL_setfuncs(L, replacements, 0);
    lua_pop(L, 1);
}
