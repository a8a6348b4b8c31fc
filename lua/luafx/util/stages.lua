--- The shader stages, in the order of lfx_stage in luafx.h.
local stages = {}

---@class lfx.StageRow
---@field name lfx.StageName
---@field field string that names its shader in an effect
---@field extension string of its files, as glslang has it
---@field place integer? in the pipeline; a stage without one stands alone in its pass
---@field feed "vertices"|"meshes"? a pass cannot mix the two
---@field partner lfx.StageName? a pass that has other stages needs this one too
---@field capability string? by which a technique's Needs asks for it
---@field vulkan integer? the first minor version whose SPIR-V has it

---@param name lfx.StageName
---@param field string
---@param extension string
---@param more table?
---@return lfx.StageRow
local function row(name, field, extension, more)
  local made = more or {}
  made.name, made.field, made.extension = name, field, extension
  return made
end

---@param name lfx.StageName
---@param field string
---@param extension string
---@return lfx.StageRow
local function ray(name, field, extension)
  return row(name, field, extension, { capability = "ray tracing", vulkan = 2 })
end

-- stylua: ignore
---@type lfx.StageRow[]
stages.ROWS = {
  row("vertex", "VertexShader", "vert", { place = 1, feed = "vertices" }),
  row("fragment", "FragmentShader", "frag", { place = 7 }),
  row("compute", "ComputeShader", "comp"),
  row("tess_control", "TessControlShader", "tesc",
    { place = 2, feed = "vertices", partner = "tess_evaluation", capability = "tessellation" }),
  row("tess_evaluation", "TessEvaluationShader", "tese",
    { place = 3, feed = "vertices", partner = "tess_control", capability = "tessellation" }),
  row("geometry", "GeometryShader", "geom",
    { place = 4, feed = "vertices", capability = "geometry" }),
  row("task", "TaskShader", "task",
    { place = 5, feed = "meshes", partner = "mesh", capability = "mesh", vulkan = 2 }),
  row("mesh", "MeshShader", "mesh",
    { place = 6, feed = "meshes", capability = "mesh", vulkan = 2 }),
  ray("ray_generation", "RayGenerationShader", "rgen"),
  ray("intersection", "IntersectionShader", "rint"),
  ray("any_hit", "AnyHitShader", "rahit"),
  ray("closest_hit", "ClosestHitShader", "rchit"),
  ray("miss", "MissShader", "rmiss"),
  ray("callable", "CallableShader", "rcall"),
}

--- How many a bundle of format 1 has room for.
stages.IN_FORMAT_1 = 3

---@type lfx.StageName[]
stages.NAMES = {}
---@type table<lfx.StageName, lfx.StageRow>
stages.BY_NAME = {}
for position, each in ipairs(stages.ROWS) do
  stages.NAMES[position], stages.BY_NAME[each.name] = each.name, each
end

local FIRST_ALONE = 100
local rank = {}
for position, each in ipairs(stages.ROWS) do
  rank[each.name] = each.place or FIRST_ALONE + position
end

--- The names of a pass's stages, in the order in which they run.
---@param pass table<lfx.StageName, any>
---@return lfx.StageName[]
function stages.chain(pass)
  local names = {}
  for name in pairs(pass) do
    table.insert(names, name)
  end
  table.sort(names, function(a, b)
    return rank[a] < rank[b]
  end)
  return names
end

--- The stage that takes this one's outputs: by default the fragment stage, even if it is absent.
---@param pass table<lfx.StageName, any>
---@param name lfx.StageName
---@return lfx.StageName?
function stages.after(pass, name)
  if name == "fragment" or not stages.BY_NAME[name].place then return nil end
  for _, other in ipairs(stages.chain(pass)) do
    if rank[other] > rank[name] then return other end
  end
  local partner = stages.BY_NAME[name].partner
  return partner and rank[partner] > rank[name] and partner or "fragment"
end

--- Whether the resource passes from one stage to the next.
---@param stage lfx.StageName
---@param kind lfx.ResourceKind
---@return boolean
function stages.is_varying(stage, kind)
  return kind == "input" and stage ~= "vertex" or kind == "output" and stage ~= "fragment"
end

--- As a message has it: "tessellation control".
---@param name lfx.StageName
---@return string
function stages.in_words(name)
  return (name:gsub("^tess_", "tessellation_"):gsub("_", " "))
end

return stages
