--- The values of keys and defines.
local values = {}

--- The shortest text that reads back as the same number, and that GLSL takes for the same type.
---@param number number
---@return string
local function number_text(number)
  if math.type(number) == "integer" then return ("%d"):format(number) end
  local text
  for digits = 15, 17 do
    text = ("%." .. digits .. "g"):format(number)
    if tonumber(text) == number then break end
  end
  text = text:gsub(",", ".") -- a script may have set a locale
  return text:find("^-?%d+$") and text .. ".0" or text
end

--- What a macro of this value is defined as; false if it is undefined.
---@param value lfx.Value
---@return string|false
function values.macro_text(value)
  if type(value) == "number" then return number_text(value) end
  if type(value) ~= "string" then return value and "1" end
  if not value:find("[\r\n]") then return value end
  -- A long string may spread a macro over several lines, with or without continuations.
  return (value:gsub("//[^\r\n]*", ""):gsub("\\?[\r\n]+", " "))
end

--- As a person types it after "KEY=".
---@param value lfx.Value
---@return string
function values.text(value)
  return type(value) == "number" and number_text(value) or tostring(value)
end

--- Any Lua value, as a message names it.
---@param value any
---@return string
function values.describe(value)
  if type(value) == "string" then
    return '"' .. (#value > 60 and value:sub(1, 57) .. "..." or value) .. '"'
  end
  if type(value) == "table" or type(value) == "function" then return "a " .. type(value) end
  return values.text(value)
end

--- As Requires and Exclusive see it.
---@param value lfx.Value
---@return boolean
function values.is_on(value)
  return value ~= false and value ~= 0
end

return values
