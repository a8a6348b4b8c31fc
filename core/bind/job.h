/* job.h: the userdata behind one effect on one platform: its sources, key space and shaders.
 * luafx.core.search makes it, and luafx.core.compile reads it. */
#pragma once
#include "bind/bind.h"
#include "variants/shader.h"

typedef struct lfx_job {
    lfx_arena arena;
    lfx_sources sources;
    lfx_space space;
    LFX_VEC(lfx_shader *) shaders; /* Lua counts them from 1 */
} lfx_job;

lfx_job *lfx_check_job(lua_State *L, int index);

/* Pushes an lfx.Fault: the diagnostic with its files named, and `when` as a set of this job. */
void lfx_push_fault(lua_State *L, const lfx_job *job, const lfx_diag *fault);
