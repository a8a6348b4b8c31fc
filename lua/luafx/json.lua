--- JSON with sorted keys, so that the same value gives the same bytes.
local dkjson = require("dkjson")
local tables = require("luafx.tables")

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

--- A copy in the form in which dkjson takes the order of keys.
---@param value any
---@return any
local function ordered(value)
  if type(value) == "string" then return as_utf8(value) end
  if type(value) ~= "table" or value == json.null then return value end
  local copy, meta = {}, getmetatable(value)
  local is_object = meta and meta.__jsontype == "object" or not tables.is_list(value)
  for key, item in pairs(value) do
    copy[is_object and as_utf8(tostring(key)) or key] = ordered(item)
  end
  if not is_object then return copy end
  return setmetatable(copy, { __jsontype = "object", __jsonorder = tables.sorted_keys(copy) })
end

--- By default indented. There is no last newline.
---@param value any
---@param options { one_line: boolean? }?
---@return string
function json.encode(value, options)
  local indent = not (options and options.one_line)
  return dkjson.encode(ordered(value), { indent = indent }) --[[@as string]]
end

return json
