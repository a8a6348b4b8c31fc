--- Babylon's standard and PBR materials.
local loader = require("tools.benchmark.unpack.loader")

--- The engine adds this after its own preprocessing.
local OUTPUT = "\n#ifndef PREPASS\nlayout(location=0) out vec4 glFragColor;\n#endif\n"

--- The clear coat and sheen plugins add these at run time.
local PLUGIN_UNIFORMS =
  "vec2 vClearCoatParams; vec4 vClearCoatRefractionParams; vec4 vSheenColor; float vSheenRoughness;"

--- The engine's preprocessor forgives a condition with an unclosed bracket.
---@param line string
---@return string
local function with_brackets_closed(line)
  return line .. (")"):rep(select(2, line:gsub("%(", "")) - select(2, line:gsub("%)", "")))
end

---@param folder string
---@return table<string, string>
return function(folder)
  local texts = loader.run("babylon", folder)
  for name, text in pairs(texts) do
    if name:find("frag$") then text = text:gsub("void main%(", OUTPUT .. "%0") end
    text = text:gsub("#define ADDITIONAL_UBO_DECLARATION", PLUGIN_UNIFORMS)
    local precision = text:find("precision highp float") and "" or "precision highp float;\n"
    text = "#version 300 es\n#define WEBGL2\n" .. precision .. text .. "\n"
    texts[name] = text:gsub("\n#if [^\n]*", with_brackets_closed)
  end
  return texts
end
