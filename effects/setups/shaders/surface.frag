#include "shadow_map.glsl"

in vec3 v_position;
in vec3 v_normal;
in vec3 v_light;

uniform vec3 surface_color;

// Names that begin with light_ take each light's own variables. Unused lights are all zeros.
uniform vec4 light_position[LIGHTS_AT_ONCE]; // w = 0: xyz points towards a sun
uniform vec3 light_color[LIGHTS_AT_ONCE];
uniform float light_range[LIGHTS_AT_ONCE];
uniform mat4 light_shadow_matrix;
uniform sampler2D light_shadow_map;

out vec4 o_color;

// 0 in shadow and 1 outside. Looking up a little above the surface keeps it from shading itself.
float unshadowed(vec3 normal) {
    vec3 point = v_position + 0.04 * normal;
    vec4 clip = light_shadow_matrix * vec4(point, 1.0);
    vec2 center = 0.5 + 0.5 * clip.xy / clip.w;
    float own = distance(point, light_position[0].xyz) / light_range[0];
    float sum = 0.0;
    for (int x = -1; x <= 1; x++) {
        for (int y = -1; y <= 1; y++) {
            vec4 texel = texture(light_shadow_map, center + 0.002 * vec2(x, y));
            sum += step(own - 0.004, unpack_distance(texel));
        }
    }
    bool is_on_map = max(abs(clip.x), abs(clip.y)) < clip.w;
    return is_on_map ? sum / 9.0 : 1.0;
}

void main() {
    vec3 normal = normalize(v_normal);
    vec3 dynamic = vec3(0.0);
    for (int i = 0; i < LIGHTS_AT_ONCE; i++) {
        vec3 towards = light_position[i].xyz - v_position * light_position[i].w;
        float facing = dot(normal, towards) / max(length(towards), 0.0001);
        float reach = 1.0 - light_position[i].w * length(towards) / max(light_range[i], 0.0001);
        dynamic += light_color[i] * max(facing, 0.0) * max(reach, 0.0);
    }
#ifdef SHADOW_MAP
    dynamic *= unshadowed(normal);
#endif
    o_color = vec4(surface_color * (v_light + dynamic), 1.0);
}
