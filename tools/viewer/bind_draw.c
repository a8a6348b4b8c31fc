/* bind_draw.c: draws a viewer.Item, asking its feeder for whatever the variables do not give. */
#include <string.h>

#include "bind.h"
#include "runtime/luafx_conformance.h"

enum { ITEM = 2, FEEDER = 3, UNSIZED_ARRAY_LENGTH = 1 << 16, RENDERER_BYTES = 32 << 20 };

static lua_State *push_method(const vw_viewer *viewer, const char *name) {
    lua_getfield(viewer->L, viewer->feeder, name);
    lua_pushvalue(viewer->L, viewer->feeder);
    return viewer->L;
}

static size_t size_to_give(const lfx_resource *block) {
    lfx_field last;
    bool is_unsized = lfx_member_at(&block->field, block->field.member_count - 1, &last) &&
                      last.array_length == LFX_NONE;
    return block->field.size + (is_unsized ? (size_t)last.array_stride * UNSIZED_ARRAY_LENGTH : 0);
}

static void *find_texture(void *user, const lfx_resource *resource, const char *name) {
    vw_device *device = ((vw_viewer *)user)->device;
    if (resource->kind == LFX_STORAGE_BLOCK)
        return device->new_buffer ? device->new_buffer(device, size_to_give(resource)) : NULL;
    lua_State *L = push_method(user, "texture");
    vw_push_resource(L, resource);
    lua_pushstring(L, name);
    lua_call(L, 3, 1);
    luaL_checktype(L, -1, LUA_TLIGHTUSERDATA);
    vw_texture *texture = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return device->handle_of(device, texture);
}

static bool stand_in(void *user, const char *name, const lfx_field *field, lfx_value *value) {
    if (field->scalar == LFX_OPAQUE) /* find_texture is asked next */
        return true;
    lua_State *L = push_method(user, "uniform");
    lua_pushstring(L, name);
    vw_push_field(L, field);
    lua_call(L, 3, 1);
    *value = vw_to_value(L, lua_gettop(L));
    lua_pop(L, 1);
    return true;
}

static void fail(void *user, const char *message) {
    (void)user;
    vw_fail("%s", message);
}

lfx_renderer_desc vw_renderer_desc(vw_viewer *viewer) {
    return (lfx_renderer_desc){.memory = vw_allocate(RENDERER_BYTES, 1),
                               .memory_size = RENDERER_BYTES,
                               .filling = {NULL, stand_in, viewer},
                               .find_texture = find_texture,
                               .on_error = fail,
                               .user = viewer};
}

/* An attribute of four 32-bit numbers for each location of each input. */
static lfx_vertex_layout layout_for(const lfx_program *program) {
    const lfx_variant *vertex = &program->stages[LFX_VERTEX];
    lfx_attribute *attribute = VW_NEW(lfx_attribute, lfx_resource_count(vertex) + 1);
    lfx_vertex_layout layout = {.attributes = attribute};
    lfx_resource input;
    for (uint32_t i = 0; lfx_resource_at(vertex, i, &input) && input.kind == LFX_INPUT; i++) {
        lfx_component component = input.field.scalar == LFX_INT    ? LFX_INT32
                                  : input.field.scalar == LFX_UINT ? LFX_UINT32
                                                                   : LFX_FLOAT32;
        attribute[i] = (lfx_attribute){input.name, {component, 4}, layout.strides[0], 0};
        layout.strides[0] += 16 * input.slot_count;
    }
    return layout;
}

