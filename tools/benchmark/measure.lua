--- Measures one row: luafx, and the peer if the row names one.
local cost_cases = require("tools.benchmark.cost_cases")
local json = require("dkjson")
local shell = require("tools.benchmark.shell")
local timing = require("tools.benchmark.timing")
local workloads = require("tools.benchmark.workloads")

local measure = {}

local PEERS = {
  everyday = require("tools.benchmark.everyday"),
  oracle = require("tools.benchmark.oracle"),
}

---@class bench.Setting all paths are absolute
---@field luafx string the executable
---@field workloads string the project of real shaders
---@field scratch string a folder that every measurement empties

---@class bench.Result
---@field row bench.Row
---@field luafx bench.Timing
---@field peer bench.Timing?

--- A fast wrong answer must not count, so this checks the answer too.
---@param case bench.CostCase
---@param setting bench.Setting
---@return bench.Timing
local function count_variants(case, setting)
  local folder = setting.scratch
  -- An empty project file keeps any that lies above from applying.
  shell.write(folder .. "/luafx.lua", "return {}\n")
  local effect = shell.quote(cost_cases.write(case, folder))
  local result = timing.measure({
    folder = folder,
    command = ("exec %s variants %s --json"):format(shell.quote(setting.luafx), effect),
    status = case.variants and 0 or 1,
  })
  if case.variants then
    local answer = json.decode(shell.read(folder .. "/stdout")) or error("luafx printed no JSON")
    local found = answer.effects[case.name].stages.fragment.variants
    assert(found == case.variants, ("%s variants, not %d"):format(found, case.variants))
  else
    local said = shell.read(folder .. "/stderr") .. shell.read(folder .. "/stdout")
    assert(said:lower():find("limit") and said:find("F%d"), "no limit and keys named in: " .. said)
  end
  return result
end

---@param row bench.Row
---@param setting bench.Setting
---@return bench.Result
function measure.row(row, setting)
  shell.empty_folder(setting.scratch)
  if row.case then return { row = row, luafx = count_variants(row.case, setting) } end

  local workload = workloads.get(setting.workloads, row.workload)
  local command = ("exec %s build %s -p %s --no-cache -o out"):format(
    shell.quote(setting.luafx),
    shell.quote(workload.path),
    row.platform or "vulkan"
  )
  local luafx =
    timing.measure({ folder = setting.scratch, command = command, reset = "rm -rf out" })
  if not row.peer then return { row = row, luafx = luafx } end

  shell.empty_folder(setting.scratch)
  local peer = timing.measure(PEERS[row.peer].prepare(workload, setting.scratch))
  return { row = row, luafx = luafx, peer = peer }
end

return measure
