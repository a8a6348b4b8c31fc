/* files.c: the module luafx.core.files. */
#include "base/files.h"
#include "bind/bind.h"

static int push_problem(lua_State *L, const char *problem) {
    luaL_pushfail(L);
    lua_pushstring(L, problem);
    return 2;
}

static int read_with(lua_State *L, const char *(*reader)(lfx_arena *, const char *, lfx_span *)) {
    const char *path = luaL_checkstring(L, 1);
    lfx_span content;
    const char *problem = reader(lfx_push_scratch(L), path, &content);
    if (problem)
        return push_problem(L, problem);
    lfx_push_span(L, content);
    return 1;
}

static int l_read_text(lua_State *L) {
    return read_with(L, lfx_read_text);
}

static int l_read_bytes(lua_State *L) {
    return read_with(L, lfx_read_bytes);
}

static int l_kind(lua_State *L) {
    static const char *const names[] = {[LFX_PLAIN_FILE] = "file", [LFX_FOLDER] = "folder"};
    lua_pushstring(L, names[lfx_file_kind_of(luaL_checkstring(L, 1))]);
    return 1;
}

static int l_real_path(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    lua_pushstring(L, lfx_real_path(lfx_push_scratch(L), path));
    return 1;
}

static int l_list(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    lfx_names names = {0};
    const char *problem = lfx_list_folder(lfx_push_scratch(L), path, &names);
    if (problem)
        return push_problem(L, problem);
    lua_newtable(L);
    for (uint32_t i = 0; i < names.count; i++) {
        lua_pushstring(L, names.items[i]);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int l_save(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    lfx_span bytes = lfx_check_span(L, 2);
    bool changed;
    const char *problem = lfx_save(lfx_push_scratch(L), path, bytes, &changed);
    if (problem)
        return push_problem(L, problem);
    lua_pushstring(L, changed ? "written" : "unchanged");
    return 1;
}

int lfx_open_files(lua_State *L) {
    static const luaL_Reg functions[] = {{"read_text", l_read_text},
                                         {"read_bytes", l_read_bytes},
                                         {"kind", l_kind},
                                         {"real_path", l_real_path},
                                         {"list", l_list},
                                         {"save", l_save},
                                         {0}};
    luaL_newlib(L, functions);
    return 1;
}
