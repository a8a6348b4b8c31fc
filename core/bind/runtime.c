/* runtime.c: the module luafx.core.runtime, through which Lua reads bundles as a game does. */
#include <string.h>

#include "bind/bundle_values.h"
#include "runtime/luafx_programs.h"

#define BUNDLE "lfx.bundle"

/* Its user value is the cache of reflection tables, which also keeps the bytes alive. */
typedef struct owner {
    lfx_arena arena;
    lfx_bundle bundle;
} owner;

static const char *const result_names[] = {
    "ok",        "not_a_bundle",     "newer_format",   "truncated",    "bad_checksum",
    "malformed", "no_such_effect",   "no_such_key",    "no_such_pass", "no_such_stage",
    "bad_value", "buffer_too_small", "miss_forbidden", "miss_value",   "miss_variant"};

static const lfx_bundle *check_bundle(lua_State *L) {
    return &((owner *)lfx_check_owner(L, 1, BUNDLE))->bundle;
}

/* Returns nil, a message, the result's name and the key at fault. Both strings may be NULL. */
static int push_failure(lua_State *L, lfx_result result, const char *subject, const char *key) {
    luaL_pushfail(L);
    lua_pushfstring(L, "%s%s%s", subject ? subject : "", subject ? ": " : "",
                    lfx_result_text(result));
    lua_pushstring(L, result_names[result]);
    lua_pushstring(L, key);
    return 4;
}

static int l_platform(lua_State *L) {
    lua_pushstring(L, lfx_bundle_platform(check_bundle(L)));
    return 1;
}

static int l_language(lua_State *L) {
    lua_pushstring(L, lfx_bundle_language(check_bundle(L)));
    return 1;
}

static int l_is_shared(lua_State *L) {
    lua_pushboolean(L, lfx_bundle_is_shared(check_bundle(L)));
    return 1;
}

static int l_is_optimized(lua_State *L) {
    lua_pushboolean(L, lfx_bundle_is_optimized(check_bundle(L)));
    return 1;
}

