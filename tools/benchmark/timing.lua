--- Times a command from its start to its exit.
local shell = require("tools.benchmark.shell")
local system = require("system")

local timing = {}

---@class bench.Job
---@field command string a line of shell, run in `folder`
---@field folder string
---@field reset string? a line of shell that removes the last run's outputs; it is not timed
---@field status integer? the right exit status, if not 0

---@class bench.Timing
---@field seconds number wall time; the median of the runs
---@field megabytes number peak resident memory of the largest process in any run

--- Leaves the command's output in the files "stdout" and "stderr" of its folder.
---@param job bench.Job
---@return number seconds
---@return number megabytes
local function run_once(job)
  local enter = "cd " .. shell.quote(job.folder) .. " && "
  if job.reset then shell.output(enter .. job.reset) end
  local line = "env time -q -f %M -o memory sh -c " .. shell.quote(job.command)
  local start = system.monotime()
  local _, _, status = os.execute(enter .. line .. " >stdout 2>stderr")
  local seconds = system.monotime() - start
  if status ~= (job.status or 0) then
    local output = shell.output(enter .. "tail -q -n 20 stdout stderr")
    error(("status %d from: %s\n%s"):format(status, job.command, output), 0)
  end
  return seconds, assert(tonumber(shell.read(job.folder .. "/memory"))) * 1024 / 1e6
end

--- Short jobs run more often, as noise is a larger part of them.
---@param seconds number
---@return integer
local function runs_for(seconds)
  return seconds < 2 and 5 or seconds < 20 and 3 or 1
end

---@param job bench.Job
---@return bench.Timing
function timing.measure(job)
  local times, peak = {}, 0
  repeat
    local seconds, megabytes = run_once(job)
    table.insert(times, seconds)
    peak = math.max(peak, megabytes)
  until #times == runs_for(times[1])
  table.sort(times)
  return { seconds = times[(#times + 1) // 2], megabytes = peak }
end

return timing
