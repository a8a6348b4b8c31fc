--- Measures one row: luafx, and the peer if the row names one.
local cost_cases = require("tools.benchmark.cost_cases")
local growth = require("tools.benchmark.growth")
local json = require("dkjson")
local projects = require("tools.benchmark.projects")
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
---@field luafx bench.Timing|bench.Cost
---@field peer (bench.Timing|bench.Cost)?
---@field skipped string? why nothing was measured

---@alias bench.Cost { seconds: number?, bytes: number?, megabytes: number? }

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

--- The runtime is compiled as a game would compile it, with the same lz4 as its peer.
---@param row bench.Row
---@param build string the command that builds the bundle
---@param folder string
---@return bench.Result
local function measure_runtime(row, build, folder)
  local sources = "tools/benchmark/runtime_costs.c core/runtime/*.c"
  local quoted = shell.quote(folder)
  shell.output(("cc -O2 -I core/runtime %s -llz4 -o %s/runtime_costs"):format(sources, quoted))
  shell.output(("cd %s && (%s) >stdout 2>stderr || ! cat stderr >&2"):format(quoted, build))
  local said = shell.output(("cd %s && ./runtime_costs %s out/*.fxb"):format(quoted, row.runtime))
  local ours, peer = said:match("^(%S+) (%S+)$")
  local unit = row.runtime == "size" and "bytes" or "seconds"
  return { row = row, luafx = { [unit] = tonumber(ours) }, peer = { [unit] = tonumber(peer) } }
end

---@param row bench.Row
---@param setting bench.Setting
---@return bench.Result
local function measure_meshes(row, setting)
  local folder, sources =
    shell.quote(setting.scratch), "tools/benchmark/mesh_costs.c core/runtime/*.c"
  shell.output(("cc -O2 -I core/runtime %s -llz4 -o %s/mesh_costs"):format(sources, folder))
  local build = "%s build spec/fixtures/engine -p vulkan --no-cache -o %s"
  shell.output(build:format(shell.quote(setting.luafx), folder))
  local said = shell.output(("cd %s && ./mesh_costs %d vulkan.fxb"):format(folder, row.meshes))
  local ours, peer = said:match("^(%S+) (%S+)$")
  return { row = row, luafx = { seconds = tonumber(ours) }, peer = { seconds = tonumber(peer) } }
end

---@param setting bench.Setting
---@param workload string
---@param platform string?
---@param flags string?
---@return string
local function build_command(setting, workload, platform, flags)
  return ("%s build %s -p %s --no-cache -o out %s"):format(
    shell.quote(setting.luafx),
    shell.quote(workloads.get(setting.workloads, workload).path),
    platform or "vulkan",
    flags or ""
  )
end

--- Several rows compare the same build, so each is measured once.
---@type table<string, { timing: bench.Timing, size: bench.Cost }>
local builds = {}

---@param command string
---@param folder string
---@param size boolean?
---@return bench.Timing|bench.Cost
local function measure_build(command, folder, size)
  if not builds[command] then
    local job = { folder = folder, command = "exec " .. command, reset = "rm -rf out" }
    builds[command] = { timing = timing.measure(job), size = {} }
    local bytes = shell.output(("cat %s/out/*.fxb | wc -c"):format(shell.quote(folder)))
    builds[command].size.bytes = tonumber(bytes)
  end
  return size and builds[command].size or builds[command].timing
end

---@param row bench.Row
---@param build string the command
---@param folder string
---@return bench.Result
local function measure_serial(row, build, folder)
  local quoted, runs = shell.quote(folder), {}
  shell.output(("cc -O2 tools/benchmark/serial_share.c -o %s/serial_share"):format(quoted))
  for run = 1, 5 do
    local said =
      shell.output(("cd %s && rm -rf out && ./serial_share %s -q -j 16"):format(quoted, build))
    local serial, all = said:match("^(%S+) (%S+)$")
    runs[run] =
      { row = row, luafx = { seconds = tonumber(serial) }, peer = { seconds = tonumber(all) } }
  end
  table.sort(runs, function(a, b)
    return a.luafx.seconds / a.peer.seconds < b.luafx.seconds / b.peer.seconds
  end)
  return runs[3]
end

---@param row bench.Row
---@param setting bench.Setting
---@return bench.Result
function measure.row(row, setting)
  shell.empty_folder(setting.scratch)
  if row.measure then return row.measure(row, setting) end
  if row.effects then return projects.measure(row, setting) end
  if row.meshes then return measure_meshes(row, setting) end
  if row.growth then return growth.measure(row, setting) end
  if row.case then return { row = row, luafx = count_variants(row.case, setting) } end

  local folder, against = setting.scratch, row.against
  local command = build_command(setting, row.workload, row.platform, row.optimize and "-O" or nil)
  if row.runtime then return measure_runtime(row, command, folder) end
  if row.serial then return measure_serial(row, command, folder) end
  local result = { row = row, luafx = measure_build(command, folder, row.size) }
  if against then
    local other = build_command(setting, row.workload, against.platform, against.flags)
    result.peer = measure_build(other, folder, row.size)
  elseif row.peer then
    shell.empty_folder(folder)
    local workload = workloads.get(setting.workloads, row.workload)
    result.peer = timing.measure(PEERS[row.peer].prepare(workload, folder, row))
  end
  return result
end

return measure
