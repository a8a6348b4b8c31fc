--- What `luafx build` does: from a path to the files that each platform's recipe writes.
--- A build with nothing to do must be quick, so the later steps are loaded when they are reached.
local builds = require("luafx.cache.builds")
local cached_domains = require("luafx.cache.domains")
local caches = require("luafx.cache")
local delivery = require("luafx.pipeline.delivery")
local journal = require("luafx.files.journal")
local plans = require("luafx.pipeline.plans")
local settings = require("luafx.cache.setting")
local system = require("luafx.core.system")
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
---@field depfile_format ("make"|"msbuild")?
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

build.plan = plans.make

--- One run of `build.run`.
---@class lfx.Run
---@field plan lfx.BuildPlan
---@field options lfx.BuildOptions
---@field log lfx.Log
---@field inputs lfx.Answers what was read after the plan's `opening`
---@field fixed lfx.Answers those of the inputs that were not read as an order's sources
---@field compilations integer
---@field domains lfx.DomainCalls
---@field has_looked_elsewhere boolean? at other platforms, whose calls of domains are not noted
---@field setting lfx.CacheSetting?
---@field header string? the text for `options.header`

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
  local plan, wanted = run.plan, require("luafx.pipeline.steps").run(run) -- on demand
  local platforms = results_of(plan)
  local written = deliver(run, wanted, platforms)
  local is_known = not (run.has_looked_elsewhere and run.domains:has_functions())
  local record = written and key and is_known and builds.start_record(plan, run.inputs)
  if written and key and record then
    record.platforms, record.header, record.warnings = platforms, run.header, run.log.items
    local patch = require("luafx.pipeline.patch") -- on demand
    record.patch = patch.prepare(run.setting, plan, run.fixed)
    record.domain_calls = run.domains.made
    builds.keep(run.setting, key, record, written)
  end
  return written and { platforms = platforms }
end

---@param run lfx.Run
---@param record lfx.BuildRecord
---@return boolean
local function domains_hold(run, record)
  local _ <close> = journal.keep(run.inputs)
  return run.domains:repeat_all(record.domain_calls)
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
  local wanted = is_up_to_date and files_of(record.platforms) or nil
  if record.patch and not wanted then
    wanted = require("luafx.pipeline.patch").apply(run, record, changes) -- on demand
  end
  if not (wanted and domains_hold(run, record)) then return build_in_full(run, key) end
  journal.add(record.inputs, run.inputs)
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
  local plan = plans.open(options, log)
  if not plan then return nil end
  local run = { plan = plan, options = options, log = log, inputs = {}, compilations = 0 }
  local outer = journal.current() --[[@as lfx.Answers]]
  local _ <close> = setmetatable({}, {
    __close = function()
      journal.add(outer, run.inputs)
    end,
  })
  local _ <close> = journal.keep(nil)
  local cache = options.cache ~= false and caches.open(plan.project.root, options, log)
  run.setting = cache and settings.new(cache, plan, options) or nil
  run.domains = cached_domains.listen(plan)
  local result = bring_up_to_date(run)
  if cache then close_cache(cache, options.shard ~= nil, log) end
  if not result or log:failed() then return nil end
  result.compilations, result.seconds = run.compilations, system.clock() - started
  return result
end

return build