/* A stream has all the vertices of its first column, and then those of the next. */
static void interleave(const vw_geometry *geometry, const lfx_attribute *attribute,
                       const char *stream, size_t size, char *vertices) {
    uint32_t stride = geometry->layout.strides[0];
    uint32_t columns =
        ((attribute[1].name ? attribute[1].offset : stride) - attribute->offset) / 16;
    if (!stream || size != (size_t)geometry->vertex_count * 16 * columns)
        vw_fail("the mesh has no stream of the right size for '%s'", attribute->name);
    for (size_t i = 0; i < size / sizeof(float); i++) {
        union {
            float real;
            int32_t whole;
        } number;
        memcpy(&number, stream + 4 * i, 4);
        if (attribute->format.component != LFX_FLOAT32)
            number.whole = (int32_t)number.real;
        size_t vertex = i / 4 % geometry->vertex_count, column = i / 4 / geometry->vertex_count;
        memcpy(vertices + vertex * stride + attribute->offset + 16 * column + i % 4 * 4, &number,
               4);
    }
}

static const vw_geometry *read_geometry(lua_State *L, int table, const lfx_program *program) {
    size_t size;
    vw_geometry *geometry = VW_NEW(vw_geometry, 1);
    geometry->layout = layout_for(program);
    geometry->layout.topology =
        vw_boolean_field(L, table, "is_strip") ? LFX_TRIANGLE_STRIP : LFX_TRIANGLES;
    geometry->layout.patch_size = program->stages[LFX_TESS_EVALUATION].index != LFX_NONE ? 3 : 0;
    geometry->vertex_count = vw_count_field(L, table, "count");
    geometry->indices = (const void *)vw_string_field(L, table, "indices", &size);
    geometry->index_count = (uint32_t)(size / sizeof *geometry->indices);
    char *vertices = vw_allocate(geometry->layout.strides[0], geometry->vertex_count);
    lua_getfield(L, table, "streams");
    for (const lfx_attribute *each = geometry->layout.attributes; each->name; each++) {
        const char *stream = vw_string_field(L, lua_gettop(L), each->name, &size);
        interleave(geometry, each, stream, size, vertices);
    }
    lua_pop(L, 1);
    geometry->vertices = vertices;
    return geometry;
}

