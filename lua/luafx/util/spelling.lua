--- Finds the name that someone meant.
local spelling = {}

local MAX_LISTED = 20
local MAX_LENGTH = 100 -- of a word worth comparing

--- How many letters must be added, dropped, changed or swapped.
---@param a string
---@param b string
---@return integer
local function distance(a, b)
  local head = 1
  while head <= #a and a:byte(head) == b:byte(head) do
    head = head + 1
  end
  a, b = a:sub(head), b:sub(head)
  local two_back, previous, x, y = {}, {}, { a:byte(1, -1) }, { b:byte(1, -1) }
  for j = 0, #b do
    previous[j] = j
  end
  for i = 1, #a do
    local row = { [0] = i }
    for j = 1, #b do
      local change = x[i] == y[j] and 0 or 1
      row[j] = math.min(previous[j] + 1, row[j - 1] + 1, previous[j - 1] + change)
      if i > 1 and j > 1 and x[i] == y[j - 1] and x[i - 1] == y[j] then
        row[j] = math.min(row[j], two_back[j - 2] + 1)
      end
    end
    two_back, previous = previous, row
  end
  return previous[#b]
end

--- Without letter case and the marks between words.
---@param word string
---@return string
function spelling.fold(word)
  return (word:lower():gsub("[%s_-]", ""))
end

--- The nearest of `names`, the first if several are as near, or nil if none is near.
---@param word string
---@param names string[]
---@return string?
function spelling.nearest(word, names)
  if #word > MAX_LENGTH then return nil end
  local typed, best, least = spelling.fold(word), nil, math.huge
  for _, name in ipairs(names) do
    local known = spelling.fold(name:sub(1, MAX_LENGTH))
    local cost = math.abs(#typed - #known) < least and distance(typed, known) or least
    local shorter = math.min(#typed, #known)
    local one_holds_the_other = shorter >= 4 and cost == math.abs(#typed - #known)
    if cost < least and (cost <= (shorter + 1) // 3 or one_holds_the_other) then
      best, least = name, cost
    end
  end
  return best
end

--- Whether two macros' names differ by one slip of the fingers. Names that differ in a digit or in
--- a short word, as UV_0 and UV_1 or AXIS_X and AXIS_Y do, are meant to differ.
---@param a string
---@param b string
---@return boolean
function spelling.is_slip(a, b)
  if a == b or math.abs(#a - #b) > 1 or #a < 3 then return false end
  local head, tail = 0, 0
  while a:byte(head + 1) == b:byte(head + 1) do
    head = head + 1
  end
  while tail < math.min(#a, #b) - head and a:byte(-1 - tail) == b:byte(-1 - tail) do
    tail = tail + 1
  end
  local x, y = a:sub(head + 1, #a - tail), b:sub(head + 1, #b - tail)
  if x .. y == "_" or x:upper() == y:upper() then return true end
  if (x .. y):find("%d") or not (#x <= 1 and #y <= 1 or #x == 2 and x == y:reverse()) then
    return false
  end
  local around = #a:sub(1, head):match("%a*$") + #a:sub(#a - tail + 1):match("^%a*")
  return around + math.max(#x, #y) >= (#x == 1 and #y == 1 and 4 or 3)
end

--- "a, b or c", cut short if there are many.
---@param names string[]
---@param conjunction string
---@return string
function spelling.list(names, conjunction)
  if #names <= 1 then return names[1] or "" end
  local shown = #names > MAX_LISTED and MAX_LISTED or #names - 1
  local last = #names > MAX_LISTED and ("%d more"):format(#names - shown) or names[#names]
  return ("%s %s %s"):format(table.concat(names, ", ", 1, shown), conjunction, last)
end

--- Help for a name that is not among `names`.
---@param word string
---@param names string[]
---@param plural string what they are: "keys"
---@return string
function spelling.help(word, names, plural)
  local nearest = spelling.nearest(word, names)
  if nearest then return ("did you mean '%s'?"):format(nearest) end
  if #names == 0 then return "there are no " .. plural end
  return ("the %s are %s"):format(plural, spelling.list(names, "and"))
end

return spelling
