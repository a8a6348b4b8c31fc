--- Waits until a file that a build read has changed.
local files = require("luafx.core.files")
local journal = require("luafx.files.journal")
local paths = require("luafx.util.paths")
local system = require("luafx.core.system")
local tables = require("luafx.util.tables")
local watchers = require("luafx.core.watch")

local changes = {}

--- Events can be lost, as on a network drive, so the inputs are also compared this often.
local POLL_SECONDS = 2
--- A save is several events, and "save all" is several saves.
local SETTLE_SECONDS, MOST_SETTLING_ROUNDS = 0.02, 50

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

---@param watcher lfx.Watcher
---@param meanwhile function?
---@return boolean happened
local function listen(watcher, meanwhile)
  if not meanwhile then return watcher:wait(POLL_SECONDS) end
  local deadline = system.clock() + POLL_SECONDS
  while system.clock() < deadline do
    meanwhile()
    if watcher:wait(0) then return true end
  end
  return false
end

--- It compares after it has started to listen, so a save during the build is not missed.
--- People save one file again and again, so what changed last time is compared first.
---@param answers lfx.Answers
---@param last lfx.Answers
---@param held string? a file that another program keeps from being replaced, for now
---@param meanwhile function? other work, which sleeps for a moment if it has nothing to do
---@return lfx.Answers changed
function changes.wait(answers, last, held, meanwhile)
  local likely = {}
  for question in pairs(last) do
    likely[question] = answers[question]
  end
  local watcher <close> = watchers.start(folders_of(answers))
  while true do
    local changed = journal.changes(likely)
    changed = next(changed) and changed or journal.changes(answers)
    if next(changed) or held and not files.is_held(held) then return changed end
    local rounds = listen(watcher, meanwhile) and MOST_SETTLING_ROUNDS or 0
    while rounds > 0 and watcher:wait(SETTLE_SECONDS) do
      rounds = rounds - 1
    end
  end
end

return changes
