/* bundle_engine.c: reads variables, techniques, lights and set-ups back out of a bundle. */
#include "bind/bundle_values.h"
#include "runtime/engine_format.h"

/* Sets the field `name` to a list, with an item from `push` for each record of a range. */
static void put_list(lua_State *L, const char *name, const lfx_bundle *bundle, lfx_record owner,
                     size_t range, lfx_table_id table,
                     void (*push)(lua_State *, const lfx_bundle *, lfx_record)) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_newtable(L);
    lfx_record item;
    for (uint32_t i = 0; (item = lfx_item(bundle, owner, range, table, i)); i++) {
        push(L, bundle, item);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, name);
}

static void put_unless_none(lua_State *L, const char *name, lfx_record record, size_t word) {
    if (lfx_word(record, word) != LFX_NONE)
        lfx_put_integer(L, name, lfx_word(record, word));
}

static void put_effect_name(lua_State *L, const char *name, const lfx_bundle *bundle,
                            uint32_t index) {
    lfx_effect effect;
    if (lfx_effect_at(bundle, index, &effect) == LFX_OK)
        lfx_put_string(L, name, effect.name);
}

static void put_states(lua_State *L, const lfx_bundle *bundle, lfx_record record, size_t word) {
    lfx_states states;
    lfx_read_states(lfx_follow(bundle, record, word, LFX_STATES, 0), &states);
    lfx_push_bundle_states(L, &states);
    lua_setfield(L, -2, "states");
}

static void push_string(lua_State *L, const lfx_bundle *bundle, lfx_record item) {
    lua_pushstring(L, lfx_string_at(bundle, item, 0));
}

static void push_number(lua_State *L, const lfx_bundle *bundle, lfx_record item) {
    (void)bundle;
    lua_pushnumber(L, lfx_double_at(item, 0));
}

static void push_field(lua_State *L, const lfx_bundle *bundle, lfx_record item) {
    lua_newtable(L);
    lfx_push_bundle_field(L, bundle, lfx_word(item, 0), lua_gettop(L));
    lua_remove(L, -2);
}

static void push_variable(lua_State *L, const lfx_bundle *bundle, lfx_record variable) {
    const uint32_t kind = lfx_word(variable, LFX_VARIABLE_KIND);
    lua_newtable(L);
    lfx_put_string(L, "name", lfx_string_at(bundle, variable, LFX_VARIABLE_NAME));
    if (kind == LFX_HOLDS_NUMBERS)
        put_list(L, "numbers", bundle, variable, LFX_VARIABLE_NUMBERS, LFX_NUMBERS, push_number);
    else
        lfx_put_string(L, kind == LFX_HOLDS_TEXTURE ? "texture" : "alias",
                       lfx_string_at(bundle, variable, LFX_VARIABLE_TEXT));
}

static void push_tie(lua_State *L, const lfx_bundle *bundle, lfx_record tie) {
    lua_newtable(L);
    lfx_put_integer(L, "key", (lua_Integer)lfx_word(tie, LFX_TIE_KEY) + 1);
    lfx_put_string(L, "variable", lfx_string_at(bundle, tie, LFX_TIE_VARIABLE));
}

static void push_program(lua_State *L, const lfx_bundle *bundle, lfx_record program) {
    lua_newtable(L);
    lfx_put_integer(L, "technique", (lua_Integer)lfx_word(program, LFX_PROGRAM_TECHNIQUE) + 1);
    lfx_put_integer(L, "pass", (lua_Integer)lfx_word(program, LFX_PROGRAM_PASS) + 1);
    put_states(L, bundle, program, LFX_PROGRAM_STATES);
    lua_newtable(L);
    for (size_t stage = 0; stage < lfx_stages_in(bundle, LFX_PROGRAMS); stage++)
        put_unless_none(L, lfx_stage_name((lfx_stage)stage), program, LFX_PROGRAM_VARIANTS + stage);
    lua_setfield(L, -2, "variants");
}

void lfx_put_bundle_info(lua_State *L, const lfx_effect *effect) {
    const lfx_bundle *bundle = effect->bundle;
    lfx_record info = lfx_info_record(effect);
    lfx_put_integer(L, "lights", lfx_word_or(info, LFX_INFO_LIGHTS, 0));
    put_effect_name(L, "fallback", bundle, lfx_word_or(info, LFX_INFO_FALLBACK, LFX_NONE));
    put_list(L, "variables", bundle, info, LFX_INFO_VARIABLES, LFX_VARIABLES, push_variable);
    put_list(L, "ties", bundle, info, LFX_INFO_TIES, LFX_TIES, push_tie);
    put_list(L, "loose_uniforms", bundle, info, LFX_INFO_LOOSE, LFX_MEMBER_LISTS, push_field);
    put_list(L, "unbuilt_uniforms", bundle, info, LFX_INFO_UNBUILT_LOOSE, LFX_STRING_LISTS,
             push_string);
    put_list(L, "programs", bundle, info, LFX_INFO_PROGRAMS, LFX_PROGRAMS, push_program);
    if (info)
        lfx_put_integer(L, "layout_hash", (lua_Integer)lfx_long_word(info, LFX_INFO_LAYOUT_HASH));
}

void lfx_put_bundle_about(lua_State *L, const lfx_effect *effect, uint32_t technique) {
    lfx_record about = lfx_about_record(effect, technique);
    if (!about)
        return;
    lfx_put_string(L, "name", lfx_string_at(effect->bundle, about, LFX_ABOUT_NAME));
    lfx_put_integer(L, "priority", (int32_t)lfx_word(about, LFX_ABOUT_PRIORITY));
    put_list(L, "capabilities", effect->bundle, about, LFX_ABOUT_CAPABILITIES, LFX_STRING_LISTS,
             push_string);
    put_unless_none(L, "max_passes", about, LFX_ABOUT_MAX_PASSES);
    lfx_put_integer(L, "lights", lfx_word(about, LFX_ABOUT_LIGHTS));
}

static void push_layer(lua_State *L, const lfx_bundle *bundle, lfx_record layer) {
    lua_newtable(L);
    lfx_put_string(L, "name", lfx_string_at(bundle, layer, LFX_LAYER_NAME));
    put_effect_name(L, "effect", bundle, lfx_word(layer, LFX_LAYER_EFFECT));
    put_unless_none(L, "lights", layer, LFX_LAYER_LIGHTS);
    put_unless_none(L, "max_passes", layer, LFX_LAYER_MAX_PASSES);
    lfx_put_boolean(L, "additive", lfx_word(layer, LFX_LAYER_ADDITIVE));
    put_list(L, "variables", bundle, layer, LFX_LAYER_VARIABLES, LFX_VARIABLES, push_variable);
    put_list(L, "keys", bundle, layer, LFX_LAYER_KEYS, LFX_STRING_LISTS, push_string);
    lfx_put_integer(L, "replaces", lfx_word(layer, LFX_LAYER_REPLACES));
    put_states(L, bundle, layer, LFX_LAYER_STATES);
}

void lfx_push_bundle_setups(lua_State *L, const lfx_bundle *bundle) {
    lua_newtable(L);
    for (uint32_t i = 0; i < bundle->tables[LFX_SETUPS].count; i++) {
        lfx_record setup = lfx_record_at(bundle, LFX_SETUPS, i);
        lua_newtable(L);
        put_list(L, "layers", bundle, setup, LFX_SETUP_LAYERS, LFX_LAYERS, push_layer);
        lua_setfield(L, -2, lfx_string_at(bundle, setup, LFX_SETUP_NAME));
    }
}
