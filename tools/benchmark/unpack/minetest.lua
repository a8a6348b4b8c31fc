--- Minetest's node shader.
local shell = require("tools.benchmark.shell")

---@param folder string
---@return table<string, string>
return function(folder)
  local stem = folder .. "/usr/share/games/minetest/client/shaders/nodes_shader/opengl_"
  return {
    ["nodes_vertex.glsl"] = shell.read(stem .. "vertex.glsl"),
    ["nodes_fragment.glsl"] = shell.read(stem .. "fragment.glsl"),
  }
end
