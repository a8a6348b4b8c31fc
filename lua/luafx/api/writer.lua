--- luafx.writer: a binary writer, for recipes that write an engine's own format.
local writer = require("luafx.core.writer")

---@param byte_order? "little"|"big" little by default
---@return lfx.Writer
return function(byte_order)
  return writer.new(byte_order)
end
