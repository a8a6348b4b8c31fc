#version 450
in vec3 a_position;
layout(push_constant) uniform Near { float size; };
void main() { gl_Position = vec4(a_position.xy * size, 0.5, 1.0); }
