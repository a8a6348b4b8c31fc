/* bind_plan.c: takes a viewer.Item through the runtime's steps, up to its ticket and its targets.
 */
#include "bind.h"
#include "runtime/luafx_targets.h"

enum { MAX_TARGETS = 64 };

vw_viewer *vw_check_viewer(lua_State *L) {
    return luaL_checkudata(L, 1, "viewer");
}

static lfx_context read_context(lua_State *L, int table, const char *name) {
    lfx_context context = {0};
    if (lua_getfield(L, table, name) == LUA_TTABLE) {
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
            context.capacity++;
        context.variables = VW_NEW(lfx_variable, context.capacity);
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
            const char *variable = vw_format("%s", luaL_checkstring(L, -2));
            lfx_value value = vw_to_value(L, lua_gettop(L));
            if (value.kind == LFX_TEXTURE_VALUE)
                lfx_put_texture(&context, variable, value.texture);
            else
                lfx_put_numbers(&context, variable, value.numbers, value.count);
        }
    }
    lua_pop(L, 1);
    return context;
}

static void read_request(lua_State *L, int item, lfx_request *request) {
    const char *name = vw_string_field(L, item, "effect", NULL);
    lfx_effect effect;
    if (!name || lfx_effect_find(&vw_check_viewer(L)->bundle, name, &effect) != LFX_OK)
        vw_fail("the bundle has no effect '%s'", name ? name : "");
    lfx_request_init(request, &effect);
    if (lua_getfield(L, item, "keys") == LUA_TTABLE)
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 2)) {
            const char *key = luaL_checkstring(L, -2);
            const char *value = vw_format("%s", luaL_tolstring(L, -1, NULL));
            lfx_result result = lfx_set_text(request, key, value);
            if (result != LFX_OK)
                vw_fail("%s %s=%s: %s", name, key, value, lfx_result_text(result));
        }
    lua_pop(L, 1);
}

static lfx_setup find_setup(lua_State *L, const char *name) {
    lfx_setup setup;
    if (!lfx_setup_find(&vw_check_viewer(L)->bundle, name, &setup))
        vw_fail("the bundle has no set-up '%s'", name);
    return setup;
}

static lfx_layer read_layer(lua_State *L, int table) {
    lfx_setup setup = find_setup(L, vw_string_field(L, table, "setup", NULL));
    lfx_layer layer;
    if (!lfx_layer_at(&setup, vw_count_field(L, table, "index"), &layer))
        vw_fail("the set-up '%s' has no such layer", setup.name);
    return layer;
}

static lfx_selection select_lights(lua_State *L, int item, const lfx_choice *choice) {
    lua_getfield(L, item, "lights");
    uint32_t count = (uint32_t)lua_rawlen(L, -1);
    lfx_light *lights = VW_NEW(lfx_light, count);
    for (uint32_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_geti(L, -1, i + 1);
        int light = lua_gettop(L);
        lights[i].variables = read_context(L, light, "variables");
        vw_numbers_field(L, light, "position", lights[i].position, 3);
        vw_numbers_field(L, light, "range", &lights[i].range, 1);
        vw_numbers_field(L, light, "intensity", &lights[i].intensity, 1);
    }
    lua_pop(L, 1);
    float sphere[4] = {0};
    vw_numbers_field(L, item, "bounds", sphere, 4);
    lfx_sphere bounds = {{sphere[0], sphere[1], sphere[2]}, sphere[3]};
    return lfx_select_lights(choice, bounds.radius > 0 ? &bounds : NULL, lights, count,
                             VW_NEW(const lfx_light *, count), count);
}

static const char *const *read_capabilities(lua_State *L, int item) {
    lua_getfield(L, item, "capabilities");
    size_t count = lua_rawlen(L, -1);
    const char **names = VW_NEW(const char *, count + 1);
    for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_geti(L, -1, (lua_Integer)i + 1);
        names[i] = vw_format("%s", luaL_checkstring(L, -1));
    }
    lua_pop(L, 1);
    return names;
}

