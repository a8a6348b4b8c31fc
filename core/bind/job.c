/* job.c: a job's faults, and its methods that work on key sets. */
#include <string.h>

#include "bind/diagrams.h"
#include "bind/search.h"
#include "keys/walks.h"

lfx_job *lfx_check_job(lua_State *L, int index) {
    lfx_job *job = lfx_check_owner(L, index, LFX_JOB_TYPE);
    luaL_argcheck(L, job->space.arena, index, "the job is not open");
    return job;
}

void lfx_put_place(lua_State *L, const lfx_sources *sources, lfx_place place) {
    lfx_put_string(L, "file", lfx_place_path(sources, place));
    if (place.line) {
        lfx_put_integer(L, "line", place.line);
        lfx_put_integer(L, "column", place.column);
        lfx_put_integer(L, "length", place.length);
    }
}

static lfx_place includer_of(const lfx_sources *sources, lfx_place place) {
    return sources->inclusions.items[place.inclusion].from;
}

/* Whether a cycle of includes passes the same line again, further out. */
static bool comes_again(const lfx_sources *sources, lfx_place place) {
    const char *path = lfx_place_path(sources, place);
    lfx_place outer = includer_of(sources, place);
    while (outer.inclusion && (outer.line != place.line || lfx_place_path(sources, outer) != path))
        outer = includer_of(sources, outer);
    return outer.inclusion != 0;
}

static void put_includers(lua_State *L, const lfx_sources *sources, lfx_place place) {
    if (!includer_of(sources, place).inclusion)
        return;
    lua_newtable(L);
    for (int count = 0; (place = includer_of(sources, place)).inclusion;) {
        if (comes_again(sources, place))
            continue;
        lua_newtable(L);
        lfx_put_place(L, sources, place);
        lua_rawseti(L, -2, ++count);
    }
    lua_setfield(L, -2, "included_from");
}

void lfx_push_fault(lua_State *L, const lfx_job *job, const lfx_diag *fault) {
    luaL_checkstack(L, 4, NULL);
    lua_newtable(L);
    lfx_put_string(L, "severity", fault->is_warning ? "warning" : "error");
    lfx_put_string(L, "message", fault->message);
    lfx_put_string(L, "help", fault->help);
    lfx_put_integer(L, "when", fault->when);
    if (fault->variants)
        lfx_put_integer(L, "variants", fault->variants);
    lfx_put_place(L, &job->sources, fault->place);
    put_includers(L, &job->sources, fault->place);
}

uint32_t lfx_check_number(lua_State *L, int index, lua_Integer first, lua_Integer last) {
    lua_Integer number = luaL_checkinteger(L, index);
    luaL_argcheck(L, number >= first && number <= last, index, "out of range");
    return (uint32_t)(number - first);
}

lfx_words lfx_check_numbers(lua_State *L, int index, lfx_arena *arena, lua_Integer first,
                            lua_Integer last) {
    luaL_checktype(L, index, LUA_TTABLE);
    lfx_words words = {0};
    size_t count = lua_rawlen(L, index);
    LFX_RESERVE(arena, words, count);
    while (words.count < count) {
        lua_rawgeti(L, index, words.count + 1);
        words.items[words.count++] = lfx_check_number(L, -1, first, last);
        lua_pop(L, 1);
    }
    return words;
}

void lfx_push_numbers(lua_State *L, const uint32_t *numbers, uint32_t count) {
    lua_createtable(L, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        lua_pushinteger(L, numbers[i]);
        lua_rawseti(L, -2, i + 1);
    }
}

void lfx_push_from_one(lua_State *L, lfx_words indices) {
    lua_createtable(L, (int)indices.count, 0);
    for (uint32_t i = 0; i < indices.count; i++) {
        lua_pushinteger(L, indices.items[i] + 1);
        lua_rawseti(L, -2, i + 1);
    }
}

static lua_Integer last_set(const lfx_space *space) {
    return (lua_Integer)LFX_FIRST_NODE + space->pool.count - 1;
}

lfx_set lfx_check_set(lua_State *L, int index, const lfx_space *space) {
    return lfx_check_number(L, index, 0, last_set(space));
}

