/* files.c: the module luafx.core.files. */
#include "base/paths.h"
#include "base/saving.h"
#include "bind/journal.h"

static int push_problem(lua_State *L, const char *problem) {
    luaL_pushfail(L);
    lua_pushstring(L, problem);
    return 2;
}

static int read_with(lua_State *L, lfx_question question,
                     const char *(*reader)(lfx_arena *, const char *, lfx_span *)) {
    const char *path = luaL_checkstring(L, 1);
    lfx_span content;
    const char *problem = reader(lfx_push_scratch(L), path, &content);
    lfx_note(L, question, path, problem ? NULL : &content);
    if (problem)
        return push_problem(L, problem);
    lfx_push_span(L, content);
    return 1;
}

static int l_read_text(lua_State *L) {
    return read_with(L, LFX_ASK_TEXT, lfx_read_text);
}

static int l_read_bytes(lua_State *L) {
    return read_with(L, LFX_ASK_BYTES, lfx_read_bytes);
}

static int l_kind(lua_State *L) {
    static const char *const names[] = {[LFX_PLAIN_FILE] = "file", [LFX_FOLDER] = "folder"};
    const char *path = luaL_checkstring(L, 1);
    lfx_file_kind kind = lfx_file_kind_of(path);
    lfx_note_kind(L, path, kind);
    lua_pushstring(L, names[kind]);
    return 1;
}

static int l_real_path(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    const char *real = lfx_real_path(lfx_push_scratch(L), path);
    lfx_span spelled = lfx_span_of(real ? real : "");
    lfx_note(L, LFX_ASK_REAL_PATH, path, real ? &spelled : NULL);
    lua_pushstring(L, real);
    return 1;
}

static int l_list(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    lfx_names names = {0};
    const char *problem = lfx_list_folder(lfx_push_scratch(L), path, &names);
    lfx_note_names(L, path, problem ? NULL : &names);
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

static int l_save_all(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lfx_arena *scratch = lfx_push_scratch(L);
    uint32_t count = (uint32_t)lua_rawlen(L, 1), culprit = 0;
    lfx_saving *files = LFX_NEW(scratch, lfx_saving, count);
    for (uint32_t i = 0; i < count; i++) {
        lua_rawgeti(L, 1, i + 1);
        files[i].path = lfx_string_field(L, -1, "path", scratch);
        bool has_bytes = lua_getfield(L, -1, "bytes") == LUA_TSTRING;
        luaL_argcheck(L, files[i].path && has_bytes, 1, "each needs a path and bytes");
        files[i].bytes = lfx_check_span(L, -1);
        lua_pop(L, 2);
    }
    const char *problem = lfx_save_all(scratch, files, count, &culprit);
    if (problem) {
        push_problem(L, problem);
        lua_pushinteger(L, culprit + 1);
        return 3;
    }
    lua_createtable(L, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        lua_pushboolean(L, files[i].changed);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int l_details(lua_State *L) {
    uint64_t size;
    double modified;
    if (!lfx_file_details(luaL_checkstring(L, 1), &size, &modified))
        return 0;
    lua_pushinteger(L, (lua_Integer)size);
    lua_pushnumber(L, modified);
    return 2;
}

static int l_follow_links(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    lua_pushstring(L, lfx_follow_links(lfx_push_scratch(L), path));
    return 1;
}

static int l_make_link(lua_State *L) {
    const char *path = luaL_checkstring(L, 1), *target = luaL_checkstring(L, 2);
    const char *problem = lfx_make_link(lfx_push_scratch(L), path, target);
    if (problem)
        return push_problem(L, problem);
    lua_pushboolean(L, true);
    return 1;
}

static int l_remove(lua_State *L) {
    const char *problem = lfx_remove(luaL_checkstring(L, 1));
    if (problem)
        return push_problem(L, problem);
    lua_pushboolean(L, true);
    return 1;
}

static int l_temporary_folder(lua_State *L) {
    lua_pushstring(L, lfx_make_temporary(lfx_push_scratch(L), LFX_FOLDER));
    return 1;
}

static int l_is_miscased(lua_State *L) {
    const char *written = luaL_checkstring(L, 1), *real = luaL_checkstring(L, 2);
    lua_pushboolean(L, lfx_is_miscased(lfx_push_scratch(L), written, real));
    return 1;
}

static int l_lower_case(lua_State *L) {
    const lfx_span name = lfx_check_span(L, 1);
    lua_pushstring(L, lfx_lower_case(lfx_push_scratch(L), name));
    return 1;
}

static int l_is_held(lua_State *L) {
    lua_pushboolean(L, lfx_is_held(luaL_checkstring(L, 1)));
    return 1;
}

static int l_is_device(lua_State *L) {
    lua_pushboolean(L, lfx_is_device(luaL_checkstring(L, 1)));
    return 1;
}

static int l_identity(lua_State *L) {
    uint64_t identity[2];
    if (lfx_file_identity(luaL_checkstring(L, 1), identity))
        lua_pushlstring(L, (const char *)identity, sizeof identity);
    else
        luaL_pushfail(L);
    return 1;
}

static int l_open_to_others(lua_State *L) {
    lua_pushstring(L, lfx_open_to_others(luaL_checkstring(L, 1)));
    return 1;
}

static int l_touch(lua_State *L) {
    lfx_touch(luaL_checkstring(L, 1));
    return 0;
}

int lfx_open_files(lua_State *L) {
    static const luaL_Reg functions[] = {{"read_text", l_read_text},
                                         {"read_bytes", l_read_bytes},
                                         {"kind", l_kind},
                                         {"real_path", l_real_path},
                                         {"list", l_list},
                                         {"save", l_save},
                                         {"save_all", l_save_all},
                                         {"details", l_details},
                                         {"follow_links", l_follow_links},
                                         {"make_link", l_make_link},
                                         {"remove", l_remove},
                                         {"temporary_folder", l_temporary_folder},
                                         {"is_miscased", l_is_miscased},
                                         {"lower_case", l_lower_case},
                                         {"is_held", l_is_held},
                                         {"is_device", l_is_device},
                                         {"identity", l_identity},
                                         {"open_to_others", l_open_to_others},
                                         {"touch", l_touch},
                                         {0}};
    luaL_newlib(L, functions);
    return 1;
}
