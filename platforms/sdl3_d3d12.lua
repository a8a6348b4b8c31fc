--- SDL 3's GPU API on Direct3D 12: HLSL whose register spaces are sdl3_vulkan's sets. SDL takes
--- only bytecode, so extend this with a `finish` from luafx.vendor.
local on_vulkan = require("luafx.platforms.sdl3_vulkan")

return {
  extends = "d3d11",
  options = { version = 51, attribute_semantics = {} }, -- SDL knows only TEXCOORD
  limits = on_vulkan.limits,
  register_spaces = true,
  dense_slots = true,
  sets = on_vulkan.sets,
}
