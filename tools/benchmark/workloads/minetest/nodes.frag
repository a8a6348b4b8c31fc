#define varying in
#define texture2D texture
out vec4 outColor;
#define gl_FragColor outColor
#include <nodes_fragment.glsl>
