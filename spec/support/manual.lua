--- Runs the examples of a page of the manual.
---
--- A block whose first line is a comment with a file's name is saved as that file. In a `console`
--- block, a line that starts with "$ " is run, and the lines after it are what it prints.
local files = require("luafx.core.files")

local manual = {}

--- Gives a list of { command, promised, printed }.
function manual.run(page, at)
  local runs = {}
  local bin = assert(os.getenv("LUAFX")):match("^(.*)/")
  for language, text in assert(files.read_text(page)):gmatch("\n```(%a*)\n(.-\n)```") do
    local name = text:match("^[-/#]+ ([%w_/]+%.%a+)\n")
    if name then at:write(name, text) end
    for line in (language == "console" and text or ""):gmatch("[^\n]*\n") do
      local command = line:match("^%$ (.*)\n")
      if command then
        local printed = at:shell(("PATH=%s:$PATH; (%s) 2>&1"):format(at.quote(bin), command)).out
        table.insert(runs, { command = command, promised = "", printed = printed })
      else
        runs[#runs].promised = runs[#runs].promised .. line
      end
    end
  end
  return runs
end

--- Sizes and times vary with the libraries and the machine.
function manual.without_measures(text)
  for _, unit in ipairs({ "bytes %b()", "bytes", "KB", "s\n" }) do
    text = text:gsub("[%d,.]+ " .. unit, "some")
  end
  return (text:gsub(" +\n", "\n"))
end

return manual
