--- What `luafx build` does: from a path to the files that each platform's recipe writes.
--- A build with nothing to do must be quick, so the later steps are loaded when they are reached.
local builds = require("luafx.cache.builds")
local delivery = require("luafx.pipeline.delivery")
local journal = require("luafx.files.journal")
local system = require("luafx.core.system")
local tables = require("luafx.util.tables")
local tracking = require("luafx.script.tracking")

local build = {}

---@class lfx.BuildOptions: lfx.Threads
---@field path string? a project's folder or one effect file; by default this folder
---@field platforms string[]? by default the project's
---@field include_dirs string[]? searched before the project's
---@field output string?
---@field optimize boolean?
---@field share boolean? false compiles every variant directly
---@field set table<string, string[]>? for some keys, the only values to build, as they are typed
---@field cache (string|false)? a folder, or false for none
---@field cache_limit integer? in bytes
---@field depfile string?
---@field stamp string? a file to touch after a good build, and the depfile's only target
---@field header string? the path of a C header to write
---@field alone boolean? leaves out the fallbacks that the path does not cover
---@field werror boolean?
---@field shard lfx.Shard? builds only into the cache
---@field inputs lfx.Answers? gets what the build reads, even if it fails

---@class lfx.BuildPlan
---@field project lfx.Project
---@field recipes lfx.Recipe[]
---@field orders lfx.Order[] by effect, then by platform
---@field output string
---@field extras table<string, lfx.Extras> by platform
---@field names_read lfx.NamesRead? once its effects are complete
---@field opening lfx.Answers what the project file and the recipes read

---@class lfx.Output
---@field path string
---@field bytes integer
---@field changed boolean

---@class lfx.PlatformResult
---@field name string
---@field effects table<string, lfx.EffectCounts>
---@field outputs lfx.Output[]

---@class lfx.BuildResult
---@field compilations integer how often glslang ran
---@field seconds number?
---@field platforms lfx.PlatformResult[]
---@field was_up_to_date boolean?

--- Runs the project file and the recipes. The plan has no orders yet.
---@param options lfx.BuildOptions
---@param log lfx.Log
---@return lfx.BuildPlan?
local function open(options, log)
  local opening = {}
  local _ <close> = journal.keep_too(opening)
  local project = require("luafx.project").open(options.path or ".", log, options.include_dirs)
  if not project then return nil end
  local recipes, seen = {}, {}
  local named = options.platforms and options.platforms[1] and options.platforms
  for _, name in ipairs(named or project.platforms) do
    local recipe = require("luafx.project.recipe").load(project, name, log)
    if recipe and not seen[recipe.name] then
      table.insert(recipes, recipe)
      seen[recipe.name] = true
    end
  end
  local output = (options.output or project.output):gsub("(.)/+$", "%1")
  local plan = { project = project, recipes = recipes, output = output, opening = opening }
  plan.orders, plan.extras = {}, {}
  return plan
end

---@param plan lfx.BuildPlan
---@param options lfx.BuildOptions
---@param log lfx.Log
local function add_orders(plan, options, log)
  local given = { set = options.set, with_fallbacks = not options.alone }
  local targets, extras =
    require("luafx.project.targets").load(plan.project, plan.recipes, log, given)
  local by_effect, orders = {}, plan.orders
  plan.extras = extras
  for _, recipe in ipairs(plan.recipes) do
    for _, target in ipairs(targets[recipe.name]) do
      by_effect[target.name] = by_effect[target.name] or {}
      table.insert(by_effect[target.name], { target = target, recipe = recipe })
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
function build.plan(options, log)
  local plan = open(options, log)
  if plan then add_orders(plan, options, log) end
  return plan
end

--- One run of `build.run`.
---@class lfx.Run
---@field plan lfx.BuildPlan
---@field options lfx.BuildOptions
---@field log lfx.Log
---@field inputs lfx.Answers what was read after the plan's `opening`
---@field fixed lfx.Answers those of the inputs that were not read as an order's sources
---@field compilations integer
---@field setting lfx.CacheSetting?
---@field header string? the text for `options.header`

--- Builds the orders and, unless this is a shard, gives each platform's files.
---@param run lfx.Run
---@return lfx.File[][]
local function make(run)
  local plan, options, log, wanted = run.plan, run.options, run.log, {}
  local _ <close> = journal.keep(run.inputs)
  add_orders(plan, options, log)
  run.fixed = tables.merged(run.inputs)
  require("luafx.project.clip_space").check(plan.project, plan.orders, log)
  if options.shard then
    plan.orders = require("luafx.pipeline.shards").pick(plan.orders, options.shard)
  end
  local cached = run.setting and require("luafx.cache.orders").new(run.setting)
  local effect_options = tables.merged(options, { slots = plan.project.slots, cached = cached })
  local compilations = require("luafx.pipeline.effects").build(plan.orders, log, effect_options)
  run.compilations = run.compilations + compilations
  if options.shard then return wanted end
  journal.add(run.fixed, cached and cached.finish_inputs or {})
  local cache = run.setting and run.setting.cache
  local elsewhere = require("luafx.pipeline.elsewhere").builder(build.plan, effect_options, cache)
  compilations = require("luafx.engine").complete(plan, function(...)
    local _ <close> = journal.keep_too({}, run.fixed)
    return elsewhere(...)
  end, log)
  run.compilations = run.compilations + compilations
  if options.header and not log:failed() then
    run.header = require("luafx.bundle.header").text(plan, options.header, log)
  end
  for i, recipe in ipairs(plan.recipes) do
    wanted[i] = not log:failed()
      and require("luafx.pipeline.outputs").of(plan, recipe, options, log)
  end
  for i, recipe in ipairs(log:failed() and {} or plan.recipes) do
    require("luafx.pipeline.budget").check(plan, recipe, wanted[i], log)
  end
  return wanted
