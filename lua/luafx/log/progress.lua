--- A line on the terminal that shows how far a long job has come.
local system = require("luafx.core.system")

local progress = {}

local PATIENCE_SECONDS, WIDTH = 0.5, 30

--- Close the result to wipe the line. Its `update` is nil unless standard error is a terminal.
---@param activity string
---@return { update: fun(done: number, count: number, step: string?)? }
function progress.start(activity)
  local started, is_shown, line = system.clock(), false, {}
  if system.is_terminal("stderr") and os.getenv("TERM") ~= "dumb" then
    function line.update(done, count, step)
      local seconds = system.clock() - started
      if seconds < PATIENCE_SECONDS then return end
      local share = done / math.max(count, 1)
      local bar = ("#"):rep(math.floor(share * WIDTH))
      local format = "\r%s [%-" .. WIDTH .. "s] %3.0f%%, %.0f s\27[K"
      io.stderr:write(format:format(step or activity, bar, share * 100, seconds))
      is_shown = true
    end
  end
  return setmetatable(line, {
    __close = function()
      if is_shown then io.stderr:write("\r\27[K") end
    end,
  })
end

return progress
