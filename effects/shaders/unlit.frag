in vec4 v_color;
in vec2 v_texcoord;

uniform sampler2D u_color_map;
uniform float u_alpha_cutoff = 0.5;

out vec4 o_color;

void main() {
    vec4 color = v_color;
#ifdef COLOR_MAP
    color *= texture(u_color_map, v_texcoord);
#endif
#if ALPHA_MODE == MASK
    if (color.a < u_alpha_cutoff) discard;
#endif
    o_color = color;
}