static int l_effects(lua_State *L) {
    const lfx_bundle *bundle = check_bundle(L);
    lfx_effect effect;
    lua_newtable(L);
    for (uint32_t i = 0; lfx_effect_at(bundle, i, &effect) == LFX_OK; i++) {
        lua_pushstring(L, effect.name);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static bool find_effect(lua_State *L, lfx_effect *effect) {
    const lfx_bundle *bundle = check_bundle(L);
    return lfx_effect_find(bundle, luaL_checkstring(L, 2), effect) == LFX_OK;
}

static int push_no_effect(lua_State *L) {
    return push_failure(L, LFX_NO_SUCH_EFFECT, lua_tostring(L, 2), NULL);
}

static int l_keys(lua_State *L) {
    lfx_effect effect;
    if (!find_effect(L, &effect))
        return push_no_effect(L);
    lfx_push_bundle_keys(L, &effect);
    return 1;
}

static int l_tables(lua_State *L) {
    lfx_effect effect;
    if (!find_effect(L, &effect))
        return push_no_effect(L);
    lfx_push_bundle_tables(L, &effect);
    return 1;
}

static int l_setups(lua_State *L) {
    lfx_push_bundle_setups(L, check_bundle(L));
    return 1;
}

static int l_reads_loose(lua_State *L) {
    const lfx_variant variant = {.bundle = check_bundle(L),
                                 .index = (uint32_t)luaL_checkinteger(L, 2),
                                 .stamp = check_bundle(L)->stamp};
    lua_pushboolean(L, lfx_reads_loose(&variant, (uint32_t)luaL_checkinteger(L, 3) - 1));
    return 1;
}

static int l_round_up(lua_State *L) {
    lfx_effect effect;
    if (!find_effect(L, &effect))
        return push_no_effect(L);
    const char *key = luaL_checkstring(L, 3);
    double wanted = luaL_checknumber(L, 4), bucket;
    lfx_result result = lfx_round_up(&effect, lfx_key_find(&effect, key), wanted, &bucket);
    if (result != LFX_OK)
        return push_failure(L, result, key, key);
    lua_pushnumber(L, bucket);
    return 1;
}

static lfx_result set_key(lua_State *L, lfx_request *request, const char *key) {
    switch (lua_type(L, -1)) {
    case LUA_TBOOLEAN:
        return lfx_set_flag(request, key, lua_toboolean(L, -1));
    case LUA_TNUMBER:
        return lfx_set_number(request, key, lua_tonumber(L, -1));
    case LUA_TSTRING:
        return lfx_set_text(request, key, lua_tostring(L, -1));
    default:
        return LFX_BAD_VALUE;
    }
}

/* Of several faults, reports that of the first key by name, since a table has no order. */
static lfx_result set_keys(lua_State *L, int index, lfx_request *request, const char **faulty) {
    lfx_result fault = LFX_OK;
    if (lua_isnoneornil(L, index))
        return LFX_OK;
    luaL_checktype(L, index, LUA_TTABLE);
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        luaL_argcheck(L, lua_type(L, -2) == LUA_TSTRING, index, "keys go by name");
        const char *key = lua_tostring(L, -2);
        lfx_result result = set_key(L, request, key);
        if (result != LFX_OK && (!*faulty || strcmp(key, *faulty) < 0)) {
            fault = result;
            *faulty = key;
        }
    }
    return fault;
}

static const char *push_request_name(lua_State *L, const lfx_request *request) {
    luaL_Buffer name;
    size_t length = lfx_request_name(request, NULL, 0);
    lfx_request_name(request, luaL_buffinitsize(L, &name, length + 1), length + 1);
    luaL_pushresultsize(&name, length);
    return lua_tostring(L, -1);
}

static int push_miss(lua_State *L, const lfx_request *request, lfx_stage stage, lfx_result result) {
    lfx_key key = {0};
    lfx_key_at(&request->effect, lfx_missed_key(request, stage), &key);
    return push_failure(L, result, push_request_name(L, request), key.name);
}

static int push_variant(lua_State *L, const lfx_variant *variant) {
    luaL_Buffer code;
    lua_getiuservalue(L, 1, 1);
    int cache = lua_gettop(L);
    lua_createtable(L, 0, 5);
    char *buffer = luaL_buffinitsize(L, &code, variant->size);
    lfx_result result = lfx_variant_code(variant, buffer, variant->size);
    luaL_pushresultsize(&code, result == LFX_OK ? variant->size : 0);
    if (result != LFX_OK)
        return push_failure(L, result, NULL, NULL);
    lua_setfield(L, -2, "code");
    lfx_put_integer(L, "hash", (lua_Integer)variant->hash);
    lfx_put_integer(L, "index", variant->index);
    lfx_push_bundle_reflection(L, variant, cache);
    lua_setfield(L, -2, "reflection");
    return 1;
}

/* From Lua's positions to the runtime's. */
static uint32_t opt_position(lua_State *L, int index) {
    lua_Integer position = luaL_optinteger(L, index, 1);
    return position >= 1 && position <= LFX_NONE ? (uint32_t)(position - 1) : LFX_NONE;
}

static int l_lookup(lua_State *L) {
    lfx_effect effect;
    if (!find_effect(L, &effect))
        return push_no_effect(L);
    lfx_stage stage = lfx_check_stage(L, 3);
    lfx_request request;
    lfx_request_init(&request, &effect);
    request.technique = opt_position(L, 5);
    request.pass = opt_position(L, 6);
    const char *faulty = NULL;
    lfx_result result = set_keys(L, 4, &request, &faulty);
    if (result != LFX_OK)
        return push_failure(L, result, faulty, faulty);

    lfx_variant variant;
    lfx_states states;
    result = lfx_lookup(&request, stage, &variant);
    if (result != LFX_OK)
        return push_miss(L, &request, stage, result);
    result = lfx_lookup_states(&request, &states);
    if (result != LFX_OK && !lfx_is_miss(result))
        return push_miss(L, &request, LFX_STAGE_COUNT, result);
    int count = push_variant(L, &variant);
    if (count > 1)
        return count;
    if (result == LFX_OK) {
        lfx_push_bundle_states(L, &states);
        lua_setfield(L, -2, "states");
    }
    return 1;
}

static int l_states(lua_State *L) {
    lfx_effect effect;
    if (!find_effect(L, &effect))
        return push_no_effect(L);
    lfx_request request;
    lfx_request_init(&request, &effect);
    request.technique = opt_position(L, 4);
    request.pass = opt_position(L, 5);
    const char *faulty = NULL;
    lfx_result result = set_keys(L, 3, &request, &faulty);
    if (result != LFX_OK)
        return push_failure(L, result, faulty, faulty);
    lfx_states states;
    result = lfx_lookup_states(&request, &states);
    if (result != LFX_OK)
        return push_miss(L, &request, LFX_STAGE_COUNT, result);
    lfx_push_bundle_states(L, &states);
    return 1;
}

static int l_variant_count(lua_State *L) {
    lua_pushinteger(L, lfx_variant_count(check_bundle(L)));
    return 1;
}

static int l_variant(lua_State *L) {
    const lfx_bundle *bundle = check_bundle(L);
    lua_Integer index = luaL_checkinteger(L, 2);
    lfx_variant variant;
    if (index < 0 || index >= LFX_NONE || !lfx_variant_at(bundle, index, &variant))
        return luaL_argerror(L, 2, "the bundle has no such variant");
    return push_variant(L, &variant);
}

static void push_range(lua_State *L, const lfx_register_range *range) {
    static const char *const kinds[] = {"t", "u", "b", "s", "root_constants"};
    static const char *const visibilities[] = {"all",      "vertex", "hull",          "domain",
                                               "geometry", "pixel",  "amplification", "mesh"};
    lua_createtable(L, 0, 6);
    lfx_put_string(L, "kind", kinds[range->kind]);
    lfx_put_string(L, "name", range->name);
    lfx_put_integer(L, "number", range->number);
    lfx_put_integer(L, "space", range->space);
    lfx_put_integer(L, "count", (int32_t)range->count);
    lfx_put_string(L, "visibility", visibilities[range->visibility]);
}

static int l_registers(lua_State *L) {
    const lfx_bundle *bundle = check_bundle(L);
    luaL_checktype(L, 2, LUA_TTABLE);
    lfx_program program = {0};
    for (int stage = 0; stage < LFX_STAGE_COUNT; stage++) {
        const lua_Integer index = lfx_integer_field(L, 2, lfx_stage_name((lfx_stage)stage), -1);
        if (index < 0 || index >= LFX_NONE ||
            !lfx_variant_at(bundle, index, &program.stages[stage]))
            program.stages[stage].index = LFX_NONE;
    }
    const uint32_t capacity = lfx_program_registers(&program, NULL, 0);
    lfx_register_range *ranges = LFX_NEW(lfx_push_scratch(L), lfx_register_range, capacity);
    const uint32_t count = lfx_program_registers(&program, ranges, capacity);
    lua_createtable(L, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        push_range(L, &ranges[i]);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int l_open(lua_State *L) {
    static const luaL_Reg methods[] = {{"platform", l_platform},
                                       {"language", l_language},
                                       {"is_optimized", l_is_optimized},
                                       {"is_shared", l_is_shared},
                                       {"effects", l_effects},
                                       {"keys", l_keys},
                                       {"tables", l_tables},
                                       {"setups", l_setups},
                                       {"reads_loose", l_reads_loose},
                                       {"round_up", l_round_up},
                                       {"lookup", l_lookup},
                                       {"states", l_states},
                                       {"variant_count", l_variant_count},
                                       {"variant", l_variant},
                                       {"registers", l_registers},
                                       {0}};
    lfx_span bytes = lfx_check_span(L, 1);
    owner *self = lfx_push_owner(L, BUNDLE, sizeof *self, methods);
    lua_newtable(L);
    lua_pushvalue(L, 1);
    lua_setfield(L, -2, "bytes");
    lua_setiuservalue(L, -2, 1);
    lfx_result result = lfx_bundle_open(&self->bundle, bytes.data, bytes.size);
    return result == LFX_OK ? 1 : push_failure(L, result, NULL, NULL);
}

static int l_descriptor(lua_State *L) {
    lfx_span bytes = lfx_check_span(L, 1);
    lfx_descriptor descriptor;
    lfx_result result = lfx_descriptor_open(&descriptor, bytes.data, bytes.size);
    if (result != LFX_OK)
        return push_failure(L, result, NULL, NULL);
    lua_newtable(L);
    lfx_put_boolean(L, "alpha_transparency", descriptor.alpha_transparency);
    lfx_put_boolean(L, "depth_testing", descriptor.depth_testing);
    lfx_put_boolean(L, "depth_writing", descriptor.depth_writing);
    lfx_put_boolean(L, "draw_both_triangle_sides", descriptor.draw_both_triangle_sides);
    lfx_put_string(L, "vertex_path", descriptor.vertex_path);
    lfx_put_string(L, "fragment_path", descriptor.fragment_path);
    return 1;
}

static void put_corners(lua_State *L, const char *name, const float (*corners)[2], int count) {
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_createtable(L, 2, 0);
        for (int axis = 0; axis < 2; axis++) {
            lua_pushnumber(L, corners[i][axis]);
            lua_rawseti(L, -2, axis + 1);
        }
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, name);
}

int lfx_open_runtime(lua_State *L) {
    static const luaL_Reg functions[] = {{"open", l_open}, {"descriptor", l_descriptor}, {0}};
    luaL_newlib(L, functions);
    put_corners(L, "quad_strip", lfx_quad_strip, LFX_COUNT(lfx_quad_strip));
    put_corners(L, "quad_batch", lfx_quad_batch, LFX_COUNT(lfx_quad_batch));
    return 1;
}