lfx_value_index *lfx_check_positions(lua_State *L, int index, const lfx_space *space,
                                     lfx_arena *arena) {
    luaL_checktype(L, index, LUA_TTABLE);
    lfx_value_index *values = LFX_NEW(arena, lfx_value_index, space->key_count);
    for (uint32_t key = 0; key < space->key_count; key++) {
        lua_rawgeti(L, index, key + 1);
        values[key] = (lfx_value_index)lfx_check_number(L, -1, 1, space->keys[key].arity);
        lua_pop(L, 1);
    }
    return values;
}

int lfx_push_positions(lua_State *L, const lfx_space *space, const lfx_value_index *values) {
    lua_createtable(L, (int)space->key_count, 0);
    for (uint32_t key = 0; key < space->key_count; key++) {
        lua_pushinteger(L, values[key] + 1);
        lua_rawseti(L, -2, key + 1);
    }
    return 1;
}

static lfx_space *check_space(lua_State *L) {
    return &lfx_check_job(L, 1)->space;
}

static int push_set(lua_State *L, lfx_set set) {
    lua_pushinteger(L, set);
    return 1;
}

static int l_key_in(lua_State *L) {
    lfx_space *space = check_space(L);
    uint32_t key = lfx_check_number(L, 2, 1, space->key_count);
    lfx_arena *scratch = lfx_push_scratch(L);
    lfx_words values = lfx_check_numbers(L, 3, scratch, 1, space->keys[key].arity);
    lfx_set *children = LFX_NEW(scratch, lfx_set, space->keys[key].arity);
    LFX_EACH (const uint32_t, value, values)
        children[*value] = LFX_ALL;
    return push_set(L, lfx_set_node(space, key, children));
}

static int l_of_patterns(lua_State *L) {
    lfx_space *space = check_space(L);
    luaL_checktype(L, 2, LUA_TTABLE);
    lfx_arena *scratch = lfx_push_scratch(L);
    const lfx_words shared = lfx_check_numbers(L, 3, scratch, 0, UINT16_MAX);
    luaL_argcheck(L, shared.count == space->key_count, 3, "one count for each key");
    const uint32_t count = (uint32_t)lua_rawlen(L, 2), keys = space->key_count;
    lfx_value_index *patterns = LFX_NEW(scratch, lfx_value_index, (size_t)count * keys);
    for (uint32_t row = 0; row < count; row++) {
        lua_rawgeti(L, 2, row + 1);
        memcpy(patterns + (size_t)row * keys, lfx_check_positions(L, lua_gettop(L), space, scratch),
               keys * sizeof *patterns);
        lua_pop(L, 1);
    }
    return push_set(L, lfx_set_of_patterns(space, scratch, patterns, count, shared.items));
}

static int combine(lua_State *L, lfx_set (*operation)(lfx_space *, lfx_set, lfx_set)) {
    lfx_space *space = check_space(L);
    return push_set(L, operation(space, lfx_check_set(L, 2, space), lfx_check_set(L, 3, space)));
}

static int l_both(lua_State *L) {
    return combine(L, lfx_set_and);
}

static int l_either(lua_State *L) {
    return combine(L, lfx_set_or);
}

static int l_minus(lua_State *L) {
    return combine(L, lfx_set_minus);
}

static int l_meets(lua_State *L) {
    lfx_space *space = check_space(L);
    lua_pushboolean(L,
                    lfx_set_meets(space, lfx_check_set(L, 2, space), lfx_check_set(L, 3, space)));
    return 1;
}

static int l_size(lua_State *L) {
    const lfx_space *space = check_space(L);
    lfx_set set = lfx_check_set(L, 2, space);
    lua_pushnumber(L, lfx_set_size(space, lfx_push_scratch(L), set));
    return 1;
}

static int l_index(lua_State *L) {
    lfx_space *space = check_space(L);
    lfx_words sets = lfx_check_numbers(L, 2, lfx_push_scratch(L), 0, last_set(space));
    return push_set(L, lfx_set_index(space, sets.items, sets.count));
}

static int l_relabel(lua_State *L) {
    lfx_space *space = check_space(L);
    lfx_set diagram = lfx_check_set(L, 2, space);
    lfx_arena *scratch = lfx_push_scratch(L);
    lfx_words labels = lfx_check_numbers(L, 3, scratch, 0, LFX_LAST_LABEL);
    return push_set(L, lfx_set_relabel(space, diagram, labels));
}

