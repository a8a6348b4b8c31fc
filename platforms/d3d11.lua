--- Direct3D 11: HLSL, shader model 5. luafx.vendor has a `finish` that makes bytecode.
return {
  language = "hlsl",
  options = { version = 50 },
  limits = {
    attributes = 32,
    varyings = 31,
    outputs = 8,
    blocks = 14,
    samplers = 16,
    textures = 64, -- the other 64 registers are for read-only storage blocks
    images = 8,
    storage_blocks = 8,
    largest_block = 65536,
    workgroup_x = 1024,
    workgroup_y = 1024,
    workgroup_z = 64,
    workgroup_threads = 1024,
    shared_bytes = 32768,
  },
  bindings_by_stage = true,
  -- A sampler takes the registers tN and sN, so textures and sampler states count with it.
  binding_spaces = {
    uniform_block = "b",
    storage_block = "u",
    image = "u",
    sampler = "t",
    texture = "t",
    sampler_state = "t",
    subpass_input = "t",
  },
}
