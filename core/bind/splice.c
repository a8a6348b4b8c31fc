/* splice.c: the module luafx.core.splice. */
#include "splice/splice.h"

#include "bind/dialect.h"
#include "bind/pieces.h"
#include "bind/program.h"
#include "bind/search.h"
#include "splice/canonical.h"

#define SPLICER_TYPE "lfx.splicer"

/* A batch over some orders, with a text or a module for each. */
typedef struct round_of_work {
    lfx_splicer *splicer;
    lfx_arena *arena;
    lfx_words orders;
    lfx_span *codes;
    bool is_whole;
} round_of_work;

static round_of_work check_round(lua_State *L) {
    round_of_work r = {.splicer = lfx_check_owner(L, 1, SPLICER_TYPE)};
    luaL_checktype(L, 4, LUA_TTABLE);
    r.arena = lfx_push_scratch(L);
    r.orders = lfx_check_numbers(L, 2, r.arena, 1, r.splicer->count);
    r.codes = LFX_NEW(r.arena, lfx_span, r.orders.count);
    return r;
}

typedef struct written {
    round_of_work *round;
    lfx_span *kept, code;
} written;

static void keep_module(void *context) {
    const written *w = context;
    *w->kept = (lfx_span){lfx_copy(w->round->arena, w->code.data, w->code.size), w->code.size};
}

static void write_task(void *context, uint32_t i, uint32_t thread, lfx_arena *scratch) {
    (void)thread;
    round_of_work *r = context;
    lfx_span code = lfx_marked_module(r->splicer, r->orders.items[i], r->is_whole, scratch);
    lfx_locked(keep_module, &(written){r, &r->codes[i], code});
}

static int l_modules(lua_State *L) {
    round_of_work r = check_round(L);
    r.is_whole = lua_toboolean(L, 3);
    const uint32_t threads = lfx_batch_options(L, 4, r.arena).threads;
    lfx_run_batch(&(lfx_batch){r.orders.count, threads, &r, .task = write_task});
    lua_createtable(L, (int)r.orders.count, 0);
    for (uint32_t i = 0; i < r.orders.count; i++) {
        lfx_push_span(L, r.codes[i]);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static void learn_task(void *context, uint32_t i, uint32_t thread, lfx_arena *scratch) {
    (void)thread;
    const round_of_work *r = context;
    lfx_splicer_learn(r->splicer, r->orders.items[i], r->codes[i], scratch);
}

static int l_learn(lua_State *L) {
    luaL_checktype(L, 3, LUA_TTABLE);
    round_of_work r = check_round(L);
    for (uint32_t i = 0; i < r.orders.count; i++) {
        luaL_argexpected(L, lua_rawgeti(L, 3, i + 1) == LUA_TSTRING, 3, "list of strings");
        r.codes[i] = lfx_check_span(L, -1);
        lua_pop(L, 1);
    }
    const uint32_t threads = lfx_batch_options(L, 4, r.arena).threads;
    lfx_run_batch(&(lfx_batch){r.orders.count, threads, &r, .task = learn_task});
    return 0;
}

static int l_splice(lua_State *L) {
    lfx_splicer *splicer = lfx_check_owner(L, 1, SPLICER_TYPE);
    lfx_arena *scratch = lfx_push_scratch(L);
    const uint32_t threads = lfx_batch_options(L, 2, scratch).threads;
    const lfx_linked texts = lfx_splice(splicer, threads, scratch);
    lfx_push_linked(L, &texts, splicer->count, threads, scratch);
    return 2;
}

static int l_new(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"modules", l_modules}, {"learn", l_learn}, {"splice", l_splice}, {0}};
    luaL_checktype(L, 4, LUA_TTABLE);
    const lfx_dialect *dialect = lfx_check_dialect(L, 5);
    luaL_checktype(L, 6, LUA_TTABLE);
    lfx_arena *scratch = lfx_push_scratch(L);
    const uint32_t threads = lfx_batch_options(L, 6, scratch).threads;
    lfx_splicer *splicer = lfx_push_owner(L, SPLICER_TYPE, sizeof *splicer, methods);
    lfx_link_order *orders;
    splicer->program = lfx_check_orders(L, &splicer->arena, &orders, &splicer->count);
    splicer->orders = orders;
    splicer->dialect = dialect;
    uint64_t *shapes = LFX_NEW(&splicer->arena, uint64_t, splicer->count);
    for (uint32_t i = 0; i < splicer->count; i++) {
        lua_rawgeti(L, 4, i + 1);
        shapes[i] = (uint64_t)luaL_checkinteger(L, -1);
        lua_pop(L, 1);
    }
    splicer->shapes = shapes;
    lfx_push_from_one(L, lfx_splicer_start(splicer, threads, scratch));
    return 2;
}

static int l_canonical(lua_State *L) {
    const lfx_span text = lfx_check_span(L, 1);
    lfx_push_span(L, lfx_canonical_text(lfx_push_scratch(L), text));
    return 1;
}

int lfx_open_splice(lua_State *L) {
    static const luaL_Reg functions[] = {{"new", l_new}, {"canonical", l_canonical}, {0}};
    luaL_newlib(L, functions);
    return 1;
}
