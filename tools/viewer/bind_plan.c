/* bind_plan.c: takes a viewer.Item through the runtime's steps, and runs a set-up on a scene. */
#include "bind.h"

vw_viewer *vw_check_viewer(lua_State *L) {
    return luaL_checkudata(L, 1, "viewer");
}

/* Whole numbers past 2^24 would be rounded as floats. */
static bool put_integers(lua_State *L, lfx_context *context, const char *name, uint32_t count) {
    uint32_t *bits = VW_NEW(uint32_t, count);
    bool has_negative = false, has_large = false;
    for (uint32_t i = 0; i < count; i++) {
        if (lua_istable(L, -1))
            lua_geti(L, -1, i + 1);
        else
            lua_pushvalue(L, -1);
        int is_whole;
        lua_Integer number = lua_tointegerx(L, -1, &is_whole);
        lua_pop(L, 1);
        if (!is_whole || number < INT32_MIN || number > UINT32_MAX)
            return false;
        has_negative |= number < 0;
        has_large |= number > INT32_MAX;
        bits[i] = (uint32_t)number;
    }
    return has_negative ? !has_large && lfx_put_ints(context, name, (const int32_t *)bits, count)
                        : lfx_put_uints(context, name, bits, count);
}

static lfx_context read_context(lua_State *L, int table, const char *name) {
    vw_device *device = vw_check_viewer(L)->device;
    lfx_context context = {0};
    if (lua_getfield(L, table, name) == LUA_TTABLE) {
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
            context.capacity++;
        context.variables = VW_NEW(lfx_variable, context.capacity);
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
            const char *variable = vw_format("%s", luaL_checkstring(L, -2));
            lfx_value value = vw_to_value(L, lua_gettop(L));
            if (value.kind == LFX_TEXTURE_VALUE)
                lfx_put_texture(&context, variable, device->handle_of(device, value.texture));
            else if (!put_integers(L, &context, variable, value.count))
                lfx_put_numbers(&context, variable, value.numbers, value.count);
        }
    }
    lua_pop(L, 1);
    return context;
}

