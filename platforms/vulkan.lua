--- Vulkan 1.0: SPIR-V, within the limits that desktop and mobile devices share.
return {
  language = "spirv",
  defines = { VULKAN = 100 },
  limits = {
    attributes = 16,
    varyings = 16,
    outputs = 8,

    uniform_bytes = 16384,
  },
  -- The specification's "Required Limits". The counts of descriptors are for each stage.
  guarantees = {
    outputs = 4,
    blocks = 12,
    samplers = 16,
    images = 4,
    storage_blocks = 4,
    subpass_inputs = 4,
    sets = 4,
    push_constant_bytes = 128,
    workgroup_x = 128,
    workgroup_y = 128,
    workgroup_z = 64,
    workgroup_threads = 128,
    shared_bytes = 16384,
  },
}
