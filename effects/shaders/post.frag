#include "common/color.glsl"

in vec2 v_texcoord;

uniform sampler2D u_scene;
uniform float u_bloom_radius = 0.07; // as a part of the picture
uniform float u_bloom_strength = 1.6;
uniform float u_fringe_width = 0.008;
uniform float u_vignette_strength = 0.85;

out vec4 o_color;

vec3 scene(vec2 texcoord) {
    vec3 texel = texture(u_scene, clamp(texcoord, 0.002, 0.998)).rgb;
#ifdef HDR_SCENE
    return texel;
#else
    return to_linear(texel);
#endif
}

// The bright parts, blurred by samples on a spiral.
vec3 bloom(vec2 texcoord) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 48; i++) {
        float angle = 2.4 * float(i);
        float radius = u_bloom_radius * (float(i) + 0.5) / 48.0;
        sum += max(scene(texcoord + radius * vec2(cos(angle), sin(angle))) - BLOOM_THRESHOLD, 0.0);
    }
    return sum / 48.0;
}

void main() {
    vec2 outwards = v_texcoord - 0.5;
    vec3 light = scene(v_texcoord);
#ifdef FRINGES
    light.r = scene(v_texcoord - u_fringe_width * outwards).r;
    light.b = scene(v_texcoord + u_fringe_width * outwards).b;
#endif
#ifdef BLOOM
    light += u_bloom_strength * bloom(v_texcoord);
#endif
#ifdef VIGNETTE
    light *= 1.0 - u_vignette_strength * smoothstep(0.25, 0.72, length(outwards));
#endif

#if GRADE == WARM
    light *= vec3(1.12, 0.98, 0.78);
#elif GRADE == COLD
    light *= vec3(0.76, 0.97, 1.22);
#elif GRADE == MONO
    light = vec3(luminance(light));
#endif

#ifdef HDR_SCENE
    light = tone_map(light);
#endif
    o_color = vec4(to_screen(light), 1.0);
}