end

---@param plan lfx.BuildPlan
---@return lfx.PlatformResult[] with no outputs yet
local function results_of(plan)
  local platforms = {}
  for i, recipe in ipairs(plan.recipes) do
    platforms[i] = { name = recipe.name, effects = {} }
    for _, order in ipairs(plan.orders) do
      if order.recipe == recipe then platforms[i].effects[order.target.name] = order.counts end
    end
  end
  return platforms
end

--- The last word on warnings, and then the files, which become the platforms' outputs.
---@param run lfx.Run
---@param wanted lfx.File[][]
---@param platforms lfx.PlatformResult[]
---@return lfx.File[]? written
local function deliver(run, wanted, platforms)
  if run.options.werror then run.log:harden() end
  local written = not run.log:failed() and delivery.deliver(run, wanted) or nil
  for i, platform in ipairs(written and platforms or {}) do
    local before = platform.outputs
    platform.outputs = {}
    for position, file in ipairs(wanted[i] or {}) do
      local bytes = file.bytes and #file.bytes or before[position].bytes
      platform.outputs[position] =
        { path = file.path, bytes = bytes, changed = file.changed or false }
    end
  end
  return written
end

---@param platforms lfx.PlatformResult[]
---@return lfx.File[][] without their bytes
local function files_of(platforms)
  local wanted = {}
  for index, platform in ipairs(platforms) do
    wanted[index] = {}
    for position, output in ipairs(platform.outputs) do
      wanted[index][position] = { path = output.path, role = "an output of " .. platform.name }
    end
  end
  return wanted
end

---@param run lfx.Run
---@param key string? of the build's record
---@return lfx.BuildResult?
local function build_in_full(run, key)
  local plan, wanted = run.plan, make(run)
  local platforms = results_of(plan)
  local written = deliver(run, wanted, platforms)
  local record = written and key and builds.start_record(plan, run.inputs)
  if written and key and record then
    record.platforms, record.header, record.warnings = platforms, run.header, run.log.items
    record.patch = require("luafx.pipeline.patch").prepare(run.setting, plan, run.fixed)
    builds.keep(run.setting, key, record, written)
  end
  return written and { platforms = platforms }
end

--- Does as little as the last build's record allows: nothing, a patch, or all.
---@param run lfx.Run
---@return lfx.BuildResult?
local function bring_up_to_date(run)
  local plan, log, setting = run.plan, run.log, run.setting
  local may_recall = not run.options.shard and not log:failed()
  local key = setting and may_recall and builds.key(setting, plan, run.options, log) or nil
  local record = setting and key and builds.find(setting, key, plan)
  if not (setting and key and record) then return build_in_full(run, key) end
  local changes = journal.changes(record.inputs)
  local is_up_to_date = not next(changes)
  local wanted = is_up_to_date and files_of(record.platforms)
    or record.patch and require("luafx.pipeline.patch").apply(run, record, changes)
  if not wanted then return build_in_full(run, key) end
  run.inputs, run.header = record.inputs, record.header
  for _, warning in ipairs(record.warnings) do
    log:add(warning)
  end
  local written = deliver(run, wanted, record.platforms)
  if written and not is_up_to_date then builds.keep(setting, key, record, written) end
  return written and { platforms = record.platforms, was_up_to_date = is_up_to_date or nil }
end

--- A build does without a cache that it cannot write, but a shard has no other result.
---@param cache lfx.Cache
---@param is_shard boolean
---@param log lfx.Log
local function close_cache(cache, is_shard, log)
  cache:trim_if_due()
  if not cache.problem then return end
  local place, message = { file = cache.folder }, "cannot write to the cache: " .. cache.problem
  if is_shard then return log:error(place, message) end
  log:warn("cache", place, message, "name another folder with --cache, or pass --no-cache")
end

--- Nothing is written unless every effect builds for every platform.
---@param options lfx.BuildOptions
---@param log lfx.Log
---@return lfx.BuildResult?
function build.run(options, log)
  local started = system.clock()
  local _ <close> = tracking.start()
  local _ <close> = journal.keep_too(options.inputs or {})
  local plan = open(options, log)
  if not plan then return nil end
  local run = { plan = plan, options = options, log = log, inputs = {}, compilations = 0 }
  local outer = journal.current() --[[@as lfx.Answers]]
  local _ <close> = setmetatable({}, {
    __close = function()
      journal.add(outer, run.inputs)
    end,
  })
  local _ <close> = journal.keep(nil)
  local cache = options.cache ~= false
    and require("luafx.cache").open(plan.project.root, options, log)
  run.setting = cache and require("luafx.cache.setting").new(cache, plan, options) or nil
  local result = bring_up_to_date(run)
  if cache then close_cache(cache, options.shard ~= nil, log) end
  if not result or log:failed() then return nil end
  result.compilations, result.seconds = run.compilations, system.clock() - started
  return result
end

return build
