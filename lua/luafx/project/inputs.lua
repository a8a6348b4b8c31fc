--- How a project's Lua files get at its other files.
local files = require("luafx.core.files")
local glob = require("luafx.util.glob")
local paths = require("luafx.util.paths")

local inputs = {}

---@class lfx.Inputs
---@field root string
---@field readable lfx.Readable for effects; scripts may read anything
local Inputs = {}
Inputs.__index = Inputs

---@param root string
---@return lfx.Inputs
function inputs.new(root)
  return setmetatable({ root = root, readable = { paths.destination(root) } }, Inputs)
end

--- Lets effects read a file, or all that is below a folder.
---@param path string
function Inputs:allow(path)
  self.readable[#self.readable + 1] = files.real_path(path)
end

--- `luafx.read`: the bytes of a file.
---@param path string from the root
---@return string?
---@return lfx.Diagnostic[]?
function Inputs:read(path)
  if type(path) ~= "string" then error("luafx.read takes a path, not " .. type(path), 2) end
  local file = paths.join(self.root, paths.with_slashes(path))
  local bytes, problem = files.read_bytes(file)
  if bytes then return bytes end
  local _, help = paths.find(paths.with_slashes(path), { self.root })
  local message = ("cannot read '%s': %s"):format(path, problem)
  return nil, { { severity = "error", message = message, help = help } }
end

--- `luafx.glob`: the files that match, as sorted paths from the root.
---@param pattern string
---@param skipped string? the real path of a folder to leave out
---@return string[]
function Inputs:glob(pattern, skipped)
  if type(pattern) ~= "string" then
    error("luafx.glob takes a pattern, not " .. type(pattern), 2)
  end
  return glob.find(self.root, paths.with_slashes(pattern), function(folder)
    return not (skipped and files.real_path(folder) == skipped)
  end)
end

return inputs
