#version 450
layout(constant_id = 3) const float BLUE = 0.0;
layout(push_constant) uniform Far { layout(offset = 16) float green; };
uniform float red = 1.0;
out vec4 color;
void main() { color = vec4(red, green, BLUE, 1.0); }
