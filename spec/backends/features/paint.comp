#version 450
layout(local_size_x = 2, local_size_y = 2) in;
layout(binding = 1, rgba8) writeonly uniform image2D canvas;
layout(binding = 2) readonly buffer Palette { vec4 colors[]; };
uniform uint chosen;
void main() { imageStore(canvas, ivec2(gl_GlobalInvocationID.xy), colors[chosen]); }
