// The lit effect on small GPUs: the same surface, under light that the vertex stage worked out.
// It has no normal map, material map, clear coat or shadows, so those keys cost nothing here.
#include "common/lights.glsl"
#include "lit/material.glsl"

in vec3 v_diffuse;
in vec3 v_gloss;
in vec4 v_fog;

out vec4 o_color;

void main() {
#ifdef ALPHA_TEST
    cut_out();
#endif

#ifdef DEPTH_ONLY
    o_color = vec4(1.0);
#else
    Material material = surface(v_mesh_position, v_texcoord);
    material.color *= v_color.rgb;
    material.alpha *= v_color.a;
#ifdef COLOR_MAP
    apply_color_map(material);
#endif

    vec3 light = material.color * v_diffuse + v_gloss + u_base_pass * material.emission;
    light = mix(light, u_base_pass * v_fog.rgb, v_fog.a);
#ifdef TONE_MAPPING
    light = to_screen(tone_map(light));
#endif
    o_color = vec4(light, material.alpha);
#endif
}
