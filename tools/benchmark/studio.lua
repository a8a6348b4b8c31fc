--- Effects and projects of a studio's size. Where a row has a peer, it is the same thing at a tenth
--- of the size, or a cold build.
local effects = require("tools.benchmark.studio_effects")
local json = require("dkjson")
local projects = require("tools.benchmark.projects")
local shell = require("tools.benchmark.shell")
local system = require("system")
local timing = require("tools.benchmark.timing")

local studio = {}

local PROJECT_SIZE, WATCHED_EDITS = 1000, 5

---@param setting bench.Setting
---@param options string
---@param reset string
---@return bench.Timing
---@return table summary
local function time_build(setting, options, reset)
  local folder = setting.scratch
  local command = ("exec %s build fx --json %s"):format(shell.quote(setting.luafx), options)
  local result = timing.measure({ folder = folder, command = command, reset = reset })
  return result, json.decode(shell.read(folder .. "/stdout")) or error("luafx printed no JSON")
end

---@param sized bench.Sized
---@param setting bench.Setting
---@return bench.Timing
local function time_effect(sized, setting)
  shell.empty_folder(setting.scratch .. "/fx")
  for path, text in pairs(effects.files(sized)) do
    shell.write(setting.scratch .. "/fx/" .. path, text)
  end
  local options = "--no-cache -p " .. (sized.platform or "vulkan")
  local result, said = time_build(setting, options, "rm -rf fx/out")
  assert(said.variants == sized.variants + 1, "the wrong count of variants")
  return result
end

---@param name string
---@param size integer
---@param goals { max_ratio: number?, max_megabytes: number? } a ratio is to a tenth of the size
---@return bench.Row
local function effect_row(name, size, goals)
  local row = { max_ratio = goals.max_ratio, max_megabytes = goals.max_megabytes }
  row.name = ("studio/%s/%d"):format(name, size)
  function row.measure(_, setting)
    local make = effects[name]
    local peer = goals.max_ratio and time_effect(make(size // 10), setting)
    return { row = row, luafx = time_effect(make(size), setting), peer = peer }
  end
  return row
end

--- The peer is the same build with an empty list.
---@param row bench.Row
---@param setting bench.Setting
---@return bench.Result
local function measure_deleted(row, setting)
  local folder, times = setting.scratch .. "/fx", {}
  projects.write(folder, 200)
  shell.write(folder .. "/luafx.lua", '{ include_dirs = { "shaders" }, usage = { "game.usage" } }')
  local deleted = {}
  for number = 1, 200 do
    deleted[number] = ("group3/deleted%d FOG=true\n"):format(number)
  end
  for index, lines in ipairs({ "", table.concat(deleted) }) do
    shell.write(folder .. "/game.usage", lines)
    times[index] = time_build(setting, "--no-cache", "rm -rf fx/out")
  end
  return { row = row, luafx = times[2], peer = times[1] }
end

local EDIT = "sed -i 's|/ 1024|&1|' fx/group0/e1.frag"

---@param setting bench.Setting
---@return bench.Timing
local function time_edit(setting)
  local result, said = time_build(setting, "", EDIT)
  assert(said.compilations > 0, "the edit compiled nothing")
  return result
end

--- The time is from the start of the save to the report of the build.
---@param setting bench.Setting
---@return bench.Cost
local function time_watched_edit(setting)
  local enter = "cd " .. shell.quote(setting.scratch) .. " && "
  local command = "echo $$ && exec " .. shell.quote(setting.luafx) .. " watch fx"
  local reports <close> = assert(io.popen(enter .. command))
  local process, times = reports:read("l"), {}
  local _ <close> = setmetatable({}, {
    __close = function()
      os.execute("kill " .. process)
    end,
  })
  local function compilations()
    local count
    repeat
      local line = assert(reports:read("l"), "luafx watch has stopped")
      assert(not line:find("failed"), line)
      count = line:match("^([%d,]+) compilation")
    until count
    return count
  end
  compilations()
  for run = 1, WATCHED_EDITS do
    shell.output("sleep 0.5")
    local started = system.monotime()
    shell.output(enter .. EDIT)
    assert(compilations() ~= "0", "the edit compiled nothing")
    times[run] = system.monotime() - started
  end
  table.sort(times)
  return { seconds = times[(#times + 1) // 2] }
end

---@param name string
---@param time fun(setting: bench.Setting): bench.Cost
---@param max_ratio number to a cold build
---@return bench.Row
local function edit_row(name, time, max_ratio)
  local row = { name = ("studio/%s/%d"):format(name, PROJECT_SIZE), max_ratio = max_ratio }
  function row.measure(_, setting)
    projects.write(setting.scratch .. "/fx", PROJECT_SIZE)
    local cold = time_build(setting, "", "rm -rf fx/out fx/.luafx-cache")
    return { row = row, luafx = time(setting), peer = cold }
  end
  return row
end

---@type bench.Row[]
studio.ROWS = {
  effect_row("usage", 20000, { max_ratio = 12, max_megabytes = 500 }),
  effect_row("choice", 1024, { max_megabytes = 500 }),
  effect_row("exclusive", 500, { max_ratio = 30 }),
  effect_row("requires", 500, { max_megabytes = 500 }),
  effect_row("statements", 5000, { max_ratio = 11 }),
  { name = "studio/deleted/200", measure = measure_deleted, max_ratio = 1.2 },
  edit_row("edit", time_edit, 0.1),
  edit_row("watch", time_watched_edit, 0.05),
}

return studio
