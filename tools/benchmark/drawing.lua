--- The rows for what a game pays in each draw.
local shell = require("tools.benchmark.shell")

local drawing = {}

--- The commit of the last release, whose runtime is the peer.
local RELEASED = "c880b7e"
local MESHES, ROUNDS = 10000, 3

---@param setting bench.Setting
---@param program string of tools/benchmark/
---@param runtime string a folder
---@param name string
---@return string path quoted
local function compile(setting, program, runtime, name)
  local path, folder = shell.quote(setting.scratch .. "/" .. name), shell.quote(runtime)
  local line = "cc -O2 -I %s tools/benchmark/%s.c %s/*.c -llz4 -o %s"
  shell.output(line:format(folder, program, folder, path))
  return path
end

---@param setting bench.Setting
---@param project string
---@return string bundle quoted
local function build(setting, project)
  local folder = shell.quote(setting.scratch .. "/drawing")
  local line = "%s build %s -p vulkan --no-cache -o %s"
  shell.output(line:format(shell.quote(setting.luafx), project, folder))
  return folder .. "/vulkan.fxb"
end

--- mesh_costs.c on today's runtime and on the released one, in turns, with one bundle.
---@param row bench.Row
---@param setting bench.Setting
---@return bench.Result
local function measure_mesh(row, setting)
  local released = setting.scratch .. "/released"
  local unpack = "mkdir -p %s && git archive %s:core/runtime | tar -x -C %s"
  shell.output(unpack:format(shell.quote(released), RELEASED, shell.quote(released)))
  local programs = {
    luafx = compile(setting, "mesh_costs", "core/runtime", "mesh_today"),
    peer = compile(setting, "mesh_costs", released, "mesh_released"),
  }
  local bundle, least = build(setting, "spec/fixtures/engine"), { luafx = 1, peer = 1 }
  for _ = 1, ROUNDS do
    for side, program in pairs(programs) do
      local said = shell.output(("%s %d %s"):format(program, MESHES, bundle))
      least[side] = math.min(least[side], (assert(tonumber(said:match("%S+")))))
    end
  end
  return { row = row, luafx = { seconds = least.luafx }, peer = { seconds = least.peer } }
end

---@param row bench.Row
---@param setting bench.Setting
---@return bench.Result
local function measure_pipeline(row, setting)
  local program = compile(setting, "pipeline_costs", "core/runtime", "pipeline_costs")
  local said = shell.output(program .. " " .. build(setting, "effects/lit.effect"))
  local ours, peer = said:match("^(%S+) (%S+)$")
  return { row = row, luafx = { seconds = tonumber(ours) }, peer = { seconds = tonumber(peer) } }
end

---@type bench.Row[]
drawing.ROWS = {
  { name = "draw/mesh", measure = measure_mesh, max_ratio = 1 },
  { name = "draw/pipeline", measure = measure_pipeline, max_ratio = 2 },
}

return drawing
