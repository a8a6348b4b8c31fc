--- Reads a project's render set-ups from its .layers files.
local sandbox = require("luafx.script.sandbox")
local schema = require("luafx.schema")
local spelling = require("luafx.util.spelling")
local states = require("luafx.effect.states")
local tables = require("luafx.util.tables")
local technique_schema = require("luafx.schema.techniques")
local variables = require("luafx.effect.variables")

local layers = {}

--- The bits of LFX_REPLACES_ in core/runtime/engine_format.h.
-- stylua: ignore
local GROUPS = {
  AlphaTransparency = 1, Blend = 1, ColorMask = 2, Cull = 4, DrawBothTriangleSides = 4,
  DepthTesting = 8, DepthWriting = 16, DepthCompare = 32, Stencil = 64,
}

---@param entry lfx.Entry?
---@param log lfx.Log
---@return lfx.States
---@return integer replaces
local function states_of(entry, log)
  local pass, replaces = {}, 0
  local job = states.job({ entry }, pass)
  if not (job and entry) then return pass.states[1].value, 0 end
  local fault, numbers = sandbox.try(job.ask, {})
  if fault then log:error(fault, fault.message, fault.help) end
  for name in pairs(entry.parts) do
    replaces = replaces | GROUPS[name]
  end
  return numbers or pass.states[1].value, replaces
end

---@param entry lfx.Entry
---@param key_names table<string, any>?
---@param log lfx.Log
local function check_keys(entry, key_names, log)
  for name, value in tables.sorted(key_names and schema.parts(entry, "Keys") or {}) do
    if key_names and not key_names[name] then
      local help = spelling.help(name, tables.sorted_keys(key_names), "keys")
      log:error(value.spot:name(), ("no effect has the key %s"):format(name), help)
    end
  end
end

---@param entry lfx.Entry
---@param index integer
---@param find_effect fun(entry: lfx.Entry): string?
---@param log lfx.Log
---@return lfx.Layer
local function layer_of(entry, index, find_effect, log)
  local given = entry.value
  local layer = {
    name = given.Name or tostring(index),
    effect = given.Effect and find_effect(entry.parts.Effect),
    lights = given.Lights,
    max_passes = given.MaxPasses,
    additive = given.Additive or false,
    keys = given.Keys or {},
    variables = variables.read(entry, log),
  }
  layer.states, layer.replaces = states_of(entry.parts.RenderStates, log)
  return layer
end

--- Sorted by name. One with a fault is left out.
---@param project lfx.Project
---@param find_effect fun(entry: lfx.Entry): string?
---@param key_names table<string, any>? those of all the effects, if they are known
---@param parent_log lfx.Log
---@return lfx.Setup[]
function layers.load(project, find_effect, key_names, parent_log)
  local setups = {}
  for name, file in tables.sorted(project.layer_files) do
    local log, setup = parent_log:about({}), { name = name, layers = {} }
    local given, spot = sandbox.run(file, project.inputs, log)
    if given and not (given[1] and tables.is_list(given)) then
      local help = 'write each layer in braces of its own: return { { Name = "main" } }'
      log:error({ file = file }, "a .layers file must give a list of layers", help)
    elseif given and spot then
      for index, entry in ipairs(schema.check(technique_schema.LAYERS, given, spot, log).parts) do
        setup.layers[index] = layer_of(entry, index, find_effect, log)
        check_keys(entry, key_names, log)
      end
    end
    setups[#setups + 1] = not log:failed() and setup or nil
  end
  return setups
end

--- Those whose effects a platform has.
---@param setups lfx.Setup[]
---@param targets lfx.Target[]
---@return lfx.Setup[]
function layers.available(setups, targets)
  local has, kept = {}, {}
  for _, target in ipairs(targets) do
    has[target.name] = true
  end
  for _, setup in ipairs(setups) do
    local is_whole = true
    for _, layer in ipairs(setup.layers) do
      is_whole = is_whole and (not layer.effect or has[layer.effect])
    end
    kept[#kept + 1] = is_whole and setup or nil
  end
  return kept
end

return layers
