---@meta luafx.core.system
--- The clock, the machine, and hashing.
local system = {}

---@type boolean
system.IS_WINDOWS = false

--- Whether a file's name is the same in any letter case, as on Windows and macOS.
---@type boolean
system.IGNORES_CASE = false

--- Seconds since some fixed moment.
---@return number
function system.clock() end

---@return integer
function system.cores() end

--- The running program, with links resolved.
---@return string?
function system.executable() end

---@param stream "stdin"|"stdout"|"stderr"
---@return boolean
function system.is_terminal(stream) end

---@param bytes string
---@return string hash 16 bytes
function system.hash(bytes) end

return system
