---@meta luafx.core.sandbox
--- Calling a function within limits on time and memory.
local sandbox = {}

--- As xpcall, but the heap may grow by `bytes` at most, and the thread may use `seconds` of
--- processor time. If a C function overstays, `last_words` go to standard error and the process
--- ends with status 1. Calls do not nest.
---@param limits { seconds: number, bytes: integer, last_words: string }
---@param handler fun(problem: any): any
---@param body fun(): any
---@return "done"|"error"|"time"|"memory" outcome
---@return any result of the body, or of the handler
function sandbox.call(limits, handler, body) end

return sandbox
