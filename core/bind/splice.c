/* splice.c: the module luafx.core.splice. */
#include "splice/splice.h"

#include "bind/dialect.h"
#include "bind/pieces.h"
#include "bind/search.h"

#define SPLICER_TYPE "lfx.splicer"

static int l_learn(lua_State *L) {
    lfx_splicer *splicer = lfx_check_owner(L, 1, SPLICER_TYPE);
    uint32_t module = lfx_check_number(L, 2, 1, splicer->count);
    lfx_span text = lfx_check_span(L, 3);
    const lfx_dialect *dialect = lfx_check_dialect(L, 4);
    lfx_splicer_learn(splicer, module, text, dialect, lfx_push_scratch(L));
    return 0;
}

static int l_splice(lua_State *L) {
    lfx_splicer *splicer = lfx_check_owner(L, 1, SPLICER_TYPE);
    lfx_push_from_one(L, lfx_splicer_splice(splicer, lfx_push_scratch(L)));
    return 1;
}

static int l_set_whole(lua_State *L) {
    lfx_splicer *splicer = lfx_check_owner(L, 1, SPLICER_TYPE);
    lfx_splicer_set_whole(splicer, lfx_check_number(L, 2, 1, splicer->count), lfx_check_span(L, 3));
    return 0;
}

static int l_texts(lua_State *L) {
    const lfx_splicer *splicer = lfx_check_owner(L, 1, SPLICER_TYPE);
    lfx_arena *scratch = lfx_push_scratch(L);
    lfx_push_linked(L, &splicer->texts, splicer->count, lfx_batch_options(L, 2, scratch).threads,
                    scratch);
    return 2;
}

static lfx_span copied_item(lua_State *L, lfx_arena *arena) {
    lfx_span span = lfx_check_span(L, -1);
    span.data = lfx_copy(arena, span.data, span.size);
    lua_pop(L, 1);
    return span;
}

static void read_modules(lua_State *L, lfx_splicer *splicer) {
    lfx_arena *arena = &splicer->arena;
    lfx_hash *contexts = LFX_NEW(arena, lfx_hash, splicer->count);
    splicer->contexts = contexts;
    splicer->modules.modules = LFX_NEW(arena, lfx_words, splicer->count);
    for (lua_Integer i = 1; i <= (lua_Integer)lua_rawlen(L, 2); i++) {
        lua_rawgeti(L, 2, i);
        LFX_PUSH(arena, splicer->modules.pieces, copied_item(L, arena));
    }
    for (uint32_t i = 0; i < splicer->count; i++) {
        lua_rawgeti(L, 3, i + 1);
        contexts[i].low = (uint64_t)luaL_checkinteger(L, -1);
        luaL_argexpected(L, lua_rawgeti(L, 1, i + 1) == LUA_TTABLE, 1, "list of variants");
        lua_getfield(L, -1, "pieces");
        lfx_span packed = copied_item(L, arena);
        lua_pop(L, 2);
        lfx_words *module = &splicer->modules.modules[i];
        *module =
            (lfx_words){(uint32_t *)packed.data, (uint32_t)(packed.size / sizeof(uint32_t)), 0};
        LFX_EACH (const uint32_t, piece, *module)
            luaL_argcheck(L, *piece && *piece <= splicer->modules.pieces.count, 1, "no such piece");
    }
}

static int l_new(lua_State *L) {
    static const luaL_Reg methods[] = {{"learn", l_learn},
                                       {"splice", l_splice},
                                       {"set_whole", l_set_whole},
                                       {"texts", l_texts},
                                       {0}};
    for (int i = 1; i <= 4; i++)
        luaL_checktype(L, i, LUA_TTABLE);
    lfx_arena *scratch = lfx_push_scratch(L);
    uint32_t threads = lfx_batch_options(L, 4, scratch).threads;
    lfx_splicer *splicer = lfx_push_owner(L, SPLICER_TYPE, sizeof *splicer, methods);
    splicer->count = (uint32_t)lua_rawlen(L, 1);
    read_modules(L, splicer);
    lfx_push_from_one(L, lfx_splicer_start(splicer, threads, scratch));
    return 2;
}

int lfx_open_splice(lua_State *L) {
    static const luaL_Reg functions[] = {{"new", l_new}, {0}};
    luaL_newlib(L, functions);
    return 1;
}
