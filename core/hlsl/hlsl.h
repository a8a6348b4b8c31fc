/* hlsl.h: HLSL as a source language.
 *
 * A variant is first simplified to the form that GLSL has, so that it shares in the same way:
 *
 *     float4 PS(float2 uv : TEXCOORD0) : SV_Target { return shade(uv); }
 *
 *     float2 own_uv;
 *     float4 PS() { return shade(own_uv); }
 *     in float4 TEXCOORD0;  out float4 SV_Target0;
 *     void start() { own_uv = TEXCOORD0.xy;  float4 result = PS();  SV_Target0 = result; }
 *
 * glslang compiles that with all globals static. Its module is then mended until it is like one
 * from GLSL, and nothing after that knows the language. */
#pragma once
#include "draft/draft.h"
#include "spirv/clip_space.h"
#include "spirv/module.h"

extern const lfx_source_language lfx_hlsl;

typedef struct lfx_hlsl_options {
    bool keep_defaults;     /* each initial value is stored in a variable; see LFX_DEFAULT_PREFIX */
    bool prefers_registers; /* to [[vk::binding]] */
    bool aligns_uniforms;   /* a cbuffer that std140 cannot describe is read as words */
    const char *epilogue;   /* statements that change gl_Position, or NULL */
    bool with_lines;        /* the module keeps them; glslang must write them anyway */
    bool is_outside; /* another compiler made the module, so these take the epilogue's place: */
    bool flip_y;
    lfx_depth_change depth_change;
} lfx_hlsl_options;

/* Whether the variant samples as Direct3D 9 did, where a `sampler` has its texture. */
bool lfx_hlsl_is_legacy(const lfx_draft *draft);

/* Makes the edits that glslang needs, and fills in the draft's hints. */
void lfx_prepare_hlsl(lfx_draft *draft, const lfx_hlsl_options *options);

/* Mends what glslang made of the draft, in the draft's arena. Returns false after adding a fault to
 * the draft, or if the result is no module. */
bool lfx_mend_hlsl(lfx_draft *draft, const lfx_hlsl_options *options, lfx_span spirv,
                   lfx_module *module);
