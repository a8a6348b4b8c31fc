--- The glTF Sample Viewer ships its shaders as string constants inside one JavaScript module.
local json = require("dkjson")
local shell = require("tools.benchmark.shell")

---@param folder string
---@return table<string, string>
return function(folder)
  local script, texts = shell.read(folder .. "/dist/gltf-viewer.module.js"), {}
  for name, variable in script:gmatch('shaderSources%.set%("([%w_.]+)", ([%w_]+)%)') do
    local literal = assert(script:match("\nvar " .. variable .. ' = ()"'), "no text for " .. name)
    texts[name] = assert(json.decode(script, literal))
  end
  return texts
end
