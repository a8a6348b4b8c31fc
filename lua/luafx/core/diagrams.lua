---@meta luafx.core.diagrams
--- The nodes of a built effect's diagrams, packed into one string.
local diagrams = {}

---@alias lfx.PackedNodes string

---@param nodes lfx.Node[]
---@return lfx.PackedNodes
function diagrams.pack(nodes) end

---@param nodes lfx.PackedNodes
---@return lfx.Node[]
function diagrams.unpack(nodes) end

---@param nodes lfx.PackedNodes
---@param diagram lfx.Diagram
---@param positions lfx.Positions
---@return integer leaf
function diagrams.leaf(nodes, diagram, positions) end

--- A bundle's table of nodes, in which the effects share their equal ones.
---@param effects lfx.PackedNodes[]
---@return string bytes
---@return string[] links for each effect, the word that stands for each node, packed as "=I4"
function diagrams.store(effects) end

return diagrams
