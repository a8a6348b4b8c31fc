--- Writes a report as one page that needs nothing else.
local PAGE = require("luafx.report.page.page.html")
local STYLE = require("luafx.report.page.page.css")
local json = require("luafx.util.json")

local SCRIPTS =
  { "data", "dom", "address", "variants", "query", "code", "browser", "effect", "page" }

---@param gathered lfx.Report
---@return string
return function(gathered)
  -- With no "<" in it, no text of the user's can end the script element that holds the data.
  local data = json.encode(gathered, { one_line = true }):gsub("<", "\\u003c")
  local scripts = {}
  for i, name in ipairs(SCRIPTS) do
    scripts[i] = require("luafx.report.page." .. name .. ".js")
  end
  local parts = { data = data, style = STYLE, script = table.concat(scripts, "\n") }
  return (PAGE:gsub("/%* (%l+) %*/", parts))
end
