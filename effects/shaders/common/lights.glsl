// The lights that reach a mesh, the most important first. Unused ones are black.
#pragma once

// w = 1: a lamp at xyz. w = 0: a sun, and xyz points towards it.
uniform vec4 u_light_position[LIGHT_COUNT];
uniform vec3 u_light_color[LIGHT_COUNT];

// 0 in the extra draws that add more lights. Whatever must count only once is multiplied by it.
uniform float u_base_pass = 1.0;

struct Light {
    vec3 direction; // towards the light
    vec3 color;     // what arrives
};

Light light_at(vec3 point, vec4 position, vec3 color) {
    vec3 offset = position.xyz - point * position.w;
    float squared = max(dot(offset, offset), 0.0001);
    return Light(offset * inversesqrt(squared), color / (1.0 + squared * position.w));
}
