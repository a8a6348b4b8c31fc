/* bind.c: the Lua module viewer.core: opening a bundle on a device, textures and pictures. */
#include "bind.h"

#include <string.h>

#include "sheet.h"

static vw_texture *check_texture(lua_State *L, int index) {
    luaL_checktype(L, index, LUA_TLIGHTUSERDATA);
    return lua_touserdata(L, index);
}

static int option_field(lua_State *L, int table, const char *name, const char *const options[]) {
    lua_getfield(L, table, name);
    int option = luaL_checkoption(L, -1, options[0], options);
    lua_pop(L, 1);
    return option;
}

static int l_texture(lua_State *L) {
    static const char *const shapes[] = {"2d", "cube", "array", "3d", NULL};
    static const char *const texels[] = {"rgba8", "rgba32f", "depth", "rgba16f", NULL};
    luaL_checktype(L, 1, LUA_TTABLE);
    vw_texture *texture =
        vw_new_target(vw_count_field(L, 1, "width"), vw_count_field(L, 1, "height"));
    texture->shape = (vw_shape)option_field(L, 1, "shape", shapes);
    texture->texel = (vw_texel)option_field(L, 1, "texel", texels);
    texture->layers = texture->shape == VW_CUBE ? 6 : 1;
    texture->nearest = vw_boolean_field(L, 1, "nearest");
    texture->clamped = !vw_boolean_field(L, 1, "repeats");
    size_t size;
    const char *file = vw_string_field(L, 1, "file", NULL);
    texture->levels[0] = vw_string_field(L, 1, "texels", &size);
    luaL_argcheck(L, !texture->levels[0] || size == vw_layer_size(texture, 0) * texture->layers, 1,
                  "the texels do not fit the size");
    if (file)
        vw_load_image(texture, file);
    if (texture->levels[0] && texture->texel == VW_RGBA8 && !texture->nearest)
        vw_add_mipmaps(texture);
    lua_pushlightuserdata(L, texture);
    return 1;
}

static int l_save(lua_State *L) {
    luaL_checktype(L, 2, LUA_TTABLE);
    vw_sheet sheet = {.width = vw_count_field(L, 2, "width"),
                      .height = vw_count_field(L, 2, "height"),
                      .columns = vw_count_field(L, 2, "columns"),
                      .count = (uint32_t)lua_rawlen(L, 2)};
    luaL_argcheck(L, sheet.count > 0 && sheet.columns > 0, 2, "no pictures or no columns");
    vw_cell *cells = VW_NEW(vw_cell, sheet.count);
    for (uint32_t i = 0; i < sheet.count; i++, lua_pop(L, 1)) {
        size_t size;
        lua_geti(L, 2, i + 1);
        const char *label = vw_string_field(L, lua_gettop(L), "label", NULL);
        cells[i].texels = (const uint8_t *)vw_string_field(L, lua_gettop(L), "texels", &size);
        cells[i].label = label ? label : "";
        luaL_argcheck(L, size == (size_t)sheet.width * sheet.height * 4, 2, "another size");
    }
    sheet.cells = cells;
    vw_save_sheet(&sheet, luaL_checkstring(L, 1));
    return 0;
}

static int l_begin(lua_State *L) {
    vw_device *device = vw_check_viewer(L)->device;
    lfx_value color = vw_to_value(L, 3);
    luaL_argcheck(L, color.count == 4, 3, "four numbers");
    vw_check_viewer(L)->target = check_texture(L, 2);
    device->begin(device, check_texture(L, 2), color.numbers);
    return 0;
}

static const uint8_t *read_texels(vw_device *device, vw_texture *texture, bool turns_over) {
    size_t row = (size_t)texture->width * 4;
    const uint8_t *drawn = device->read(device, texture);
    uint8_t *turned = turns_over ? vw_allocate(row, texture->height) : NULL;
    for (size_t y = 0; turned && y < texture->height; y++)
        memcpy(turned + y * row, drawn + (texture->height - 1 - y) * row, row);
    return turned ? turned : drawn;
}

/* Leaves the target's rows in the order that the shaders which sample it expect. */
static int l_finish(lua_State *L) {
    const vw_viewer *viewer = vw_check_viewer(L);
    viewer->device->end(viewer->device);
    if (viewer->flips_y != viewer->has_top_row_first) {
        viewer->target->levels[0] = read_texels(viewer->device, viewer->target, true);
        viewer->device->upload(viewer->device, viewer->target);
    }
    return 0;
}

