---@meta luafx.core.watch
--- Sleeps until something happens in a folder.
local watch = {}

--- Close it to stop watching.
---@class lfx.Watcher
local Watcher = {}

--- Subfolders are not included. A folder that the system refuses to watch is left out.
---@param folders string[]
---@return lfx.Watcher
function watch.start(folders) end

---@param seconds number the longest to wait
---@return boolean happened whether anything has, since the last call
function Watcher:wait(seconds) end

return watch
