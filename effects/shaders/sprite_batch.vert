// gl_VertexID gives both the sprite and its corner. On ES 2 and Vita luafx reads them from the
// attributes aInstanceIndex and aQuadCorner. It knows the three expressions below.

uniform vec4 u_sprite_rects[BATCH_SIZE]; // x, y, width and height, in clip space
uniform vec4 u_sprite_colors[BATCH_SIZE];

out vec2 v_texcoord;
out vec4 v_color;

void main() {
    int sprite = gl_VertexID / 6;
    vec2 corner = vec2(float(((gl_VertexID + 2) / 3) % 2), float(((gl_VertexID + 1) / 3) % 2));

    vec4 rect = u_sprite_rects[sprite];
    gl_Position = vec4(rect.xy + corner * rect.zw, 0.0, 1.0);
    v_texcoord = corner;
    v_color = u_sprite_colors[sprite];
}
