--- Adds to a built effect what the runtime's layers for engines need.
local declared = require("luafx.engine.declared")
local layout = require("luafx.bundle.layout")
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
    if resource.kind == "sampler" then meet(resource.field) end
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

--- Builds some effects for platforms that were not asked for, only to learn what they can do.
--- Their faults are for the builds of those platforms to report.
---@param options lfx.EffectOptions
---@param cache lfx.Cache?
---@param platforms string[]
---@param names table<string, true>
---@return table<string, lfx.Shelf>
---@return integer compilations
local function try_elsewhere(options, cache, platforms, names)
  local quiet, orders = require("luafx.log").new(), {}
  options = tables.merged(options, { platforms = platforms })
  options.progress, options.on_linked, options.on_finished = nil, nil, nil
  local plan = require("luafx.pipeline").plan(options, quiet)
  if not plan then return {}, 0 end
  local setting = cache and require("luafx.cache.setting").new(cache, plan, options)
  options.cached = setting and require("luafx.cache.orders").new(setting)
  for _, recipe in ipairs(plan.recipes) do
    local by_name = {}
    for _, target in ipairs(plan.extras[recipe.name].targets) do
      by_name[target.name] = target
    end
    for _, first in ipairs(tables.sorted_keys(names)) do
      local name = first
      while by_name[name] do
        names = names[name] and names or tables.merged(names, { [name] = true })
        name = by_name[name].fallback
      end
    end
  end
  for _, order in ipairs(plan.orders) do
    orders[#orders + 1] = names[order.target.name] and order or nil
  end
  local compilations = require("luafx.pipeline.effects").build(orders, quiet, options)
  return shelves_of(plan), compilations
end

--- Completes the built effects of a plan with what depends on other effects and platforms.
---@param plan lfx.BuildPlan
---@param options lfx.EffectOptions
---@param cache lfx.Cache?
---@param log lfx.Log
---@return integer compilations
function engine.complete(plan, options, cache, log)
  local shelves, compilations = shelves_of(plan), 0
  local list_uniforms = declared.lister()
  promise.settle(shelves, plan.project.platforms, function(platforms, names)
    local others
    others, compilations = try_elsewhere(options, cache, platforms, names)
    return others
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
      built.declared_uniforms = list_uniforms(target)
      table.insert(extras.builts, built)
    end
  end
  for _, order in ipairs(plan.orders) do
    if order.built and order.built.lights > 0 then order.counts.lights = order.built.lights end
  end
  return compilations
end

return engine
