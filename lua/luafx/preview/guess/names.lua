--- Reads names as people write them: u_ModelViewMatrix, inTexCoord0, MODEL_VIEW_MATRIX.
local names = {}

--- The words in lower case, each with a space on both sides: " u model view matrix ".
---@param name string
---@return string
function names.words(name)
  local text = name:gsub("(%l)(%u)", "%1 %2"):gsub("(%u)(%u%l)", "%1 %2"):gsub("(%a)(%d)", "%1 %2")
  return ((" " .. text:lower() .. " "):gsub("%W+", " "))
end

--- Whether one of some Lua patterns, parted by "|", is found in the words.
---@param words string
---@param patterns string
---@return boolean
function names.has(words, patterns)
  for pattern in patterns:gmatch("[^|]+") do
    if words:find(pattern) then return true end
  end
  return false
end

--- The first row whose first item matches.
---@generic T: table
---@param rows T[]
---@param words string
---@return T?
function names.first(rows, words)
  for _, row in ipairs(rows) do
    if names.has(words, row[1]) then return row end
  end
end

return names
