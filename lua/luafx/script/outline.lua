--- Where things are written in a Lua file. Values do not remember their lines, so this walks the
--- tokens and notes the place of each field of each table constructor.
local outline = {}

local MAX_SIZE = 1 << 20 -- beyond it a file is generated, and naming the file will do

local OPENERS = { "(", "[", "function", "if", "do", "repeat" }
local CLOSERS = { ")", "]", "}", "end", "until" }
local NESTING = {}
for change, words in pairs({ [1] = OPENERS, [-1] = CLOSERS }) do
  for _, word in ipairs(words) do
    NESTING[word] = change
  end
end

---@class lfx.Token: lfx.Place
---@field text string

---@class lfx.OutlineField
---@field name lfx.Token? absent in a list
---@field value lfx.Token its first token
---@field fields table<string|integer, lfx.OutlineField>

---@class lfx.Outline
---@field root lfx.OutlineField the table that the file gives
---@field named table<string, lfx.OutlineField> the first field or variable of each name, anywhere
---@field repeated lfx.Token[] names that a constructor sets again
---@field bare boolean the file starts with a table
---@field unreturned lfx.Token? a table that ends the file, after statements and with no `return`

---@param text string
---@param from integer
---@return integer? last nil unless a long bracket opens here
local function long_bracket_end(text, from)
  local level = text:match("^%[(=*)%[", from)
  return level and (select(2, text:find("]" .. level .. "]", from, true)) or #text)
end

---@param text string
---@param from integer
---@return integer last
local function quoted_end(text, from)
  local stops, at = "[\\\n" .. text:sub(from, from) .. "]", from + 1
  while true do
    local stop = text:find(stops, at)
    if not stop or text:sub(stop, stop) ~= "\\" then return stop or #text end
    at = text:match("^z%s*()", stop + 1) or stop + 2
  end
end

---@param text string
---@param from integer
---@return integer last
---@return boolean? is_comment
local function token_end(text, from)
  local _, last = text:find("^[%w_]+", from)
  if last then return select(2, text:find("^%d[%w_.]*", from)) or last end
  if text:find("^%-%-", from) then
    return long_bracket_end(text, from + 2) or text:find("\n", from, true) or #text, true
  end
  if text:find("^[\"']", from) then return quoted_end(text, from) end
  return long_bracket_end(text, from) or (text:find("^[=~<>]=", from) and from + 1 or from)
end

---@param text string
---@return lfx.Token[]
local function tokens_of(text)
  local tokens, line, line_start = {}, 1, 1
  local line_end, from = text:find("\n", 1, true), text:find("%S")
  while from do
    while line_end and line_end < from do
      line, line_start = line + 1, line_end + 1
      line_end = text:find("\n", line_start, true)
    end
    local last, is_comment = token_end(text, from)
    if not is_comment then
      local column = from - line_start + 1
      tokens[#tokens + 1] = { text = text:sub(from, last), line = line, column = column }
    end
    from = text:find("%S", last + 1)
  end
  return tokens
end

--- Reads `name =` or `["name"] =`.
---@param tokens lfx.Token[]
---@param index integer
---@return string? name
---@return lfx.OutlineField?
local function assignment_at(tokens, index)
  local function text(offset)
    return tokens[index + offset] and tokens[index + offset].text or ""
  end
  if text(1) == "=" and text(0):find("^[%a_]") and text(2) ~= "" then
    return text(0), { name = tokens[index], value = tokens[index + 2], fields = {} }
  end
  if text(0) == "[" and text(2) == "]" and text(3) == "=" and text(4) ~= "" then
    local field = { name = tokens[index + 1], value = tokens[index + 4], fields = {} }
    return text(1):match("^[\"'](.*).$"), field
  end
end

---@param text string
---@return lfx.Outline
function outline.of(text)
  local tokens = tokens_of(#text <= MAX_SIZE and text or text:sub(1, MAX_SIZE // 16))
  local result = { named = {}, repeated = {}, root = { value = { text = "" }, fields = {} } }
  result.bare = tokens[1] ~= nil and tokens[1].text == "{"
  -- A frame is a bracket or a block. `field` is what a constructor that opens in it would fill.
  local top, stack, returned, previous = { field = result.root }, {}, false, ""
  for index, token in ipairs(tokens) do
    local name, field = assignment_at(tokens, index)
    if name then result.named[name] = result.named[name] or field end
    if top.table and previous:find("^[{,;]$") and token.text ~= "}" then
      if not field then top.items = top.items + 1 end
      top.field = field or { value = token, fields = {} }
      if name and top.names[name] then table.insert(result.repeated, top.field.name) end
      if name then top.names[name] = true end
      if name or not field then top.table.fields[name or top.items] = top.field end
    elseif #stack == 0 and field then
      top.field = field
    elseif #stack == 0 and token.text == "return" and tokens[index + 1] then
      returned, top.field = true, result.named[tokens[index + 1].text] or result.root
      result.root = top.field
    end
    if token.text == "{" or NESTING[token.text] == 1 then
      local outer = top
      table.insert(stack, outer)
      top = { field = outer.field, opener = token, after = previous }
      if token.text == "{" then
        top.table, top.items, top.names = outer.field, 0, {}
      end
    elseif NESTING[token.text] == -1 and #stack > 0 then
      local is_last = #stack == 1 and top.table and index == #tokens
      if is_last and not returned and top.after ~= "=" and top.after ~= "" then
        result.unreturned = top.opener
      end
      top = table.remove(stack)
    end
    previous = token.text
  end
  return result
end

return outline
