--- The row for outside compilers: a build on two cores, against the same build on one.
local shell = require("tools.benchmark.shell")
local timing = require("tools.benchmark.timing")
local workloads = require("tools.benchmark.workloads")

local compilers = {}

--- It keeps a core busy for a fixed time, since one that slept would need no second core.
local STAND_IN = [[
local input, output = ...
repeat until os.clock() >= 0.1
local file <close> = assert(io.open(output, "wb"))
assert(file:write(assert(io.open(input, "rb")):read("a")))
]]

local RECIPE = [[return {
  extends = "d3d12",
  finish = require("luafx.vendor").command({ %q, "run", "stand_in.lua", "{input}", "{output}" }),
}]]

---@param row bench.Row
---@param setting bench.Setting
---@return bench.Result
local function measure(row, setting)
  assert(shell.cores() >= 2, "it needs two cores")
  shell.write(setting.scratch .. "/stand_in.lua", STAND_IN)
  shell.write(setting.scratch .. "/outside.lua", RECIPE:format(setting.luafx))
  local function time_on(cores)
    local command = ("exec %s build %s -p outside.lua --no-cache -o out -j %d"):format(
      shell.quote(setting.luafx),
      shell.quote(workloads.get(setting.workloads, "gltf_small").path),
      cores
    )
    return timing.measure({ folder = setting.scratch, command = command, reset = "rm -rf out" })
  end
  return { row = row, luafx = time_on(2), peer = time_on(1) }
end

---@type bench.Row[]
compilers.ROWS = { { name = "compilers/two_cores", measure = measure, min_ratio = 1.8 } }

return compilers
