#include "common/rock.glsl"

layout(triangles, equal_spacing, ccw) in;

in vec3 t_corner[];
in vec3 t_corner_normal[];

out vec3 v_position;
out vec3 v_normal;

void main() {
    v_position = mat3(t_corner[0], t_corner[1], t_corner[2]) * gl_TessCoord;
    v_normal = normalize(mat3(t_corner_normal[0], t_corner_normal[1], t_corner_normal[2]) * gl_TessCoord);
    gl_Position = place_on_rock(v_position, v_normal);
}
