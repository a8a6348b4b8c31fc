--- WebGL 1 on hardware that could run OpenGL ES 3.0: ESSL 100, with ES 3.0's minimum amounts.
return {
  extends = "gles2",
  options = { extensions = { "GL_OES_standard_derivatives", "GL_EXT_shader_texture_lod" } },
  limits = {
    attributes = 16,
    varyings = 15,
    samplers = 16,
    all_samplers = 32,
    vertex_uniform_bytes = 4096,
    fragment_uniform_bytes = 3584,
  },
  guarantees = { vertex_samplers = 16 },
}
