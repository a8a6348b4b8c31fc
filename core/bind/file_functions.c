#include "bind/file_functions.h"

#include "base/process.h"
#include "base/saving.h"
#include "bind/bind.h"

/* In the same frame, so that its errors name it and its caller. */
static int call_original(lua_State *L) {
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

/* The C library buffers these streams either wholly or so little that it splits UTF-8's letters. */
static int with_flush(lua_State *L) {
    const int results = call_original(L);
    const luaL_Stream *stream = luaL_testudata(L, -1, LUA_FILEHANDLE);
    if (stream && (stream->f == stderr || (stream->f == stdout && lfx_is_terminal(1))))
        (void)fflush(stream->f);
    return results;
}

static int with_native_path(lua_State *L) {
    if (lua_type(L, 1) == LUA_TSTRING) {
        const char *path = lua_tostring(L, 1), *native = LFX_NATIVE(path);
        if (native != path) {
            lua_pushstring(L, native);
            lua_replace(L, 1);
        }
    }
    return call_original(L);
}

/* Files are read as they are, as on Linux, but a program's lines would end otherwise than there. */
static int with_text_mode(lua_State *L) {
    if (lua_isnoneornil(L, 2) || lfx_span_is(lfx_check_span(L, 2), "r")) {
        lua_settop(L, 1);
        lua_pushliteral(L, "rt");
    }
    return call_original(L);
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
    const char *path = lfx_make_temporary(lfx_push_scratch(L), LFX_PLAIN_FILE);
    if (!path)
        return luaL_error(L, "unable to generate a unique filename");
    lua_pushstring(L, path);
    return 1;
}

/* Replaces a function of the table on top of the stack. */
static void wrap(lua_State *L, const char *name, lua_CFunction wrapper) {
    lua_getfield(L, -1, name);
    lua_pushcclosure(L, wrapper, 1);
    lua_setfield(L, -2, name);
}

void lfx_mend_file_functions(lua_State *L) {
    static const luaL_Reg replacements[] = {
        {"remove", l_remove}, {"rename", l_rename}, {"tmpname", l_tmpname}, {0}};
    const int top = lua_gettop(L);
    lua_pushglobaltable(L);
    wrap(L, "dofile", with_native_path);
    wrap(L, "loadfile", with_native_path);
    lua_getglobal(L, "io");
    wrap(L, "input", with_native_path);
    wrap(L, "lines", with_native_path);
    wrap(L, "open", with_native_path);
    wrap(L, "output", with_native_path);
    wrap(L, "popen", with_text_mode);
    wrap(L, "write", with_flush);
    luaL_getmetatable(L, LUA_FILEHANDLE);
    lua_getfield(L, -1, "__index");
    wrap(L, "write", with_flush);
    lua_getglobal(L, "os");
    luaL_setfuncs(L, replacements, 0);
    lua_settop(L, top);
    (void)setvbuf(stdout, NULL, _IOFBF, 1 << 14);
    (void)setvbuf(stderr, NULL, _IOFBF, 1 << 14);
}