static int l_read(lua_State *L) {
    const vw_viewer *viewer = vw_check_viewer(L);
    vw_texture *texture = check_texture(L, 2);
    uint32_t factor = (uint32_t)luaL_optinteger(L, 3, 1);
    luaL_argcheck(L, factor && factor <= texture->width && factor <= texture->height, 3, "range");
    bool turns_over = viewer->has_top_row_first && texture == viewer->target;
    const uint8_t *texels = vw_shrink(read_texels(viewer->device, texture, turns_over),
                                      texture->width, texture->height, factor);
    lua_pushlstring(L, (const char *)texels,
                    (size_t)(texture->width / factor) * (texture->height / factor) * 4);
    return 1;
}

static int l_driver(lua_State *L) {
    lua_pushstring(L, vw_check_viewer(L)->device->name);
    return 1;
}

static int l_close(lua_State *L) {
    vw_viewer *viewer = vw_check_viewer(L);
    viewer->device->close(viewer->device);
    lua_pushnil(L);
    lua_setmetatable(L, 1);
    return 0;
}

static int l_open(lua_State *L) {
    static const luaL_Reg methods[] = {{"begin", l_begin},
                                       {"check_backend", vw_l_check_backend},
                                       {"close", l_close},
                                       {"draw", vw_l_draw},
                                       {"driver", l_driver},
                                       {"finish", l_finish},
                                       {"draw_setup", vw_l_draw_setup},
                                       {"light_vertices", vw_l_light_vertices},
                                       {"read", l_read},
                                       {0}};
    luaL_checktype(L, 1, LUA_TTABLE);
    const char *path = vw_string_field(L, 1, "bundle", NULL);
    luaL_argcheck(L, path, 1, "no bundle");
    vw_viewer *viewer = lua_newuserdatauv(L, sizeof *viewer, 0);
    size_t size;
    const void *bytes = vw_read_file(path, &size);
    lfx_bundle bundle;
    lfx_result result = lfx_bundle_open(&bundle, bytes, size);
    if (result != LFX_OK)
        vw_fail("%s: %s", path, lfx_result_text(result));

    *viewer = (vw_viewer){.flips_y = vw_boolean_field(L, 1, "flips_y"),
                          .has_top_row_first = vw_boolean_field(L, 1, "has_top_row_first")};
    vw_device_options options = {
        vw_boolean_field(L, 1, "validate"), vw_boolean_field(L, 1, "no_hardware"),
        vw_boolean_field(L, 1, "full_depth"), viewer->flips_y, vw_renderer_desc(viewer)};
    const char *language = lfx_bundle_language(&bundle);
    if (strcmp(language, "spirv") == 0)
        viewer->device = vw_open_vulkan(options);
    else if (strcmp(language, "glsl") == 0 || strcmp(language, "essl") == 0)
        viewer->device = vw_open_gl(*language == 'e', vw_count_field(L, 1, "version"), options);
    else
        vw_fail("%s holds %s, which the viewer cannot draw", path, language);
    lfx_load(viewer->device->renderer, bytes, size);
    luaL_newmetatable(L, "viewer");
    luaL_newlib(L, methods);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    return 1;
}

static int l_fail(lua_State *L) {
    vw_fail("%s", luaL_checkstring(L, 1));
}

static void put_corners(lua_State *L, const char *name, const float (*corners)[2], int count) {
    lua_newtable(L);
    for (int i = 0; i < count; i++) {
        lua_newtable(L);
        for (int axis = 0; axis < 2; axis++) {
            lua_pushnumber(L, corners[i][axis]);
            lua_rawseti(L, -2, axis + 1);
        }
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, name);
}

int vw_open_core(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"fail", l_fail}, {"open", l_open}, {"save", l_save}, {"texture", l_texture}, {0}};
    luaL_newlib(L, functions);
    put_corners(L, "quad_strip", lfx_quad_strip, VW_COUNT(lfx_quad_strip));
    put_corners(L, "quad_batch", lfx_quad_batch, VW_COUNT(lfx_quad_batch));
    return 1;
}
