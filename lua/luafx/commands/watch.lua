--- luafx watch [PATH] [the options of build]
local attempt = require("luafx.log.attempt")
local build = require("luafx.commands.build")
local changes = require("luafx.files.changes")
local diagnostics = require("luafx.log.diagnostics")
local files = require("luafx.core.files")
local logs = require("luafx.log")
local projects = require("luafx.project")

local watch = { summary = "Build, and build again whenever an input changes." }

---@param command table
function watch.declare(command)
  build.declare_building(command)
end

---@param args table
---@param must_report boolean? even if there was nothing to do
---@return lfx.Answers inputs
---@return boolean? failed
---@return string? held
local function build_once(args, must_report)
  local inputs, log = {}, logs.new()
  local result, bug = attempt(log, build.build, args, log, inputs)
  if bug then error(bug.traceback, 0) end
  -- A backup file that an editor leaves beside an effect changes a folder, and nothing else.
  if result and result.was_up_to_date and not must_report then return inputs end
  diagnostics.print(log, { form = args.diagnostics })
  if result then
    build.print_summary(args, result, { one_line = true })
  elseif args.json then
    io.stdout:write('{"failed":true}\n')
  elseif not args.quiet then
    io.stdout:write("the build failed; the outputs are as they were\n")
  end
  io.stdout:flush()
  local last = log.items[#log.items]
  local held = not result and last and last.file and files.is_held(last.file) and last.file
  return inputs, result == nil, held or nil
end

---@param args table
---@param log lfx.Log
function watch.run(args, log)
  if not projects.root_of(args.path or ".", log) then return end
  local must_report, changed = true, {} ---@type boolean?, lfx.Answers
  while true do
    local inputs, held
    inputs, must_report, held = build_once(args, must_report)
    collectgarbage()
    changed = changes.wait(inputs, changed, held)
  end
end

return watch
