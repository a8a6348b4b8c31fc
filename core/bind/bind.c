#include "bind/bind.h"

static void raise_failure(void *context, const char *message) {
    lua_State *L = context;
    lua_pushstring(L, message);
    lua_error(L);
}

void lfx_enter(lua_State *L) {
    lfx_set_last_resort(raise_failure, L);
}

/* The byte after an owner says whether it is closed. */
static bool *closed_mark(lua_State *L, int index) {
    return (bool *)lua_touserdata(L, index) + lua_rawlen(L, index) - 1;
}

static int release_owner(lua_State *L) {
    lfx_arena_release(lua_touserdata(L, 1));
    *closed_mark(L, 1) = true;
    return 0;
}

void *lfx_push_owner(lua_State *L, const char *type, size_t size, const luaL_Reg *methods) {
    static const luaL_Reg releasing[] = {{"__close", release_owner}, {"__gc", release_owner}, {0}};
    lfx_enter(L);
    char *owner = lua_newuserdatauv(L, size + 1, 1);
    for (size_t i = 0; i <= size; i++)
        owner[i] = 0;
    if (luaL_newmetatable(L, type)) {
        luaL_setfuncs(L, releasing, 0);
        lfx_put_boolean(L, "__metatable", false);
        lua_newtable(L);
        if (methods)
            luaL_setfuncs(L, methods, 0);
        lua_setfield(L, -2, "__index");
    }
    lua_setmetatable(L, -2);
    return owner;
}

void *lfx_check_owner(lua_State *L, int index, const char *type) {
    lfx_enter(L);
    void *owner = luaL_checkudata(L, index, type);
    luaL_argcheck(L, !*closed_mark(L, index), index, "it is closed");
    return owner;
}

lfx_arena *lfx_push_scratch(lua_State *L) {
    lfx_arena *arena = lfx_push_owner(L, "lfx.scratch", sizeof *arena, NULL);
    lua_toclose(L, -1);
    return arena;
}

lfx_span lfx_check_span(lua_State *L, int index) {
    lfx_span span;
    span.data = luaL_checklstring(L, index, &span.size);
    return span;
}

void lfx_push_span(lua_State *L, lfx_span span) {
    lua_pushlstring(L, span.data, span.size);
}

const char *lfx_string_field(lua_State *L, int index, const char *name, lfx_arena *arena) {
    const char *copy = NULL;
    if (lua_getfield(L, index, name) != LUA_TNIL) {
        if (!lua_isstring(L, -1))
            luaL_error(L, "field '%s' must be a string", name);
        copy = lfx_string(arena, lfx_check_span(L, -1));
    }
    lua_pop(L, 1);
    return copy;
}

lua_Integer lfx_integer_field(lua_State *L, int index, const char *name, lua_Integer fallback) {
    int is_integer = 1;
    if (lua_getfield(L, index, name) != LUA_TNIL)
        fallback = lua_tointegerx(L, -1, &is_integer);
    if (!is_integer)
        luaL_error(L, "field '%s' must be an integer", name);
    lua_pop(L, 1);
    return fallback;
}

bool lfx_boolean_field(lua_State *L, int index, const char *name) {
    lua_getfield(L, index, name);
    bool value = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return value;
}

void lfx_put_string(lua_State *L, const char *name, const char *value) {
    lua_pushstring(L, value);
    lua_setfield(L, -2, name);
}

void lfx_put_integer(lua_State *L, const char *name, lua_Integer value) {
    lua_pushinteger(L, value);
    lua_setfield(L, -2, name);
}

void lfx_put_boolean(lua_State *L, const char *name, bool value) {
    lua_pushboolean(L, value);
    lua_setfield(L, -2, name);
}

typedef struct listener {
    lua_State *L;
    int function;
} listener;

/* An error in the listener is dropped, since it must not unwind past running threads. */
static void tell_progress(void *context, uint32_t done, uint32_t count) {
    const listener *to = context;
    lua_pushvalue(to->L, to->function);
    lua_pushinteger(to->L, done);
    lua_pushinteger(to->L, count);
    if (lua_pcall(to->L, 2, 0, 0) != LUA_OK)
        lua_pop(to->L, 1);
    lfx_enter(to->L);
}

lfx_batch lfx_batch_options(lua_State *L, int index, lfx_arena *scratch) {
    lua_Integer jobs = lfx_integer_field(L, index, "jobs", 0);
    lfx_batch batch = {.threads = jobs < 0 || jobs > LFX_MAX_THREADS ? LFX_MAX_THREADS : jobs};
    luaL_checkstack(L, 4, NULL);
    if (lua_getfield(L, index, "progress") == LUA_TFUNCTION) {
        batch.progress = tell_progress;
        batch.listener = lfx_copy(scratch, &(listener){L, lua_gettop(L)}, sizeof(listener));
    }
    return batch;
}

lfx_stage lfx_check_stage(lua_State *L, int index) {
    const char *names[LFX_STAGE_COUNT + 1];
    for (int stage = 0; stage <= LFX_STAGE_COUNT; stage++)
        names[stage] = lfx_stage_name((lfx_stage)stage);
    return (lfx_stage)luaL_checkoption(L, index, NULL, names);
}
