--- A full build, step by step: from an open plan to the files that each platform wants written.
local budget = require("luafx.pipeline.budget")
local cached_orders = require("luafx.cache.orders")
local clip_space = require("luafx.project.clip_space")
local effects = require("luafx.pipeline.effects")
local elsewhere = require("luafx.pipeline.elsewhere")
local engine = require("luafx.engine")
local header = require("luafx.bundle.header")
local journal = require("luafx.files.journal")
local outputs = require("luafx.pipeline.outputs")
local plans = require("luafx.pipeline.plans")
local shards = require("luafx.pipeline.shards")
local tables = require("luafx.util.tables")

local steps = {}

--- Runs the effect files.
---@param run lfx.Run
local function plan_orders(run)
  local plan, options = run.plan, run.options
  plans.add_orders(plan, options, run.log)
  clip_space.check(plan.project, plan.orders, run.log)
  if options.shard then plan.orders = shards.pick(plan.orders, options.shard) end
  run.fixed = tables.merged(run.inputs)
end

--- Searches, compiles and translates each order, or takes it from the cache.
---@param run lfx.Run
---@return lfx.EffectOptions
local function build_orders(run)
  local cached = run.setting and cached_orders.new(run.setting)
  local options = tables.merged(run.options, { slots = run.plan.project.slots, cached = cached })
  run.compilations = run.compilations + effects.build(run.plan.orders, run.log, options)
  journal.add(run.fixed, cached and cached.finish_inputs or {})
  return options
end

--- Adds what depends on other effects and platforms.
---@param run lfx.Run
---@param options lfx.EffectOptions
local function complete_effects(run, options)
  local build_elsewhere = elsewhere.builder(plans.make, options, run.setting and run.setting.cache)
  local compilations = engine.complete(run.plan, function(...)
    local _ <close> = journal.keep_too({}, run.fixed)
    run.has_looked_elsewhere = true
    return build_elsewhere(...)
  end, run.log)
  run.compilations = run.compilations + compilations
end

--- Makes the header and each platform's files, and holds those to their budgets.
---@param run lfx.Run
---@return lfx.File[][]
local function make_files(run)
  local plan, options, log, wanted = run.plan, run.options, run.log, {}
  if options.header and not log:failed() then
    run.header = header.text(plan, options.header, log)
  end
  for i, recipe in ipairs(plan.recipes) do
    wanted[i] = not log:failed() and outputs.of(plan, recipe, options, log)
  end
  for i, recipe in ipairs(log:failed() and {} or plan.recipes) do
    budget.check(plan, recipe, wanted[i], log)
  end
  return wanted
end

---@param run lfx.Run
---@return lfx.File[][] wanted for each recipe; none for a shard, which only fills the cache
function steps.run(run)
  local _ <close> = journal.keep(run.inputs)
  plan_orders(run)
  local options = build_orders(run)
  if run.options.shard then return {} end
  complete_effects(run, options)
  return make_files(run)
end

return steps
