/* search.h: what job.c gives to the module luafx.core.search. */
#pragma once
#include "bind/job.h"

#define LFX_JOB_TYPE "lfx.job"

extern const luaL_Reg lfx_set_methods[];

/* These raise unless a number is from `first` to `last`, and return it counted from `first`. */
uint32_t lfx_check_number(lua_State *L, int index, lua_Integer first, lua_Integer last);
lfx_words lfx_check_numbers(lua_State *L, int index, lfx_arena *arena, lua_Integer first,
                            lua_Integer last);
void lfx_push_numbers(lua_State *L, const uint32_t *numbers, uint32_t count);

lfx_set lfx_check_set(lua_State *L, int index, const lfx_space *space);
/* An assignment, from a list with one position for each key. */
lfx_value *lfx_check_positions(lua_State *L, int index, const lfx_space *space, lfx_arena *arena);
