--- OpenGL ES 2.0 and WebGL 1: ESSL 100.
return {
  language = "essl",
  options = { version = 100, extensions = { "GL_OES_standard_derivatives" } },
  rewrites = { "vertex_id" },
  limits = {
    attributes = 8,
    varyings = 8,
    outputs = 4,
    samplers = 8,
    vertex_uniform_bytes = 2048,
    fragment_uniform_bytes = 256,
    struct_depth = 4,
    name_length = 256,
  },
  guarantees = { vertex_samplers = 0 },
  binding_spaces = {
    uniform_block = "block",
    sampler = "texture",
    texture = "texture",
    sampler_state = "sampler",
  },
}
