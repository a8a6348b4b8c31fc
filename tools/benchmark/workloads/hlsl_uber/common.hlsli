// What both stages of the HLSL uber-shader share: its constants, and what passes between them.
#ifndef COMMON_HLSLI
#define COMMON_HLSLI

#define MAX_LIGHTS 8
#define MAX_BONES 64
#define CASCADES 4

static const float PI = 3.14159265;

struct Light {
    float3 position;
    float range;
    float3 direction;
    float spot_scale;
    float3 color;
    float spot_offset;
};

cbuffer Frame : register(b0) {
    float4x4 view_projection;
    float3 camera_position;
    float time;
    float3 sun_direction;
    float exposure;
    float3 sun_color;
    int light_count;
    float4 irradiance[9];
    Light lights[MAX_LIGHTS];
    float4x4 shadow_matrices[CASCADES];
    float4 cascade_ends;
    float2 shadow_texel;
    float2 shadow_bias;
    float3 fog_color;
    float fog_density;
    float fog_falloff;
    float fog_height;
    float reflection_levels;
};

cbuffer Object : register(b1) {
    float4x4 world;
    float4x4 bones[MAX_BONES];
    float4 wind;
};

cbuffer Material : register(b2) {
    float4 base_color;
    float4 texture_transform;
    float3 emissive_color;
    float alpha_cutoff;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    float parallax_depth;
    float clearcoat;
    float clearcoat_roughness;
};

struct Interpolants {
    float4 clip_position : SV_Position;
    float3 position : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float2 uv : TEXCOORD2;
#if defined(NORMAL_MAP) || defined(PARALLAX)
    float4 tangent : TEXCOORD3;
#endif
#ifdef VERTEX_COLOR
    float4 color : COLOR0;
#endif
};

struct Surface {
    float3 position;
    float3 normal;
    float3 smooth_normal;
    float3 view;
    float3 diffuse;
    float3 specular;
    float3 emission;
    float roughness;
    float occlusion;
    float alpha;
};

float square(float x) {
    return x * x;
}

float3 to_linear(float3 color) {
    return pow(max(color, 0.0), 2.2);
}

float3 to_screen(float3 color) {
    return pow(max(color, 0.0), 1.0 / 2.2);
}

#endif
