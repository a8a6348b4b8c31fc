--- What typed values mean to a key, and how `--set` and usage lists change which are built.
local spelling = require("luafx.util.spelling")
local tables = require("luafx.util.tables")
local values = require("luafx.util.values")

local keys = {}

local TRUTHS = { ["true"] = true, on = true, ["false"] = false, off = false }

--- What a shader's `int` and `float` hold.
local MOST_INT, MOST_FLOAT = 0x7FFFFFFF, 3.4028234e38

---@param text string
---@return number?
local function number_in(text)
  text = text:gsub("^([-+]?%d*%.%d*)[fF]$", "%1")
  local number = text:find("^[-+]?[%d.]+[eE]?[-+]?%d*$") and tonumber(text)
  return number and math.abs(number + 0.0) < math.huge and number or nil
end

--- The value that the runtime takes a text for. Nil if the key can never have it.
---@param key lfx.Key
---@param text string
---@return lfx.Value?
function keys.value_of(key, text)
  for _, value in ipairs(key.values) do
    if values.text(value) == text then return value end
  end
  local truth, number = TRUTHS[text:lower()], number_in(text)
  if truth ~= nil and tables.index_of(key.values, truth) then return truth end
  if not number then return nil end
  if key.kind == "flag" then return number ~= 0 end
  for _, value in ipairs(key.values) do
    -- A game's 0.1f is not the double 0.1, but it is what "0.1" means in a shader.
    local float = math.type(value) == "float" and value or nil --[[@as number?]]
    local single = float and math.abs(float) < 3e38 and ("f"):unpack(("f"):pack(float))
    if value == number or single == number then return value end
  end
  if key.kind == "choice" then return nil end
  if math.type(key.values[1]) == "integer" then
    return number >= -MOST_INT - 1 and number <= MOST_INT and math.tointeger(number) or nil
  end
  return math.abs(number + 0.0) <= MOST_FLOAT and number + 0.0 or nil
end

--- What to say of a text that `value_of` refuses.
---@param key lfx.Key
---@return string
function keys.help(key)
  if key.kind == "number" then
    return math.type(key.values[1]) == "integer" and "it takes whole numbers that fit an int"
      or "it takes numbers that fit a float"
  end
  local texts = {}
  for index, value in ipairs(key.values) do
    texts[index] = values.text(value)
  end
  return "use " .. spelling.list(texts, "or")
end

---@param key lfx.Key
---@param value lfx.Value
---@return boolean
function keys.is_built(key, value)
  return (tables.index_of(key.values, value) or math.huge) <= key.built
end

--- A copy of the key that builds these values. The others stay known, but for a number's.
---@param key lfx.Key
---@param built lfx.Value[]
---@return lfx.Key
function keys.building(key, built)
  local all = tables.joined(built)
  for _, value in ipairs(key.kind ~= "number" and key.values or {}) do
    if not tables.index_of(built, value) then table.insert(all, value) end
  end
  local default = tables.index_of(built, key.values[key.default]) or 1
  return tables.merged(key, { values = all, built = #built, default = default })
end

return keys
