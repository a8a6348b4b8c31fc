--- Turns effect files into targets.
local tables = require("luafx.tables")
local targets = {}

local BLEND = { source = 1, destination = 0, op = 0 }
local FACE = { compare = 7, fail = 0, depth_fail = 0, pass = 0 }
-- stylua: ignore
local STATES = { blend = false, color_blend = BLEND, alpha_blend = BLEND, color_mask = 15, cull = 2,
  depth_test = true, depth_write = true, depth_compare = 1, stencil = false, stencil_reference = 0,
  stencil_read_mask = 255, stencil_write_mask = 255, stencil_front = FACE, stencil_back = FACE }

local function stage_of(name, file, entry, defines, recipe)
  local all, list = tables.merged(defines, recipe.defines), {}
  all["LUAFX_" .. name:upper()], all["LUAFX_PLATFORM_" .. recipe.name:upper()] = 1, 1
  for macro, value in tables.sorted(all) do
    local text = value and tostring(value == true and 1 or value)
    table.insert(list, { name = macro, cases = { { where = {}, value = text } } })
  end
  return { file = file, spelled = file, entry = entry or "main", defines = list }
end

local function new_target(file, recipe, stages, version, limit, folders)
  local pass = { stages = stages, states = { { where = {}, value = STATES } } }
  -- stylua: ignore
  return { name = file:match("([^/.]*)[^/]*$"), file = file, platform = recipe.name, keys = {},
    forbidden = {}, techniques = { { passes = { pass } } }, compose = {},
    search_folders = folders, version = version or "450", limit = limit or 1024 }
end

local function read(file)
  local own = dofile(file)
  local base = own.Extends and read(file:gsub("[^/]*$", "") .. own.Extends) or {}
  local merged = tables.merged(base, own)
  for _, field in ipairs({ "Keys", "Defines", "Requires" }) do
    merged[field] = tables.merged(base[field], own[field])
  end
  return merged
end

local function target_of(project, recipe, file, effect)
  local stages = {}
  local fields = { vertex = "VertexShader", fragment = "FragmentShader", compute = "ComputeShader" }
  for name, field in pairs(fields) do
    local path = effect[field] and file:gsub("[^/]*$", "") .. effect[field]
    stages[name] = path and stage_of(name, path, nil, effect.Defines, recipe)
  end
  if not next(stages) then return nil end
  local target = new_target(file, recipe, stages, effect.Version, effect.Limit, { project.root })
  for name, value in tables.sorted(effect.Keys) do
    local key = { name = name, kind = "choice", values = value, default = 1, place = { file = file } }
    if type(value) == "boolean" then
      key.kind, key.values, key.default = "flag", { false, true }, value and 2 or 1
    elseif type(value) == "number" then
      key.kind, key.values = "number", (project.domains or {})[name] or { value }
    end
    key.built = #key.values
    table.insert(target.keys, key)
  end
  for name, needed in tables.sorted(effect.Requires) do
    table.insert(target.forbidden, { [name] = { 2 }, [needed] = { 1 } })
  end
  return target
end

function targets.load(project, recipes)
  local result = {}
  for _, recipe in ipairs(recipes) do
    local list = {}
    for _, file in ipairs(project.effect_files) do
      list[#list + 1] = target_of(project, recipe, file, read(file))
    end
    result[recipe.name] = list
  end
  return result
end

function targets.single(shader, recipe)
  local stage = stage_of(shader.stage, shader.file, shader.entry, shader.defines, recipe)
  local folders = shader.include_dirs or {}
  local target = new_target(shader.file, recipe, { [shader.stage] = stage }, shader.version, nil, folders)
  for name, value in tables.sorted(shader.keys or {}) do
    local key = { name = name, values = { value }, built = 1, default = 1, place = {} }
    key.kind = ({ boolean = "flag", number = "number", string = "choice" })[type(value)]
    if key.kind == "flag" then key.values[2] = not value end
    table.insert(target.keys, key)
  end
  return target
end

return targets
