--- Builds a project in memory, and gathers all that `luafx report` shows.
local against = require("luafx.report.against")
local budget = require("luafx.pipeline.budget")
local build = require("luafx.pipeline")
local bundle_files = require("luafx.bundle.file")
local bundles = require("luafx.bundle")
local changes = require("luafx.report.changes")
local diagnostics = require("luafx.log.diagnostics")
local elsewhere = require("luafx.pipeline.elsewhere")
local engine = require("luafx.engine")
local explain = require("luafx.explain")
local files = require("luafx.core.files")
local json = require("luafx.util.json")
local logs = require("luafx.log")
local paths = require("luafx.util.paths")
local pipeline_effects = require("luafx.pipeline.effects")
local previews = require("luafx.report.previews")
local projects = require("luafx.project")
local searches = require("luafx.search")
local tables = require("luafx.util.tables")
local texts = require("luafx.report.texts")
local variants = require("luafx.report.variants")

local report = {}

--- Of a line of source that reads a key.
local WIDEST = 200

---@class lfx.ReportOptions: lfx.BuildOptions
---@field against string? the path of an older bundle
---@field previews boolean?

--- One effect on one platform. It has only `platform` if it does not build there.
---@class lfx.ReportedBuild
---@field platform string
---@field variants integer?
---@field bytes integer? in a bundle of its own
---@field code table? as luafx.report.variants gives it

---@class lfx.ReportedEffect
---@field name string
---@field explanation lfx.Explanation? on the first platform that has it, like `budget`
---@field budget table<string, integer>?
---@field builds lfx.ReportedBuild[] in the order of the platforms
---@field preview string? a data URL

---@class lfx.ReportedPlatform
---@field name string
---@field variants integer
---@field bytes integer
---@field broken integer how many effects those two leave out
---@field has_own_format boolean

---@class lfx.Report
---@field title string
---@field effects lfx.ReportedEffect[] by name
---@field platforms lfx.ReportedPlatform[]
---@field against lfx.Comparison?
---@field messages string the diagnostics, as they are printed
---@field texts string[] those that `code` has the numbers of

--- What is taken from an order while its search is open.
---@class lfx.Taken
---@field code table
---@field explanation lfx.Explanation?
---@field match lfx.Match?

--- The older bundle's platform is built too, and comes first.
---@param options lfx.ReportOptions
---@param old lfx.Bundle?
---@param log lfx.Log
---@return lfx.BuildPlan?
local function plan_of(options, old, log)
  local names = options.platforms or {}
  if old and not names[1] then
    local project = projects.open(options.path, log)
    if not project then return nil end
    names = project.platforms
  end
  local first = old and old:platform()
  for _, name in ipairs(names) do
    if name:find("%.lua$") and paths.stem(name) == first then first = name end
  end
  local platforms = tables.joined({ first }, names)
  return build.plan(
    { path = options.path, platforms = platforms, include_dirs = options.include_dirs },
    log
  )
end

--- An effect that does not build still has keys to explain, above all if it is past its Limit.
--- A fault in the search hides variants, so then its figures would mislead.
---@param order lfx.Order
---@return lfx.Explanation?
local function explain_unbuilt(order)
  local search = searches.run({ order.target }, logs.new(), { past_limit = true })[1]
  local _ <close> = search.job
  return not search.failed and search.shaders[1] and explain.search(search) or nil
end

--- An order that has an error of any kind is left out of the result.
---@param plan lfx.BuildPlan
---@param options lfx.ReportOptions
---@param old lfx.Bundle?
---@param shared lfx.Texts
---@param log lfx.Log
---@return table<lfx.Order, lfx.Taken>
local function build_orders(plan, options, old, shared, log)
  local first, taken = {}, {}
  for _, order in ipairs(plan.orders) do
    first[order.target.name] = first[order.target.name] or order
  end
  pipeline_effects.build(plan.orders, log, {
    slots = plan.project.slots,
    jobs = options.jobs,
    progress = options.progress,
    optimize = options.optimize or old and old:is_optimized(),
    share = not old or old:is_shared(),
    count_all = true,
    on_finished = function(order, stages)
      local name, compiled = order.target.name, { order = order, stages = stages }
      local before = old and old:platform() == order.recipe.name and old:tables(name)
      taken[order] = {
        code = variants.of(order, stages, shared),
        explanation = first[name] == order and explain.search(stages[1].search, compiled) or nil,
        match = before and against.match(before, stages) or nil,
      }
    end,
  })
  local others, heard = { path = options.path, slots = plan.project.slots }, {}
  engine.complete(plan, elsewhere.builder(build.plan, others), log:overheard(heard))
  for _, d in ipairs(heard) do
    for _, order in ipairs(d.severity == "error" and plan.orders or {}) do
      local is_here = (d.platform or order.recipe.name) == order.recipe.name
      if is_here and d.effect == order.target.name then taken[order] = nil end
    end
  end
  return taken
end

