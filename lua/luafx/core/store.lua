---@meta luafx.core.store
--- The bulk work of writing a bundle.
local store = {}

--- Stores each distinct piece once, compressing on all cores.
---@param stages (lfx.BuiltStage|lfx.PackedStage)[]
---@param options { jobs: integer? }
---@return table<string, string> tables the bundle's tables of code, by name
---@return integer[][] codes for each variant of each stage, its record in the table "codes"
function store.code(stages, options) end

---@alias lfx.PackedStage string

--- All that `code` needs of a stage, which is quicker to keep and to load as one string.
---@param stage lfx.BuiltStage
---@return lfx.PackedStage
function store.pack(stage) end

--- What the header of this bundle should hold as its checksum.
---@param bytes string
---@return integer
function store.checksum(bytes) end

return store
