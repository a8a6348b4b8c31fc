#include "common/waves.glsl"

in vec3 a_position;
in vec3 a_normal;

out vec3 v_position;
out vec3 v_normal;

void main() {
    v_position = (u_model * vec4(a_position, 1.0)).xyz;
    v_normal = normalize((u_model * vec4(a_normal, 0.0)).xyz);
    vec3 world = v_position;
#ifdef SWELL
    world += v_normal * (u_wave_height * (2.0 * waves(world, 3).w - 0.7));
#endif
    gl_Position = u_view_projection * vec4(world, 1.0);
}
