--- Runs the project file and recipes, which are ordinary scripts. Their `require` also finds the
--- project's files, and their `luafx.read` and `luafx.glob` start at its root.
local chunk = require("luafx.script.chunk")
local faults = require("luafx.script.faults")
local luafx = require("luafx")
local tracking = require("luafx.script.tracking")

local trusted = {}

---@param inputs lfx.Inputs
---@return table
local function project_api(inputs)
  local api = setmetatable({}, { __index = luafx })
  function api.read(path)
    return inputs:read(path)
  end
  function api.glob(pattern)
    return inputs:glob(pattern)
  end
  return api
end

--- The globals that one project's scripts share.
---@param inputs lfx.Inputs
---@return table
function trusted.environment(inputs)
  local environment = setmetatable({}, { __index = _G })
  local run_module, api = chunk.module_runner(environment), project_api(inputs)
  function environment.require(name)
    if name == "luafx" then return api end
    if type(name) ~= "string" or package.preload[name] then return require(name) end
    local file, help = chunk.find_module(name, inputs.root)
    if file then return run_module(name, file) end
    if package.loaded[name] or tracking.note_module(name) then return require(name) end
    faults.raise({ message = ("there is no module '%s'"):format(name), help = help })
  end
  return environment
end

--- Calls a script's function, and logs its error if it raises one.
---@param log lfx.Log
---@param place lfx.Place for an error that has none
---@param body function
---@param ... any
---@return boolean finished
---@return any result
function trusted.call(log, place, body, ...)
  local finished, result = xpcall(body, faults.locate, ...)
  if finished then return true, result end
  faults.report(log, type(result) == "table" and result or { message = result }, place)
  return false
end

--- The table that a file gives.
---@param file string
---@param project { inputs: lfx.Inputs, environment: table }
---@param log lfx.Log
---@return table?
---@return lfx.Spot?
function trusted.run(file, project, log)
  local source = chunk.read_table_file(file, log)
  if not source then return nil end
  local _, result = trusted.call(log, { file = file }, chunk.run, source, project.environment)
  return result, source.spot
end

return trusted
