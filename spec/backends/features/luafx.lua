return { platforms = { "vulkan", "gles31.lua" }, clip_space = "native" }
