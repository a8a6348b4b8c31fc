--- From a path to a plan: the project, its recipes, and an order for each effect on each platform.
local journal = require("luafx.files.journal")
local paths = require("luafx.util.paths")
local project_recipes = require("luafx.project.recipe")
local project_targets = require("luafx.project.targets")
local projects = require("luafx.project")
local tables = require("luafx.util.tables")

local plans = {}

--- Runs the project file and the recipes. The plan has no orders yet.
---@param options lfx.BuildOptions
---@param log lfx.Log
---@return lfx.BuildPlan?
function plans.open(options, log)
  local opening = {}
  local _ <close> = journal.keep_too(opening)
  local project = projects.open(options.path or ".", log, options.include_dirs)
  if not project then return nil end
  local recipes, seen = {}, {}
  local named = options.platforms and options.platforms[1] and options.platforms
  for _, name in ipairs(named or project.platforms) do
    local recipe = project_recipes.load(project, name, log)
    if recipe and not seen[recipe.name] then
      table.insert(recipes, recipe)
      seen[recipe.name] = true
    end
  end
  local output = paths.trimmed(options.output or project.output)
  if output == paths.split(output) then output = output .. "." end -- "/NAME" is added to it
  local plan = { project = project, recipes = recipes, output = output, opening = opening }
  plan.orders, plan.extras = {}, {}
  return plan
end

---@param plan lfx.BuildPlan
---@param options lfx.BuildOptions
---@param log lfx.Log
function plans.add_orders(plan, options, log)
  local given = { set = options.set, with_fallbacks = not options.alone }
  local targets, extras = project_targets.load(plan.project, plan.recipes, log, given)
  local by_effect, orders = {}, plan.orders
  plan.extras = extras
  for _, recipe in ipairs(plan.recipes) do
    for _, target in ipairs(targets[recipe.name]) do
      by_effect[target.name] = by_effect[target.name] or {}
      table.insert(
        by_effect[target.name],
        { target = target, recipe = recipe, retarget = extras[recipe.name].retargets[target] }
      )
    end
  end
  for _, own in tables.sorted(by_effect) do
    table.move(own, 1, #own, #orders + 1, orders)
  end
  if not orders[1] and not log:failed() then
    local help = "a recipe's exclude, or the Needs of every technique, leaves them all out"
    log:error({ file = options.path or "." }, "there is no effect to build here", help)
  end
end

--- Reads the project, its recipes and its effects. Faulty effects are left out.
---@param options lfx.BuildOptions
---@param log lfx.Log
---@return lfx.BuildPlan?
function plans.make(options, log)
  local plan = plans.open(options, log)
  if plan then plans.add_orders(plan, options, log) end
  return plan
end

return plans
