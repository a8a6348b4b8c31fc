--- The benchmark's command line. tools/bench runs it inside luafx, from the repository's root.
local argparse = require("argparse")
local measure = require("tools.benchmark.measure")
local report = require("tools.benchmark.report")
local rows = require("tools.benchmark.goals")
local shell = require("tools.benchmark.shell")

local parser = argparse("tools/bench")
parser:description([[
Measures cold runs of luafx beside its peers, and prints a Markdown table. A time is the median
of 5 runs, of 3 past 2 s, or one run past 20 s. The status is 1 if a goal is missed.]])
parser:argument("rows", "Measure only the rows whose names contain one of these."):args("*")
parser:flag("--list", "Name the rows and measure nothing.")
local options = parser:parse({ ... })

---@param row bench.Row
---@param word string
---@return boolean
local function matches(row, word)
  return row.name:find(word, 1, true) ~= nil
end

---@return bench.Row[]
local function chosen_rows()
  if #options.rows == 0 then return rows end
  local chosen, seen = {}, {}
  for _, word in ipairs(options.rows) do
    local known = false
    for _, row in ipairs(rows) do
      if matches(row, word) then
        if not seen[row] then table.insert(chosen, row) end
        known, seen[row] = true, true
      end
    end
    if not known then parser:error(("no row is named like '%s'; try --list"):format(word)) end
  end
  return chosen
end

local chosen = chosen_rows()
if options.list then
  for _, row in ipairs(chosen) do
    print(row.name)
  end
  return
end

local build = shell.output("pwd") .. "/build"
---@type bench.Setting
local setting = {
  luafx = build .. "/release/luafx",
  workloads = build .. "/workloads",
  scratch = shell.output("mktemp -d"),
}

local processor = shell.output("sed -n '/^model name/{s/.*: //p;q}' /proc/cpuinfo")
print(("%d cores, %s\n"):format(shell.cores(), processor))
print(report.HEADER)
local all_met = true
---@type bench.Result
local peak = { row = { name = "peak memory", max_megabytes = 500 }, luafx = { megabytes = 0 } }
for _, row in ipairs(chosen) do
  io.stdout:flush()
  local ok, result = pcall(measure.row, row, setting)
  if ok then
    local line, met = report.line(result)
    print(line)
    all_met = all_met and met
    peak.luafx.megabytes = math.max(peak.luafx.megabytes, result.luafx.megabytes or 0)
  else
    io.stderr:write(("bench: %s: %s\n"):format(row.name, result))
    print(("| `%s` | | | | | | **failed** |"):format(row.name))
    all_met = false
  end
end
if peak.luafx.megabytes > 0 then
  local line, met = report.line(peak)
  print(line)
  all_met = all_met and met
end
shell.output("rm -rf " .. shell.quote(setting.scratch))
os.exit(all_met, true)
