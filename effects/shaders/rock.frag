#include "common/color.glsl"
#include "common/rock.glsl"

in vec3 v_position;
in vec3 v_normal;

uniform vec3 u_stone_color = vec3(0.36, 0.31, 0.27);
uniform vec3 u_moss_color = vec3(0.12, 0.25, 0.04);
uniform vec3 u_sun_direction = vec3(-0.45, 0.70, 0.55); // towards the sun

out vec4 o_color;

void main() {
    vec4 ridge = ridges(v_position);
    vec3 smoothed = normalize(v_normal);
    vec3 normal = normalize(smoothed - u_roughness * (ridge.xyz - smoothed * dot(ridge.xyz, smoothed)));
    vec3 color = u_stone_color * (0.85 + 0.25 * ridge.w);
#ifdef MOSS
    color = mix(color, u_moss_color, smoothstep(0.55, 0.8, normal.y - 0.2 * ridge.w));
#endif
    float light = 0.12 + 1.3 * max(dot(normal, normalize(u_sun_direction)), 0.0);
    o_color = vec4(to_screen(color * light), 1.0);
}
