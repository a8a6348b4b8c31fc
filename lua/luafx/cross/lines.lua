--- Traces a row of translated text back to the source.
---
--- The variant is translated once more, with "#line" before each statement. That text has another
--- order and other numbers in its locals' names, so rows are matched by their words.
local lines = {}

---@class lfx.TextRow
---@field text string
---@field key string its words, its function's head, and how often the function has had these words
---@field head string
---@field line integer? that the last "#line" in its function gave

---@param text string
---@return lfx.TextRow[]
local function rows_of(text)
  local rows, counts, head, line = {}, {}, "", nil
  for row in text:gmatch("([^\n]*)\n") do
    local words = row:gsub("_%d+%f[^%w_]", "_"):gsub("%s+", "")
    if row:find("^[^%s#{]") then
      head, line = words, nil
    end
    line = tonumber(row:match("^#line (%d+)")) or line
    local key = head .. "\n" .. words
    counts[key] = (counts[key] or 0) + 1
    table.insert(rows, { text = row, key = key .. "\n" .. counts[key], head = head, line = line })
  end
  return rows
end

--- The source's names that a row may be about, the likeliest first, as `fault_at` takes them.
---@param row lfx.TextRow
---@param message lfx.CompilerMessage
---@return string
local function names_in(row, message)
  local names = {}
  local function add(name)
    names[#names + 1] = name
    names[#names + 1] = name and name:match("^(.+)_%d+$")
    names[#names + 1] = name and name:match("^[^_]*_(.+)") -- a member of a block with a name
  end
  add(row.text:match("([%a_][%w_]*) %[%[") or row.text:match("([%a_][%w_]*)[][%d]* *[:;=(]"))
  add(message.text:match("'([%a_][%w_]*)'"))
  add("main")
  return table.concat(names, " ")
end

--- The two texts may differ in small ways, such as where a local is declared. A row that only one
--- of them has goes by the next that both have.
---@param translated string
---@param marked string the same code with "#line"
---@param message lfx.CompilerMessage about `translated`
---@return string? row without its indent
---@return integer|string place as `fault_at` takes it
function lines.trace(translated, marked, message)
  local rows, line_of, tail_of = rows_of(translated), {}, {}
  local row = rows[message.line]
  if not row then return nil, "main" end
  local function tail(it)
    return it.head .. (it.key:match("\n[^=\n]*(=.*)\n") or it.key)
  end
  for _, it in ipairs(rows_of(marked)) do
    line_of[it.key], tail_of[tail(it)] = it.line, tail_of[tail(it)] or it.line
  end
  local line
  for number = row.text:find("^%s") and message.line or #rows + 1, #rows do
    if line or rows[number].head ~= row.head then break end
    line = line_of[rows[number].key] or tail_of[tail(rows[number])]
  end
  return row.text:match("%S.*"), line or names_in(row, message)
end

return lines
