--- WebGPU: WGSL that needs no optional feature.
return {
  language = "wgsl",
  -- The bindings from 500 on are for the samplers of combined samplers.
  limits = {
    attributes = 16,
    varyings = 16,
    outputs = 8,
    blocks = 500,
    samplers = 500,
    images = 500,
    storage_blocks = 500,
    uniform_bytes = 65536,
  },
  -- The specification's default limits. The counts of bindings are for each stage.
  guarantees = {
    blocks = 12,
    samplers = 16,
    images = 4,
    storage_blocks = 8,
    sets = 4,
    workgroup_x = 256,
    workgroup_y = 256,
    workgroup_z = 64,
    workgroup_threads = 256,
    shared_bytes = 16384,
  },
  -- A set is a bind group, with one numbering, in which each element of an array has a binding.
  register_spaces = true,
  binding_spaces = {
    uniform_block = "group",
    storage_block = "group",
    image = "group",
    sampler = "group",
    texture = "group",
    sampler_state = "group",
    subpass_input = "group",
  },
}
