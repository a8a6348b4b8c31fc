--- luafx run SCRIPT [ARG]...
local files = require("luafx.core.files")

local run = { summary = "Run a Lua script with the luafx modules at hand." }

---@param command table
function run.declare(command)
  command:argument("script", "The Lua file.")
  command:argument("arguments", "Given to the script as they are, in 'arg' and '...'."):args("*")
end

--- Scripts are programs, so their authors get a traceback, down to the script's main chunk.
---@param problem any
---@return string
local function with_traceback(problem)
  local text = debug.traceback(tostring(problem), 2)
  return text:match("^(.*)\n\t%[C%]: in function 'xpcall'\n\tlua/luafx/commands/run%.lua") or text
end

---@param args { script: string, arguments: string[] }
---@param log lfx.Log
---@return integer?
function run.run(args, log)
  local text, problem = files.read_text(args.script)
  if not text then return log:error({ file = args.script }, "cannot read it: " .. problem) end
  local chunk, syntax = load(text:gsub("^#[^\n]*", ""), "@" .. args.script, "t")
  if not chunk then return log:error(nil, tostring(syntax)) end
  _G.arg = table.move(args.arguments, 1, #args.arguments, 1, { [0] = args.script })
  local finished, failure = xpcall(chunk, with_traceback, table.unpack(args.arguments))
  if not finished then log:error(nil, failure) end
end

return run
