--- SDL 3's GPU API on Vulkan: SPIR-V in the sets and the order that SDL_CreateGPUShader demands.
local READ = { "sampler", "texture", "paired_sampler_state", "readonly_storage_block" }

return {
  extends = "vulkan",
  api_clip_space = "direct3d", -- SDL turns Vulkan's viewport over
  capabilities = { tessellation = false, geometry = false, mesh = false, ["ray tracing"] = false },
  limits = {
    blocks = 4,
    samplers = 16,
    images = 8,
    storage_blocks = 8,
    outputs = 4,
    uniform_bytes = 4096,
    block_bytes = 4096,
  },
  dense_slots = true,
  sets = {
    { stage = "vertex", set = 0, kinds = READ },
    { stage = "vertex", set = 1, kinds = { "uniform_block" } },
    { stage = "fragment", set = 2, kinds = READ },
    { stage = "fragment", set = 3, kinds = { "uniform_block" } },
    { stage = "compute", set = 0, kinds = READ },
    { stage = "compute", set = 1, kinds = { "image", "storage_block" } },
    { stage = "compute", set = 2, kinds = { "uniform_block" } },
  },
}
