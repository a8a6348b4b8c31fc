--- luafx.glob, from the working folder. A project's own scripts get one that starts at its root.
local inputs = require("luafx.project.inputs")

---@param pattern string
---@return string[] sorted
return function(pattern)
  return inputs.new("."):glob(pattern)
end