vw_plan *vw_plan_item(lua_State *L, int item) {
    static const char *const levels[LFX_LEVEL_COUNT] = {"global",   "sector",      "predefined",
                                                        "material", "render_mesh", "mesh_object"};
    luaL_checktype(L, item, LUA_TTABLE);
    vw_plan *plan = VW_NEW(vw_plan, 1);
    for (int level = 0; level < LFX_LEVEL_COUNT; level++) {
        plan->contexts[level] = read_context(L, item, levels[level]);
        plan->stack.contexts[level] = &plan->contexts[level];
    }
    read_request(L, item, &plan->request);
    lfx_layer layer = {0};
    if (lua_getfield(L, item, "layer") == LUA_TTABLE)
        layer = read_layer(L, lua_gettop(L));
    lua_pop(L, 1);

    lfx_choice choice;
    plan->result = lfx_choose(&plan->request, layer.id ? &layer : NULL, &choice);
    if (plan->result != LFX_OK)
        return plan;
    plan->selection = select_lights(L, item, &choice);
    lfx_device device = {.capabilities = read_capabilities(L, item)};
    plan->result = lfx_take_ticket(&device, &plan->selection, &plan->stack, &plan->ticket);
    return plan;
}

int vw_l_layers(lua_State *L) {
    lfx_setup setup = find_setup(L, luaL_checkstring(L, 2));
    lfx_layer layer;
    lua_newtable(L);
    for (uint32_t i = 0; lfx_layer_at(&setup, i, &layer); i++) {
        lua_newtable(L);
        lua_pushstring(L, setup.name);
        lua_setfield(L, -2, "setup");
        lua_pushinteger(L, i);
        lua_setfield(L, -2, "index");
        lua_pushstring(L, layer.name);
        lua_setfield(L, -2, "name");
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

int vw_l_setting(lua_State *L) {
    lfx_layer layer = read_layer(L, 2);
    lfx_value value;
    lua_pushboolean(L, lfx_layer_variable(&layer, luaL_checkstring(L, 3), &value) &&
                           lfx_value_number(&value, 0) != 0);
    return 1;
}

static void call_handler(void *user, lfx_targets *targets, const lfx_target *target) {
    (void)targets;
    lua_State *L = user;
    lua_pushvalue(L, 4);
    lua_pushlightuserdata(L, target->texture);
    lua_call(L, 1, 0);
}

int vw_l_set_up_targets(lua_State *L) {
    lfx_target_handler handler = {
        .name = luaL_checkstring(L, 3), .set_up = call_handler, .user = L, .shared = true};
    lfx_target queue[MAX_TARGETS];
    lfx_targets targets = {
        .handlers = &handler, .handler_count = 1, .queue = queue, .capacity = MAX_TARGETS};
    for (lua_Integer i = 1; lua_geti(L, 2, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
        const vw_plan *plan = vw_plan_item(L, lua_gettop(L));
        if (plan->result == LFX_OK &&
            lfx_collect_targets(&targets, &plan->ticket, &plan->selection, &plan->stack) != LFX_OK)
            vw_fail("the scene needs more than %d render targets", MAX_TARGETS);
    }
    while (lfx_set_up_next_target(&targets))
        continue;
    lua_pushinteger(L, targets.count);
    return 1;
}

int vw_l_light_vertices(lua_State *L) {
    const vw_plan *plan = vw_plan_item(L, 2);
    size_t size, normals_size;
    const char *positions = luaL_checklstring(L, 3, &size);
    const char *normals = luaL_checklstring(L, 4, &normals_size);
    luaL_argcheck(L, size == normals_size && size % 16 == 0, 4, "one vec4 for each position");
    const float *light = vw_light_vertices(&plan->selection, &plan->stack, vw_copy(positions, size),
                                           vw_copy(normals, size), (uint32_t)(size / 16));
    lua_pushlstring(L, (const char *)light, size);
    return 1;
}
