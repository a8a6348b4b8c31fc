---@meta luafx.core.files
--- Reading, listing and saving files. A call that fails returns nil and the reason.
local files = {}

--- Drops a byte-order mark, turns CRLF and CR into LF, and refuses UTF-16 and binary data.
---@param path string
---@return string? text
---@return string? problem
function files.read_text(path) end

---@param path string
---@return string? bytes
---@return string? problem
function files.read_bytes(path) end

---@param path string
---@return ("file"|"folder")?
function files.kind(path) end

--- The absolute path with links resolved, or nil if there is no such file.
---@param path string
---@return string?
function files.real_path(path) end

---@param folder string
---@return string[]? names
---@return string? problem
function files.list(folder) end

--- Makes missing folders, writes under a temporary name and renames. A file that already holds
--- these bytes is left untouched.
---@param path string
---@param bytes string
---@return ("written"|"unchanged")?
---@return string? problem
function files.save(path, bytes) end

--- As `save`, but no file is replaced until all are written.
---@param list { path: string, bytes: string }[]
---@return boolean[]? changed
---@return string? problem
---@return integer? position of the file that the problem is about
function files.save_all(list) end

--- Nothing for anything but a plain file.
---@param path string
---@return integer? size
---@return number modified in seconds since 1970
function files.details(path) end

return files
