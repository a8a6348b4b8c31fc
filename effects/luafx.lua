-- The starter library's project file. Copy this folder, and make it yours.
return {
  include_dirs = { "shaders" },

  -- Keep the ones that your game ships on. `luafx build -p NAME` builds just one.
  platforms = { "vulkan", "gl330", "gles3", "gles2", "d3d11", "metal", "vita", "descriptor" },

  -- The API that the game's matrices are made for. The other platforms' code is converted from it.
  clip_space = "opengl",

  -- A descriptor is one byte of states and a path for each shader, which is too little for these.
  exclude = { descriptor = { "marble", "rock", "wireframe", "setups" } },

  -- The game rounds its number of lights up to one of these, so 5 to 16 lights share one shader.
  domains = { LIGHT_COUNT = { 4, 16, 64 } },

  defines = { PI = "3.14159265" },
}
