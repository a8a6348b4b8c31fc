--- luafx build [PATH] [-p PLATFORM]... [-o DIR] [-j N] [-O] [--cache DIR | --no-cache] ...
local caches = require("luafx.cache")
local json = require("luafx.util.json")
local pipeline = require("luafx.pipeline")
local progress = require("luafx.log.progress")
local summary = require("luafx.pipeline.summary")

local build = { summary = "Build a bundle for each platform." }

---@param text string
---@return integer?
---@return string? problem
local function job_count(text)
  local count = math.tointeger(tonumber(text))
  if count and count >= 1 then return count end
  return nil, ("-j takes a whole number from 1, not '%s'"):format(text)
end

---@param args table
---@param _ string
---@param setting { key: string, value: string }
local function add_setting(args, _, setting)
  args.set = args.set or {}
  args.set[setting.key] = args.set[setting.key] or {}
  table.insert(args.set[setting.key], setting.value)
end

---@param command table
function build.declare_set(command)
  command
    :option("--set", "Build a key only at this value; may be repeated.")
    :argname("KEY=VALUE")
    :count("*")
    :init(false)
    :convert(function(text)
      local key, value = text:match("^([^=]+)=(.*)$")
      return key and { key = key, value = value }, ("--set takes KEY=VALUE, not '%s'"):format(text)
    end)
    :action(add_setting)
end

---@param command table
function build.declare_include_dirs(command)
  command
    :option(
      "-I --include-dir",
      "A folder of shaders and includes, as in include_dirs; may be repeated."
    )
    :argname("DIR")
    :count("*")
end

--- The arguments that `verify` has too.
---@param command table
function build.declare_inputs(command)
  command
    :argument("path", "A project's folder, or one effect file. By default this folder.")
    :args("?")
  command
    :option("-p --platform", "A platform; may be repeated. By default the project's.")
    :count("*")
  command
    :option("-o --output", "The output folder. By default out/ in the project's root.")
    :argname("DIR")
  command
    :option("-j --jobs", "How many threads. By default one a core.")
    :argname("N")
    :convert(job_count)
  build.declare_include_dirs(command)
  build.declare_set(command)
end

---@param command table
---@return table option --cache
function build.declare_cache(command)
  command
    :option("--cache-limit", "The cache's largest size, such as 500M. By default 1G.")
    :argname("SIZE")
    :convert(function(text)
      return caches.parse_size(text)
    end)
  return command
    :option("--cache", "The cache's folder. By default .luafx-cache/ in the project's root.")
    :argname("DIR")
end

--- The arguments that `watch` has too.
---@param command table
---@return table option --no-cache
function build.declare_building(command)
  build.declare_inputs(command)
  command:flag(
    "-O --optimize",
    "Inline calls, fold constants and drop dead code. Drivers do so anyway."
  )
  command:flag("--no-share", "Compile every variant directly.")
  local folder = build.declare_cache(command)
  local no_cache = command:flag("--no-cache", "Neither read nor write a cache.")
  command:mutex(folder, no_cache)
  command:option("--header", "Also write a C header of names, slots and structs."):argname("FILE")
  command:flag("--werror", "Treat warnings as errors.")
  command:flag("-q --quiet", "Print only warnings and errors.")
  command:flag("--json", "Print the summary as JSON.")
  return no_cache
end

---@param command table
function build.declare(command)
  local no_cache = build.declare_building(command)
  local depfile =
    command:option("--depfile", "List the inputs here, for Make or Ninja."):argname("FILE")
  command
    :option("--depfile-format", "By default make, which Ninja and CMake read too.")
    :choices({ "make", "msbuild" })
  local stamp = command
    :option("--stamp", "Touch this file after a good build, and make it the depfile's target.")
    :argname("FILE")
  local shard = command
    :option("--shard", "Build only share I of N, into the cache, and write no outputs.")
    :argname("I/N")
    :convert(function(text)
      return require("luafx.pipeline.shards").parse(text) -- on demand
    end)
  command:mutex(shard, no_cache):mutex(shard, depfile):mutex(shard, stamp)
end

---@param args table
---@param log lfx.Log
---@param inputs lfx.Answers? gets what the build reads
---@return lfx.BuildResult?
function build.build(args, log, inputs)
  local line <close> = not args.quiet and progress.start("building")
  return pipeline.run({
    path = args.path,
    platforms = args.platform,
    include_dirs = args.include_dir,
    output = args.output,
    jobs = args.jobs,
    optimize = args.optimize,
    share = not args.no_share,
    set = args.set or nil,
    cache = not args.no_cache and args.cache,
    cache_limit = args.cache_limit,
    depfile = args.depfile,
    depfile_format = args.depfile_format,
    stamp = args.stamp,
    header = args.header,
    werror = args.werror,
    shard = args.shard,
    inputs = inputs,
    progress = line and line.update or nil,
  }, log)
end

---@param args table
---@param result lfx.BuildResult
---@param options { one_line: boolean? }?
function build.print_summary(args, result, options)
  if args.json then
    local data = summary.data(result)
    io.stdout:write(json.encode(data, options), "\n")
  elseif not args.quiet then
    io.stdout:write(summary.text(result))
  end
end

---@param args table
---@param log lfx.Log
function build.run(args, log)
  local result = build.build(args, log)
  if result then build.print_summary(args, result) end
end

return build
