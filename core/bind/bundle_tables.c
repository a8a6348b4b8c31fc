/* bundle_tables.c: reads an effect's lookup tables back out of a bundle. */
#include "bind/bundle_values.h"
#include "runtime/engine_format.h"

typedef struct reader {
    lua_State *L;
    const lfx_bundle *bundle;
    int nodes, numbers; /* on the stack: the lfx.Node[], and each node's place in it by its link */
} reader;

static void append(lua_State *L) {
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

static void push_diagram(const reader *r, uint32_t diagram, uint32_t depth) {
    lua_State *L = r->L;
    if ((diagram & LFX_TAG_MASK) == LFX_TAG_LEAF) {
        lua_pushinteger(L, diagram >> LFX_TAG_BITS);
        return;
    }
    if (depth > LFX_MAX_KEYS) /* a path tests each key at most once */
        luaL_error(L, "%s", lfx_result_text(LFX_MALFORMED));
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (lua_rawgeti(L, r->numbers, diagram) != LUA_TNIL)
        return;
    lua_pop(L, 1);
    lfx_record node = lfx_record_at(r->bundle, LFX_NODES, diagram >> LFX_TAG_BITS);
    uint32_t head = lfx_word(node, 0);
    lua_createtable(L, 0, 2);
    lfx_put_integer(L, "key", (head >> LFX_TAG_BITS & LFX_HEAD_KEY_MASK) + 1);
    lua_newtable(L);
    for (uint32_t child = 1; child <= head >> LFX_HEAD_WIDTH_SHIFT; child++) {
        push_diagram(r, lfx_word(node, child), depth + 1);
        append(L);
    }
    lua_setfield(L, -2, "children");
    lua_Integer number = (lua_Integer)lua_rawlen(L, r->nodes) + 1;
    lua_rawseti(L, r->nodes, number);
    lua_pushinteger(L, -number);
    lua_pushvalue(L, -1);
    lua_rawseti(L, r->numbers, diagram);
}

static void put_diagram(const reader *r, const char *name, lfx_record record, size_t word) {
    push_diagram(r, lfx_word(record, word), 0);
    lua_setfield(r->L, -2, name);
}

/* Pushes a table with the field `selector`. */
static void push_selecting(const reader *r, lfx_record selector) {
    lua_State *L = r->L;
    lua_newtable(L);
    lua_newtable(L);
    put_diagram(r, "root", selector, LFX_SELECTOR_ROOT);
    lua_newtable(L);
    for (uint32_t i = 0; i < lfx_range_count(selector, LFX_SELECTOR_READS); i++) {
        lfx_record read = lfx_follow(r->bundle, selector, LFX_SELECTOR_READS, LFX_READS, i);
        lua_newtable(L);
        lfx_put_integer(L, "key", (lua_Integer)lfx_word(read, LFX_READ_KEY) + 1);
        put_diagram(r, "where", read, LFX_READ_WHERE);
        append(L);
    }
    lua_setfield(L, -2, "reads");
    lua_setfield(L, -2, "selector");
}

static void push_stage(const reader *r, lfx_record stage) {
    push_selecting(r, stage);
    lua_newtable(r->L);
    for (uint32_t i = 0; i < lfx_range_count(stage, LFX_SELECTOR_CHOICES); i++) {
        lua_pushinteger(r->L, lfx_word(stage, LFX_SELECTOR_CHOICES) + i);
        append(r->L);
    }
    lua_setfield(r->L, -2, "variants");
}

static void push_pass(const reader *r, lfx_record pass) {
    lua_State *L = r->L;
    lua_newtable(L);
    lua_newtable(L);
    for (size_t stage = 0; stage < lfx_stages_in(r->bundle, LFX_PASSES); stage++) {
        if (lfx_word(pass, LFX_PASS_STAGES + stage) == LFX_NONE)
            continue;
        push_stage(r, lfx_follow(r->bundle, pass, LFX_PASS_STAGES + stage, LFX_STAGES, 0));
        lua_setfield(L, -2, lfx_stage_name((lfx_stage)stage));
    }
    lua_setfield(L, -2, "stages");
    push_selecting(r, pass);
    lua_newtable(L);
    for (uint32_t i = 0; i < lfx_range_count(pass, LFX_SELECTOR_CHOICES); i++) {
        lfx_states states;
        lfx_read_states(lfx_follow(r->bundle, pass, LFX_SELECTOR_CHOICES, LFX_STATES, i), &states);
        lfx_push_bundle_states(L, &states);
        append(L);
    }
    lua_setfield(L, -2, "values");
    lua_setfield(L, -2, "states");
}

/* Adds to the pass on top of the stack. */
static void put_lights(const reader *r, lfx_record about, uint32_t pass) {
    static const char *const kinds[] = {"lights", "key", "uniform", "initialised", "struct"};
    lua_State *L = r->L;
    lfx_record held = lfx_item(r->bundle, about, LFX_ABOUT_PASS_LIGHTS, LFX_DIAGRAM_LISTS, pass),
               use;
    if (held)
        put_diagram(r, "lights", held, 0);
    if (!lfx_has_word(r->bundle, LFX_TECHNIQUE_INFOS, LFX_ABOUT_LIGHT_USES))
        return;
    lua_newtable(L);
    for (uint32_t i = 0;
         (use = lfx_item(r->bundle, about, LFX_ABOUT_LIGHT_USES, LFX_LIGHT_USES, i)); i++) {
        if (lfx_word(use, LFX_USE_PASS) != pass || lfx_word(use, LFX_USE_KIND) >= LFX_COUNT(kinds))
            continue;
        lua_newtable(L);
        lfx_put_string(L, "kind", kinds[lfx_word(use, LFX_USE_KIND)]);
        lfx_put_string(L, "name", lfx_string_at(r->bundle, use, LFX_USE_NAME));
        put_diagram(r, "room", use, LFX_USE_ROOM);
        append(L);
    }
    lua_setfield(L, -2, "light_uses");
}

void lfx_push_bundle_tables(lua_State *L, const lfx_effect *effect) {
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    reader r = {L, effect->bundle, lua_gettop(L) + 1, lua_gettop(L) + 2};
    lua_newtable(L);
    lua_newtable(L);
    lua_newtable(L);
    lfx_put_string(L, "name", effect->name);
    lfx_push_bundle_keys(L, effect);
    lua_setfield(L, -2, "keys");
    lua_pushvalue(L, r.nodes);
    lua_setfield(L, -2, "nodes");
    put_diagram(&r, "allowed", lfx_effect_record(effect), LFX_EFFECT_ALLOWED);
    lua_newtable(L);
    for (uint32_t technique = 0; technique < effect->technique_count; technique++) {
        lfx_record about = lfx_about_record(effect, technique);
        lua_newtable(L);
        lfx_put_bundle_about(L, effect, technique);
        if (about)
            put_diagram(&r, "need", about, LFX_ABOUT_NEED);
        lua_newtable(L);
        for (uint32_t pass = 0; pass < lfx_pass_count(effect, technique); pass++) {
            push_pass(&r, lfx_pass_record(effect, technique, pass));
            put_lights(&r, about, pass);
            append(L);
        }
        lua_setfield(L, -2, "passes");
        append(L);
    }
    lua_setfield(L, -2, "techniques");
    lfx_put_bundle_info(L, effect);
    lua_replace(L, r.nodes);
    lua_pop(L, 1);
}
