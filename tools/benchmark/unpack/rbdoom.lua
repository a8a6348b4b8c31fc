--- RBDOOM-3-BFG's render programs, from among the strings of its program, which has lost their
--- names. Those that others include are known by a word that only they have.
local shell = require("tools.benchmark.shell")

local LEAST_SIZE = 300
local INCLUDES = {
  ["renderprogs/global.inc.hlsl"] = "uniform float4 rpScreenCorrectionFactor",
  ["renderprogs/skinning.inc.hlsl"] = "^[^#]*float4 modelPosition = vertex.position;",
  ["renderprogs/BRDF.inc.hlsl"] = "float schlickV",
}

---@param folder string
---@return table<string, string>
return function(folder)
  local texts, count = {}, 0
  for text in shell.read(folder .. "/usr/games/rbdoom3bfg"):gmatch("[\t\n\r -~]+") do
    local stage = text:find("PS_OUT") and "ps" or text:find("VS_OUT") and "vs"
    for name, word in pairs(#text >= LEAST_SIZE and not stage and INCLUDES or {}) do
      if text:find(word) then texts[name] = texts[name] or text .. "\n" end
    end
    if stage and #text >= LEAST_SIZE and text:find("float[34]") then
      count = count + 1
      texts[("%03d.%s.hlsl"):format(count, stage)] = text .. "\n"
    end
  end
  return texts
end
