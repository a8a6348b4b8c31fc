--- The page's one list of texts. Variants, effects and platforms share most of theirs.
local texts = {}

---@class lfx.Texts
---@field list string[]
---@field bytes integer of them all
---@field private numbers table<string, integer>
local Texts = {}
Texts.__index = Texts

---@return lfx.Texts
function texts.new()
  return setmetatable({ list = {}, numbers = {}, bytes = 0 }, Texts)
end

---@param text string
---@return integer position from 0
function Texts:add(text)
  if not self.numbers[text] then
    self.numbers[text], self.bytes = #self.list, self.bytes + #text
    table.insert(self.list, text)
  end
  return self.numbers[text]
end

return texts
