--- luafx.read, from the working folder. A project's own scripts get one that starts at its root.
local inputs = require("luafx.project.inputs")

---@param path string
---@return string? bytes
---@return lfx.Diagnostic[]?
return function(path)
  return inputs.new("."):read(path)
end
