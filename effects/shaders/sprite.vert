// The quad's corners come from gl_VertexID. ES 2 and Vita have none, so there luafx reads them from
// an attribute, aQuadCorner. It knows the two expressions below, and refuses any other use.

uniform vec4 u_sprite_rect = vec4(-0.7, -0.7, 1.4, 1.4); // x, y, width and height, in clip space
uniform float u_sprite_angle = 0.3;                      // in radians
uniform vec4 u_sprite_color = vec4(1.0);

out vec2 v_texcoord;
out vec4 v_color;

void main() {
#ifdef CENTERED
    vec2 offset = vec2(float(gl_VertexID >> 1) - 0.5, float(gl_VertexID % 2) - 0.5);
    float c = cos(u_sprite_angle), s = sin(u_sprite_angle);
    vec2 middle = u_sprite_rect.xy + 0.5 * u_sprite_rect.zw;
    gl_Position = vec4(middle + mat2(c, s, -s, c) * (offset * u_sprite_rect.zw), 0.0, 1.0);
    v_texcoord = offset + 0.5;
#else
    vec2 corner = vec2(float(gl_VertexID >> 1), float(gl_VertexID % 2));
    gl_Position = vec4(u_sprite_rect.xy + corner * u_sprite_rect.zw, 0.0, 1.0);
    v_texcoord = corner;
#endif
    v_color = u_sprite_color;
}
