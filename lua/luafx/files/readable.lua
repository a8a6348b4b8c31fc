--- An effect is data, and may be a stranger's. So it reads only below the folders that the user has
--- named. Links are resolved first, since a download can hold those too.
local files = require("luafx.core.files")
local paths = require("luafx.util.paths")

local readable = {}

--- Real paths of folders and files. The first is the project's root.
---@alias lfx.Readable string[]

--- A path that leads nowhere is judged by where it would be.
---@param allowed lfx.Readable
---@param path string
---@return boolean
function readable.has(allowed, path)
  local real = paths.destination(path)
  for _, folder in ipairs(allowed) do
    if paths.below(folder, real) then return true end
  end
  return not allowed[1]
end

--- How to allow a file.
---@param allowed lfx.Readable
---@param path string
---@return string
function readable.help(allowed, path)
  local folder = paths.folder(files.real_path(path) or path)
  local help = 'if effects may read that folder, add "%s" to include_dirs, or pass -I %s'
  return help:format(paths.way(allowed[1], folder), paths.way(".", folder))
end

--- Logs an error unless an effect may read the file.
---@param allowed lfx.Readable
---@param path string
---@param place lfx.Place?
---@param log lfx.Log
---@return boolean
function readable.check(allowed, path, place, log)
  if readable.has(allowed, path) then return true end
  local message = ("cannot read '%s': it is outside the project"):format(path)
  log:error(place, message, readable.help(allowed, path))
  return false
end

return readable