static void read_request(lua_State *L, int item, lfx_request *request) {
    const char *name = vw_string_field(L, item, "effect", NULL);
    lfx_effect effect;
    if (!name ||
        lfx_effect_find(&vw_check_viewer(L)->device->renderer->bundle, name, &effect) != LFX_OK)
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

static const lfx_light *read_lights(lua_State *L, int table, uint32_t *count) {
    lua_getfield(L, table, "lights");
    *count = (uint32_t)lua_rawlen(L, -1);
    lfx_light *lights = VW_NEW(lfx_light, *count);
    for (uint32_t i = 0; i < *count; i++, lua_pop(L, 1)) {
        lua_geti(L, -1, i + 1);
        int light = lua_gettop(L);
        lights[i].variables = read_context(L, light, "variables");
        vw_numbers_field(L, light, "position", lights[i].position, 3);
        vw_numbers_field(L, light, "range", &lights[i].range, 1);
        vw_numbers_field(L, light, "intensity", &lights[i].intensity, 1);
    }
    lua_pop(L, 1);
    return lights;
}

static lfx_sphere read_bounds(lua_State *L, int item) {
    float sphere[4] = {0};
    vw_numbers_field(L, item, "bounds", sphere, 4);
    return (lfx_sphere){{sphere[0], sphere[1], sphere[2]}, sphere[3]};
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

static lfx_stack read_stack(lua_State *L, int item) {
    static const char *const levels[LFX_LEVEL_COUNT] = {"global",   "sector",      "predefined",
                                                        "material", "render_mesh", "mesh_object"};
    lfx_context *contexts = VW_NEW(lfx_context, LFX_LEVEL_COUNT);
    lfx_stack stack;
    for (int level = 0; level < LFX_LEVEL_COUNT; level++) {
        contexts[level] = read_context(L, item, levels[level]);
        stack.contexts[level] = &contexts[level];
    }
    return stack;
}

vw_plan *vw_plan_item(lua_State *L, int item) {
    luaL_checktype(L, item, LUA_TTABLE);
    vw_plan *plan = VW_NEW(vw_plan, 1);
    plan->stack = read_stack(L, item);
    read_request(L, item, &plan->request);
    lfx_choice choice;
    plan->result = lfx_choose(&plan->request, NULL, &choice);
    if (plan->result != LFX_OK)
        return plan;
    uint32_t count;
    const lfx_light *lights = read_lights(L, item, &count);
    lfx_sphere bounds = read_bounds(L, item);
    plan->selection = lfx_select_lights(&choice, bounds.radius > 0 ? &bounds : NULL, lights, count,
                                        VW_NEW(const lfx_light *, count), count);
    lfx_device device = {.capabilities = read_capabilities(L, item)};
    plan->result = lfx_take_ticket(&device, &plan->selection, &plan->stack, &plan->ticket);
    return plan;
}

enum { SCENE = 3 };

typedef struct scene_run {
    lua_State *L;
    lfx_scene scene;
} scene_run;

static void begin_target(void *user, const lfx_target *shadow_map) {
    const scene_run *run = user;
    lua_getfield(run->L, SCENE, "begin");
    if (shadow_map)
        lua_pushinteger(run->L, shadow_map->light - run->scene.lights + 1);
    lua_call(run->L, shadow_map != NULL, 0);
}

static void end_target(void *user, const lfx_target *shadow_map) {
    const scene_run *run = user;
    (void)shadow_map;
    lua_getfield(run->L, SCENE, "finish");
    lua_call(run->L, 0, 0);
}

static void draw_mesh(void *user, const lfx_scene_draw *one) {
    lua_State *L = ((scene_run *)user)->L;
    vw_viewer *viewer = vw_check_viewer(L);
    viewer->selection = one->selection;
    viewer->stack = one->draw.scope.stack;
    lua_getfield(L, SCENE, "feeder");
    lua_pushinteger(L, one->mesh + 1);
    lua_pushboolean(L, one->is_volume);
    lua_call(L, 2, 1);
    if (!lua_isnil(L, -1))
        vw_draw_once(L, 0, lua_gettop(L), &one->draw);
    lua_pop(L, 1);
}

static void name_miss(void *user, const char *line, lfx_result why) {
    (void)why;
    *(const char **)user = vw_format("%s", line);
}

int vw_l_draw_setup(lua_State *L) {
    lfx_renderer *renderer = vw_check_viewer(L)->device->renderer;
    lfx_setup setup;
    if (!lfx_setup_find(&renderer->bundle, luaL_checkstring(L, 2), &setup))
        vw_fail("the bundle has no set-up '%s'", lua_tostring(L, 2));
    luaL_checktype(L, SCENE, LUA_TTABLE);
    uint32_t count = (uint32_t)lua_rawlen(L, SCENE);
    lfx_mesh *meshes = VW_NEW(lfx_mesh, count);
    lfx_request *request = VW_NEW(lfx_request, 1);
    lfx_result result = LFX_OK;
    for (uint32_t i = 0; i < count && result == LFX_OK; i++, lua_pop(L, 1)) {
        lua_geti(L, SCENE, i + 1);
        int item = lua_gettop(L);
        meshes[i] = (lfx_mesh){.stack = read_stack(L, item), .bounds = read_bounds(L, item)};
        read_request(L, item, request);
        result = lfx_pack_keys(request, &meshes[i].keys);
    }
    scene_run run = {L, {meshes, count, NULL, 0, begin_target, draw_mesh, end_target, &run}};
    run.scene.lights = read_lights(L, SCENE, &run.scene.light_count);
    const char *subject = setup.name;
    renderer->planner.desc =
        (lfx_planner_desc){read_capabilities(L, SCENE), NULL, name_miss, (void *)&subject};
    if (result == LFX_OK)
        result = lfx_run_setup(&renderer->planner, &setup, &run.scene);
    if (result != LFX_OK)
        vw_fail("cannot draw %s: %s", subject, lfx_result_text(result));
    renderer->planner.desc = (lfx_planner_desc){0};
    return 0;
}

int vw_l_light_vertices(lua_State *L) {
    const vw_viewer *viewer = vw_check_viewer(L);
    size_t size, normals_size;
    const char *positions = luaL_checklstring(L, 2, &size);
    const char *normals = luaL_checklstring(L, 3, &normals_size);
    luaL_argcheck(L, size == normals_size && size % 16 == 0, 3, "one vec4 for each position");
    luaL_argcheck(L, viewer->selection, 1, "no set-up is being drawn");
    lfx_vertices vertices = {
        vw_copy(positions, size), vw_copy(normals, size), 16, vw_allocate(size, 1), 16,
        (uint32_t)(size / 16)};
    lfx_error error;
    if (!lfx_light_vertices(viewer->selection, viewer->stack, &vertices, &error))
        vw_fail("%s", error.message);
    lua_pushlstring(L, (const char *)vertices.colors, size);
    return 1;
}
