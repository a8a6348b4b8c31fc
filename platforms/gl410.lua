--- OpenGL 4.1 core, the last that macOS has: GLSL 410, with tessellation.
return {
  extends = "gl330",
  options = { version = 410 },
  limits = { all_blocks = 60, all_samplers = 80 },
}
