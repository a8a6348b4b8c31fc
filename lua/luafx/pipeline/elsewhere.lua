--- Builds some effects for platforms that were not asked for, only to learn how many lights they
--- can draw there. Their faults are for the builds of those platforms to report.
local cached_orders = require("luafx.cache.orders")
local effects = require("luafx.pipeline.effects")
local logs = require("luafx.log")
local settings = require("luafx.cache.setting")
local tables = require("luafx.util.tables")

local elsewhere = {}

---@param plan lfx.BuildPlan
---@param names table<string, true>
---@return table<string, true>
local function with_fallbacks(plan, names)
  local all = {}
  for _, recipe in ipairs(plan.recipes) do
    local by_name = {}
    for _, target in ipairs(plan.extras[recipe.name].targets) do
      by_name[target.name] = target
    end
    for first in pairs(names) do
      local target = by_name[first]
      while target do
        all[target.name], target = true, by_name[target.fallback]
      end
    end
  end
  return all
end

---@param make_plan fun(options: lfx.BuildOptions, log: lfx.Log): lfx.BuildPlan?
---@param given lfx.EffectOptions
---@param cache lfx.Cache?
---@return lfx.BuildElsewhere
function elsewhere.builder(make_plan, given, cache)
  return function(platforms, names)
    local quiet, orders = logs.new(), {}
    local options = tables.merged(given, { platforms = platforms })
    options.progress, options.on_linked, options.on_finished = nil, nil, nil
    local plan = make_plan(options, quiet)
    if not plan then return nil, 0 end
    for _, recipe in ipairs(plan.recipes) do
      recipe.finish = nil
    end
    options.cached = cache and cached_orders.new(settings.new(cache, plan, options))
    names = with_fallbacks(plan, names)
    for _, order in ipairs(plan.orders) do
      orders[#orders + 1] = names[order.target.name] and order or nil
    end
    return plan, effects.build(orders, quiet, options)
  end
end

return elsewhere
