#include "common/camera.glsl"

uniform float u_roughness = 0.07;

// The slope in xyz, and the height in w, of a few crossing ridges.
vec4 ridges(vec3 position) {
    vec4 sum = vec4(0.0);
    vec3 across = vec3(2.9, 1.7, -2.3);
    float weight = 0.6;
    for (int i = 0; i < 5; i++) {
        float phase = dot(position, across) + 2.0 * float(i);
        sum += weight * vec4(across * cos(phase), sin(phase));
        across = 1.6 * vec3(across.z, -across.x, across.y);
        weight *= 0.62;
    }
    return sum;
}

vec4 place_on_rock(vec3 position, vec3 normal) {
    return u_view_projection * vec4(position + normal * (u_roughness * ridges(position).w), 1.0);
}
