// Ways to move a vertex. There is no #ifdef here: a variant keeps only the functions that it
// calls, and the attributes and uniforms that those use.
#pragma once
#include "common/camera.glsl"

in vec4 a_joints; // floats, because ES 2 has no integer attributes
in vec4 a_weights;
uniform mat4 u_joint_matrices[JOINT_COUNT];

mat4 skin_matrix() {
    return a_weights.x * u_joint_matrices[int(a_joints.x)] +
           a_weights.y * u_joint_matrices[int(a_joints.y)] +
           a_weights.z * u_joint_matrices[int(a_joints.z)] +
           a_weights.w * u_joint_matrices[int(a_joints.w)];
}

in vec4 a_instance; // an offset in xyz and a scale in w

mat4 instance_matrix() {
    float scale = a_instance.w;
    return mat4(scale, 0.0, 0.0, 0.0,
                0.0, scale, 0.0, 0.0,
                0.0, 0.0, scale, 0.0,
                a_instance.xyz, 1.0);
}

in vec3 a_morph_position; // differences from the base shape
in vec3 a_morph_normal;
uniform float u_morph_weight = 0.5;

void morph(inout vec3 position, inout vec3 normal) {
    position += u_morph_weight * a_morph_position;
    normal += u_morph_weight * a_morph_normal;
}

uniform vec3 u_wind = vec3(0.25, 0.0, 0.1);

// The mesh is rooted at height 0, and gusts travel across the world.
vec3 wind(vec3 world, float height) {
    float gust = 1.0 + 0.5 * sin(1.7 * u_time + world.x + 0.6 * world.z);
    float bend = max(height, 0.0);
    return u_wind * (gust * bend * bend);
}
