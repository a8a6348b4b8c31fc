/* spirv.c: the module luafx.core.spirv. */
#include "bind/bind.h"
#include "bind/search.h"
#include "optimize/optimize.h"
#include "spirv/canonical.h"
#include "spirv/module.h"

typedef struct work {
    lfx_arena *arena; /* for the results, under the lock */
    uint32_t vulkan;
    lfx_span *codes, *results;
    const char **problems;
} work;

typedef struct outcome {
    const work *work;
    uint32_t index;
    lfx_span code;
    const char *problem;
} outcome;

static void keep(void *context) {
    const outcome *o = context;
    if (o->problem)
        o->work->problems[o->index] = lfx_string(o->work->arena, lfx_span_of(o->problem));
    else
        o->work->results[o->index] =
            (lfx_span){lfx_copy(o->work->arena, o->code.data, o->code.size), o->code.size};
}

static void keep_locked(void *context) {
    lfx_locked(keep, context);
}

static void validate_task(void *context, uint32_t i, uint32_t thread, lfx_arena *scratch) {
    const work *w = context;
    (void)thread;
    const uint32_t *words = lfx_copy(scratch, w->codes[i].data, w->codes[i].size);
    outcome o = {.work = w, .index = i};
    o.problem = lfx_spirv_validate(scratch, words, w->codes[i].size / sizeof *words, w->vulkan);
    keep_locked(&o);
}

static void optimize_task(void *context, uint32_t i, uint32_t thread, lfx_arena *scratch) {
    const work *w = context;
    (void)thread;
    const uint32_t *words = lfx_copy(scratch, w->codes[i].data, w->codes[i].size);
    lfx_words code = lfx_optimize(scratch, words, w->codes[i].size / sizeof *words);
    keep_locked(&(outcome){w, i, {(const char *)code.items, code.count * sizeof *words}, NULL});
}

/* Leaves the results and then the problems on the stack. */
static void run(lua_State *L, void (*task)(void *, uint32_t, uint32_t, lfx_arena *)) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_Integer vulkan = lfx_integer_field(L, 2, "vulkan", 0);
    luaL_argcheck(L, vulkan >= 0 && vulkan <= 3, 2, "no such version of Vulkan");
    work w = {.arena = lfx_push_scratch(L), .vulkan = (uint32_t)vulkan};
    lfx_batch batch = lfx_batch_options(L, 2, w.arena);
    batch.count = (uint32_t)lua_rawlen(L, 1);
    batch.context = &w;
    batch.task = task;
    w.codes = LFX_NEW(w.arena, lfx_span, batch.count);
    w.results = LFX_NEW(w.arena, lfx_span, batch.count);
    w.problems = LFX_NEW(w.arena, const char *, batch.count);
    for (uint32_t i = 0; i < batch.count; i++) {
        luaL_argexpected(L, lua_rawgeti(L, 1, i + 1) == LUA_TSTRING, 1, "list of strings");
        w.codes[i] = lfx_check_span(L, -1);
        lua_pop(L, 1);
    }
    lfx_run_batch(&batch);
    lua_newtable(L);
    lua_newtable(L);
    for (uint32_t i = 0; i < batch.count; i++) {
        lfx_push_span(L, w.results[i]);
        lua_rawseti(L, -3, i + 1);
        lua_pushstring(L, w.problems[i]);
        lua_rawseti(L, -2, i + 1);
    }
}

static int l_validate(lua_State *L) {
    run(L, validate_task);
    return 1;
}

static int l_faulty_line(lua_State *L) {
    lfx_span code = lfx_check_span(L, 1);
    uint32_t vulkan = lfx_check_number(L, 2, 0, 3);
    lfx_arena *scratch = lfx_push_scratch(L);
    const uint32_t *words = lfx_copy(scratch, code.data, code.size);
    uint32_t line = lfx_spirv_faulty_line(scratch, words, code.size / sizeof *words, vulkan);
    if (line)
        lua_pushinteger(L, line);
    else
        lua_pushnil(L);
    return 1;
}

static int l_text(lua_State *L) {
    lfx_span code = lfx_check_span(L, 1);
    lfx_arena *scratch = lfx_push_scratch(L);
    const uint32_t *words = lfx_copy(scratch, code.data, code.size);
    lua_pushstring(L, lfx_spirv_text(scratch, words, code.size / sizeof *words));
    return 1;
}

static int l_optimize(lua_State *L) {
    run(L, optimize_task);
    lua_pop(L, 1);
    return 1;
}

static int l_canonical(lua_State *L) {
    const lfx_span code = lfx_check_span(L, 1);
    lfx_arena *scratch = lfx_push_scratch(L);
    const uint32_t *words = lfx_copy(scratch, code.data, code.size);
    const lfx_words made = lfx_canonical_module(scratch, words, code.size / sizeof *words);
    lua_pushlstring(L, (const char *)made.items, made.count * sizeof *words);
    return 1;
}

int lfx_open_spirv(lua_State *L) {
    static const luaL_Reg functions[] = {{"validate", l_validate}, {"faulty_line", l_faulty_line},
                                         {"optimize", l_optimize}, {"canonical", l_canonical},
                                         {"text", l_text},         {0}};
    luaL_newlib(L, functions);
    return 1;
}
