/* bind_values.c: moves plain values and reflection between Lua and C. */
#include "bind.h"

const char *vw_string_field(lua_State *L, int table, const char *name, size_t *size) {
    size_t length = 0;
    lua_getfield(L, table, name);
    const char *text = luaL_optlstring(L, -1, NULL, &length);
    const char *copy = text ? vw_copy(text, length + 1) : NULL;
    lua_pop(L, 1);
    if (size)
        *size = length;
    return copy;
}

uint32_t vw_count_field(lua_State *L, int table, const char *name) {
    lua_getfield(L, table, name);
    uint32_t count = (uint32_t)luaL_optinteger(L, -1, 0);
    lua_pop(L, 1);
    return count;
}

bool vw_boolean_field(lua_State *L, int table, const char *name) {
    lua_getfield(L, table, name);
    bool on = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return on;
}

static void read_numbers(lua_State *L, int index, float *numbers, uint32_t count) {
    if (lua_isnumber(L, index))
        numbers[0] = (float)lua_tonumber(L, index);
    for (uint32_t i = 0; lua_istable(L, index) && i < count; i++) {
        lua_geti(L, index, i + 1);
        numbers[i] = (float)luaL_optnumber(L, -1, numbers[i]);
        lua_pop(L, 1);
    }
}

void vw_numbers_field(lua_State *L, int table, const char *name, float *numbers, uint32_t count) {
    lua_getfield(L, table, name);
    read_numbers(L, lua_gettop(L), numbers, count);
    lua_pop(L, 1);
}

lfx_value vw_to_value(lua_State *L, int index) {
    if (lua_isnil(L, index))
        return (lfx_value){.kind = LFX_UNSET};
    if (lua_islightuserdata(L, index))
        return (lfx_value){.kind = LFX_TEXTURE_VALUE, .texture = lua_touserdata(L, index)};
    uint32_t count = lua_istable(L, index) ? (uint32_t)lua_rawlen(L, index) : 1;
    float *numbers = VW_NEW(float, count);
    read_numbers(L, index, numbers, count);
    return (lfx_value){.kind = LFX_NUMBERS_VALUE, .count = count, .numbers = numbers};
}

static void put_string(lua_State *L, const char *name, const char *text) {
    lua_pushstring(L, text);
    lua_setfield(L, -2, name);
}

static void put_integer(lua_State *L, const char *name, lua_Integer number) {
    lua_pushinteger(L, number);
    lua_setfield(L, -2, name);
}

void vw_push_field(lua_State *L, const lfx_field *field) {
    luaL_checkstack(L, 4, NULL);
    lua_newtable(L);
    put_string(L, "name", field->name);
    put_string(L, "type", field->type);
    put_integer(L, "rows", field->rows);
    put_integer(L, "columns", field->columns);
    put_integer(L, "offset", field->offset);
    put_integer(L, "array_length", field->array_length == LFX_NONE ? 0 : field->array_length);
    lua_newtable(L);
    lfx_field member;
    for (uint32_t i = 0; lfx_member_at(field, i, &member); i++) {
        vw_push_field(L, &member);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "members");
}

void vw_push_resource(lua_State *L, const lfx_resource *resource) {
    static const char *const kinds[] = {"input",
                                        "output",
                                        "uniform_block",
                                        "storage_block",
                                        "push_constants",
                                        "sampler",
                                        "texture",
                                        "sampler_state",
                                        "image",
                                        "subpass_input",
                                        "acceleration_structure"};
    vw_push_field(L, &resource->field);
    put_string(L, "name", resource->name);
    put_string(L, "kind", kinds[resource->kind]);
    put_string(L, "note", resource->note);
    put_string(L, "image_format", resource->image_format);
}

static void put_resources(lua_State *L, const char *name, const lfx_program *program,
                          uint32_t stages) {
    lua_newtable(L);
    lfx_resource resource;
    for (int stage = 0; stage < LFX_STAGE_COUNT; stage++) {
        for (uint32_t i = 0;
             stages >> stage & 1 && lfx_resource_at(&program->stages[stage], i, &resource); i++) {
            vw_push_resource(L, &resource);
            lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
        }
    }
    lua_setfield(L, -2, name);
}

void vw_push_program(lua_State *L, const lfx_program *program) {
    lua_newtable(L);
    for (int stage = 0; stage < LFX_STAGE_COUNT; stage++)
        if (program->stages[stage].index != LFX_NONE)
            put_resources(L, lfx_stage_name((lfx_stage)stage), program, 1u << stage);
    put_resources(L, "resources", program, ~0u);
    put_resources(L, "placing", program, ~(1u << LFX_FRAGMENT | 1u << LFX_COMPUTE));
    put_string(L, "effect", program->effect.name);
}
