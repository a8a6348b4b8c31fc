/* writer.c: the module luafx.core.writer. */
#include <string.h>

#include "base/saving.h"
#include "bind/bind.h"
#include "store/compress.h"
#include "store/writer.h"

#define WRITER "lfx.writer"

enum { MAX_ALIGNMENT = 1 << 24, DEFAULT_LZ4_LEVEL = 9 };

typedef struct number_type {
    const char *name;
    unsigned size;
} number_type;

static const number_type types[] = {{"u8", 1},  {"u16", 2}, {"u32", 4}, {"u64", 8}, {"i8", 1},
                                    {"i16", 2}, {"i32", 4}, {"i64", 8}, {"f32", 4}, {"f64", 8}};

typedef struct gap {
    uint32_t offset;
    const number_type *type;
    bool is_patched;
} gap;

typedef struct owner {
    lfx_arena arena;
    lfx_writer writer;
    LFX_VEC(gap) gaps; /* by offset */
} owner;

static owner *check_writer(lua_State *L) {
    return lfx_check_owner(L, 1, WRITER);
}

static int push_self(lua_State *L) {
    lua_pushvalue(L, 1);
    return 1;
}

static uint64_t float_bits(double number, unsigned size) {
    float narrow = (float)number;
    uint32_t narrow_bits;
    uint64_t bits;
    memcpy(&narrow_bits, &narrow, sizeof narrow);
    memcpy(&bits, &number, sizeof number);
    return size == sizeof narrow ? narrow_bits : bits;
}

/* Lua has no unsigned integers, so a u64 takes any 64 bits. */
static uint64_t check_bits(lua_State *L, int index, const number_type *type) {
    if (type->name[0] == 'f')
        return float_bits(luaL_checknumber(L, index), type->size);
    lua_Integer value = luaL_checkinteger(L, index);
    if (type->size < sizeof value) {
        lua_Integer span = (lua_Integer)1 << 8 * type->size;
        lua_Integer lowest = type->name[0] == 'i' ? -span / 2 : 0;
        if (value < lowest || value >= lowest + span)
            luaL_argerror(L, index, lua_pushfstring(L, "%I does not fit in %s", value, type->name));
    }
    return (uint64_t)value;
}

static int l_numbers(lua_State *L) {
    owner *self = check_writer(L);
    const number_type *type = &types[lua_tointeger(L, lua_upvalueindex(1))];
    luaL_checkany(L, 2);
    for (int i = 2; i <= lua_gettop(L); i++)
        lfx_write_integer(&self->arena, &self->writer, check_bits(L, i, type), type->size);
    return push_self(L);
}

static int l_bytes(lua_State *L) {
    owner *self = check_writer(L);
    lfx_write_bytes(&self->arena, &self->writer, lfx_check_span(L, 2));
    return push_self(L);
}

static int l_string(lua_State *L) {
    owner *self = check_writer(L);
    lfx_span text = lfx_check_span(L, 2);
    luaL_argcheck(L, strlen(text.data) == text.size, 2, "it holds a NUL; use bytes()");
    lfx_write_bytes(&self->arena, &self->writer, (lfx_span){text.data, text.size + 1});
    return push_self(L);
}

static int l_align(lua_State *L) {
    owner *self = check_writer(L);
    lua_Integer alignment = luaL_checkinteger(L, 2), fill = luaL_optinteger(L, 3, 0);
    luaL_argcheck(L, alignment >= 1 && alignment <= MAX_ALIGNMENT, 2, "must be from 1 to 2^24");
    luaL_argcheck(L, fill >= 0 && fill <= UINT8_MAX, 3, "must be a byte");
    lfx_write_padding(&self->arena, &self->writer, alignment, fill);
    return push_self(L);
}

static int l_offset(lua_State *L) {
    lua_pushinteger(L, check_writer(L)->writer.bytes.count);
    return 1;
}

static int l_reserve(lua_State *L) {
    owner *self = check_writer(L);
    const char *name = luaL_optstring(L, 2, "u32");
    for (const number_type *type = types; type < types + LFX_COUNT(types); type++) {
        if (strcmp(name, type->name) != 0)
            continue;
        uint32_t offset = self->writer.bytes.count;
        lfx_write_integer(&self->arena, &self->writer, 0, type->size);
        LFX_PUSH(&self->arena, self->gaps, (gap){offset, type, false});
        lua_pushinteger(L, offset);
        return 1;
    }
    return luaL_argerror(L, 2, "use u8, u16, u32, u64, i8, i16, i32, i64, f32 or f64");
}

