--- usage: piglit.lua COUNT SEED, with the shaders' paths on standard input. See tools/piglit.
local files = require("luafx.core.files")
local luafx = require("luafx")
local stage_list = require("luafx.util.stages")
local tables = require("luafx.util.tables")

local STAGES = {}
for _, row in ipairs(stage_list.ROWS) do
  STAGES[row.extension] = row.name
end

---@param command string
---@param input string
---@return boolean
local function accepts(command, input)
  local pipe = assert(io.popen(command .. " >/dev/null 2>&1", "w"))
  pipe:write(input)
  return pipe:close() == true
end

--- It must link too: many are parts of a shader, such as a geometry shader that has no layout.
---@param path string
---@return boolean
local function is_valid_shader(path)
  local text = assert(files.read_text(path))
  local command = "glslangValidator -l --stdin -S " .. path:match("%a+$")
  return text:find("%f[%w_]main%s*%(") ~= nil and accepts(command, text)
end

--- The first error without its names and numbers, so that like ones are counted together.
---@param path string
---@return string?
local function cause_of_failure(path)
  local shader, diagnostics = luafx.compile({ file = path, stage = STAGES[path:match("%a+$")] })
  if shader then
    return not accepts("spirv-val --target-env vulkan1.0 -", shader.code) and "INVALID" or nil
  end
  for _, each in ipairs(diagnostics) do
    if each.severity == "error" then return (each.message:gsub("%b''", "X"):gsub("%d+", "N")) end
  end
end

local wanted, paths = tonumber(arg[1]), {}
for path in io.lines() do
  table.insert(paths, path)
end
math.randomseed(assert(math.tointeger(tonumber(arg[2]))))
local tried, built, failures = 0, 0, {}
while paths[1] and tried < wanted do
  local path = table.remove(paths, math.random(#paths))
  if is_valid_shader(path) then
    local cause = cause_of_failure(path)
    tried, built = tried + 1, built + (cause and 0 or 1)
    if cause then failures[cause] = tables.joined(failures[cause] or {}, { path }) end
  end
end

local causes = tables.sorted_keys(failures)
table.sort(causes, function(a, b)
  return #failures[a] > #failures[b] or #failures[a] == #failures[b] and a < b
end)
for _, cause in ipairs(causes) do
  print(("%4d %s\n     %s"):format(#failures[cause], cause, failures[cause][1]))
end
print(("%d of %d built: %.1f%%"):format(built, tried, 100 * built / tried))
