---@meta luafx.core.plain
--- Stores and hashes plain data: booleans, numbers, strings and tables of them, without metatables.
local plain = {}

--- Shared tables stay shared. What a string has in common with the start of `anchor` is left out.
---@param value any
---@param anchor string
---@return string
function plain.encode(value, anchor) end

--- Raises if the bytes are not what `encode` gives.
---@param bytes string
---@param anchor string
---@return any
function plain.decode(bytes, anchor) end

--- Equal values give equal hashes, however their tables were filled or are shared.
---@param value any
---@return string hash 16 bytes
function plain.hash(value) end

return plain
