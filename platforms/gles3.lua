--- OpenGL ES 3.0 and WebGL 2: ESSL 300.
return {
  extends = "gl330",
  language = "essl",
  options = { version = 300 },
  limits = { varyings = 15, outputs = 4, fragment_uniform_bytes = 3584 },
}
