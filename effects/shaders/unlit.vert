#include "common/camera.glsl"

in vec3 a_position;
in vec2 a_texcoord; // no #ifdef is needed: luafx drops whatever a variant does not use
in vec4 a_color;

uniform vec4 u_color = vec4(1.0); // an initial value reaches the game as the uniform's default

out vec4 v_color;
#ifdef COLOR_MAP
out vec2 v_texcoord;
#endif

void main() {
    gl_Position = u_view_projection * (u_model * vec4(a_position, 1.0));
    v_color = u_color;
#ifdef VERTEX_COLOR
    v_color *= a_color;
#endif
#ifdef COLOR_MAP
    v_texcoord = a_texcoord;
#endif
}
