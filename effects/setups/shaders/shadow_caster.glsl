#include "shadow_map.glsl"

uniform mat4 object_to_world;
uniform mat4 light_shadow_matrix; // from the world to the light's clip space
uniform vec4 light_position;
uniform float light_range;

#ifdef LUAFX_VERTEX
in vec3 a_position;
out vec3 v_offset;

void vertex() {
    vec4 world = object_to_world * vec4(a_position, 1.0);
    gl_Position = light_shadow_matrix * world;
    v_offset = (world.xyz - light_position.xyz) / light_range;
}
#else
in vec3 v_offset;
out vec4 o_color;

void fragment() {
    o_color = pack_distance(length(v_offset));
}
#endif
