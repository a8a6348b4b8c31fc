/* bind_draw.c: draws a viewer.Item, asking its feeder for whatever the variables do not give. */
#include <string.h>

#include "bind.h"
#include "runtime/luafx_conformance.h"

enum { ITEM = 2, FEEDER = 3, UNSIZED_ARRAY_LENGTH = 1 << 16 };

static void push_method(lua_State *L, const char *name) {
    lua_getfield(L, FEEDER, name);
    lua_pushvalue(L, FEEDER);
}

static vw_texture *find_texture(void *user, const lfx_resource *resource, const char *name) {
    lua_State *L = user;
    push_method(L, "texture");
    vw_push_resource(L, resource);
    lua_pushstring(L, name);
    lua_call(L, 3, 1);
    luaL_checktype(L, -1, LUA_TLIGHTUSERDATA);
    vw_texture *texture = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return texture;
}

static bool stand_in(void *user, const char *name, const lfx_field *field, lfx_value *value) {
    lua_State *L = user;
    if (field->scalar == LFX_OPAQUE) /* find_texture is asked next */
        return true;
    push_method(L, "uniform");
    lua_pushstring(L, name);
    vw_push_field(L, field);
    lua_call(L, 3, 1);
    *value = vw_to_value(L, lua_gettop(L));
    lua_pop(L, 1);
    return true;
}

/* Storage blocks and separate samplers are no business of the variables. */
static void bind_the_rest(lua_State *L, vw_draw *draw, lfx_stage stage) {
    lfx_resource resource;
    for (uint32_t i = 0; lfx_resource_at(&draw->variants[stage], i, &resource); i++) {
        vw_binding binding = {.stage = stage, .resource = resource, .size = resource.field.size};
        lfx_field last;
        if (resource.kind == LFX_SAMPLER_STATE)
            binding.texture = find_texture(L, &resource, NULL);
        else if (resource.kind != LFX_STORAGE_BLOCK)
            continue;
        else if (lfx_member_at(&resource.field, resource.field.member_count - 1, &last) &&
                 last.array_length == LFX_NONE)
            binding.size += (size_t)last.array_stride * UNSIZED_ARRAY_LENGTH;
        for (; binding.element < resource.slot_count; binding.element++)
            vw_add_binding(draw, binding);
    }
}

static void add_attribute(vw_draw *draw, const lfx_resource *input, uint32_t column,
                          const char *floats) {
    if (draw->attribute_count == VW_MAX_ATTRIBUTES)
        vw_fail("the viewer feeds at most %d attributes", VW_MAX_ATTRIBUTES);
    size_t count = (size_t)draw->vertex_count * 4;
    union {
        float real;
        int32_t whole;
    } *numbers = vw_copy(floats, count * sizeof(float));
    for (size_t i = 0; input->field.scalar != LFX_FLOAT && i < count; i++)
        numbers[i].whole = (int32_t)numbers[i].real;
    draw->attributes[draw->attribute_count++] =
        (vw_attribute){input->slot + column, input->field.scalar, numbers};
}

static void read_geometry(lua_State *L, int geometry, vw_draw *draw) {
    size_t size;
    draw->vertex_count = vw_count_field(L, geometry, "count");
    draw->is_strip = vw_boolean_field(L, geometry, "is_strip");
    draw->indices = (const void *)vw_string_field(L, geometry, "indices", &size);
    draw->index_count = (uint32_t)(size / sizeof *draw->indices);
    lua_getfield(L, geometry, "streams");
    lfx_resource input;
    for (uint32_t i = 0; lfx_resource_at(&draw->variants[LFX_VERTEX], i, &input); i++) {
        if (input.kind != LFX_INPUT)
            continue;
        const char *floats = vw_string_field(L, lua_gettop(L), input.name, &size);
        size_t column_size = (size_t)draw->vertex_count * 16;
        if (!floats || size != column_size * input.slot_count)
            vw_fail("the mesh has no stream of the right size for '%s'", input.name);
        for (uint32_t column = 0; column < input.slot_count; column++)
            add_attribute(draw, &input, column, floats + column * column_size);
    }
    lua_pop(L, 1);
}

static void dispatch(lua_State *L, int geometry, vw_draw *draw) {
    vw_device *device = vw_check_viewer(L)->device;
    if (!device->dispatch)
        vw_fail("the viewer runs compute shaders on vulkan alone");
    uint32_t group[3];
    lfx_workgroup_size(&draw->variants[LFX_COMPUTE], group);
    draw->groups[0] = (vw_count_field(L, geometry, "width") + group[0] - 1) / group[0];
    draw->groups[1] = (vw_count_field(L, geometry, "height") + group[1] - 1) / group[1];
    draw->groups[2] = 1;
    device->dispatch(device, draw);
}

