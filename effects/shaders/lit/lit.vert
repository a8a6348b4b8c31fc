#include "common/camera.glsl"
#include "common/sky.glsl"
#include "lit/deform.glsl"
#include "lit/simple_light.glsl"

in vec3 a_position;
in vec3 a_normal;
in vec2 a_texcoord;
in vec4 a_color;
in vec3 a_baked_light;

uniform vec4 u_uv_transform = vec4(2.0, 2.0, 0.0, 0.0); // scale in xy, offset in zw
uniform vec3 u_fog_color = vec3(0.45, 0.50, 0.58);
uniform float u_fog_density = 0.06;

out vec2 v_texcoord;
#ifndef DEPTH_ONLY
out vec3 v_mesh_position;
out vec4 v_color;
out vec4 v_fog; // the colour, and how much of it
#ifdef SIMPLE
out vec3 v_diffuse;
out vec3 v_gloss;
#else
out vec3 v_position;
out vec3 v_normal;
out vec3 v_ambient;
#endif
#endif

void main() {
    vec3 position = a_position;
    vec3 normal = a_normal;
#ifdef MORPH
    morph(position, normal);
#endif

    mat4 model = u_model;
#if defined(SKINNING)
    model = model * skin_matrix();
#elif defined(INSTANCING)
    model = model * instance_matrix();
#endif
    vec3 world = (model * vec4(position, 1.0)).xyz;
#ifdef WIND
    world += wind(world, position.y);
#endif
    gl_Position = u_view_projection * vec4(world, 1.0);

    v_texcoord = a_texcoord;
#ifdef UV_TRANSFORM
    v_texcoord = a_texcoord * u_uv_transform.xy + u_uv_transform.zw;
#endif

#ifndef DEPTH_ONLY
    v_mesh_position = a_position;
    normal = normalize((model * vec4(normal, 0.0)).xyz);

    // These three are always passed on, so the fragment stage needs no keys for them.
#ifdef VERTEX_COLOR
    v_color = a_color;
#else
    v_color = vec4(1.0);
#endif
#ifdef FOG
    v_fog = vec4(u_fog_color, 1.0 - exp(-u_fog_density * distance(world, u_camera_position)));
#else
    v_fog = vec4(0.0);
#endif
#ifdef BAKED_LIGHT
    vec3 ambient = a_baked_light;
#else
    vec3 ambient = sky(normal, 1.0);
#endif

#ifdef SIMPLE
    simple_light(world, normal, ambient, v_diffuse, v_gloss);
#else
    v_position = world;
    v_normal = normal;
    v_ambient = ambient;
#endif
#endif
}