static int l_pair(lua_State *L) {
    lfx_space *space = check_space(L);
    lfx_set a = lfx_check_set(L, 2, space), b = lfx_check_set(L, 3, space);
    lfx_words pairs = {0};
    push_set(L, lfx_set_pair(space, lfx_push_scratch(L), a, b, &pairs));
    lua_createtable(L, (int)(pairs.count / 2), 0);
    for (uint32_t i = 0; i < pairs.count / 2; i++) {
        lfx_push_numbers(L, &pairs.items[2 * i], 2);
        lua_rawseti(L, -2, i + 1);
    }
    return 2;
}

static int pick_member(lua_State *L, uint64_t *seed) {
    const lfx_space *space = check_space(L);
    lfx_set set = lfx_check_set(L, 2, space);
    luaL_argcheck(L, set != LFX_EMPTY, 2, "the set is empty");
    lfx_value_index *values = LFX_NEW(lfx_push_scratch(L), lfx_value_index, space->key_count);
    if (seed)
        lfx_set_sample(space, set, seed, values);
    else
        lfx_set_example(space, set, values);
    return lfx_push_positions(L, space, values);
}

static int l_sample(lua_State *L) {
    return pick_member(L, &(uint64_t){(uint64_t)luaL_checkinteger(L, 3)});
}

static int l_example_positions(lua_State *L) {
    return pick_member(L, NULL);
}

static int l_at(lua_State *L) {
    const lfx_space *space = check_space(L);
    lfx_set diagram = lfx_check_set(L, 2, space);
    const lfx_value_index *values = lfx_check_positions(L, 3, space, lfx_push_scratch(L));
    return push_set(L, lfx_set_at(space, diagram, values));
}

typedef struct exporter {
    const lfx_space *space;
    lfx_arena *scratch;
    uint32_t *numbers; /* of the nodes, from 1, by their place in the pool */
    lfx_packed_nodes nodes;
} exporter;

/* Returns the diagram as an lfx.Diagram, first listing its nodes. */
static int32_t export_diagram(exporter *e, lfx_set diagram) {
    if (lfx_is_leaf(diagram))
        return (int32_t)diagram;
    uint32_t *number = &e->numbers[diagram - LFX_FIRST_NODE];
    if (*number)
        return -(int32_t)*number;
    const uint32_t key = lfx_node_key(e->space, diagram), arity = e->space->keys[key].arity;
    for (uint32_t value = 0; value < arity; value++)
        export_diagram(e, lfx_node_child(e->space, diagram, value));
    LFX_PUSH(e->scratch, e->nodes.starts, e->nodes.words.count);
    lfx_words_append(e->scratch, &e->nodes.words, (uint32_t[]){key, arity}, 2);
    for (uint32_t value = 0; value < arity; value++) {
        const int32_t child = export_diagram(e, lfx_node_child(e->space, diagram, value));
        LFX_PUSH(e->scratch, e->nodes.words, (uint32_t)child);
    }
    *number = e->nodes.starts.count;
    return -(int32_t)*number;
}

static int l_packed_nodes(lua_State *L) {
    exporter e = {.space = check_space(L), .scratch = lfx_push_scratch(L)};
    lfx_words roots = lfx_check_numbers(L, 2, e.scratch, 0, last_set(e.space));
    e.numbers = LFX_NEW(e.scratch, uint32_t, e.space->pool.count);
    lua_newtable(L);
    for (uint32_t i = 0; i < roots.count; i++) {
        lua_pushinteger(L, export_diagram(&e, roots.items[i]));
        lua_rawseti(L, -2, i + 1);
    }
    lfx_push_packed_nodes(L, e.scratch, &e.nodes);
    lua_insert(L, -2);
    return 2;
}

static int l_nodes(lua_State *L) {
    l_packed_nodes(L);
    lfx_push_unpacked_nodes(L, -2);
    lua_insert(L, -2);
    return 2;
}

const luaL_Reg lfx_set_methods[] = {{"key_in", l_key_in},
                                    {"of_patterns", l_of_patterns},
                                    {"both", l_both},
                                    {"either", l_either},
                                    {"minus", l_minus},
                                    {"meets", l_meets},
                                    {"size", l_size},
                                    {"index", l_index},
                                    {"relabel", l_relabel},
                                    {"pair", l_pair},
                                    {"sample", l_sample},
                                    {"example_positions", l_example_positions},
                                    {"at", l_at},
                                    {"nodes", l_nodes},
                                    {"packed_nodes", l_packed_nodes},
                                    {0}};
