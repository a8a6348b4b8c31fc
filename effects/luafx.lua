-- The starter library's project file. Copy this folder, and make it yours.
return {
  include_dirs = { "shaders" },

  -- Keep the ones that your game ships on. `luafx build -p NAME` builds just one.
  platforms = {
    "vulkan",
    "gl330",
    "gles3",
    "gles2",
    "d3d11",
    "metal",
    "vita",
    "recipes/descriptor.lua",
  },

  -- These have no compute shaders. gles3 and descriptor extend gl330.
  exclude = { gl330 = { "fractal" }, gles2 = { "fractal" }, vita = { "fractal" } },

  -- The game rounds its number of lights up to one of these, so 5 to 16 lights share one shader.
  domains = { LIGHT_COUNT = { 4, 16, 64 } },

  defines = { PI = "3.14159265" },
}
