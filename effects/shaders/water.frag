#include "common/color.glsl"
#include "common/sky.glsl"
#include "common/waves.glsl"

in vec3 v_position;
in vec3 v_normal;

uniform vec3 u_deep_color = vec3(0.004, 0.05, 0.15);
uniform vec3 u_crest_color = vec3(0.02, 0.48, 0.55);
uniform vec3 u_sun_direction = vec3(-0.45, 0.70, 0.55); // towards the sun
uniform vec3 u_sun_color = vec3(1.0, 0.92, 0.78);
uniform float u_opacity = 0.92;

out vec4 o_color;

void main() {
    vec4 wave = waves(v_position, WAVE_COUNT);
    vec3 calm = normalize(v_normal);
    vec3 slope = wave.xyz - calm * dot(wave.xyz, calm);
    vec3 normal = normalize(calm - 2.5 * u_wave_height * slope);
    vec3 view = normalize(u_camera_position - v_position);
    vec3 mirrored = reflect(-view, normal);
    vec3 sun = normalize(u_sun_direction);
    float daylight = 0.6 + 0.4 * dot(normal, sun);

    // Light shines through the crests, and the sky takes over at a grazing angle.
    vec3 light = daylight * mix(u_deep_color, u_crest_color, smoothstep(0.3, 0.85, wave.w));
    float mirror = 0.08 + 0.92 * pow(clamp(1.0 - dot(normal, view), 0.0001, 1.0), 4.0);
    light = mix(light, sky(vec3(mirrored.x, abs(mirrored.y), mirrored.z), 0.0), mirror);
    light += 6.0 * u_sun_color * pow(max(dot(mirrored, sun), 0.0001), 250.0);

#ifdef FOAM
    float bubbles = waves(9.0 * v_position, 6).w;
    float foam = smoothstep(1.1, 1.4, wave.w + bubbles);
    light = mix(light, 1.5 * daylight * u_sun_color, foam);
#endif
    o_color = vec4(to_screen(tone_map(light)), mix(u_opacity, 1.0, mirror));
}
