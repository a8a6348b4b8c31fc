--- luafx report [PATH] [-p PLATFORM]... [-o FILE] [--against OLD.fxb] [-O] [--no-previews] [--json]
local build_command = require("luafx.commands.build")
local files = require("luafx.core.files")
local journal = require("luafx.files.journal")
local json = require("luafx.util.json")
local page_of = require("luafx.report.page")
local progress = require("luafx.log.progress")
local report = require("luafx.report")
local saving = require("luafx.files.saving")
local text = require("luafx.report.text")
local tracking = require("luafx.script.tracking")
local wording = require("luafx.log.wording")

local command = { summary = "Write one HTML page of the effects' costs, keys and variants." }

---@param parser table
function command.declare(parser)
  parser
    :argument("path", "A project's folder, or one effect file. By default this folder.")
    :args("?")
  parser
    :option("-p --platform", "A platform; may be repeated. By default the project's.")
    :count("*")
  parser:option("-o --output", "The page to write.", "report.html"):argname("FILE")
  build_command.declare_include_dirs(parser)
  parser:option("--against", "Show what has changed since this bundle."):argname("OLD.fxb")
  parser:flag("-O --optimize", "Optimise the code, as 'build -O' does.")
  parser:flag("--no-previews", "Draw no pictures, even if the viewer is installed.")
  parser:flag("--json", "Print the sizes and the changes as JSON.")
end

---@param args table
---@param log lfx.Log
function command.run(args, log)
  if files.kind(args.output) == "folder" then
    local help = "name the page's file, as in -o report.html"
    return log:error(nil, ("'%s' is a folder"):format(args.output), help)
  end
  local read = {}
  local gathered
  do
    local _ <close> = tracking.start()
    local _ <close> = journal.keep(read)
    local line <close> = progress.start("building")
    gathered = report.gather({
      path = args.path,
      platforms = args.platform,
      include_dirs = args.include_dir,
      against = args.against,
      optimize = args.optimize,
      previews = not args.no_previews,
      progress = line.update,
    }, log)
  end
  if not gathered then return end
  local page = page_of(gathered)
  local wanted = { { path = args.output, bytes = page, role = "the report" } }
  if not (saving.check(wanted, read, log) and saving.save(wanted, log)) then return end
  if args.json then
    local summary = { platforms = gathered.platforms, against = gathered.against }
    io.stdout:write(json.encode(summary), "\n")
    return
  end
  if gathered.against then io.stdout:write(text.comparison(gathered.against)) end
  local effects = wording.counted(#gathered.effects, "effect")
  io.stdout:write(("%s: %s, %s\n"):format(args.output, effects, wording.size(#page)))
end

return command
