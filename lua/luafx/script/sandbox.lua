--- Runs effect files, and the functions in them, as data: with a small library and within limits.
local chunk = require("luafx.script.chunk")
local core = require("luafx.core.sandbox")
local environments = require("luafx.script.environment")
local faults = require("luafx.script.faults")
local library = require("luafx.script.library")
local readable = require("luafx.files.readable")

local sandbox = {}

local SECONDS, MEGABYTES, MAX_DEPTH = 2, 64, 16

local OVER_LIMIT = {
  time = ("this runs for longer than an effect's limit of %d s"):format(SECONDS),
  memory = ("this needs more memory than an effect's limit of %d MB"):format(MEGABYTES),
}
local LIMIT_HELP = "look for a loop that never ends; long computations belong in luafx.lua"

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

--- Within `sandbox.limited`, calls a function whose fault need not end the whole call.
---@param body function
---@param ... any
---@return lfx.Diagnostic? fault
---@return any result
function sandbox.try(body, ...)
  local finished, result = xpcall(body, faults.locate, ...)
  if finished then return nil, result end
  if result == faults.NO_MEMORY then error(result, 0) end
  return environments.explain(type(result) == "table" and result or { message = result })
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
  return environments.explain(fault)
end

--- The table that an effect file gives.
---@param file string
---@param inputs lfx.Inputs
---@param log lfx.Log
---@return table?
---@return lfx.Spot?
function sandbox.run(file, inputs, log)
  if not readable.check(inputs.readable, file, nil, log) then return nil end
  local source = chunk.read_table_file(file, log)
  if not source then return nil end
  local fault, result = sandbox.limited(file, function()
    return sandbox.plain_copy(chunk.run(source, environments.new(inputs)))
  end)
  if fault then return faults.report(log, fault, { file = file }) end
  return result, source.spot
end

return sandbox
