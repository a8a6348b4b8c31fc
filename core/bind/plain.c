/* plain.c: the module luafx.core.plain, which stores and hashes plain Lua data. */
#include <string.h>

#include "base/hash.h"
#include "bind/bind.h"

enum { MAX_DEPTH = 200 };

typedef enum tag { END, FALSE, TRUE, INTEGER, FLOAT, STRING, PATH, TABLE, AGAIN } tag;

/* Where both directions keep things on the stack. */
enum { ANCHOR = 2, SEEN = 3 };

static void descend(lua_State *L, int depth) {
    if (depth > MAX_DEPTH)
        luaL_error(L, "tables nest too deeply to be stored");
    luaL_checkstack(L, 4, NULL);
}

static int refuse(lua_State *L, int index) {
    return luaL_error(L, "a %s is not plain data", luaL_typename(L, index));
}

typedef struct encoder {
    lua_State *L;
    lfx_arena *arena;
    lfx_text bytes;
    lua_Integer seen;
} encoder;

static void put_number(encoder *e, uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        LFX_PUSH(e->arena, e->bytes, (char)(number | 0x80));
    LFX_PUSH(e->arena, e->bytes, (char)number);
}

static void put_string(encoder *e, lfx_span text) {
    lfx_span anchor = lfx_check_span(e->L, ANCHOR);
    size_t shared = 0;
    while (shared < text.size && shared < anchor.size && text.data[shared] == anchor.data[shared])
        shared++;
    put_number(e, shared ? PATH : STRING);
    if (shared)
        put_number(e, shared);
    put_number(e, text.size - shared);
    lfx_append(e->arena, &e->bytes, (lfx_span){text.data + shared, text.size - shared});
}

/* Whether the value was met before, and is now written as a reference. */
static bool put_again(encoder *e, int index) {
    lua_State *L = e->L;
    lua_pushvalue(L, index);
    bool is_known = lua_rawget(L, SEEN) != LUA_TNIL;
    if (is_known) {
        put_number(e, AGAIN + (uint64_t)lua_tointeger(L, -1));
    } else {
        lua_pushvalue(L, index);
        lua_pushinteger(L, ++e->seen);
        lua_rawset(L, SEEN);
    }
    lua_pop(L, 1);
    return is_known;
}

static void put_value(encoder *e, int index, int depth);

static void put_table(encoder *e, int index, int depth) {
    lua_State *L = e->L;
    lua_Integer length = 0;
    while (lua_rawgeti(L, index, length + 1) != LUA_TNIL) {
        lua_pop(L, 1);
        length++;
    }
    lua_pop(L, 1);
    put_number(e, TABLE);
    put_number(e, (uint64_t)length);
    for (lua_Integer at = 1; at <= length; at++) {
        lua_rawgeti(L, index, at);
        put_value(e, lua_gettop(L), depth + 1);
        lua_pop(L, 1);
    }
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        lua_Integer at = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
        if (at < 1 || at > length) {
            put_value(e, lua_gettop(L) - 1, depth + 1);
            put_value(e, lua_gettop(L), depth + 1);
        }
    }
    put_number(e, END);
}

static uint64_t bits_of(lua_State *L, int index) {
    if (lua_isinteger(L, index))
        return (uint64_t)lua_tointeger(L, index);
    double number = lua_tonumber(L, index);
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static void put_value(encoder *e, int index, int depth) {
    lua_State *L = e->L;
    int type = lua_type(L, index);
    descend(L, depth);
    if (type == LUA_TBOOLEAN) {
        put_number(e, lua_toboolean(L, index) ? TRUE : FALSE);
    } else if (type == LUA_TNUMBER) {
        /* The sign goes last, so that small negative numbers are short. */
        uint64_t bits = bits_of(L, index);
        put_number(e, lua_isinteger(L, index) ? INTEGER : FLOAT);
        put_number(e, bits << 1 ^ (0 - (bits >> 63)));
    } else if (type != LUA_TSTRING && type != LUA_TTABLE) {
        refuse(L, index);
    } else if (put_again(e, index)) {
        return;
    } else if (type == LUA_TSTRING) {
        put_string(e, lfx_check_span(L, index));
    } else {
        put_table(e, index, depth);
    }
}

static int l_encode(lua_State *L) {
    luaL_checkstring(L, ANCHOR);
    lua_settop(L, ANCHOR);
    lua_newtable(L);
    encoder e = {.L = L, .arena = lfx_push_scratch(L)};
    put_value(&e, 1, 0);
    lfx_push_span(L, lfx_text_span(&e.bytes));
    return 1;
}

typedef struct decoder {
    lua_State *L;
    lfx_span rest;
    lua_Integer seen;
} decoder;

static void expect(decoder *d, bool condition) {
    if (!condition)
        luaL_error(d->L, "the stored data is damaged");
}

static uint64_t take_number(decoder *d) {
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        expect(d, d->rest.size > 0 && shift < 64);
        uint8_t byte = (uint8_t)*d->rest.data++;
        d->rest.size--;
        number |= (uint64_t)(byte & 0x7F) << (shift & 63);
        if (byte < 0x80)
            return number;
    }
}

