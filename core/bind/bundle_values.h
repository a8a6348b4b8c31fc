/* bundle_values.h: pushes what the runtime reads as the Lua values of lua/luafx/model.lua. */
#pragma once
#include "bind/bind.h"
#include "runtime/luafx.h"

/* What Lua calls each lfx_scalar and each lfx_resource_kind. */
extern const char *const lfx_scalar_names[], *const lfx_resource_kind_names[];

/* An lfx.Key[], without places. */
void lfx_push_bundle_keys(lua_State *L, const lfx_effect *effect);
void lfx_push_bundle_states(lua_State *L, const lfx_states *states);

/* Equal reflections, resources and fields are one table, kept in the table at index `cache`. */
void lfx_push_bundle_reflection(lua_State *L, const lfx_variant *variant, int cache);

/* An lfx.Built whose variants are their indices in the bundle, with no pieces. */
void lfx_push_bundle_tables(lua_State *L, const lfx_effect *effect);

/* Sets those of a resource's `access`, `image_format` and `blend_index` that say something. */
void lfx_put_qualifiers(lua_State *L, uint32_t forbidden, const char *image_format,
                        uint32_t blend_index);
void lfx_push_bundle_field(lua_State *L, const lfx_bundle *bundle, uint32_t index, int cache);

/* bundle_engine.c: what the layers for engines read. */
/* Adds to the effect's table, on top of the stack, all but what needs a diagram. */
void lfx_put_bundle_info(lua_State *L, const lfx_effect *effect);
/* The same for a technique. */
void lfx_put_bundle_about(lua_State *L, const lfx_effect *effect, uint32_t technique);
void lfx_push_bundle_setups(lua_State *L, const lfx_bundle *bundle);
