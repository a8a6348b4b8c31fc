#include "common/camera.glsl"

layout(vertices = 3) out;

in vec3 v_corner[];
in vec3 v_corner_normal[];

out vec3 t_corner[];
out vec3 t_corner_normal[];

uniform float u_divisions = 6.0;

// Both triangles of an edge must come to the same number, or a crack opens.
float divisions(vec3 a, vec3 b) {
#ifdef BY_DISTANCE
    return max(1.0, u_divisions * min(1.0, 3.0 / distance(u_camera_position, 0.5 * (a + b))));
#else
    return u_divisions;
#endif
}

void main() {
    t_corner[gl_InvocationID] = v_corner[gl_InvocationID];
    t_corner_normal[gl_InvocationID] = v_corner_normal[gl_InvocationID];
    if (gl_InvocationID == 0) {
        gl_TessLevelOuter[0] = divisions(v_corner[1], v_corner[2]);
        gl_TessLevelOuter[1] = divisions(v_corner[2], v_corner[0]);
        gl_TessLevelOuter[2] = divisions(v_corner[0], v_corner[1]);
        gl_TessLevelInner[0] = gl_TessLevelOuter[0];
    }
}
