--- luafx build [PATH] [-p PLATFORM]... [-o DIR] [-j N] [-O] [--no-share] [--json]
local build = { summary = "Build a bundle for each platform." }

---@param text string
---@return integer?
---@return string? problem
local function job_count(text)
  local count = math.tointeger(tonumber(text))
  if count and count >= 1 then return count end
  return nil, ("-j takes a whole number from 1, not '%s'"):format(text)
end

--- The arguments that `verify` has too.
---@param command table
function build.declare_inputs(command)
  command:argument("path", "A project's folder, or one effect file. By default this folder."):args("?")
  command:option("-p --platform", "A platform; may be repeated. By default the project's."):count("*")
  command:option("-o --output", "The output folder. By default out/ in the project's root."):argname("DIR")
  command:option("-j --jobs", "How many threads. By default one a core."):argname("N"):convert(job_count)
end

---@param command table
function build.declare(command)
  build.declare_inputs(command)
  command:flag("-O --optimize", "Run the SPIR-V optimiser. It is slow, and drivers optimise anyway.")
  command:flag("--no-share", "Compile every variant directly.")
  command:flag("--no-cache", "Neither read nor write a cache.")
  command:flag("--json", "Print the summary as JSON.")
end

---@param args table
---@param log lfx.Log
function build.run(args, log)
  local result
  do
    local line <close> = require("luafx.progress").start("building")
    result = require("luafx.build").run({
      path = args.path,
      platforms = args.platform,
      output = args.output,
      jobs = args.jobs,
      optimize = args.optimize,
      share = not args.no_share,
      progress = line.update,
    }, log)
  end
  if not result then return end
  local summary = require("luafx.build.summary")
  if args.json then
    io.stdout:write(require("luafx.json").encode(summary.data(result)), "\n")
  else
    io.stdout:write(summary.text(result))
  end
end

return build
