--- OpenGL 3.3 core: GLSL 330.
return {
  language = "glsl",
  options = { version = 330 },
  limits = {
    attributes = 16,
    varyings = 16,
    outputs = 8,
    blocks = 12,
    samplers = 16,
    uniform_bytes = 4096,
    block_bytes = 16384,
  },
  binding_spaces = {
    uniform_block = "block",
    storage_block = "storage",
    image = "image",
    sampler = "texture",
    texture = "texture",
    sampler_state = "sampler",
  },
}
