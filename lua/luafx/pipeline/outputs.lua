--- Turns built effects into files.
local bundle = require("luafx.bundle")
local diagrams = require("luafx.core.diagrams")
local paths = require("luafx.util.paths")
local tables = require("luafx.util.tables")
local trusted = require("luafx.script.trusted")

local outputs = {}

--- What a recipe's `write` is told beside the effects.
---@class lfx.WriteInfo
---@field platform string
---@field language string
---@field optimized boolean
---@field options table the recipe's
---@field setups lfx.Setup[]
---@field output string the output folder
---@field save fun(path: string, bytes: string) a file in that folder, once every platform is ready
---@field fault fun(effect: lfx.Built, message: string, help: string?) fails the build
---@field at_defaults fun(effect: lfx.Built, selector: lfx.Selector): integer its leaf for them

---@param extras lfx.Extras
---@param info lfx.WriteInfo
---@param options lfx.BuildOptions
local function write_bundle(extras, info, options)
  local header = { platform = info.platform, language = info.language, optimized = info.optimized }
  header.jobs, header.shared, header.setups = options.jobs, options.share, extras.setups
  local bytes
  bytes, extras.stage_places = bundle.encode(extras.builts, header)
  info.save(info.platform .. ".fxb", bytes)
end

---@param path string
---@return boolean
local function stays_inside(path)
  return paths.leads_down(path) and not path:find("%z")
end

---@param effect lfx.Built
---@param selector lfx.Selector
---@return integer
local function at_defaults(effect, selector)
  local diagram = selector.root
  while diagram < 0 do
    local node = effect.nodes[-diagram]
    diagram = node.children[effect.keys[node.key].default]
  end
  return diagram
end

--- Runs a recipe's `write`, and gives the files that it wants saved.
---@param plan lfx.BuildPlan
---@param recipe lfx.Recipe
---@param options lfx.BuildOptions
---@param log lfx.Log
---@return lfx.File[]
function outputs.of(plan, recipe, options, log)
  local builts, wanted, file_of, position_of = {}, {}, {}, {}
  for _, order in ipairs(plan.orders) do
    builts[#builts + 1] = order.recipe == recipe and order.built or nil
    file_of[order.target.name] = order.target.file
  end
  local info = { platform = recipe.name, language = recipe.language, options = recipe.options }
  info.output, info.optimized = plan.output, options.optimize or recipe.optimize or false
  info.at_defaults, info.setups = at_defaults, plan.extras[recipe.name].setups
  function info.fault(effect, message, help)
    log
      :about({ effect = effect.name, platform = recipe.name })
      :error({ file = file_of[effect.name] }, message, help)
  end
  function info.save(path, bytes)
    if type(path) ~= "string" or type(bytes) ~= "string" then
      error("save takes a path and a string", 2)
    end
    if not stays_inside(path) then
      error(("'%s' leads out of the output folder"):format(path), 2)
    end
    local position = position_of[path] or #wanted + 1
    position_of[path], wanted[position] =
      position, { path = plan.output .. "/" .. path, bytes = bytes }
    wanted[position].role = "an output of " .. recipe.name
  end
  if not recipe.write then
    write_bundle(plan.extras[recipe.name], info, options)
    return wanted
  end
  for index, built in ipairs(builts) do
    builts[index] = tables.merged(built, { nodes = diagrams.unpack(built.nodes) })
  end
  trusted.call(log, { file = recipe.file }, recipe.write, builts, info)
  return wanted
end

return outputs
