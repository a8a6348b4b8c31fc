--- Runs effect files, and the functions in them, as data: with a small library and within limits.
local chunk = require("luafx.script.chunk")
local core = require("luafx.core.sandbox")
local faults = require("luafx.script.faults")
local files = require("luafx.core.files")
local library = require("luafx.script.library")
local paths = require("luafx.paths")
local spelling = require("luafx.spelling")
local tables = require("luafx.tables")

local sandbox = {}

local SECONDS, MEGABYTES, MAX_DEPTH = 2, 64, 16

local OVER_LIMIT = {
  time = ("this runs for longer than an effect's limit of %d s"):format(SECONDS),
  memory = ("this needs more memory than an effect's limit of %d MB"):format(MEGABYTES),
}
local LIMIT_HELP = "look for a loop that never ends; long computations belong in luafx.lua"
local DATA_HELP = "effect files are data; luafx.lua may use all of Lua"

--- These are nil, so that a module shared with luafx.lua can test for them.
-- stylua: ignore
local WITHHELD = {
  "collectgarbage", "coroutine", "debug", "dofile", "io", "load", "loadfile", "loadstring", "os",
  "package", "warn", "dump", "random", "randomseed",
}

--- Any other global that is not set is a slip, which as nil would silently drop its field.
local STRICT = { __metatable = false }
function STRICT.__index(_, name)
  if type(name) ~= "string" or tables.index_of(WITHHELD, name) then return nil end
  local word = spelling.nearest(name, { "true", "false" })
  local help = word and ("did you mean %s?"):format(word)
    or ('write text in quotes, as "%s"; a function reads a key as k.%s'):format(name, name)
  faults.raise({ message = ("'%s' is not defined"):format(name), help = help })
end

---@param inputs lfx.Inputs
---@return table
local function new_environment(inputs)
  local environment = library.globals()
  local run_module = chunk.module_runner(environment, inputs)
  function environment.require(name)
    if name == "luafx.domains" then return tables.merged(require(name)) end
    if type(name) ~= "string" then error("require takes a name, not " .. type(name), 0) end
    local file, help = chunk.find_module(name, inputs.root)
    if file and paths.below(files.real_path(inputs.root) or "", files.real_path(file) or "") then
      if name ~= "luafx" then return run_module(name, file) end
    end
    local is_outside = file or package.loaded[name] or name:find("^[./]")
    faults.raise({
      message = ("the project has no module '%s'"):format(name),
      help = is_outside and "an effect may require only Lua files inside the project" or help,
    })
  end
  return setmetatable(environment, STRICT)
end

--- A copy that is safe to look at outside the limits, since it has no metatables.
---@param value any
---@param depth integer?
---@return any
function sandbox.plain_copy(value, depth)
  if type(value) ~= "table" then return value end
  depth = depth or 1
  if depth > MAX_DEPTH then
    local message = "a table holds itself, or tables nest deeper than the limit of %d"
    faults.raise({ message = message:format(MAX_DEPTH) })
  end
  local meta = debug.getmetatable(value)
  if meta and rawget(meta, "__index") then
    local help = "copy the entries, or use Extends"
    faults.raise({ message = "a table here inherits through a metatable", help = help })
  end
  local copy = {}
  for key, item in next, value do
    if type(key) == "table" or type(key) == "function" then
      faults.raise({ message = ("a %s is used as the name of an entry"):format(type(key)) })
    end
    copy[key] = sandbox.plain_copy(item, depth + 1)
  end
  return copy
end

---@param fault lfx.Diagnostic
---@return lfx.Diagnostic
local function explained(fault)
  local name = fault.message:match("^attempt to %a+ a nil value %(%a+ '(%a+)'%)$")
  if name and tables.index_of(WITHHELD, name) then
    fault.message, fault.help = ("an effect file cannot use '%s'"):format(name), DATA_HELP
  end
  return fault
end

--- Within `sandbox.limited`, calls a function whose fault need not end the whole call.
---@param body function
---@param ... any
---@return lfx.Diagnostic? fault
---@return any result
function sandbox.try(body, ...)
  local finished, result = xpcall(body, faults.locate, ...)
  if finished then return nil, result end
  if result == faults.NO_MEMORY then error(result, 0) end
  return explained(type(result) == "table" and result or { message = result })
end

--- Calls `body` within an effect's limits.
---@param file string the effect's
---@param body fun(): any
---@return lfx.Diagnostic? fault
---@return any result
function sandbox.limited(file, body)
  local last_words = ("%s: error: %s\n"):format(file, OVER_LIMIT.time)
  local limits = { seconds = SECONDS, bytes = MEGABYTES << 20, last_words = last_words }
  local strings = getmetatable("")
  local methods = strings.__index
  strings.__index = library.string_methods
  local outcome, result = core.call(limits, faults.locate, body)
  strings.__index = methods
  if outcome == "done" then return nil, result end
  local fault = type(result) == "table" and result or { message = tostring(result) }
  if OVER_LIMIT[outcome] then
    fault.message, fault.help = OVER_LIMIT[outcome], LIMIT_HELP
  end
  return explained(fault)
end

--- The table that an effect file gives.
---@param file string
---@param inputs lfx.Inputs
---@param log lfx.Log
---@return table?
---@return lfx.Spot?
function sandbox.run(file, inputs, log)
  inputs.files[file] = true
  local source = chunk.read_table_file(file, log)
  if not source then return nil end
  local fault, result = sandbox.limited(file, function()
    return sandbox.plain_copy(chunk.run(source, new_environment(inputs)))
  end)
  if fault then return faults.report(log, fault, { file = file }) end
  return result, source.spot
end

return sandbox
