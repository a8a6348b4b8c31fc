--- The effects that tools/workloads sets up, and what is known about them.
local workloads = {}

---@class bench.Workload
---@field name string
---@field folder string the project that holds it
---@field path string its effect file
---@field combinations integer? assignments of its keys that are allowed
---@field texts table<string, integer>? distinct preprocessed texts by stage, checked against cpp
---@field entries table<string, string>? by stage, if it is HLSL

local KNOWN = {
  hlsl_uber = {
    combinations = 2048,
    texts = { vertex = 16, fragment = 512 },
    entries = { vertex = "VertexMain", fragment = "PixelMain" },
  },
  gltf_small = { combinations = 384, texts = { vertex = 6, fragment = 60 } },
  gltf_medium = { combinations = 1769472, texts = { vertex = 264, fragment = 1260 } },
  gltf_large = { combinations = 339738624, texts = { vertex = 4224, fragment = 11340 } },
  all_in_main = { combinations = 512, texts = { vertex = 1, fragment = 512 } },
  minetest_nodes = { combinations = 18432, texts = { vertex = 8, fragment = 104 } },
}

--- The other engines' effects. Each engine is a project of its own.
workloads.ENGINES = {
  "babylon/pbr",
  "babylon/default",
  "cesium/globe",
  "playcanvas/lit",
  "darkplaces/surface",
  "ioquake3/lightall",
  "openmw/objects",
}

--- glslc tells a file's stage by its extension.
workloads.STAGES = {
  { name = "vertex", field = "VertexShader", extension = "vert" },
  { name = "fragment", field = "FragmentShader", extension = "frag" },
}

--- What both peers run.
workloads.GLSLC = "glslc --target-env=opengl -fauto-map-locations -fauto-bind-uniforms"

---@param folder string
---@param name string
---@return bench.Workload
function workloads.get(folder, name)
  local known = KNOWN[name] or {}
  return {
    name = name,
    folder = folder,
    path = ("%s/%s.effect"):format(folder, name),
    combinations = known.combinations,
    texts = known.texts,
    entries = known.entries,
  }
end

return workloads
