#include "common/camera.glsl"
#include "common/lights.glsl"
#include "common/sky.glsl"
#include "lit/brdf.glsl"
#include "lit/material.glsl"
#include "lit/shadow.glsl"

in vec3 v_ambient;
in vec4 v_fog;

uniform float u_clearcoat_roughness = 0.12;

out vec4 o_color;

const vec3 VARNISH = vec3(0.04); // what anything but metal reflects, head on

vec3 sky_light(Material material, vec3 normal, vec3 view) {
    float n_v = dot(normal, view);
    vec3 mirrored = reflect(-view, normal);
    vec3 head_on = mix(VARNISH, material.color, material.metal);
    vec3 gloss = mix(fresnel(head_on, n_v), head_on, material.roughness);
    vec3 light = v_ambient * material.color * (1.0 - material.metal);
    light += gloss * sky(mirrored, material.roughness * material.roughness);
#ifdef CLEARCOAT
    light = mix(light, sky(mirrored, 0.0), fresnel(VARNISH, n_v));
#endif
    return light * material.occlusion;
}

vec3 reflected(Light light, Material material, vec3 normal, vec3 view) {
    vec3 head_on = mix(VARNISH, material.color, material.metal);
    vec3 part = material.color * (1.0 - material.metal) * max(dot(normal, light.direction), 0.0);
    part += highlight(normal, view, light.direction, head_on, material.roughness);
#ifdef CLEARCOAT
    part += highlight(normal, view, light.direction, VARNISH, u_clearcoat_roughness);
#endif
    return part * light.color;
}

vec3 dynamic_light(Material material, vec3 normal, vec3 view) {
    float first_light = 1.0;
#ifdef SHADOWS
    first_light = shadow(v_position);
#endif
    vec3 sum = vec3(0.0);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        Light light = light_at(v_position, u_light_position[i], u_light_color[i]);
        sum += reflected(light, material, normal, view) * (i == 0 ? first_light : 1.0);
    }
    return sum;
}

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
#ifdef MATERIAL_MAP
    apply_material_map(material);
#endif

    vec3 view = normalize(u_camera_position - v_position);
    vec3 normal = normalize(gl_FrontFacing ? v_normal : -v_normal);
#ifdef NORMAL_MAP
    normal = mapped_normal(normal);
#endif

    vec3 light = u_base_pass * (material.emission + sky_light(material, normal, view));
#ifdef LIGHTING
    light += dynamic_light(material, normal, view);
#endif
    light = mix(light, u_base_pass * v_fog.rgb, v_fog.a);
#ifdef TONE_MAPPING
    light = to_screen(tone_map(light));
#endif
    o_color = vec4(light, material.alpha);
#endif
}
