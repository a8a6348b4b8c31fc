--- GNU cpp as a judge of the scan.
local folder = require("spec.support.folder")

local cpp = {}

--- The text of a shader under each of some tables of macros, in which true is 1 and false is
--- undefined. One process does them all, so the sources must not use #pragma once, and all that
--- they include must be in the shader's folder.
function cpp.texts(path, assignments)
  local home = path:match("^(.*)/")
  local scratch <close> = folder.new()
  local forget = {}
  local sources = scratch:shell(("cat %s/*"):format(folder.quote(home))).out
  for name in sources:gmatch("#%s*define%s+([%w_]+)") do
    table.insert(forget, "#undef " .. name)
  end
  scratch:write("forget.h", table.concat(forget, "\n"))

  local lines = {}
  for _, macros in ipairs(assignments) do
    local undo = { '#include "forget.h"' }
    for name, value in pairs(macros) do
      if value then
        table.insert(lines, ("#define %s %s"):format(name, value == true and 1 or value))
      end
      table.insert(undo, "#undef " .. name)
    end
    table.insert(lines, ('#include "%s"\n@\n%s'):format(path, table.concat(undo, "\n")))
  end
  scratch:write("all.c", table.concat(lines, "\n"))

  local command = "cpp -P -undef -nostdinc -w -I %s all.c"
  local result = scratch:shell(command:format(folder.quote(home)))
  assert(result.status == 0, result.err:sub(1, 2000))
  local texts, from = {}, 1
  for i = 1, #assignments do
    local mark = assert(result.out:find("@", from, true))
    texts[i], from = result.out:sub(from, mark - 1), mark + 1
  end
  return texts
end

return cpp
