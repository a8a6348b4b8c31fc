--- lua5.4 extract_gltf.lua MODULE.js FOLDER: writes out the glTF Sample Viewer's shaders, which
--- its package ships only as string constants inside one JavaScript module.

local json = require("dkjson")

local module_path, folder = ...
local module_file <close> = assert(io.open(module_path, "rb"))
local script = module_file:read("a")

local count = 0
for name, variable in script:gmatch('shaderSources%.set%("([%w_.]+)", ([%w_]+)%)') do
  local literal = assert(script:match("\nvar " .. variable .. ' = ()"'), "no text for " .. name)
  local file <close> = assert(io.open(folder .. "/" .. name, "wb"))
  assert(file:write((assert(json.decode(script, literal)))))
  count = count + 1
end
assert(count > 0, "no shaders in " .. module_path)
