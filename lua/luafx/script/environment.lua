--- The globals of an effect file: the small library, and a `require` that stays in the project.
local chunk = require("luafx.script.chunk")
local faults = require("luafx.script.faults")
local library = require("luafx.script.library")
local readable = require("luafx.files.readable")
local spelling = require("luafx.util.spelling")
local tables = require("luafx.util.tables")

local environments = {}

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
function environments.new(inputs)
  local environment = library.globals()
  local run_module = chunk.module_runner(environment)
  function environment.require(name)
    if name == "luafx.domains" then return tables.merged((require(name))) end
    if type(name) ~= "string" then error("require takes a name, not " .. type(name), 0) end
    local file, help = chunk.find_module(name, inputs.root)
    local is_api = name == "luafx" -- which would find the project file
    if file and not is_api then
      if readable.has(inputs.readable, file) then return run_module(name, file) end
      local message = ("the project has no module '%s'; '%s' leads outside it"):format(name, file)
      faults.raise({ message = message, help = readable.help(inputs.readable, file) })
    end
    local is_outside = file or package.loaded[name] or name:find("^[./]")
    faults.raise({
      message = ("the project has no module '%s'"):format(name),
      help = is_outside and "an effect may require only Lua files inside the project" or help,
    })
  end
  return setmetatable(environment, STRICT)
end

--- Rewords the use of something that effect files lack.
---@param fault lfx.Diagnostic
---@return lfx.Diagnostic
function environments.explain(fault)
  local name = fault.message:match("^attempt to %a+ a nil value %(%a+ '(%a+)'%)$")
  if name and tables.index_of(WITHHELD, name) then
    fault.message, fault.help = ("an effect file cannot use '%s'"):format(name), DATA_HELP
  end
  return fault
end

return environments
