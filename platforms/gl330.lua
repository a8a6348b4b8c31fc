--- OpenGL 3.3 core: GLSL 330.
return {
  language = "glsl",
  options = { version = 330 },
  limits = {
    attributes = 16,
    varyings = 16,
    outputs = 8,
    blocks = 12,
    all_blocks = 36,
    samplers = 16,
    all_samplers = 48,
    uniform_bytes = 4096,
    block_bytes = 16384,
  },
  -- For a recipe that raises the version to 430.
  guarantees = {
    images = 8,
    storage_blocks = 8,
    workgroup_x = 1024,
    workgroup_y = 1024,
    workgroup_z = 64,
    workgroup_threads = 1024,
    shared_bytes = 32768,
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
