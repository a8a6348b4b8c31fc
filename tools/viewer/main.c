/* main.c: luafx-viewer SCRIPT [ARG]... runs a Lua script that has the modules viewer.* at hand.
 * `luafx preview` writes such a script. */
#include <lualib.h>
#include <stdio.h>

#include "bind.h"
#include "bind/embedded.h"

enum { WRONG_USAGE = 2, INTERNAL_ERROR = 70 };

/* The drivers keep memory until the process ends, and then unload the code that would name it. */
const char *__asan_default_options(void);  /* NOLINT: the sanitizer's name */
const char *__asan_default_options(void) { /* NOLINT */
    return "detect_leaks=0";
}

static void preload(lua_State *L) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_pushcfunction(L, vw_open_core);
    lua_setfield(L, -2, "viewer.core");
    for (const lfx_embedded_file *file = lfx_embedded_files; file->module; file++) {
        const char *name = vw_format("@%s", file->path);
        if (luaL_loadbuffer(L, (const char *)file->data, file->size, name) != LUA_OK)
            lua_error(L);
        lua_setfield(L, -2, file->module);
    }
    lua_pop(L, 1);
}

static int run(lua_State *L) {
    char **arguments = lua_touserdata(L, 1);
    luaL_openlibs(L);
    preload(L);
    if (luaL_loadfilex(L, arguments[1], "t") != LUA_OK)
        vw_fail("%s", lua_tostring(L, -1));
    int count = 0;
    for (; arguments[count + 2]; count++) {
        luaL_checkstack(L, 1, NULL);
        lua_pushstring(L, arguments[count + 2]);
    }
    lua_call(L, count, 0);
    return 0;
}

static int add_traceback(lua_State *L) {
    luaL_traceback(L, L, luaL_tolstring(L, 1, NULL), 1);
    return 1;
}

int main(int argc, char **argv) {
    if (argc < 2 || argv[1][0] == '-') {
        fputs("usage: luafx-viewer SCRIPT [ARG]...\n"
              "To draw an effect, run: luafx preview EFFECT_FILE -o FILE.png\n",
              stderr);
        return WRONG_USAGE;
    }
    lua_State *L = luaL_newstate();
    if (!L)
        vw_fail("out of memory");
    lua_pushcfunction(L, add_traceback);
    lua_pushcfunction(L, run);
    lua_pushlightuserdata(L, argv);
    if (lua_pcall(L, 1, 0, 1) != LUA_OK) {
        fprintf(stderr, "luafx-viewer: %s\n", lua_tostring(L, -1));
        return INTERNAL_ERROR;
    }
    lua_close(L);
    return 0;
}
