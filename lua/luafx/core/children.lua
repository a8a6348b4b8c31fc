---@meta luafx.core.children
--- Runs other programs side by side, with no shell.
local children = {}

--- Seats count from 1 to this.
children.SEATS = 256

--- Close it to kill the programs that still run, and to remove the folder. Until then, Ctrl-C only
--- makes `wait` raise an error. Open one at a time.
---@class lfx.Children
local Children = {}

---@return lfx.Children?
---@return string? problem
function children.open() end

--- A temporary folder of its own.
---@return string
function Children:folder() end

---@param seat integer a free one
---@param words string[] the first is a path, or a name to look for in PATH
---@param out string the file for its standard output
---@param errors string the file for its standard error
---@return boolean started
---@return string? problem
function Children:start(seat, words, out, errors) end

--- `wait` then tells of its ending.
---@param seat integer
function Children:kill(seat) end

--- Nothing if no program has ended in that time.
---@param seconds number
---@return integer? seat which is free again
---@return integer status
---@return integer signal 0 unless one ended it
function Children:wait(seconds) end

return children
