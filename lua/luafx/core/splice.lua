---@meta luafx.core.splice
--- Makes the text of all a stage's modules from the text of a few. Positions count from 1.
local splice = {}

--- Close it to free its memory.
---@class lfx.Splicer
local Splicer = {}

---@param variants lfx.Variant[] as they were linked
---@param pieces string[]
---@param contexts integer[] by variant: equal where all else that decides the text is equal
---@param options lfx.Threads
---@return lfx.Splicer
---@return integer[] cover the variants to translate
function splice.new(variants, pieces, contexts, options) end

---@param position integer one of the cover
---@param text string
---@param dialect lfx.Dialect
function Splicer:learn(position, text, dialect) end

---@return integer[] left the variants that it could not splice
function Splicer:splice() end

---@param position integer
---@param text string
function Splicer:set_whole(position, text) end

---@param options lfx.Threads
---@return lfx.Variant[] without reflection
---@return string[] pieces
function Splicer:texts(options) end

return splice