/* The item's `blocks` are bound by name, as a renderer binds its own. Returns their names. */
static const char *const *bind_own_blocks(lua_State *L, int item, lfx_binder *binder,
                                          const lfx_program *program) {
    lua_getfield(L, item, "blocks");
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

/* Shows each block to a feeder that has `uploaded`, on its way to the device. */
static bool show_and_upload(void *user, const lfx_program *program, lfx_stage stage,
                            const lfx_resource *block, const void *bytes) {
    lfx_renderer *renderer = user;
    lua_State *L = push_method(renderer->desc.user, "uploaded");
    (void)program;
    lua_pushstring(L, lfx_stage_name(stage));
    lua_pushstring(L, block->name);
    lua_pushlstring(L, bytes, block->field.size);
    lua_call(L, 4, 0);
    renderer->scratch = renderer->top;
    return renderer->driver.upload(renderer, stage, block, bytes);
}

static void bind(lua_State *L, int item, const lfx_draw *planned) {
    lfx_renderer *renderer = vw_check_viewer(L)->device->renderer;
    const lfx_backend own = renderer->binder.backend;
    if (lua_getfield(L, vw_check_viewer(L)->feeder, "uploaded") != LUA_TNIL)
        renderer->binder.backend.upload_block = show_and_upload;
    lua_pop(L, 1);
    lfx_begin_draw(renderer, &planned->program);
    renderer->desc.filling.own_blocks =
        item ? bind_own_blocks(L, item, &renderer->binder, &planned->program) : NULL;
    lfx_fill_draw(renderer, &planned->program, &planned->scope);
    lfx_end_draw(renderer);
    renderer->binder.backend = own;
}

static void dispatch(lua_State *L, int item, int geometry, const lfx_draw *planned) {
    vw_device *device = vw_check_viewer(L)->device;
    if (!device->dispatch)
        vw_fail("the viewer runs compute shaders on vulkan alone");
    uint32_t size[3];
    lfx_workgroup_size(&planned->program.stages[LFX_COMPUTE], size);
    const uint32_t groups[3] = {(vw_count_field(L, geometry, "width") + size[0] - 1) / size[0],
                                (vw_count_field(L, geometry, "height") + size[1] - 1) / size[1], 1};
    device->prepare_dispatch(device);
    bind(L, item, planned);
    device->dispatch(device, groups);
}

static void push_program(lua_State *L, const lfx_draw *draw) {
    lfx_technique technique;
    lfx_technique_at(&draw->program.effect, draw->program.technique, &technique);
    vw_push_program(L, &draw->program);
    lua_pushstring(L, technique.name);
    lua_setfield(L, -2, "technique");
    lua_pushinteger(L, draw->scope.light_count);
    lua_setfield(L, -2, "lights");
    lua_pushinteger(L, draw->program.technique + 1);
    lua_pushinteger(L, draw->program.pass + 1);
    lua_setfield(L, -3, "pass");
    lua_setfield(L, -2, "technique_number");
    lua_newtable(L);
    for (int stage = 0; stage < LFX_STAGE_COUNT; stage++) {
        if (draw->program.stages[stage].index == LFX_NONE)
            continue;
        lua_pushinteger(L, (lua_Integer)draw->program.stages[stage].hash);
        lua_setfield(L, -2, lfx_stage_name((lfx_stage)stage));
    }
    lua_setfield(L, -2, "hashes");
}

void vw_draw_once(lua_State *L, int item, int feeder, const lfx_draw *planned) {
    vw_viewer *viewer = vw_check_viewer(L);
    vw_device *device = viewer->device;
    const lfx_variant *stages = planned->program.stages;
    viewer->L = L;
    viewer->feeder = feeder;
    push_method(viewer, "geometry");
    push_program(L, planned);
    lua_call(L, 2, 1);
    if (stages[LFX_COMPUTE].index != LFX_NONE) {
        dispatch(L, item, lua_gettop(L), planned);
    } else if (stages[LFX_VERTEX].index != LFX_NONE && stages[LFX_FRAGMENT].index != LFX_NONE) {
        const vw_geometry *geometry = read_geometry(L, lua_gettop(L), &planned->program);
        lfx_use_layout(device->renderer, &geometry->layout);
        device->prepare(device, geometry);
        bind(L, item, planned);
        device->draw(device, geometry);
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
            vw_draw_once(L, ITEM, FEEDER, &draw);
        push_program(L, &draw);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static uint64_t software_writes(void *software) {
    return ((lfx_software *)software)->writes;
}

int vw_l_check_backend(lua_State *L) {
    static const char *const kinds[] = {"device", "software", NULL};
    static const char *const verdicts[] = {"passed", "failed", "skipped"};
    const vw_plan *plan = vw_plan_item(L, ITEM);
    if (plan->result != LFX_OK)
        return push_failure(L, plan);
    lfx_program program = draw_at(plan, 0).program;
    lfx_conformance report;
    if (luaL_checkoption(L, 3, NULL, kinds)) {
        lfx_software software = {0};
        lfx_binder binder = lfx_software_binder(&software);
        lfx_check_backend(&binder, &program, software_writes, &report);
    } else {
        vw_device *device = vw_check_viewer(L)->device;
        lfx_vertex_layout layout = layout_for(&program);
        lfx_use_layout(device->renderer, &layout);
        device->begin(device, vw_new_target(1, 1), (float[4]){0});
        lfx_begin_draw(device->renderer, &program);
        lfx_check_backend(&device->renderer->binder, &program, NULL, &report);
        device->end(device);
        lfx_use_layout(device->renderer, NULL);
    }
    lua_newtable(L);
    for (uint32_t i = 0; i < LFX_CHECK_COUNT; i++) {
        lua_pushstring(L, verdicts[report.checks[i].verdict]);
        lua_setfield(L, -2, report.checks[i].name);
    }
    lua_pushboolean(L, report.reflects);
    return 2;
}
