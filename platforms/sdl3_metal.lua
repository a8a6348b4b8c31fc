--- SDL 3's GPU API on Metal: MSL with its textures and buffers in the order that SDL binds them.
local TEXTURES = { "sampler", "texture", "paired_sampler_state" }
local BUFFERS = { "uniform_block", "readonly_storage_block" }

return {
  extends = "metal",
  limits = { blocks = 4, samplers = 16, images = 8, storage_blocks = 8, outputs = 4 },
  dense_slots = true,
  sets = {
    {
      stage = "compute",
      set = 0,
      kinds = { "sampler", "texture", "paired_sampler_state", "image" },
    },
    {
      stage = "compute",
      set = 0,
      kinds = { "uniform_block", "readonly_storage_block", "storage_block" },
    },
    { set = 0, kinds = TEXTURES },
    { set = 0, kinds = BUFFERS },
  },
}
