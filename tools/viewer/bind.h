/* bind.h: what the files of the Lua module viewer.core share. viewer/core.lua describes it. */
#pragma once
#include <lauxlib.h>

#include "device.h"
#include "runtime/luafx_scenes.h"

typedef struct vw_viewer {
    vw_device *device;
    bool flips_y, has_top_row_first; /* as viewer.Device has them */
    vw_texture *target;              /* of the last `begin` */
    /* Of the draw that is being bound. */
    lua_State *L;
    int feeder; /* its index on the stack */
    const lfx_selection *selection;
    const lfx_stack *stack;
} vw_viewer;

/* A viewer.Item, taken as far as its ticket. */
typedef struct vw_plan {
    lfx_request request;
    lfx_stack stack;
    lfx_selection selection;
    lfx_ticket ticket;
    lfx_result result;
} vw_plan;

/* bind_values.c. Indices are absolute. Strings are copied, and nil gives NULL, 0 or false. */
const char *vw_string_field(lua_State *L, int table, const char *name, size_t *size);
uint32_t vw_count_field(lua_State *L, int table, const char *name);
bool vw_boolean_field(lua_State *L, int table, const char *name);
/* Leaves alone those that are not given. */
void vw_numbers_field(lua_State *L, int table, const char *name, float *numbers, uint32_t count);
/* A texture gives its vw_texture. */
lfx_value vw_to_value(lua_State *L, int index);
void vw_push_field(lua_State *L, const lfx_field *field);
void vw_push_resource(lua_State *L, const lfx_resource *resource);
void vw_push_program(lua_State *L, const lfx_program *program);

/* bind_plan.c */
vw_viewer *vw_check_viewer(lua_State *L);
vw_plan *vw_plan_item(lua_State *L, int item);
int vw_l_draw_setup(lua_State *L);
int vw_l_light_vertices(lua_State *L);

/* bind_draw.c */
lfx_renderer_desc vw_renderer_desc(vw_viewer *viewer);
/* `item` is the index of a viewer.Item, for its blocks, or 0. */
void vw_draw_once(lua_State *L, int item, int feeder, const lfx_draw *planned);
int vw_l_draw(lua_State *L);
int vw_l_check_backend(lua_State *L);

/* bind.c */
int vw_open_core(lua_State *L);
