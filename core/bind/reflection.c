#include "bind/reflection.h"

#include "bind/bundle_values.h"
#include "bind/search.h"

static void push_field(lua_State *L, const lfx_field_info *field) {
    luaL_checkstack(L, 4, NULL);
    lua_createtable(L, 0, 14);
    lfx_put_string(L, "name", field->name);
    lfx_put_string(L, "type", field->type);
    lfx_put_string(L, "scalar", lfx_scalar_names[field->scalar]);
    lfx_put_integer(L, "bits", field->bits);
    lfx_put_integer(L, "rows", field->rows);
    lfx_put_integer(L, "columns", field->columns);
    lfx_put_integer(L, "array_length", (int32_t)field->array_length);
    lfx_put_integer(L, "offset", field->offset);
    lfx_put_integer(L, "size", field->size);
    lfx_put_integer(L, "array_stride", field->array_stride);
    lfx_put_integer(L, "matrix_stride", field->matrix_stride);
    lfx_put_boolean(L, "row_major", field->row_major);
    if (field->members.count) {
        lua_newtable(L);
        for (uint32_t i = 0; i < field->members.count; i++) {
            push_field(L, &field->members.items[i]);
            lua_rawseti(L, -2, i + 1);
        }
        lua_setfield(L, -2, "members");
    }
    if (field->defaults.count) {
        lua_newtable(L);
        for (uint32_t i = 0; i < field->defaults.count; i++) {
            lua_pushnumber(L, field->defaults.items[i]);
            lua_rawseti(L, -2, i + 1);
        }
        lua_setfield(L, -2, "default");
    }
}

static void push_resource(lua_State *L, const lfx_resource_info *info) {
    lua_newtable(L);
    lfx_put_string(L, "kind", lfx_resource_kind_names[info->kind]);
    lfx_put_string(L, "name", info->name);
    lfx_put_string(L, "code_name", info->code_name);
    lfx_put_string(L, "note", info->note);
    if (info->set != LFX_NONE)
        lfx_put_integer(L, "set", info->set);
    if (info->slot != LFX_NONE)
        lfx_put_integer(L, "slot", info->slot);
    lfx_put_integer(L, "slot_count", info->slot_count);
    lfx_put_boolean(L, "is_loose", info->is_loose);
    if (info->is_hlsl)
        lfx_put_boolean(L, "is_hlsl", true);
    lfx_put_boolean(L, "is_flat", info->is_flat);
    lfx_put_boolean(L, "is_relaxed", info->is_relaxed);
    lfx_put_boolean(L, "shares_slot", info->shares_slot);
    lfx_put_qualifiers(L, info->forbidden, info->image_format, info->blend_index);
    push_field(L, &info->field);
    lua_setfield(L, -2, "field");
}

static void put_interfaces(lua_State *L, const lfx_shader_program *program) {
    lua_newtable(L);
    for (uint32_t i = 0; i < program->interfaces.count; i++) {
        const lfx_interface *interface = &program->interfaces.items[i];
        lfx_push_from_one(L, interface->resources);
        if (interface->unusual_header)
            lfx_put_integer(L, "unusual", interface->unusual_header);
        if (interface->workgroup[0]) {
            lfx_push_numbers(L, interface->workgroup, 3);
            lua_setfield(L, -2, "workgroup");
        }
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "interfaces");
}

static void put_variants(lua_State *L, const lfx_shader_program *program, lfx_arena *scratch) {
    uint32_t *interfaces = LFX_NEW(scratch, uint32_t, program->count);
    lua_newtable(L);
    for (uint32_t v = 0; v < program->count; v++) {
        const lfx_program_variant *variant = &program->variants[v];
        interfaces[v] = variant->progress == LFX_GATHERED ? variant->interface + 1 : 0;
        if (variant->direct_reason) {
            lua_getfield(L, -1, variant->direct_reason);
            lua_Integer earlier = lua_tointeger(L, -1);
            lua_pop(L, 1);
            lfx_put_integer(L, variant->direct_reason, earlier + 1);
        }
    }
    lua_setfield(L, -2, "direct");
    lua_newtable(L);
    for (uint32_t v = 0; v < program->count; v++) {
        if (program->variants[v].is_compiled) {
            lua_pushboolean(L, true);
            lua_rawseti(L, -2, v + 1);
        }
    }
    lua_setfield(L, -2, "is_compiled");
    lfx_push_numbers(L, interfaces, program->count);
    lua_setfield(L, -2, "interface_of");
}

void lfx_push_description(lua_State *L, const lfx_shader_program *program, lfx_arena *scratch) {
    lua_newtable(L);
    lfx_put_integer(L, "compilations", program->compilations);
    lua_newtable(L);
    for (uint32_t i = 0; i < program->resources.count; i++) {
        push_resource(L, program->resources.items[i].info);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "resources");
    put_interfaces(L, program);
    put_variants(L, program, scratch);
}
