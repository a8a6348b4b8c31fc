---@meta luafx.core.cache
--- The files of a cache. No journal notes them.
local cache = {}

--- Nothing if the file is absent or damaged. It marks the entry as recently used.
---@param path string
---@param key string
---@return string?
function cache.read(path, key) end

---@param path string
---@param key string
---@param content string
---@return boolean written
---@return string? problem
function cache.write(path, key, content) end

--- A hash of this build of luafx and of its libraries.
---@return string
function cache.build_identity() end

return cache
