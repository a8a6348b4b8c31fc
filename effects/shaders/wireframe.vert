#include "common/camera.glsl"

in vec3 a_position;
in vec3 a_normal;

out vec3 v_normal;

void main() {
    v_normal = normalize((u_model * vec4(a_normal, 0.0)).xyz);
    gl_Position = u_view_projection * (u_model * vec4(a_position, 1.0));
}
