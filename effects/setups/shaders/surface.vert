in vec3 a_position;
in vec3 a_normal;
in vec3 a_static_light;   // baked before the game ran
in vec3 a_software_light; // summed on the CPU for this frame

// Each uniform takes the variable of its name: "object to world".
uniform mat4 object_to_world;
uniform mat4 world_to_clip;
uniform vec3 ambient_light;
uniform float base_pass; // 0 in the passes that only add lights

out vec3 v_position;
out vec3 v_normal;
out vec3 v_light;

void main() {
    vec4 world = object_to_world * vec4(a_position, 1.0);
    gl_Position = world_to_clip * world;
    v_position = world.xyz;
    v_normal = (object_to_world * vec4(a_normal, 0.0)).xyz;

#ifdef STATIC_LIGHT
    v_light = a_static_light * base_pass;
#else
    v_light = ambient_light * base_pass;
#endif
#if defined(SOFTWARE_LIGHT) && SOFTWARE_LIGHTS > 0
    v_light += a_software_light;
#endif
}
