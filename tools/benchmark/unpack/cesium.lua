--- Cesium's globe. The engine puts the `czm_` built-ins that a shader names before it, in order of
--- dependency. The functions that it generates for each key are the effect's own generated.glsl.
local shell = require("tools.benchmark.shell")

local HEADS = {
  vert = "",
  frag = "precision highp float;\nprecision highp int;\n"
    .. "layout(location = 0) out vec4 out_FragColor;\n",
}
local FILES = { vert = "GlobeVS", frag = "GlobeFS" }
local UNIFORM = "(czm_[%w_]+): new AutomaticUniform%({%s*size: (%d+),%s*datatype: %w+%.([%w_]+)"
local SAMPLERS = { SAMPLER_2D = "sampler2D", SAMPLER_CUBE = "samplerCube" }

--- Comments name built-ins that the code does not use.
---@param path string
---@return string
local function read_code(path)
  return (shell.read(path):gsub("\r", ""):gsub("/%*%*.-%*/", ""):gsub("//[^\n]*", ""))
end

---@param source string
---@return table<string, string> declarations by name
local function built_ins(source)
  local known = {}
  local listing =
    shell.output(("find %s/Shaders/Builtin -name '*.glsl'"):format(shell.quote(source)))
  for path in listing:gmatch("[^\n]+") do
    known["czm_" .. path:match("([^/]*)%.glsl$")] = read_code(path)
  end
  for name, size, kind in shell.read(source .. "/Renderer/AutomaticUniforms.js"):gmatch(UNIFORM) do
    local type_name = SAMPLERS[kind] or kind:gsub("^FLOAT_", ""):lower()
    local length = size == "1" and "" or "[" .. size .. "]"
    known[name] = ("uniform %s %s%s;"):format(type_name, name, length)
  end
  return known
end

---@param text string
---@param undeclared table<string, string> loses those that this declares
---@return string
local function declarations_for(text, undeclared)
  local parts = {}
  for name in text:gmatch("%f[%w_]czm_[%w_]+") do
    local declaration = undeclared[name]
    if declaration then
      undeclared[name] = nil
      table.insert(parts, declarations_for(declaration, undeclared) .. declaration .. "\n")
    end
  end
  return table.concat(parts)
end

---@param folder string
---@return table<string, string>
return function(folder)
  local source, texts = folder .. "/Source", {}
  for extension, head in pairs(HEADS) do
    local parts = {}
    for index, name in ipairs({ "AtmosphereCommon", "GroundAtmosphere", FILES[extension] }) do
      parts[index] = read_code(("%s/Shaders/%s.glsl"):format(source, name))
    end
    local body = table.concat(parts, "\n")
    texts["globe." .. extension] = table.concat({
      "#version 300 es\n" .. head .. "precision highp sampler3D;",
      declarations_for(body, built_ins(source)) .. body,
      '#include "../generated.glsl"\n',
    }, "\n")
  end
  return texts
end
