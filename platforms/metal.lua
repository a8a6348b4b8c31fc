--- Metal: MSL 2.1, the first with `invariant`. luafx.vendor has a `finish` that makes a library.
return {
  language = "msl",
  options = { version = 20100 },
  limits = {
    attributes = 31,
    varyings = 31,
    outputs = 8,
    blocks = 31,
    samplers = 16,
    textures = 31,
    images = 31,
    storage_blocks = 31,
    uniform_bytes = 65536,
    workgroup_threads = 1024,
    shared_bytes = 32768,
  },
  bindings_by_stage = true,
  -- A sampler takes one index as a texture and as a sampler, so sampler states count with it.
  binding_spaces = {
    uniform_block = "buffer",
    storage_block = "buffer",
    image = "texture",
    sampler = "texture",
    texture = "texture",
    sampler_state = "texture",
    subpass_input = "texture",
  },
}
