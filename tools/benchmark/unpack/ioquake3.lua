--- ioquake3's lightall, from among the strings of its second renderer. The header that its loader
--- adds is all macros, which the effect has.
local shell = require("tools.benchmark.shell")

local LEAST_SIZE = 6000
local TELLING_WORDS =
  { ["lightall.vert"] = "USE_MODELMATRIX", ["lightall.frag"] = "USE_PARALLAXMAP" }

---@param folder string
---@return table<string, string>
return function(folder)
  local renderer, texts = shell.read(folder .. "/usr/lib/ioquake3/renderer_opengl2_x86_64.so"), {}
  for text in renderer:gmatch("[\t\n\r -~]+") do
    for name, word in pairs(TELLING_WORDS) do
      if #text >= LEAST_SIZE and text:find(word) then texts[name] = texts[name] or text .. "\n" end
    end
  end
  return texts
end
