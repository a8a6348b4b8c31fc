/* store.c: the module luafx.core.store, which does the bulk work of writing a bundle. */
#include <string.h>

#include "bind/bind.h"
#include "runtime/format.h"
#include "store/pieces.h"

/* Pops a string. Only a table keeps it alive, so a number must not be converted to one. */
static lfx_span pop_span(lua_State *L, const char *what) {
    if (lua_type(L, -1) != LUA_TSTRING)
        luaL_error(L, "%s must be a string", what);
    lfx_span span = lfx_check_span(L, -1);
    lua_pop(L, 1);
    return span;
}

static uint32_t push_list_field(lua_State *L, const char *name) {
    if (lua_getfield(L, -1, name) != LUA_TTABLE)
        luaL_error(L, "a stage's %s must be a list", name);
    return lua_rawlen(L, -1);
}

static lfx_span take_span(lua_State *L, lfx_span *rest, uint64_t size) {
    if (size > rest->size)
        luaL_error(L, "a packed stage is damaged");
    const lfx_span taken = {rest->data, size};
    *rest = (lfx_span){rest->data + size, rest->size - size};
    return taken;
}

static uint64_t take_number(lua_State *L, lfx_span *rest) {
    uint64_t number;
    memcpy(&number, take_span(L, rest, sizeof number).data, sizeof number);
    return number;
}

static lfx_stored_stage unpack_stage(lua_State *L, lfx_arena *arena, lfx_span rest) {
    lfx_stored_stage stage = {.piece_count = (uint32_t)take_number(L, &rest)};
    lfx_span *pieces = LFX_NEW(arena, lfx_span, stage.piece_count);
    for (uint32_t i = 0; i < stage.piece_count; i++)
        pieces[i] = take_span(L, &rest, take_number(L, &rest));
    stage.pieces = pieces;
    stage.variant_count = (uint32_t)take_number(L, &rest);
    stage.variants = LFX_NEW(arena, lfx_stored_variant, stage.variant_count);
    for (uint32_t i = 0; i < stage.variant_count; i++) {
        stage.variants[i].pieces = take_span(L, &rest, take_number(L, &rest));
        stage.variants[i].size = take_number(L, &rest);
        stage.variants[i].hash = take_number(L, &rest);
    }
    return stage;
}

/* From the table or the packed stage on top of the stack. */
static lfx_stored_stage read_stage(lua_State *L, lfx_arena *arena) {
    if (lua_type(L, -1) == LUA_TSTRING)
        return unpack_stage(L, arena, lfx_check_span(L, -1));
    lfx_stored_stage stage = {.piece_count = push_list_field(L, "pieces")};
    lfx_span *pieces = LFX_NEW(arena, lfx_span, stage.piece_count);
    for (uint32_t i = 0; i < stage.piece_count; i++) {
        lua_rawgeti(L, -1, i + 1);
        pieces[i] = pop_span(L, "a piece");
    }
    stage.pieces = pieces;
    lua_pop(L, 1);

    stage.variant_count = push_list_field(L, "variants");
    stage.variants = LFX_NEW(arena, lfx_stored_variant, stage.variant_count);
    for (uint32_t i = 0; i < stage.variant_count; i++) {
        lua_rawgeti(L, -1, i + 1);
        lua_getfield(L, -1, "pieces");
        stage.variants[i].pieces = pop_span(L, "a variant's pieces");
        stage.variants[i].size = lfx_integer_field(L, -1, "size", 0);
        stage.variants[i].hash = lfx_integer_field(L, -1, "hash", 0);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return stage;
}

static void put_number(lfx_arena *arena, lfx_text *out, uint64_t number) {
    lfx_append(arena, out, (lfx_span){(const char *)&number, sizeof number});
}

static void put_span(lfx_arena *arena, lfx_text *out, lfx_span span) {
    put_number(arena, out, span.size);
    lfx_append(arena, out, span);
}

static int l_pack(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lfx_arena *arena = lfx_push_scratch(L);
    lua_pushvalue(L, 1);
    const lfx_stored_stage stage = read_stage(L, arena);
    lfx_text out = {0};
    put_number(arena, &out, stage.piece_count);
    for (uint32_t i = 0; i < stage.piece_count; i++)
        put_span(arena, &out, stage.pieces[i]);
    put_number(arena, &out, stage.variant_count);
    for (uint32_t i = 0; i < stage.variant_count; i++) {
        put_span(arena, &out, stage.variants[i].pieces);
        put_number(arena, &out, stage.variants[i].size);
        put_number(arena, &out, stage.variants[i].hash);
    }
    lfx_push_span(L, lfx_text_span(&out));
    return 1;
}

static void put_table(lua_State *L, const char *name, const lfx_writer *table) {
    lfx_push_span(L, lfx_text_span(&table->bytes));
    lua_setfield(L, -2, name);
}

static int l_code(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_checktype(L, 2, LUA_TTABLE);
    lfx_arena *arena = lfx_push_scratch(L);
    uint32_t count = lua_rawlen(L, 1);
    lfx_stored_stage *stages = LFX_NEW(arena, lfx_stored_stage, count);
    for (uint32_t i = 0; i < count; i++) {
        lua_rawgeti(L, 1, i + 1);
        stages[i] = read_stage(L, arena);
        lua_pop(L, 1);
    }
    lfx_code_tables tables = lfx_store_code(arena, stages, count, lfx_batch_options(L, 2, arena));

    lua_newtable(L);
    put_table(L, "raw_bytes", &tables.raw_bytes);
    put_table(L, "packed_bytes", &tables.packed_bytes);
    put_table(L, "piece_lists", &tables.piece_lists);
    put_table(L, "codes", &tables.codes);
    put_table(L, "raw_pieces", &tables.raw_pieces);
    put_table(L, "packed_pieces", &tables.packed_pieces);
    lua_createtable(L, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        lua_createtable(L, (int)stages[i].variant_count, 0);
        for (uint32_t v = 0; v < stages[i].variant_count; v++) {
            lua_pushinteger(L, stages[i].variants[v].code);
            lua_rawseti(L, -2, v + 1);
        }
        lua_rawseti(L, -2, i + 1);
    }
    return 2;
}

static int l_checksum(lua_State *L) {
    lfx_span bytes = lfx_check_span(L, 1);
    luaL_argcheck(L, bytes.size >= 4 * LFX_HEADER_WORDS, 1, "shorter than a bundle's header");
    lua_pushinteger(L, (lua_Integer)lfx_bundle_checksum(bytes.data, bytes.size));
    return 1;
}

int lfx_open_store(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"code", l_code}, {"pack", l_pack}, {"checksum", l_checksum}, {0}};
    luaL_newlib(L, functions);
    return 1;
}
