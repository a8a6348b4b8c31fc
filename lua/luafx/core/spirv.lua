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

--- The line, by its OpLine instructions, at which a module is not valid.
---@param module string
---@param vulkan integer
---@return integer?
function spirv.faulty_line(module, vulkan) end

--- The same for all modules that differ only in their ids and in the order of their declarations.
---@param module string
---@return string
function spirv.canonical(module) end

--- The disassembly, with an instruction a line and no header. Nil if it is not a module.
---@param module string
---@return string?
function spirv.text(module) end

return spirv
