--- luafx report [PATH] [-p PLATFORM]... [-o FILE] [--against OLD.fxb] [-O] [--no-previews]
local build_command = require("luafx.commands.build")
local files = require("luafx.core.files")
local journal = require("luafx.files.journal")
local progress = require("luafx.log.progress")
local report = require("luafx.report")
local saving = require("luafx.files.saving")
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
end

---@param before integer
---@param after integer
---@param noun string
---@return string
local function growth(before, after, noun)
  local sign = after < before and "-" or "+"
  local difference = after == before and "no change"
    or sign .. wording.grouped(math.abs(after - before))
  return ("%s (%s)"):format(wording.counted(after, noun), difference)
end

--- For a CI log.
---@param gathered lfx.Report
---@return string
local function changes_of(gathered)
  local old, now = assert(gathered.against), gathered.platforms[1]
  local lines = {
    ("%s, against %s: %s, %s"):format(
      now.name,
      old.name,
      growth(old.variants, now.variants, "variant"),
      growth(old.bytes, now.bytes, "byte")
    ),
  }
  for _, effect in ipairs(gathered.effects) do
    local change = effect.change
    local count = change and effect.sizes[1].variants or 0
    if change and (count ~= change.variants_before or change.notes[1]) then
      local notes = change.is_new and "new" or table.concat(change.notes, ", ")
      local line = ("  %s: %s"):format(
        effect.name,
        growth(change.variants_before, count, "variant")
      )
      table.insert(lines, line .. (notes ~= "" and "; " .. notes or ""))
    end
  end
  for _, gone in ipairs(old.removed) do
    table.insert(
      lines,
      ("  %s: %s; removed"):format(gone.name, growth(gone.variants, 0, "variant"))
    )
  end
  return (table.concat(lines, "\n"):gsub("[\0-\9\11-\31\127]", "?")) .. "\n"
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
  local page = report.page(gathered)
  local wanted = { { path = args.output, bytes = page, role = "the report" } }
  if not (saving.check(wanted, read, log) and saving.save(wanted, log)) then return end
  if gathered.against then io.stdout:write(changes_of(gathered)) end
  local effects = wording.counted(#gathered.effects, "effect")
  io.stdout:write(("%s: %s, %s\n"):format(args.output, effects, wording.size(#page)))
end

return command
