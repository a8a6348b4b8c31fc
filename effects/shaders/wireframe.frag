#include "common/color.glsl"

#ifdef EDGES
flat in vec3 g_facet;
in vec3 g_weights;
#else
in vec3 v_normal;
#define g_facet normalize(v_normal)
#endif

uniform vec3 u_fill_color = vec3(0.10, 0.30, 0.65);
uniform vec3 u_line_color = vec3(0.95, 0.95, 0.90);
uniform float u_line_pixels = 1.2;

out vec4 o_color;

void main() {
    vec3 color = u_fill_color * (0.55 + 0.45 * dot(g_facet, vec3(-0.45, 0.70, 0.55)));
#ifdef EDGES
    vec3 pixels = g_weights / fwidth(g_weights);
    float line = 1.0 - smoothstep(0.0, u_line_pixels, min(pixels.x, min(pixels.y, pixels.z)));
#ifdef SEE_THROUGH
    if (line < 0.3)
        discard;
#endif
    color = mix(color, u_line_color, line);
#endif
    o_color = vec4(to_screen(color), 1.0);
}
