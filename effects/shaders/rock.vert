#include "common/rock.glsl"

in vec3 a_position;
in vec3 a_normal;

#ifdef DIVIDED
#define v_position v_corner
#define v_normal v_corner_normal
#endif
out vec3 v_position;
out vec3 v_normal;

void main() {
    v_position = (u_model * vec4(a_position, 1.0)).xyz;
    v_normal = normalize((u_model * vec4(a_normal, 0.0)).xyz);
#ifndef DIVIDED
    gl_Position = place_on_rock(v_position, v_normal);
#endif
}
