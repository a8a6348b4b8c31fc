/* search.h: what the parts of the module luafx.core.search share. */
#pragma once
#include "bind/job.h"

#define LFX_JOB_TYPE "lfx.job"

extern const luaL_Reg lfx_set_methods[];
extern const luaL_Reg lfx_survey_methods[];
extern const luaL_Reg lfx_trace_methods[];

/* The searched shader that a method's first argument numbers. */
const lfx_shader *lfx_check_shader(lua_State *L);
/* Sets the fields of an lfx.Place in the table on top of the stack. */
void lfx_put_place(lua_State *L, const lfx_sources *sources, lfx_place place);

/* These raise unless a number is from `first` to `last`, and return it counted from `first`. */
uint32_t lfx_check_number(lua_State *L, int index, lua_Integer first, lua_Integer last);
lfx_words lfx_check_numbers(lua_State *L, int index, lfx_arena *arena, lua_Integer first,
                            lua_Integer last);
void lfx_push_numbers(lua_State *L, const uint32_t *numbers, uint32_t count);
/* Pushes C's indices as a list of Lua's positions. */
void lfx_push_from_one(lua_State *L, lfx_words indices);

lfx_set lfx_check_set(lua_State *L, int index, const lfx_space *space);
/* An assignment, from a list with one position for each key. */
lfx_value_index *lfx_check_positions(lua_State *L, int index, const lfx_space *space,
                                     lfx_arena *arena);
int lfx_push_positions(lua_State *L, const lfx_space *space, const lfx_value_index *values);
