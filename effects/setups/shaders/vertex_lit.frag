in vec3 v_light;

uniform vec3 surface_color;

out vec4 o_color;

void main() {
    o_color = vec4(surface_color * v_light, 1.0);
}
