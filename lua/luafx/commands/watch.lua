--- luafx watch [PATH] [the options of build]
local watch = { summary = "Build, and build again whenever an input changes." }

--- Events can be lost, as on a network drive, so the inputs are also compared this often.
local POLL_SECONDS = 2
--- A save is several events, and "save all" is several saves.
local SETTLE_SECONDS, MOST_SETTLING_ROUNDS = 0.05, 20

---@param command table
function watch.declare(command)
  require("luafx.commands.build").declare_building(command)
end

---@param answers lfx.Answers
---@return string[]
local function folders_of(answers)
  local files, paths = require("luafx.core.files"), require("luafx.util.paths")
  local read, folders = require("luafx.files.journal").inputs(answers)
  local all = {}
  for _, folder in ipairs(folders) do
    all[folder] = true
  end
  for _, file in ipairs(read) do
    all[paths.folder(file)] = true
    all[paths.folder(files.real_path(file) or file)] = true
  end
  return require("luafx.util.tables").sorted_keys(all)
end

--- It compares after it has started to listen, so a save during the build is not missed.
---@param answers lfx.Answers
local function wait_for_change(answers)
  local journal = require("luafx.files.journal")
  local watcher <close> = require("luafx.core.watch").start(folders_of(answers))
  while journal.holds(answers) do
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
local function build_once(args, must_report)
  local build, cli = require("luafx.commands.build"), require("luafx.cli")
  local inputs, log = {}, require("luafx.log").new()
  local result, bug = cli.attempt(log, build.build, args, log, inputs)
  if bug then error(bug.traceback, 0) end
  -- A backup file that an editor leaves beside an effect changes a folder, and nothing else.
  if result and result.was_up_to_date and not must_report then return inputs end
  require("luafx.log.diagnostics").print(log, { form = args.diagnostics })
  if result then
    build.print_summary(args, result, { one_line = true })
  elseif args.json then
    io.stdout:write('{"failed":true}\n')
  elseif not args.quiet then
    io.stdout:write("the build failed; the outputs are as they were\n")
  end
  io.stdout:flush()
  return inputs, result == nil
end

---@param args table
---@param log lfx.Log
function watch.run(args, log)
  if not require("luafx.project").root_of(args.path or ".", log) then return end
  local must_report = true ---@type boolean?
  while true do
    local inputs
    inputs, must_report = build_once(args, must_report)
    collectgarbage()
    wait_for_change(inputs)
  end
end

return watch
