--- PlayCanvas's lit shader. Its preprocessor has more than C's: `{NAME}` gets a fixed value here,
--- and `#include "chunk, COUNT"` is written out for up to two turns.
local loader = require("tools.benchmark.unpack.loader")

local TURNS = 2

--- The engine forgives `#ifdef A == B`, `#ifdef defined(X)`, and `#if X` of an empty macro.
---@param text string
---@return string
local function with_strict_conditions(text)
  text = text:gsub("#ifdef defined", "#if defined"):gsub("#ifdef ([%w_]+ *[=>|])", "#if %1")
  return (text:gsub("#if (COLOR_ATTACHMENT_%d)", "#if 0 // %1"))
end

---@param folder string
---@return table<string, string>
return function(folder)
  local lit = loader.run("playcanvas", folder)
  local sources = { ["lit.vert"] = lit.vert, ["lit.frag"] = lit.frag }
  for name, chunk in pairs(lit.chunks) do
    sources[name] = chunk
    for injected, value in chunk:gmatch("#define ({[%w_]+}) ([^\n]*)") do
      lit.defines[injected] = value
    end
  end

  local function repeated(name, count)
    local turns = {}
    for turn = 0, TURNS - 1 do
      local chunk = sources[name]:gsub("{i}", turn)
      table.insert(turns, ("\n#if %s > %d\n%s\n#endif\n"):format(count, turn, chunk))
    end
    return table.concat(turns)
  end

  local texts = {}
  for name, text in pairs(sources) do
    text = with_strict_conditions((text:gsub('#include +"([%w_]+), *([%w_]+)"', repeated)))
    texts[name] = text:gsub("#define {[%w_]+}[^\n]*", ""):gsub("{[%w_]+}", lit.defines) .. "\n"
  end
  return texts
end
