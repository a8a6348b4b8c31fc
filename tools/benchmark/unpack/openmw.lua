--- OpenMW's shaders, as they are. The project's source_filter does the loader's work.
local shell = require("tools.benchmark.shell")

-- stylua: ignore
local NAMES = {
  "objects_vertex", "objects_fragment", "alpha", "lighting", "lighting_util", "parallax",
  "shadows_vertex", "shadows_fragment", "vertexcolors",
}

---@param folder string
---@return table<string, string>
return function(folder)
  local texts = {}
  for _, name in ipairs(NAMES) do
    local path = "%s/usr/share/games/openmw/resources/shaders/%s.glsl"
    texts[name .. ".glsl"] = shell.read(path:format(folder, name))
  end
  return texts
end
