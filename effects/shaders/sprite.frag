in vec2 v_texcoord;
in vec4 v_color;

uniform sampler2D u_color_map;

out vec4 o_color;

void main() {
    vec4 color = v_color;
#ifdef COLOR_MAP
    color *= texture(u_color_map, v_texcoord);
#endif
#ifdef GLOW
    float inside = max(1.0 - 2.0 * distance(v_texcoord, vec2(0.5)), 0.0);
    color.rgb = mix(color.rgb, vec3(1.0), smoothstep(0.6, 0.95, inside)); // a white-hot core
    color.a *= smoothstep(0.0, 0.8, inside);
#endif
    o_color = color;
}
