--- luafx watch [PATH] [the options of build]
local attempt = require("luafx.log.attempt")
local build = require("luafx.commands.build")
local diagnostics = require("luafx.log.diagnostics")
local files = require("luafx.core.files")
local journal = require("luafx.files.journal")
local logs = require("luafx.log")
local paths = require("luafx.util.paths")
local projects = require("luafx.project")
local tables = require("luafx.util.tables")
local watchers = require("luafx.core.watch")

local watch = { summary = "Build, and build again whenever an input changes." }

--- Events can be lost, as on a network drive, so the inputs are also compared this often.
local POLL_SECONDS = 2
--- A save is several events, and "save all" is several saves.
local SETTLE_SECONDS, MOST_SETTLING_ROUNDS = 0.02, 50

---@param command table
function watch.declare(command)
  build.declare_building(command)
end

---@param answers lfx.Answers
---@return string[]
local function folders_of(answers)
  local read, folders = journal.inputs(answers)
  local all = {}
  for _, folder in ipairs(folders) do
    all[folder] = true
  end
  for _, file in ipairs(read) do
    all[paths.folder(file)] = true
    all[paths.folder(files.real_path(file) or file)] = true
  end
  return tables.sorted_keys(all)
end

--- It compares after it has started to listen, so a save during the build is not missed.
--- People save one file again and again, so what changed last time is compared first.
---@param answers lfx.Answers
---@param last lfx.Answers
---@param held string? a file that another program keeps from being replaced, for now
---@return lfx.Answers changes
local function wait_for_change(answers, last, held)
  local likely = {}
  for question in pairs(last) do
    likely[question] = answers[question]
  end
  local watcher <close> = watchers.start(folders_of(answers))
  while true do
    local changes = journal.changes(likely)
    changes = next(changes) and changes or journal.changes(answers)
    if next(changes) or held and not files.is_held(held) then return changes end
    local rounds = watcher:wait(POLL_SECONDS) and MOST_SETTLING_ROUNDS or 0
    while rounds > 0 and watcher:wait(SETTLE_SECONDS) do
      rounds = rounds - 1
    end
  end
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
  local must_report, changes = true, {} ---@type boolean?, lfx.Answers
  while true do
    local inputs, held
    inputs, must_report, held = build_once(args, must_report)
    collectgarbage()
    changes = wait_for_change(inputs, changes, held)
  end
end

return watch
