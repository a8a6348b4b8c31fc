---@meta luafx.core.spirv
--- Validates and optimises SPIR-V modules, on all cores.
local spirv = {}

---@class lfx.SpirvOptions: lfx.Threads
---@field vulkan integer? the minor version

---@param codes string[]
---@param options lfx.SpirvOptions
---@return table<integer, string> problems by position, for the modules that are not valid
function spirv.validate(codes, options) end

---@param codes string[]
---@param options lfx.Threads
---@return string[] optimized
function spirv.optimize(codes, options) end

return spirv
