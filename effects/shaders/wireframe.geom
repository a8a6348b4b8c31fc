layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

in vec3 v_normal[];

flat out vec3 g_facet;
out vec3 g_weights; // how near each corner is

void main() {
    for (int corner = 0; corner < 3; corner++) {
        g_facet = normalize(v_normal[0] + v_normal[1] + v_normal[2]);
        g_weights = vec3(equal(ivec3(0, 1, 2), ivec3(corner)));
        gl_Position = gl_in[corner].gl_Position;
        EmitVertex();
    }
    EndPrimitive();
}