---@param effect lfx.ReportedEffect
---@param order lfx.Order
---@param taken lfx.Taken?
local function add_build(effect, order, taken)
  local own = { platform = order.recipe.name }
  table.insert(effect.builds, own)
  if taken then
    own.variants, own.bytes = budget.variants_of(order), budget.bytes_of(order.built, order.recipe)
    own.code = taken.code
  end
  if effect.budget then return end
  effect.explanation = taken and taken.explanation or explain_unbuilt(order)
  if effect.explanation then effect.explanation.bytes = own.bytes end
  effect.budget = json.object()
  for what, allowed in pairs(order.target.budget or {}) do
    effect.budget[what] = allowed.most
  end
end

--- With those whose files have faults, which have no orders.
---@param plan lfx.BuildPlan
---@param taken table<lfx.Order, lfx.Taken>
---@return lfx.ReportedEffect[]
local function effects_of(plan, taken)
  local by_name, list = {}, {}
  local function named(name)
    by_name[name] = by_name[name] or { name = name, builds = {} }
    return by_name[name]
  end
  for _, recipe in ipairs(plan.recipes) do
    for name in pairs(plan.extras[recipe.name].faulty) do
      table.insert(named(name).builds, { platform = recipe.name })
    end
    for _, order in ipairs(plan.orders) do
      if order.recipe == recipe then add_build(named(order.target.name), order, taken[order]) end
    end
  end
  for _, effect in tables.sorted(by_name) do
    table.insert(list, effect)
  end
  return list
end

---@param plan lfx.BuildPlan
---@param recipe lfx.Recipe
---@param effects lfx.ReportedEffect[]
---@return lfx.ReportedPlatform
local function totals_of(plan, recipe, effects)
  local extras, totals = plan.extras[recipe.name], { name = recipe.name, variants = 0, broken = 0 }
  for _, effect in ipairs(effects) do
    for _, own in ipairs(effect.builds) do
      if own.platform == recipe.name then
        totals.variants = totals.variants + (own.variants or 0)
        totals.broken = totals.broken + (own.variants and 0 or 1)
      end
    end
  end
  local header = { platform = recipe.name, language = recipe.language, setups = extras.setups }
  totals.bytes, totals.has_own_format = #bundles.encode(extras.builts, header), recipe.write ~= nil
  return totals
end

---@param plan lfx.BuildPlan
---@param taken table<lfx.Order, lfx.Taken>
---@param result lfx.Report
---@param old lfx.Bundle
---@param path string
---@return lfx.Comparison
local function comparison_of(plan, taken, result, old, path)
  local by_name, platform = {}, old:platform()
  for order, own in pairs(taken) do
    if order.recipe.name == platform then
      by_name[order.target.name] = changes.of_built(old, order, own.match, own.code.stages)
    end
  end
  for _, effect in ipairs(result.effects) do
    if effect.builds[1].platform == platform and not by_name[effect.name] then
      local whole = effect.explanation
      local here = whole and whole.platform == platform and whole or nil
      by_name[effect.name] = changes.of_broken(old, effect.name, here)
    end
  end
  local bytes = { before = #files.read_bytes(path), after = result.platforms[1].bytes }
  local comparison = changes.summed(old, by_name, plan.project.is_whole and bytes or nil)
  comparison.name = paths.name(path)
  return comparison
end

--- Quotes the lines that read keys. The page may be published, so paths are made relative.
---@param effects lfx.ReportedEffect[]
---@param root string
local function finish_readings(effects, root)
  local sources = {}
  for _, effect in ipairs(effects) do
    local whole = effect.explanation
    for _, key in ipairs(whole and whole.keys or {}) do
      for _, reading in ipairs(key.readings) do
        local line = diagnostics.source_line(reading --[[@as lfx.Place]], sources)
        line = line and line:match("%S.*")
        reading.text = line and (#line > WIDEST and line:sub(1, WIDEST) .. "..." or line)
        reading.file = paths.below(root, reading.file) or reading.file
      end
    end
    if whole then whole.file = paths.below(root, whole.file) or whole.file end
  end
end

--- Faults are logged, and the report has whatever is sound.
---@param options lfx.ReportOptions
---@param log lfx.Log
---@return lfx.Report?
function report.gather(options, log)
  local old = options.against and bundle_files.open(options.against, log)
  local plan = not log:failed() and plan_of(options, old, log)
  local first = plan and plan.recipes[1]
  if not (plan and first and (plan.orders[1] or next(plan.extras[first.name].faulty))) then
    return nil
  end
  if old and first.name ~= old:platform() then return nil end -- its recipe's fault is logged
  local root, shared = plan.project.root, texts.new()
  local taken = build_orders(plan, options, old, shared, log)
  local result = { effects = effects_of(plan, taken), platforms = {}, texts = shared.list }
  result.title = paths.name(files.real_path(root) or root)
  for i, recipe in ipairs(plan.recipes) do
    result.platforms[i] = totals_of(plan, recipe, result.effects)
  end
  result.against = old and comparison_of(plan, taken, result, old, options.against)
  if options.previews then previews.add(result.effects, options.include_dirs) end
  finish_readings(result.effects, root)
  result.messages = diagnostics.format(log.items)
  if root ~= "." then result.messages = result.messages:gsub(root:gsub("%p", "%%%0") .. "/", "") end
  return result
end

return report
