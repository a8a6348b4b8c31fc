--- Traces a row of translated text back to the source.
---
--- The variant is translated once more, with "#line" before each statement. That text has other
--- numbers in its locals' names and may differ in small ways, so rows are matched by their words.
local lines = {}

---@param row string
---@return string
local function essence(row)
  return (row:gsub("_%d+%f[^%w_]", "_"):gsub("%s+", ""))
end

--- The rows of a text, and how often the one at `number` has occurred up to there.
---@param text string
---@param number integer
---@return string? row
---@return integer occurrence
function lines.row_at(text, number)
  local counts = {}
  for row in text:gmatch("([^\n]*)\n?") do
    local words = essence(row)
    counts[words], number = (counts[words] or 0) + 1, number - 1
    if number == 0 then return row, counts[words] end
  end
  return nil, 0
end

--- The line that `marked` gives a row. Nil for a row that is no statement.
---@param marked string
---@param wanted string
---@param occurrence integer
---@return integer?
function lines.line_of(marked, wanted, occurrence)
  local line, found, words = nil, nil, essence(wanted)
  for row in marked:gmatch("[^\n]+") do
    line = not row:find("^[{}]") and (tonumber(row:match("^#line (%d+)")) or line) or nil
    if occurrence > 0 and essence(row) == words then
      found, occurrence = line, occurrence - 1
    end
  end
  return found
end

--- The source's names that a row may be about, the likeliest first, as `fault_at` takes them.
---@param row string
---@param message lfx.CompilerMessage
---@return string
function lines.names_in(row, message)
  local names = {}
  local function add(name)
    names[#names + 1] = name
    names[#names + 1] = name and name:match("^(.+)_%d+$")
    names[#names + 1] = name and name:match("^[^_]*_(.+)") -- a member of a block with a name
  end
  add(message.text:match("'([%a_][%w_]*)'"))
  add(row:match("([%a_][%w_]*)[][%d]* *[:;=(]") or row:match("([%a_][%w_]*) *%[%["))
  add(message.column and row:match("^[%a_][%w_]*", message.column))
  add("main")
  return table.concat(names, " ")
end

return lines
