#version 450
in mat2 a_place;
in vec4 a_tint;
uniform float gain;
out vec4 v_tint;
void main() {
  v_tint = a_tint * gain;
  gl_Position = vec4(a_place[0] + a_place[1] * vec2(gl_VertexID & 1, gl_VertexID >> 1), 0.0, 1.0);
}
