---@meta luafx.core.splice
--- Makes the text of all a stage's variants from a few small translations. Positions count from 1.
local splice = {}

--- Close it to free its memory, before its program is closed.
---@class lfx.Splicer
local Splicer = {}

---@param program lfx.Program
---@param origins integer[] the program's variant at each position
---@param layouts lfx.Layout[] by position
---@param shapes integer[] by position: equal where the varyings are linked alike
---@param dialect lfx.Dialect
---@param options lfx.Threads
---@return lfx.Splicer
---@return integer[] cover the positions to translate
function splice.new(program, origins, layouts, shapes, dialect, options) end

--- SPIR-V with markers between its statements.
---@param positions integer[] of the cover, unless `is_whole`
---@param is_whole boolean keeps the statements whose text comes from other modules
---@param options lfx.Threads
---@return string[]
function Splicer:modules(positions, is_whole, options) end

---@param positions integer[] of the cover
---@param texts string[] of their modules; "" where that failed
---@param options lfx.Threads
function Splicer:learn(positions, texts, options) end

---@param options lfx.Threads
---@return lfx.Variant[] without reflection, and with no pieces if it could not be spliced
---@return string[] pieces
function Splicer:splice(options) end

--- The same for all translations that differ only in the numbers of their locals and in the order
--- of their declarations.
---@param text string
---@return string
function splice.canonical(text) end

return splice