static void remember(decoder *d) {
    lua_pushvalue(d->L, -1);
    lua_rawseti(d->L, SEEN, ++d->seen);
}

static void take_string(decoder *d, uint64_t shared) {
    lfx_span anchor = lfx_check_span(d->L, ANCHOR);
    uint64_t size = take_number(d);
    expect(d, shared <= anchor.size && size <= d->rest.size);
    if (shared)
        lua_pushlstring(d->L, anchor.data, shared);
    lua_pushlstring(d->L, d->rest.data, size);
    lua_concat(d->L, shared ? 2 : 1);
    d->rest = (lfx_span){d->rest.data + size, d->rest.size - size};
    remember(d);
}

static void take_value(decoder *d, uint64_t kind, int depth);

static void take_table(decoder *d, int depth) {
    uint64_t length = take_number(d);
    expect(d, length <= d->rest.size && length <= INT32_MAX);
    lua_createtable(d->L, (int)length, 0);
    remember(d);
    for (uint64_t at = 1; at <= length; at++) {
        take_value(d, take_number(d), depth + 1);
        lua_rawseti(d->L, -2, (lua_Integer)at);
    }
    for (uint64_t kind; (kind = take_number(d)) != END;) {
        take_value(d, kind, depth + 1);
        take_value(d, take_number(d), depth + 1);
        lua_rawset(d->L, -3);
    }
}

static void take_value(decoder *d, uint64_t kind, int depth) {
    lua_State *L = d->L;
    descend(L, depth);
    if (kind == FALSE || kind == TRUE) {
        lua_pushboolean(L, kind == TRUE);
    } else if (kind == INTEGER || kind == FLOAT) {
        uint64_t turned = take_number(d), bits = turned >> 1 ^ (0 - (turned & 1));
        double number;
        memcpy(&number, &bits, sizeof number);
        if (kind == INTEGER)
            lua_pushinteger(L, (lua_Integer)bits);
        else
            lua_pushnumber(L, number);
    } else if (kind == STRING || kind == PATH) {
        take_string(d, kind == PATH ? take_number(d) : 0);
    } else if (kind == TABLE) {
        take_table(d, depth);
    } else {
        expect(d, kind > AGAIN && kind - AGAIN <= (uint64_t)d->seen);
        lua_rawgeti(L, SEEN, (lua_Integer)(kind - AGAIN));
    }
}

static int l_decode(lua_State *L) {
    decoder d = {.L = L, .rest = lfx_check_span(L, 1)};
    luaL_checkstring(L, ANCHOR);
    lua_settop(L, ANCHOR);
    lua_newtable(L);
    take_value(&d, take_number(&d), 0);
    expect(&d, d.rest.size == 0);
    return 1;
}

static lfx_hash hash_value(lua_State *L, int index, int depth) {
    int type = lua_type(L, index);
    descend(L, depth);
    if (type == LUA_TBOOLEAN)
        return (lfx_hash){0, lua_toboolean(L, index) ? TRUE : FALSE};
    if (type == LUA_TNUMBER)
        return (lfx_hash){bits_of(L, index), lua_isinteger(L, index) ? INTEGER : FLOAT};
    if (type == LUA_TSTRING) {
        lfx_span text = lfx_check_span(L, index);
        return lfx_hash_bytes(text.data, text.size);
    }
    if (type != LUA_TTABLE)
        refuse(L, index);
    /* A sum does not depend on the order in which the entries come. */
    lfx_hash sum = {0};
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        lfx_hash key = hash_value(L, lua_gettop(L) - 1, depth + 1);
        lfx_hash entry = lfx_hash_join(key, hash_value(L, lua_gettop(L), depth + 1));
        sum = (lfx_hash){sum.low + entry.low, sum.high + entry.high};
    }
    return lfx_hash_add(sum, TABLE);
}

static int l_hash(lua_State *L) {
    lfx_hash hash = lfx_hash_add(hash_value(L, 1, 0), 0);
    lua_pushlstring(L, (const char *)&hash, sizeof hash);
    return 1;
}

int lfx_open_plain(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"encode", l_encode}, {"decode", l_decode}, {"hash", l_hash}, {0}};
    luaL_newlib(L, functions);
    return 1;
}
