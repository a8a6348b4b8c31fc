#version 450
in vec4 v_tint;
uniform Own { vec4 added; };
uniform Filled { vec4 taken[64]; };
uniform sampler2D painted;
out vec4 color;
void main() { color = v_tint + added - taken[0] + texture(painted, vec2(0.5)); }
