// What a point of the surface is made of. The effect's Surface says, and textures then refine it.
#pragma once
#include "common/color.glsl"

in vec3 v_position;
in vec3 v_mesh_position;
in vec3 v_normal;
in vec2 v_texcoord;
in vec4 v_color;

struct Material {
    vec3 color; // linear
    float alpha;
    float roughness;
    float metal;
    float occlusion;
    vec3 emission;
};

// Must define: Material surface(vec3 mesh_position, vec2 texcoord)
#include Surface

uniform sampler2D u_color_map;
uniform sampler2D u_material_map;
uniform float u_alpha_cutoff = 0.5;

void apply_color_map(inout Material material) {
    vec4 texel = texture(u_color_map, v_texcoord);
    material.color *= to_linear(texel.rgb);
    material.alpha *= texel.a;
}

void apply_material_map(inout Material material) {
    vec3 texel = texture(u_material_map, v_texcoord).rgb;
    material.occlusion *= texel.r;
    material.roughness *= texel.g;
    material.metal *= texel.b;
}

void cut_out() {
    if (texture(u_color_map, v_texcoord).a < u_alpha_cutoff) discard;
}

uniform sampler2D u_normal_map;

// Finds the tangents from how the texture lies on the screen, so the mesh needs none.
vec3 mapped_normal(vec3 normal) {
    vec2 uv_x = dFdx(v_texcoord), uv_y = dFdy(v_texcoord);
    vec3 position_x = dFdx(v_position), position_y = dFdy(v_position);
    float handedness = sign(uv_x.x * uv_y.y - uv_y.x * uv_x.y);
    vec3 along_u = (uv_y.y * position_x - uv_x.y * position_y) * handedness;
    vec3 tangent = along_u - normal * dot(normal, along_u);
    tangent *= inversesqrt(max(dot(tangent, tangent), 1e-20));
    vec3 texel = texture(u_normal_map, v_texcoord).xyz * 2.0 - 1.0;
    return normalize(texel.x * tangent + texel.y * cross(normal, tangent) + texel.z * normal);
}
