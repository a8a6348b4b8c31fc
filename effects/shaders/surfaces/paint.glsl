// The plainest surface: the same everywhere, as the material's uniforms say.

uniform vec4 u_base_color = vec4(0.62, 0.075, 0.025, 1.0);
uniform float u_roughness = 0.38;
uniform float u_metal = 0.0;
uniform vec3 u_emission = vec3(0.0);

Material surface(vec3 mesh_position, vec2 texcoord) {
    return Material(u_base_color.rgb, u_base_color.a, u_roughness, u_metal, 1.0, u_emission);
}
