--- Reads and compiles the Lua files that users write.
local faults = require("luafx.script.faults")
local files = require("luafx.core.files")
local outline = require("luafx.script.outline")
local paths = require("luafx.util.paths")
local spot = require("luafx.script.spot")
local values = require("luafx.util.values")

local chunk = {}

---@class lfx.Source
---@field file string
---@field code string
---@field spot lfx.Spot of what it gives

--- A file named on the command line is an effect whatever its extension, unless it is plainly GLSL.
---@param text string
---@return boolean
local function is_shader(text)
  return text:find("%f[%w]void%s+[%w_]+%s*%(") ~= nil
    and not (load(text, "", "t") or load("return " .. text))
end

--- Reads a file that gives one table, and so may leave out "return".
---@param file string
---@param log lfx.Log
---@return lfx.Source?
function chunk.read_table_file(file, log)
  local text, problem = files.read_text(file)
  if not text then return log:error({ file = file }, "cannot read it: " .. problem) end
  if not file:find("%.effect$") and not file:find("%.lua$") and is_shader(text) then
    local help = ("name the effect that uses it, or draft one with 'luafx init %s'"):format(file)
    return log:error({ file = file }, "this is a shader, not an effect", help)
  end
  local shape = outline.of(text)
  local function place_of(token)
    return { file = file, line = token.line, column = token.column, length = #token.text }
  end
  if shape.unreturned then
    local help = "add 'return' before it; only a file that is nothing but a table may leave it out"
    return log:error(place_of(shape.unreturned), "this table is not returned", help)
  end
  for _, token in ipairs(shape.repeated) do
    local message = ("%s is set twice in one table"):format(token.text)
    log:warn("set-twice", place_of(token), message, "only the last one counts; remove the other")
  end
  local code = shape.bare and "return " .. text or text
  return { file = file, code = code, spot = spot.root(file, shape) }
end

--- Raises a fault if the syntax is wrong.
---@param file string
---@param code string
---@param environment table
---@return function
local function compile(file, code, environment)
  local body, problem = load(code, "@" .. file, "t", environment)
  if problem == faults.NO_MEMORY then error(problem, 0) end
  if problem then faults.raise(faults.of_syntax(file, problem)) end
  return body --[[@as function]]
end

--- Runs a source, and raises a fault unless it gives a table.
---@param source lfx.Source
---@param environment table
---@return table
function chunk.run(source, environment)
  local result = compile(source.file, source.code, environment)()
  if type(result) ~= "table" then
    local given = result == nil and "nothing" or values.describe(result)
    local message = "this file must return a table, but it returns " .. given
    faults.raise({ file = source.file, message = message, help = "end it with 'return { ... }'" })
  end
  return result
end

---@param name string as given to `require`
---@param root string
---@return string? file
---@return string? help
function chunk.find_module(name, root)
  local stem = paths.with_slashes(name):gsub("%.", "/"):gsub("^/+", "")
  for _, ending in ipairs({ ".lua", "/init.lua" }) do
    if paths.kind_in(root, stem .. ending) == "file" then
      return paths.join(root, stem .. ending)
    end
  end
  if name:find("%.lua$") then return nil, "leave out '.lua'" end
  return nil, paths.help(stem .. ".lua", { root })
end

--- A function that runs a module's file in `environment`, once, and gives its value.
---@param environment table
---@return fun(name: string, file: string): any
function chunk.module_runner(environment)
  local loaded, running = {}, {}
  return function(name, file)
    if loaded[file] ~= nil then return loaded[file] end
    if running[file] then faults.raise({ message = ("'%s' requires itself"):format(name) }) end
    local text, problem = files.read_text(file)
    if not text then faults.raise({ file = file, message = "cannot read it: " .. problem }) end
    running[file] = true
    local _ <close> = setmetatable({}, {
      __close = function()
        running[file] = nil
      end,
    })
    local value = compile(file, text --[[@as string]], environment)(name)
    loaded[file] = value == nil or value
    return loaded[file]
  end
end

return chunk
