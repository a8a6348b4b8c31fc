--- Builds a project in memory, and gathers all that `luafx report` shows.
local PAGE = require("luafx.report.page.page.html")
local STYLE = require("luafx.report.page.page.css")
local against = require("luafx.report.against")
local budget = require("luafx.pipeline.budget")
local build = require("luafx.pipeline")
local bundle_files = require("luafx.bundle.file")
local bundles = require("luafx.bundle")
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
local variants = require("luafx.report.variants")

local report = {}

---@class lfx.ReportOptions: lfx.BuildOptions
---@field against string? the path of an older bundle
---@field previews boolean?

---@class lfx.ReportedEffect
---@field name string
---@field explanation lfx.Explanation? on one platform, like the three below
---@field budget table<string, integer>?
---@field code table? as luafx.report.variants gives it
---@field change lfx.Change?
---@field sizes { platform: string, variants: integer, bytes: integer }[]
---@field preview string? a data URL

---@class lfx.Report
---@field title string
---@field effects lfx.ReportedEffect[] by name
---@field platforms { name: string, variants: integer, bytes: integer }[]
---@field against table? the old bundle's name, platform, bytes and variants, and `removed` effects
---@field messages string the diagnostics, as they are printed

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
---@param order lfx.Order
---@return lfx.Explanation?
local function explain_unbuilt(order)
  local search = searches.run({ order.target }, logs.new(), { past_limit = true })[1]
  local _ <close> = search.job
  return search.shaders[1] and explain.search(search) or nil
end

--- Each effect is shown in full on the first platform that has it.
---@param plan lfx.BuildPlan
---@param options lfx.ReportOptions
---@param old lfx.Bundle?
---@param log lfx.Log
---@return lfx.ReportedEffect[]
local function build_effects(plan, options, old, log)
  local effects, shown_as = {}, {}
  for _, order in ipairs(plan.orders) do
    if not effects[1] or effects[#effects].name ~= order.target.name then
      shown_as[order] = { name = order.target.name, sizes = {} }
      table.insert(effects, shown_as[order])
    end
  end
  pipeline_effects.build(plan.orders, log, {
    slots = plan.project.slots,
    jobs = options.jobs,
    progress = options.progress,
    optimize = options.optimize,
    on_finished = function(order, stages)
      local effect = shown_as[order]
      if not effect then return end
      effect.explanation = explain.search(stages[1].search, { order = order, stages = stages })
      effect.code = variants.of(order, stages)
      effect.change = old and old:platform() == order.recipe.name and against.change(old, stages)
        or nil
    end,
  })
  local others = { path = options.path, slots = plan.project.slots }
  engine.complete(plan, elsewhere.builder(build.plan, others), log)
  local effect
  for _, order in ipairs(plan.orders) do
    effect = shown_as[order] or effect
    if shown_as[order] then
      effect.explanation, effect.budget =
        effect.explanation or explain_unbuilt(order), json.object()
      for what, allowed in pairs(order.target.budget or {}) do
        effect.budget[what] = allowed.most
      end
    end
    if order.built then
      local size = { platform = order.recipe.name, variants = budget.variants_of(order) }
      size.bytes = budget.bytes_of(order.built, order.recipe)
      table.insert(effect.sizes, size)
      if shown_as[order] then effect.explanation.bytes = size.bytes end
    end
  end
  return effects
end

---@param plan lfx.BuildPlan
---@param recipe lfx.Recipe
---@return { name: string, variants: integer, bytes: integer }
local function totals_of(plan, recipe)
  local extras, count = plan.extras[recipe.name], 0
  for _, order in ipairs(plan.orders) do
    if order.recipe == recipe and order.built then count = count + budget.variants_of(order) end
  end
  local header = { platform = recipe.name, language = recipe.language, setups = extras.setups }
  local bytes = #bundles.encode(extras.builts, header)
  return {
    name = recipe.name,
    variants = count,
    bytes = bytes,
    has_own_format = not not recipe.write,
  }
end

---@param plan lfx.BuildPlan
---@param old lfx.Bundle
---@param path string
---@return table
local function summary_of_old(plan, old, path)
  local summary = { name = paths.name(path), platform = old:platform(), removed = {} }
  summary.bytes, summary.variants = #files.read_bytes(path), 0
  local is_kept = {}
  for _, order in ipairs(plan.orders) do
    if order.recipe.name == old:platform() then is_kept[order.target.name] = true end
  end
  for _, name in ipairs(old:effects()) do
    local count = against.count(assert(old:tables(name)))
    summary.variants = summary.variants + count
    if count > 0 and not is_kept[name] then
      table.insert(summary.removed, { name = name, variants = count })
    end
  end
  return summary
end

--- The page may be published, so it names files from the project's root.
---@param effects lfx.ReportedEffect[]
---@param root string
local function shorten_paths(effects, root)
  for _, effect in ipairs(effects) do
    local whole = effect.explanation
    for _, key in ipairs(whole and whole.keys or {}) do
      for _, reading in ipairs(key.readings) do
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
  if not (plan and plan.orders[1]) then return nil end
  options = tables.merged(options, { optimize = options.optimize or old and old:is_optimized() })
  local root = plan.project.root
  local result = { effects = build_effects(plan, options, old, log), platforms = {} }
  result.title = paths.name(files.real_path(root) or root)
  for i, recipe in ipairs(plan.recipes) do
    result.platforms[i] = totals_of(plan, recipe)
  end
  result.against = old and summary_of_old(plan, old, options.against)
  if options.previews then previews.add(result.effects, options.include_dirs) end
  shorten_paths(result.effects, root)
  result.messages = diagnostics.format(log.items)
  if root ~= "." then result.messages = result.messages:gsub(root:gsub("%p", "%%%0") .. "/", "") end
  return result
end

--- One page that needs nothing else.
---@param gathered lfx.Report
---@return string
function report.page(gathered)
  -- With no "<" in it, no text of the user's can end the script element that holds the data.
  local data = json.encode(gathered):gsub("\n%s*", ""):gsub("<", "\\u003c")
  local scripts = {}
  for i, name in ipairs({ "dom", "variants", "browser", "page" }) do
    scripts[i] = require("luafx.report.page." .. name .. ".js")
  end
  local parts = { data = data, script = table.concat(scripts, "\n") }
  parts.style = STYLE
  return (PAGE:gsub("/%* (%l+) %*/", parts))
end

return report
