#version 120
#extension GL_ARB_shader_texture_lod : enable
#include "a.h"
#define JOIN(a, b) a##b
#define X (N + 1)
#if defined(A) && (N > 1u || C) ? 1 : -N % 3
#include <b.h>
#elif B
#error both
#else
#undef X
#endif
#line 40
precision highp float;
struct S { sampler2D map; float k[2]; } one, two;
uniform S s[2];
uniform vec4 tint = vec4(1.0), other;
layout(std140, binding = 1) uniform Block { mat4 m; } block;
attribute vec2 input;
varying vec2 uv;
const float[2] table = float[2](1., 2e3);
float sample(in S t, float x);
float sample(in S t, float x) { return texture2D(t.map, uv).x * t.k[0]; }
void main() {
    float x = float(gl_VertexID >> 1), JOIN(y, N) = __LINE__;
    for (int i = 0; i < N; i++) {
#ifdef A
        if (x > 0.0) { x += sample(s[0], x); continue; } else
#endif
        do { x--; } while (x > 1.0);
        switch (i) { case 0: break; default: discard; }
    }
    gl_FragData[0] = shadow2D(s[1].map, tint.xyz) * x;
}

#pragma once
#ifndef GL_ES
#define F(x) F(x) x \
    /* comment */ // more
#endif

#include "a.h"
layout(location = 0) out vec4 color;
