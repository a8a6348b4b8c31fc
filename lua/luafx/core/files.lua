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

--- As `save`, but for outputs: links and devices are written through, and no file is replaced until
--- all are on the disk.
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

--- Where the links at the end of a path lead, even if nothing is there. Nil for a circle.
---@param path string
---@return string?
function files.follow_links(path) end

--- Leaves alone whatever is at `path` already.
---@param path string
---@param target string
---@return true?
---@return string? problem
function files.make_link(path, target) end

--- Removes a file, a link or an empty folder.
---@param path string
---@return true?
---@return string? problem
function files.remove(path) end

--- Makes an empty folder in the system's temporary one.
---@return string?
function files.temporary_folder() end

--- Whether the names that end `written` are those of the real path, but in another letter case.
---@param written string
---@param real string
---@return boolean
function files.is_miscased(written, real) end

--- The same for names that differ only in letter case.
---@param name string
---@return string
function files.lower_case(name) end

--- Whether another program keeps it from being replaced, which only Windows allows.
---@param path string
---@return boolean
function files.is_held(path) end

--- Whether it is a device or a pipe.
---@param path string
---@return boolean
function files.is_device(path) end

--- The same for all the paths to one file, and nil if there is none.
---@param path string
---@return string?
function files.identity(path) end

--- How someone other than this user and root could have written it, such as "belongs to another
--- user". Nil if nobody could.
---@param path string
---@return string?
function files.open_to_others(path) end

---@param path string
function files.touch(path) end

return files
