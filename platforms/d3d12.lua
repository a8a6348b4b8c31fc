--- Direct3D 12: HLSL, shader model 6. A set is a register space, and a binding is a register's
--- number. luafx.vendor has a `finish` that makes DXIL.
return {
  language = "hlsl",
  options = { version = 60 },
  limits = {
    attributes = 32,
    varyings = 31,
    outputs = 8,
    largest_block = 65536,
    push_constant_bytes = 256, -- all that a root signature holds
    workgroup_x = 1024,
    workgroup_y = 1024,
    workgroup_z = 64,
    workgroup_threads = 1024,
    shared_bytes = 32768,
  },
  -- For each stage, at resource binding tier 2, which feature level 12_0 has.
  guarantees = { blocks = 14, images = 64 },
  register_spaces = true,
  -- A sampler takes the registers tN and sN, so textures and sampler states count with it.
  binding_spaces = {
    uniform_block = "b",
    storage_block = "u",
    image = "u",
    readonly_storage_block = "t",
    sampler = "t",
    texture = "t",
    sampler_state = "t",
    subpass_input = "t",
  },
}
