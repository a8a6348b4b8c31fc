--- Vulkan 1.0: SPIR-V, within the limits that desktop and mobile devices share.
return {
  language = "spirv",
  defines = { VULKAN = 100 },
  limits = { attributes = 16, varyings = 16, outputs = 8 },
}
