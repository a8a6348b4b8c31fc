--- Tells the core's giving up from a bug of ours.

--- The core gives up, at a limit or out of memory, by raising a message with no place in it.
--- Anything else that is raised is a bug of ours.
---@param problem any
---@return string|{ traceback: string }
local function classify(problem)
  local raiser = debug.getinfo(2, "fS")
  local from_core = raiser.what == "C" and raiser.func ~= error and raiser.func ~= assert
  if from_core and type(problem) == "string" and not problem:find("^[^\n]-:%d+: ") then
    return problem
  end
  return { traceback = debug.traceback(tostring(problem), 2) }
end

--- Calls some work of a command, and logs it if the core gives up.
---@param log lfx.Log
---@param work function
---@param ... any
---@return any result
---@return { traceback: string }? bug
return function(log, work, ...)
  local finished, result = xpcall(work, classify, ...)
  if finished then return result end
  if type(result) == "string" then return log:error(nil, result) end
  return nil, result
end
