/* diagrams.c: the module luafx.core.diagrams. */
#include "bind/diagrams.h"

#include <string.h>

#include "base/hash.h"
#include "runtime/format.h"

enum { KEY, WIDTH, CHILDREN };

typedef struct view {
    lua_State *L;
    lfx_span bytes;
    uint32_t count;
} view;

static uint32_t word_at(const view *v, size_t at) {
    uint32_t word;
    luaL_argcheck(v->L, at < v->bytes.size / sizeof word, 1, "the nodes are damaged");
    memcpy(&word, v->bytes.data + at * sizeof word, sizeof word);
    return word;
}

static view check_view(lua_State *L, int index) {
    view v = {.L = L, .bytes = lfx_check_span(L, index)};
    v.count = word_at(&v, 0);
    return v;
}

/* `number` counts from 1. */
static int32_t part_of(const view *v, uint32_t number, uint32_t part) {
    luaL_argcheck(v->L, number >= 1 && number <= v->count, 1, "there is no such node");
    return (int32_t)word_at(v, 1 + (size_t)v->count + word_at(v, number) + part);
}

void lfx_push_packed_nodes(lua_State *L, lfx_arena *scratch, const lfx_packed_nodes *nodes) {
    lfx_words all = {0};
    LFX_RESERVE(scratch, all, (size_t)1 + nodes->starts.count + nodes->words.count);
    LFX_PUSH(scratch, all, nodes->starts.count);
    lfx_words_append(scratch, &all, nodes->starts.items, nodes->starts.count);
    lfx_words_append(scratch, &all, nodes->words.items, nodes->words.count);
    lua_pushlstring(L, (const char *)all.items, all.count * sizeof *all.items);
}

void lfx_push_unpacked_nodes(lua_State *L, int index) {
    const view v = check_view(L, index);
    lua_newtable(L);
    for (uint32_t number = 1; number <= v.count; number++) {
        const int32_t width = part_of(&v, number, WIDTH);
        lua_createtable(L, 0, 2);
        lfx_put_integer(L, "key", part_of(&v, number, KEY) + 1);
        lua_createtable(L, width, 0);
        for (int32_t value = 0; value < width; value++) {
            lua_pushinteger(L, part_of(&v, number, CHILDREN + (uint32_t)value));
            lua_rawseti(L, -2, value + 1);
        }
        lua_setfield(L, -2, "children");
        lua_rawseti(L, -2, number);
    }
}

static int l_unpack(lua_State *L) {
    lfx_push_unpacked_nodes(L, 1);
    return 1;
}

static int l_pack(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lfx_arena *scratch = lfx_push_scratch(L);
    lfx_packed_nodes nodes = {0};
    for (; lua_rawgeti(L, 1, nodes.starts.count + 1) == LUA_TTABLE; lua_pop(L, 2)) {
        LFX_PUSH(scratch, nodes.starts, nodes.words.count);
        LFX_PUSH(scratch, nodes.words, (uint32_t)lfx_integer_field(L, -1, "key", 0) - 1);
        luaL_argcheck(L, lua_getfield(L, -1, "children") == LUA_TTABLE, 1,
                      "a node has no children");
        const uint32_t width = (uint32_t)lua_rawlen(L, -1);
        LFX_PUSH(scratch, nodes.words, width);
        for (uint32_t value = 1; value <= width; value++, lua_pop(L, 1)) {
            lua_rawgeti(L, -1, value);
            LFX_PUSH(scratch, nodes.words, (uint32_t)luaL_checkinteger(L, -1));
        }
    }
    lfx_push_packed_nodes(L, scratch, &nodes);
    return 1;
}

static int l_leaf(lua_State *L) {
    const view v = check_view(L, 1);
    lua_Integer diagram = luaL_checkinteger(L, 2);
    luaL_checktype(L, 3, LUA_TTABLE);
    for (; diagram < 0; lua_pop(L, 1)) {
        const uint32_t number = (uint32_t)(0 - (lua_Unsigned)diagram);
        lua_rawgeti(L, 3, part_of(&v, number, KEY) + 1);
        const lua_Integer position = lua_tointeger(L, -1);
        luaL_argcheck(L, position >= 1 && position <= part_of(&v, number, WIDTH), 3,
                      "out of range");
        diagram = part_of(&v, number, CHILDREN + (uint32_t)position - 1);
    }
    lua_pushinteger(L, diagram);
    return 1;
}

/* The bundle's table of nodes, in which all effects share their equal ones. */
typedef struct node_table {
    lfx_arena *scratch;
    lfx_text bytes;
    lfx_table links;
    bool is_last; /* an effect's own nodes are distinct, so nobody will look for the last one's */
} node_table;

static void put_word(node_table *table, uint32_t word) {
    const char bytes[] = {(char)word, (char)(word >> 8), (char)(word >> 16), (char)(word >> 24)};
    lfx_append(table->scratch, &table->bytes, (lfx_span){bytes, sizeof bytes});
}

static uint32_t store_node(node_table *table, const view *v, uint32_t number,
                           const uint32_t *links) {
    const uint32_t start = table->bytes.count, width = (uint32_t)part_of(v, number, WIDTH);
    put_word(table, width << LFX_HEAD_WIDTH_SHIFT |
                        (uint32_t)part_of(v, number, KEY) << LFX_TAG_BITS | LFX_TAG_HEAD);
    for (uint32_t value = 0; value < width; value++) {
        const int64_t child = part_of(v, number, CHILDREN + value);
        luaL_argcheck(v->L, -child < number, 1, "a node comes before its child");
        put_word(table, child >= 0 ? (uint32_t)child << LFX_TAG_BITS : links[-child - 1]);
    }
    const lfx_hash hash = lfx_hash_bytes(table->bytes.items + start, table->bytes.count - start);
    /* Counted in bytes, the index of a word is already shifted past the tag. */
    const uint32_t own = start | LFX_TAG_LINK;
    const uint32_t link = table->is_last ? lfx_table_get(&table->links, hash)
                                         : lfx_table_add(table->scratch, &table->links, hash, own);
    if (link && link != own)
        table->bytes.count = start;
    return link ? link : own;
}

static int l_store(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    node_table table = {.scratch = lfx_push_scratch(L)};
    lua_newtable(L);
    for (lua_Integer at = 1; lua_rawgeti(L, 1, at) != LUA_TNIL; at++, lua_pop(L, 1)) {
        const view v = check_view(L, -1);
        luaL_argcheck(L, v.count < v.bytes.size, 1, "the nodes are damaged");
        table.is_last = (lua_Unsigned)at == lua_rawlen(L, 1);
        uint32_t *links = LFX_NEW(table.scratch, uint32_t, v.count);
        for (uint32_t number = 1; number <= v.count; number++)
            links[number - 1] = store_node(&table, &v, number, links);
        lua_pushlstring(L, (const char *)links, v.count * sizeof *links);
        lua_rawseti(L, -3, at);
    }
    lua_pop(L, 1);
    lfx_push_span(L, lfx_text_span(&table.bytes));
    lua_insert(L, -2);
    return 2;
}

int lfx_open_diagrams(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"pack", l_pack}, {"unpack", l_unpack}, {"leaf", l_leaf}, {"store", l_store}, {0}};
    luaL_newlib(L, functions);
    return 1;
}
