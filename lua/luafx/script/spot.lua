--- A spot is the way to a value inside what a Lua file gave, such as Keys.FOG. It finds its place
--- in the text only when asked.
local spot = {}

---@class lfx.Spot
---@field file string?
---@field key (string|integer)?
---@field private outline lfx.Outline?
---@field private parent lfx.Spot?
local Spot = {}
Spot.__index = Spot

--- The whole of what a file gave. With no arguments, of what a caller of the API gave.
---@param file string?
---@param outline lfx.Outline?
---@return lfx.Spot
function spot.root(file, outline)
  return setmetatable({ file = file, outline = outline }, Spot)
end

---@param key string|integer
---@return lfx.Spot
function Spot:at(key)
  return setmetatable({ file = self.file, outline = self.outline, parent = self, key = key }, Spot)
end

--- "Keys.FOG", "Exclusive[2]"
---@return string
function Spot:label()
  if not self.parent then return "" end
  local before = self.parent:label()
  if type(self.key) ~= "string" then return ("%s[%s]"):format(before, self.key) end
  return before == "" and tostring(self.key) or before .. "." .. self.key
end

--- For a computed value, the nearest field that is written out.
---@private
---@return lfx.OutlineField field
---@return boolean exact
function Spot:written()
  if not self.parent then return self.outline.root, true end
  local around = self.parent:written()
  local variable = self.outline.named[around.value.text]
  local field = around.fields[self.key]
    or variable and variable.fields[self.key]
    or self.outline.named[self.key]
  return field or around, field ~= nil
end

---@private
---@param part "name"|"value"
---@return lfx.Place
function Spot:place(part)
  if not self.outline then return { file = self.file } end
  local field, exact = self:written()
  local token = exact and field[part] or field.name or field.value
  return { file = self.file, line = token.line, column = token.column, length = #token.text }
end

--- Where its name is written, or its value if it is in a list.
---@return lfx.Place
function Spot:name()
  return self:place("name")
end

---@return lfx.Place
function Spot:value()
  return self:place("value")
end

return spot
