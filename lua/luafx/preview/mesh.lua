--- Reads the glTF or OBJ file that --mesh names, through luafx-mesh.
local children = require("luafx.core.children")
local files = require("luafx.core.files")
local journal = require("luafx.files.journal")
local paths = require("luafx.util.paths")
local programs = require("luafx.preview.programs")
local system = require("luafx.core.system")

local mesh = {}

local EXTENSIONS = { gltf = true, glb = true, obj = true }

--- A watched page asks at every save, and a large mesh takes seconds.
local last = {}

---@param word string?
---@return boolean
function mesh.is_file(word)
  return EXTENSIONS[(word or ""):lower():match("%.(%a+)$")] or false
end

--- Assimp misreads a byte-order mark. An OBJ file needs no other, so it gets a clean copy of that.
---@param path string
---@param folder string a temporary one
---@return string? path
---@return string? problem
local function readable(path, folder)
  if not path:lower():find("%.obj$") then
    if not (files.read_bytes(path) or ""):find("^\239\187\191") then return path end
    return nil, "it starts with a byte-order mark, which glTF forbids"
  end
  local text, problem = files.read_text(path)
  if not text then return nil, problem end
  text, problem = files.save(folder .. "/mesh.obj", text .. "\n")
  return text and folder .. "/mesh.obj", problem
end

---@param path string
---@param log lfx.Log
---@return string? packed as tools/mesh/main.c describes
local function convert(path, log)
  local executable = programs.find("luafx-mesh", "the reader of meshes", log)
  if not executable then return nil end
  local _ <close> = journal.keep(nil)
  local running <close>, problem = children.open()
  if not running then return log:error(nil, "cannot make a temporary folder: " .. problem) end
  local output, input, reason = running:folder() .. "/packed", readable(path, running:folder())
  if input then
    local ran = programs.run(running, { executable, input, output })
    if not ran.failure then return (files.read_bytes(output)) end
    reason = ran.errors:match("%S[^\r\n]*") or ("its reader ended with " .. ran.failure)
    reason = reason:gsub(input:gsub("%p", "%%%0"), (path:gsub("%%", "%%%%")))
  end
  return log:error({ file = path }, "cannot read this mesh: " .. reason)
end

---@param path string
---@param log lfx.Log
---@return string? packed as tools/mesh/main.c describes
function mesh.read(path, log)
  local bytes = files.read_bytes(path)
  if not bytes then
    return log:error(nil, ("there is no file '%s'"):format(path), paths.help(path, { "." }))
  end
  -- An export that changes only a glTF file's buffers still writes that file again.
  local stamp = path .. system.hash(bytes) .. select(2, files.details(path))
  if last.stamp ~= stamp or not last.packed then
    last = { stamp = stamp, packed = convert(path, log) }
  end
  return last.packed
end

return mesh
