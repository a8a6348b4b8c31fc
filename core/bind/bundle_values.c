#include "bind/bundle_values.h"

#include <string.h>

#include "runtime/format.h"

const char *const lfx_scalar_names[] = {"opaque", "struct", "bool", "int", "uint", "float"};
const char *const lfx_resource_kind_names[] = {"input",
                                               "output",
                                               "uniform_block",
                                               "storage_block",
                                               "push_constants",
                                               "sampler",
                                               "texture",
                                               "sampler_state",
                                               "image",
                                               "subpass_input",
                                               "acceleration_structure",
                                               "specialization_constant"};

enum { MAX_TYPE_DEPTH = 200, STACK_ROOM = 16 };

static void append(lua_State *L) {
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

static void push_value(lua_State *L, const lfx_bundle *bundle, lfx_record value) {
    const char *text = lfx_string_at(bundle, value, LFX_VALUE_TEXT);
    uint32_t type = lfx_word(value, LFX_VALUE_TYPE);
    if (type == LFX_IS_BOOLEAN)
        lua_pushboolean(L, lfx_long_word(value, LFX_VALUE_NUMBER) != 0);
    else if (type == LFX_IS_FLOAT)
        lua_pushnumber(L, lfx_double_at(value, LFX_VALUE_NUMBER));
    else if (type == LFX_IS_TEXT || !lua_stringtonumber(L, text))
        lua_pushstring(L, text);
}

void lfx_push_bundle_keys(lua_State *L, const lfx_effect *effect) {
    static const char *const kinds[] = {"flag", "number", "choice"};
    lfx_key key;
    lua_newtable(L);
    for (uint32_t index = 0; lfx_key_at(effect, index, &key) == LFX_OK; index++) {
        lfx_record record = lfx_key_record(effect, index);
        lua_newtable(L);
        lfx_put_string(L, "name", key.name);
        lfx_put_string(L, "kind", kinds[key.kind]);
        lfx_put_integer(L, "built", key.built_count);
        lfx_put_integer(L, "default", key.default_value + 1);
        lua_newtable(L);
        for (uint32_t i = 0; i < key.value_count; i++) {
            push_value(L, effect->bundle,
                       lfx_follow(effect->bundle, record, LFX_KEY_VALUES, LFX_VALUES, i));
            append(L);
        }
        lua_setfield(L, -2, "values");
        append(L);
    }
}

static void put_blend(lua_State *L, const char *name, lfx_blend blend) {
    lua_createtable(L, 0, 3);
    lfx_put_integer(L, "source", blend.source);
    lfx_put_integer(L, "destination", blend.destination);
    lfx_put_integer(L, "op", blend.op);
    lua_setfield(L, -2, name);
}

static void put_face(lua_State *L, const char *name, lfx_stencil_face face) {
    lua_createtable(L, 0, 4);
    lfx_put_integer(L, "compare", face.compare);
    lfx_put_integer(L, "fail", face.fail);
    lfx_put_integer(L, "depth_fail", face.depth_fail);
    lfx_put_integer(L, "pass", face.pass);
    lua_setfield(L, -2, name);
}

void lfx_push_bundle_states(lua_State *L, const lfx_states *states) {
    lua_createtable(L, 0, 14);
    lfx_put_boolean(L, "blend", states->blend);
    put_blend(L, "color_blend", states->color_blend);
    put_blend(L, "alpha_blend", states->alpha_blend);
    lfx_put_integer(L, "color_mask", states->color_mask);
    lfx_put_integer(L, "cull", states->cull);
    lfx_put_boolean(L, "depth_test", states->depth_test);
    lfx_put_boolean(L, "depth_write", states->depth_write);
    lfx_put_integer(L, "depth_compare", states->depth_compare);
    lfx_put_boolean(L, "stencil", states->stencil);
    lfx_put_integer(L, "stencil_reference", states->stencil_reference);
    lfx_put_integer(L, "stencil_read_mask", states->stencil_read_mask);
    lfx_put_integer(L, "stencil_write_mask", states->stencil_write_mask);
    put_face(L, "stencil_front", states->stencil_front);
    put_face(L, "stencil_back", states->stencil_back);
}

/* Pushes the record's table. False if it is new, and so still to be filled. */
static bool push_cached(lua_State *L, int cache, lfx_table_id table, uint32_t index) {
    lua_Integer key = (lua_Integer)index * LFX_TABLE_COUNT + table;
    luaL_checkstack(L, STACK_ROOM, NULL);
    if (lua_rawgeti(L, cache, key) != LUA_TNIL)
        return true;
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_rawseti(L, cache, key);
    return false;
}

static void push_field(lua_State *L, const lfx_field *field, int cache, int depth) {
    if (depth > MAX_TYPE_DEPTH)
        luaL_error(L, "the bundle's types are nested over %d deep", MAX_TYPE_DEPTH);
    if (push_cached(L, cache, LFX_FIELDS, field->index))
        return;
    lfx_put_string(L, "name", field->name);
    if (strcmp(field->api_name, field->name) != 0)
        lfx_put_string(L, "api_name", field->api_name);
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
    if (field->member_count > 0) {
        lfx_field member;
        lua_newtable(L);
        for (uint32_t i = 0; lfx_member_at(field, i, &member); i++) {
            push_field(L, &member, cache, depth + 1);
            append(L);
        }
        lua_setfield(L, -2, "members");
    }
    if (field->default_count > 0) {
        lua_newtable(L);
        for (uint32_t i = 0; i < field->default_count; i++) {
            lua_pushnumber(L, lfx_field_default(field, i));
            append(L);
        }
        lua_setfield(L, -2, "default");
    }
}

void lfx_put_qualifiers(lua_State *L, uint32_t forbidden, const char *image_format,
                        uint32_t blend_index) {
    static const char *const allowed[] = {NULL, "write", "read", "none"};
    lfx_put_string(L, "access", allowed[forbidden]);
    lfx_put_string(L, "image_format", image_format && *image_format ? image_format : NULL);
    if (blend_index)
        lfx_put_integer(L, "blend_index", blend_index);
}

static void fill_resource(lua_State *L, const lfx_resource *resource, int cache) {
    lfx_put_string(L, "kind", lfx_resource_kind_names[resource->kind]);
    lfx_put_string(L, "name", resource->name);
    lfx_put_string(L, "api_name", resource->api_name);
    lfx_put_string(L, "note", *resource->note ? resource->note : NULL);
    lfx_put_integer(L, "set", resource->set);
    if (resource->slot != LFX_NONE)
        lfx_put_integer(L, "slot", resource->slot);
    lfx_put_integer(L, "slot_count", resource->slot_count);
    bool may_write = resource->kind == LFX_IMAGE || resource->kind == LFX_STORAGE_BLOCK;
    lfx_put_qualifiers(L, may_write ? resource->access ^ (LFX_ACCESS_READ | LFX_ACCESS_WRITE) : 0,
                       resource->image_format, resource->blend_index);
    const char *const binding[][2] = {{"binding_type", resource->binding_type},
                                      {"view_dimension", resource->view_dimension},
                                      {"texel_format", resource->texel_format},
                                      {"sampler_type", resource->sampler_type}};
    for (size_t i = 0; i < LFX_COUNT(binding); i++)
        lfx_put_string(L, binding[i][0], *binding[i][1] ? binding[i][1] : NULL);
    if (resource->sampler_slot != LFX_NONE)
        lfx_put_integer(L, "sampler_slot", resource->sampler_slot);
    push_field(L, &resource->field, cache, 0);
    lua_setfield(L, -2, "field");
}

void lfx_push_bundle_reflection(lua_State *L, const lfx_variant *variant, int cache) {
    const lfx_bundle *bundle = variant->bundle;
    lfx_record record = lfx_record_at(bundle, LFX_VARIANTS, variant->index);
    uint32_t index = lfx_word(record, LFX_VARIANT_REFLECTION), workgroup[3];
    if (push_cached(L, cache, LFX_REFLECTIONS, index))
        return;
    lfx_record reflection = lfx_record_at(bundle, LFX_REFLECTIONS, index);
    lfx_resource resource;
    lua_newtable(L);
    for (uint32_t i = 0; lfx_resource_at(variant, i, &resource); i++) {
        lfx_record item =
            lfx_follow(bundle, reflection, LFX_REFLECTION_RESOURCES, LFX_RESOURCE_LISTS, i);
        if (!push_cached(L, cache, LFX_RESOURCES, lfx_word(item, 0)))
            fill_resource(L, &resource, cache);
        append(L);
    }
    lua_setfield(L, -2, "resources");
    if (lfx_constant_at(variant, 0, &resource)) {
        lua_newtable(L);
        for (uint32_t i = 0; lfx_constant_at(variant, i, &resource); i++) {
            lua_newtable(L);
            fill_resource(L, &resource, cache);
            append(L);
        }
        lua_setfield(L, -2, "constants");
    }
    lfx_workgroup_size(variant, workgroup);
    if (workgroup[0] > 0) {
        lua_newtable(L);
        for (int axis = 0; axis < 3; axis++) {
            lua_pushinteger(L, workgroup[axis]);
            append(L);
        }
        lua_setfield(L, -2, "workgroup");
    }
}

void lfx_push_bundle_field(lua_State *L, const lfx_bundle *bundle, uint32_t index, int cache) {
    lfx_field field;
    lfx_read_field(bundle, index, &field);
    push_field(L, &field, cache, 0);
}
