/* sandbox.c: the module luafx.core.sandbox, which calls a function within limits.
 *
 * Memory is capped by wrapping the state's allocator, and time by a count hook. The hook cannot
 * see into a C function, so luafx.script.patience keeps effects from the ones that can be slow.
 * A watchdog stands behind both as a last resort; all that one can do is to end the process. */
#include <stdio.h>
#include <stdlib.h>

#include "base/process.h"
#include "bind/bind.h"

/* One instruction can take as long as copying all of the memory, so the hook looks often. */
enum { HOOK_INSTRUCTIONS = 100, COLLECTION_STEP = 1 << 20, STATUS_FAULT = 1 };

/* Lets the hook, which knows the line, act first. */
static const double WATCHDOG_DELAY = 20;

typedef struct limits {
    lua_Alloc allocate;
    void *allocator_data;
    lua_Integer bytes, max_bytes; /* growth since the call began */
    lua_Integer collect_at;
    double deadline;      /* in processor time */
    double wall_deadline; /* which other threads cannot hasten, and is cheaper to look at */
    bool expired;
} limits;

static void *allocate_capped(void *data, void *block, size_t old_size, size_t new_size) {
    limits *l = data;
    if (new_size > (size_t)LUA_MAXINTEGER / 2)
        return NULL;
    lua_Integer growth = (lua_Integer)new_size - (block ? (lua_Integer)old_size : 0);
    if (growth > 0 && l->bytes + growth > l->max_bytes)
        return NULL;
    void *result = l->allocate(l->allocator_data, block, old_size, new_size);
    if (result || new_size == 0)
        l->bytes += growth;
    return result;
}

/* Lua paces its collector by the whole heap, and its string buffers fail without trying a
 * collection first. So in a large heap, garbage alone could reach the cap. */
static void collect_early(lua_State *L, limits *l) {
    if (l->bytes < l->collect_at)
        return;
    lua_gc(L, LUA_GCCOLLECT);
    l->collect_at = (l->bytes + l->max_bytes) / 2 + COLLECTION_STEP;
}

static void check_limits(lua_State *L, lua_Debug *event) {
    (void)event;
    void *data;
    lua_getallocf(L, &data);
    limits *l = data;
    if (!l->expired &&
        (lfx_wall_seconds() < l->wall_deadline || lfx_processor_seconds() < l->deadline)) {
        collect_early(L, l);
        return;
    }
    /* From now on every instruction raises, so a pcall gains nothing. */
    l->expired = true;
    lua_sethook(L, check_limits, LUA_MASKCOUNT, 1);
    lua_pushliteral(L, "out of time");
    lua_error(L);
}

static void end_process(const void *last_words) {
    fputs(last_words, stderr);
    (void)fflush(stderr);
    _Exit(STATUS_FAULT);
}

/* sandbox.call({ seconds, bytes, last_words }, handler, body) -> outcome, result */
static int l_call(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_checktype(L, 2, LUA_TFUNCTION);
    luaL_checktype(L, 3, LUA_TFUNCTION);
    lua_settop(L, 3);
    limits l = {.max_bytes = lfx_integer_field(L, 1, "bytes", 0)};
    l.collect_at = l.max_bytes / 2;
    l.allocate = lua_getallocf(L, &l.allocator_data);
    if (l.allocate == allocate_capped)
        return luaL_error(L, "calls within limits do not nest");
    lua_getfield(L, 1, "seconds");
    lua_getfield(L, 1, "last_words");
    double seconds = luaL_checknumber(L, 4);
    const char *last_words = luaL_checkstring(L, 5);
    lua_pushvalue(L, 3);

    lua_Hook hook = lua_gethook(L);
    int hook_mask = lua_gethookmask(L), hook_count = lua_gethookcount(L);
    lfx_watchdog *watchdog = lfx_watchdog_start(seconds + WATCHDOG_DELAY, end_process, last_words);
    l.deadline = lfx_processor_seconds() + seconds;
    l.wall_deadline = lfx_wall_seconds() + seconds;
    lua_setallocf(L, allocate_capped, &l);
    lua_sethook(L, check_limits, LUA_MASKCOUNT, HOOK_INSTRUCTIONS);
    int status = lua_pcall(L, 0, 1, 2);
    lua_sethook(L, hook, hook_mask, hook_count);
    lua_setallocf(L, l.allocate, l.allocator_data);
    if (watchdog)
        lfx_watchdog_stop(watchdog);

    const char *outcome = status == LUA_OK ? "done" : status == LUA_ERRMEM ? "memory" : "error";
    lua_pushstring(L, l.expired ? "time" : outcome);
    lua_insert(L, -2);
    return 2;
}

int lfx_open_sandbox(lua_State *L) {
    static const luaL_Reg functions[] = {{"call", l_call}, {0}};
    luaL_newlib(L, functions);
    return 1;
}