static gap *find_gap(const owner *self, lua_Integer offset) {
    uint32_t low = 0, high = self->gaps.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (self->gaps.items[middle].offset == offset)
            return &self->gaps.items[middle];
        if (self->gaps.items[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static int l_patch(lua_State *L) {
    owner *self = check_writer(L);
    gap *reserved = find_gap(self, luaL_checkinteger(L, 2));
    if (!reserved)
        return luaL_argerror(L, 2, "reserve() did not return this offset");
    if (lua_isnoneornil(L, 3)) {
        lua_settop(L, 2);
        lua_pushinteger(L, self->writer.bytes.count);
    }
    uint64_t bits = check_bits(L, 3, reserved->type);
    lfx_patch_integer(&self->writer, reserved->offset, bits, reserved->type->size);
    reserved->is_patched = true;
    return push_self(L);
}

static int l_lz4(lua_State *L) {
    owner *self = check_writer(L);
    lfx_span bytes = lfx_check_span(L, 2);
    lua_Integer level = luaL_optinteger(L, 3, DEFAULT_LZ4_LEVEL);
    luaL_argcheck(L, level >= 1 && level <= LFX_MAX_LZ4_LEVEL, 3, "must be from 1 to 12");
    lfx_arena *scratch = lfx_push_scratch(L);
    char *block = lfx_alloc(scratch, lfx_block_bound(bytes.size));
    size_t size = lfx_compress(lfx_new_compressor(scratch, (lfx_span){0}, level), bytes, block);
    lfx_write_bytes(&self->arena, &self->writer, (lfx_span){block, size});
    lua_pushinteger(L, (lua_Integer)size);
    return 1;
}

static lfx_span finished_bytes(lua_State *L) {
    const owner *self = check_writer(L);
    LFX_EACH (const gap, reserved, self->gaps)
        if (!reserved->is_patched)
            luaL_error(L, "the %s reserved at offset %I was never patched", reserved->type->name,
                       (lua_Integer)reserved->offset);
    return lfx_text_span(&self->writer.bytes);
}

static int l_result(lua_State *L) {
    lfx_push_span(L, finished_bytes(L));
    return 1;
}

static int l_save(lua_State *L) {
    lfx_span bytes = finished_bytes(L);
    const char *path = luaL_checkstring(L, 2);
    lfx_saving file = {.path = path, .bytes = bytes};
    const char *problem = lfx_save_all(lfx_push_scratch(L), &file, 1, &(uint32_t){0});
    if (problem) {
        luaL_pushfail(L);
        lua_pushfstring(L, "cannot write %s: %s", path, problem);
        return 2;
    }
    lua_pushstring(L, file.changed ? "written" : "unchanged");
    return 1;
}

static owner *push_writer(lua_State *L) {
    static const luaL_Reg methods[] = {{"bytes", l_bytes}, {"string", l_string},
                                       {"align", l_align}, {"offset", l_offset},
                                       {"patch", l_patch}, {"reserve", l_reserve},
                                       {"lz4", l_lz4},     {"result", l_result},
                                       {"save", l_save},   {0}};
    return lfx_push_owner(L, WRITER, sizeof(owner), methods);
}

static int l_new(lua_State *L) {
    static const char *const orders[] = {"little", "big", NULL};
    bool big_endian = luaL_checkoption(L, 1, "little", orders) == 1;
    push_writer(L)->writer.big_endian = big_endian;
    return 1;
}

int lfx_open_writer(lua_State *L) {
    push_writer(L); /* makes the table of methods, to which each number type adds one */
    luaL_getmetafield(L, -1, "__index");
    for (size_t i = 0; i < LFX_COUNT(types); i++) {
        lua_pushinteger(L, (lua_Integer)i);
        lua_pushcclosure(L, l_numbers, 1);
        lua_setfield(L, -2, types[i].name);
    }
    static const luaL_Reg functions[] = {{"new", l_new}, {0}};
    luaL_newlib(L, functions);
    return 1;
}
