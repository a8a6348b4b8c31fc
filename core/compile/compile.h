/* compile.h: one variant, from its live code to glslang's SPIR-V. Safe on several threads. */
#pragma once
#include "glsl/rewrite.h"
#include "glsl/uniforms.h"
#include "spirv/clip_space.h"
#include "spirv/module.h"

typedef struct lfx_compile_options {
    uint32_t vulkan;        /* the minor version */
    bool keep_defaults;     /* see lfx_note_uniforms */
    bool with_lines;        /* OpLine gives the lines of the draft's text */
    bool flips_winding;     /* of the triangles that tessellation makes */
    bool prefers_registers; /* these two are for HLSL; see lfx_hlsl_options */
    bool aligns_uniforms;
    const char *epilogue; /* see lfx_add_epilogue; or NULL */
    bool flip_y;          /* these two do the same for a supplied module */
    lfx_depth_change depth_change;
    const char *position_matrix; /* see lfx_convert_positions; or NULL */
    LFX_VEC(lfx_rewrite) rewrites;
    lfx_borrowings borrowed;
} lfx_compile_options;

/* Makes every edit that the source needs. A caller may add its own afterwards. */
void lfx_prepare(lfx_draft *draft, const lfx_compile_options *options);

/* Returns false if the draft has errors, from before or from glslang. The module lives in the
 * draft's arena, and has only the slots that the source gave. */
bool lfx_compile(lfx_draft *draft, const lfx_compile_options *options, lfx_module *module);

/* Has glslang build its tables for a version, which otherwise delays the first compilation. */
void lfx_warm_up(lfx_version version, uint32_t vulkan); /* 0 is HLSL */

/* Whether glslang predefines this macro. */
bool lfx_has_extension(const char *name, lfx_version version);
