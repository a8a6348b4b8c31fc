#ifdef LUAFX_VERTEX
// Each triangle has vertices of its own, and a quad of no area joins it to each neighbour.
in vec3 a_position;
in vec3 a_normal; // the triangle's

uniform mat4 object_to_world;
uniform mat4 world_to_clip;
uniform vec4 light_position;
uniform float light_range;

// Triangles that face away from the light go beyond its reach, which opens the quads along the
// outline. The others sink a little, so that they do not fight with the mesh for depth.
void vertex() {
    vec3 world = (object_to_world * vec4(a_position, 1.0)).xyz;
    vec3 normal = (object_to_world * vec4(a_normal, 0.0)).xyz;
    vec3 away = normalize(world * light_position.w - light_position.xyz);
    float push = dot(normal, away) > 0.0 ? light_range : 0.02;
    gl_Position = world_to_clip * vec4(world + away * push, 1.0);
}
#else
out vec4 o_color;

void fragment() {
    o_color = vec4(0.0);
}
#endif