/* The item's `blocks` are bound by name, as a renderer binds its own. Returns their names. */
static const char *const *bind_own_blocks(lua_State *L, lfx_binder *binder,
                                          const lfx_program *program) {
    lua_getfield(L, ITEM, "blocks");
    size_t block_count = lua_rawlen(L, -1);
    const char **names = VW_NEW(const char *, block_count + 1);
    for (size_t i = 0; i < block_count; i++, lua_pop(L, 1)) {
        lua_geti(L, -1, (lua_Integer)i + 1);
        int block = lua_gettop(L);
        uint32_t count = (uint32_t)lua_rawlen(L, block);
        lfx_member *members = VW_NEW(lfx_member, count);
        for (uint32_t m = 0; m < count; m++, lua_pop(L, 1)) {
            lua_geti(L, block, m + 1);
            lfx_value value = vw_to_value(L, block + 1);
            members[m] = (lfx_member){vw_string_field(L, block + 1, "name", NULL), value.numbers,
                                      value.count};
        }
        names[i] = vw_string_field(L, block, "name", NULL);
        if (lfx_bind_block(binder, program, names[i], members, count) == LFX_DRIFTED)
            vw_fail("%s", binder->error.message);
    }
    lua_pop(L, 1);
    return names;
}

static void draw_once(lua_State *L, const lfx_draw *planned) {
    vw_device *device = vw_check_viewer(L)->device;
    push_method(L, "geometry");
    vw_push_program(L, &planned->program);
    lua_call(L, 2, 1);
    int geometry = lua_gettop(L);

    vw_recorder recorder = {.find_texture = find_texture, .user = L};
    lfx_binder binder = vw_record(&recorder, &planned->program);
    lfx_fill_options options = {bind_own_blocks(L, &binder, &planned->program), stand_in, L};
    if (!lfx_fill(&binder, &planned->program, &planned->scope, &options))
        vw_fail("%s", binder.error.message);
    vw_draw *draw = &recorder.draw;
    for (int stage = 0; stage < LFX_STAGE_COUNT; stage++)
        if (draw->variants[stage].bundle)
            bind_the_rest(L, draw, (lfx_stage)stage);

    if (draw->variants[LFX_COMPUTE].bundle) {
        dispatch(L, geometry, draw);
    } else if (draw->variants[LFX_VERTEX].bundle && draw->variants[LFX_FRAGMENT].bundle) {
        read_geometry(L, geometry, draw);
        device->draw(device, draw);
    } else {
        vw_fail("the viewer needs both a vertex and a fragment shader in each pass");
    }
    lua_pop(L, 1);
}

static int push_failure(lua_State *L, const vw_plan *plan) {
    char name[1024];
    lfx_request_name(&plan->request, name, sizeof name);
    luaL_pushfail(L);
    lua_pushfstring(L, "%s: %s", name, lfx_result_text(plan->result));
    return 2;
}

static lfx_draw draw_at(const vw_plan *plan, uint32_t index) {
    lfx_draw draw;
    lfx_result result =
        lfx_ticket_draw(&plan->ticket, index, &plan->selection, &plan->stack, &draw);
    if (result != LFX_OK)
        vw_fail("%s", lfx_result_text(result));
    return draw;
}

int vw_l_draw(lua_State *L) {
    const vw_plan *plan = vw_plan_item(L, ITEM);
    bool has_feeder = !lua_isnoneornil(L, FEEDER);
    if (plan->result != LFX_OK)
        return push_failure(L, plan);
    lua_newtable(L);
    for (uint32_t i = 0; i < plan->ticket.draw_count; i++) {
        lfx_draw draw = draw_at(plan, i);
        if (has_feeder)
            draw_once(L, &draw);
        lfx_technique technique;
        lfx_technique_at(&draw.program.effect, draw.program.technique, &technique);
        vw_push_program(L, &draw.program);
        lua_pushstring(L, technique.name);
        lua_setfield(L, -2, "technique");
        lua_pushinteger(L, draw.scope.light_count);
        lua_setfield(L, -2, "lights");
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

int vw_l_check_backend(lua_State *L) {
    static const char *const kinds[] = {"device", "software", NULL};
    static const char *const verdicts[] = {"passed", "failed", "skipped"};
    const vw_plan *plan = vw_plan_item(L, ITEM);
    if (plan->result != LFX_OK)
        return push_failure(L, plan);
    lfx_program program = draw_at(plan, 0).program;
    bool is_software = luaL_checkoption(L, 3, NULL, kinds);
    vw_recorder recorder = {0};
    vw_software software = {0};
    lfx_binder binder =
        is_software ? vw_software_binder(&software) : vw_record(&recorder, &program);
    lfx_conformance report;
    lfx_check_backend(&binder, &program, is_software ? vw_software_writes : vw_recorder_writes,
                      &report);
    lua_newtable(L);
    for (uint32_t i = 0; i < LFX_CHECK_COUNT; i++) {
        lua_pushstring(L, verdicts[report.checks[i].verdict]);
        lua_setfield(L, -2, report.checks[i].name);
    }
    lua_pushboolean(L, report.reflects);
    return 2;
}
