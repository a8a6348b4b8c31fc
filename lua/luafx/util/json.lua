--- JSON with sorted keys, so that the same value gives the same bytes.
local dkjson = require("dkjson")
local tables = require("luafx.util.tables")

local json = { null = dkjson.null }

local OBJECT = { __jsontype = "object" }

--- Marks a table as an object. Unmarked, an empty table is written as a list.
---@param map table?
---@return table
function json.object(map)
  return setmetatable(map or {}, OBJECT)
end

--- JSON is UTF-8, but paths and shader text need not be.
---@param text string
---@return string
local function as_utf8(text)
  local parts, from = {}, 1
  while true do
    local _, bad = utf8.len(text, from)
    table.insert(parts, text:sub(from, bad and bad - 1))
    if not bad then return table.concat(parts, "\u{FFFD}") end
    from = bad + 1
  end
end

---@param value any but a table
---@return string
local function scalar(value)
  if type(value) == "string" then
    return value:find("^[0-9A-Za-z _./=+-]*$") and '"' .. value .. '"'
      or dkjson.quotestring(as_utf8(value))
  end
  if math.type(value) == "integer" or type(value) == "boolean" then return tostring(value) end
  return dkjson.encode(value) --[[@as string]]
end

--- Lays tables out as dkjson does. It is too slow at that for the summary of a large project, which
--- would take longer than a build with nothing to do.
---@param parts string[]
---@param value any
---@param margin string a newline and the indent, or nothing for one line
local function add(parts, value, margin)
  if type(value) ~= "table" or value == json.null then
    parts[#parts + 1] = scalar(value)
    return
  end
  local meta, inner = getmetatable(value), margin == "" and "" or margin .. "  "
  if not (meta and meta.__jsontype == "object") and tables.is_list(value) then
    parts[#parts + 1] = "["
    for index, item in ipairs(value) do
      parts[#parts + 1] = index > 1 and "," or nil
      add(parts, item, inner)
    end
    parts[#parts + 1] = "]"
    return
  end
  local by_name = {}
  for key, item in pairs(value) do
    by_name[tostring(key)] = item
  end
  parts[#parts + 1] = "{"
  for index, name in ipairs(tables.sorted_keys(by_name)) do
    parts[#parts + 1] = (index > 1 and "," or "") .. inner .. scalar(name) .. ":"
    add(parts, by_name[name], inner)
  end
  parts[#parts + 1] = margin .. "}"
end

--- By default indented. There is no last newline.
---@param value any
---@param options { one_line: boolean? }?
---@return string
function json.encode(value, options)
  local parts = {}
  add(parts, value, options and options.one_line and "" or "\n")
  return table.concat(parts)
end

return json
