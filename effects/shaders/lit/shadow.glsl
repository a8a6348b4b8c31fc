// The first light's shadow: 0 in it, 1 outside.
#pragma once

uniform sampler2D u_shadow_map; // depth, in red
uniform mat4 u_shadow_matrix;   // from the world to the map's coordinates and depth, each 0 to 1
uniform float u_shadow_bias = 0.004;
uniform float u_shadow_softness = 0.003; // as a part of the map's width

float shadow_sample(vec3 point) {
    return step(point.z - u_shadow_bias, textureLod(u_shadow_map, point.xy, 0.0).r);
}

float shadow(vec3 world) {
    vec4 projected = u_shadow_matrix * vec4(world, 1.0);
    vec3 point = projected.xyz / projected.w;
    if (any(greaterThan(abs(point - 0.5), vec3(0.5)))) return 1.0; // off the map
#ifdef SOFT_SHADOWS
    float sum = 0.0;
    for (int i = 0; i < 12; i++) { // a spiral covers a disc evenly
        float angle = 2.4 * float(i);
        float radius = u_shadow_softness * sqrt((float(i) + 0.5) / 12.0);
        sum += shadow_sample(point + radius * vec3(cos(angle), sin(angle), -1.0));
    }
    return sum / 12.0;
#else
    return shadow_sample(point);
#endif
}
