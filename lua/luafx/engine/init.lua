--- Adds to a built effect what the runtime's layers for engines need.
local declared = require("luafx.engine.declared")
local layout = require("luafx.bundle.layout")
local misspelt = require("luafx.engine.misspelt")
local promise = require("luafx.engine.promise")
local tables = require("luafx.util.tables")
local variables = require("luafx.effect.variables")
local wording = require("luafx.log.wording")

local engine = {}

---@param field lfx.Field
---@param count integer
---@return boolean
local function takes(field, count)
  local each = field.rows * field.columns
  -- An array may be longer on another platform.
  return count == each or field.array_length ~= 0 and count % each == 0
end

--- A variable that fits no version of its uniform would fail every draw that relies on it.
---@param target lfx.Target
---@param built lfx.Built
---@param log lfx.Log
local function check_variables(target, built, log)
  local by_name, fits, misfit = {}, {}, {}
  for _, variable in ipairs(target.variables) do
    by_name[variables.fold(variable.name)] = not variable.alias and variable or nil
  end
  local resolve = variables.resolver(target.variables)
  local function meet(field)
    local variable = not field.members and by_name[resolve(field.name)]
    if not variable then return end
    local is_texture = field.scalar == "opaque"
    local ok = is_texture == (variable.texture ~= nil)
      and (is_texture or takes(field, #variable.numbers))
    fits[variable], misfit[variable] = fits[variable] or ok, misfit[variable] or field
  end
  for _, placed in ipairs((layout.resources(built))) do
    local resource = placed.resource
    if resource.field.scalar == "opaque" then meet(resource.field) end
    for _, member in ipairs(resource.kind == "uniform_block" and resource.field.members or {}) do
      meet(member)
    end
  end
  for _, variable in ipairs(target.variables) do
    local field = misfit[variable]
    if field and not fits[variable] then
      local has = variable.texture and "is a texture"
        or "has " .. wording.counted(#variable.numbers, "number")
      local length = field.array_length > 0 and ("[%d]"):format(field.array_length) or ""
      local message = "the variable '%s' %s, but the shader declares %s %s%s"
      log:error(variable.place, message:format(variable.name, has, field.type, field.name, length))
    end
  end
end

---@param plan lfx.BuildPlan
---@return table<string, lfx.Shelf>
local function shelves_of(plan)
  local shelves = {}
  for _, recipe in ipairs(plan.recipes) do
    shelves[recipe.name] = {}
    for _, target in ipairs(plan.extras[recipe.name].forwarding) do
      local built = { name = target.name, keys = target.keys, nodes = {}, allowed = 1 }
      built.techniques = {}
      shelves[recipe.name][target.name] = { target = target, built = built }
    end
  end
  for _, order in ipairs(plan.orders) do
    local item = order.built and { target = order.target, built = order.built }
    shelves[order.recipe.name][order.target.name] = item
  end
  return shelves
end

--- Builds the named effects for other platforms. Gives their plan, and how often glslang ran.
---@alias lfx.BuildElsewhere
---| fun(platforms: string[], names: table<string, true>): lfx.BuildPlan?, integer

--- Completes the built effects of a plan with what depends on other effects and platforms.
---@param plan lfx.BuildPlan
---@param build_elsewhere lfx.BuildElsewhere
---@param log lfx.Log
---@return integer compilations
function engine.complete(plan, build_elsewhere, log)
  local shelves, compilations = shelves_of(plan), 0
  local list_names
  list_names, plan.names_read = declared.lister()
  for _, shelf in pairs(shelves) do
    for _, item in pairs(shelf) do
      item.built.declared_uniforms, item.mentioned = list_names(item.target)
    end
  end
  promise.settle(shelves, plan.project.platforms, function(platforms, names)
    local other
    other, compilations = build_elsewhere(platforms, names)
    return other and shelves_of(other) or {}
  end, log)
  for platform, shelf in tables.sorted(shelves) do
    local extras = plan.extras[platform]
    extras.builts = {}
    for _, item in tables.sorted(shelf) do
      local target, built = item.target, item.built
      built.variables, built.ties, built.fallback = target.variables, target.ties, target.fallback
      if target.variables[1] then
        check_variables(target, built, log:about({ effect = built.name }))
      end
      table.insert(extras.builts, built)
    end
    misspelt.check(shelf, extras.setups, log)
  end
  for _, order in ipairs(plan.orders) do
    if order.built and order.built.lights > 0 then order.counts.lights = order.built.lights end
  end
  return compilations
end

return engine
