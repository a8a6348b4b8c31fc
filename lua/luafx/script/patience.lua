--- Library functions that the time limit can stop.
---
--- The limit is a hook, which cannot see into a C function, and a few of those can run for years.
--- So before a pattern that might backtrack for long goes to C, the same search is rehearsed here,
--- for its duration alone. If that ends in time, so will the real one, which is much faster.
local patience = {}

local find, gsub, match, sub = string.find, string.gsub, string.match, string.sub

local CHEAP_STEPS = 1e7
local MAX_ITEMS = 1 << 24 -- more than fit in an effect's memory

--- The end of the single-character class at `at`; nil if it is malformed.
---@param pattern string
---@param at integer
---@return integer? after
local function class_end(pattern, at)
  local first = sub(pattern, at, at)
  if first == "%" then return at < #pattern and at + 2 or nil end
  if first ~= "[" then return at + 1 end
  at = at + (sub(pattern, at + 1, at + 1) == "^" and 2 or 1)
  repeat
    if at > #pattern then return nil end
    at = at + (sub(pattern, at, at) == "%" and 2 or 1)
  until sub(pattern, at, at) == "]"
  return at + 1
end

---@alias lfx.PatternItem { mark: string, text: string?, run: string? }

--- The items of a pattern, up to the first that is malformed, where the real search raises.
---@param pattern string
---@return lfx.PatternItem[]
local function items_of(pattern)
  local items, at = {}, 1
  while at <= #pattern do
    local first, two = sub(pattern, at, at), sub(pattern, at, at + 1)
    local item, after
    if first == "(" or first == ")" or (first == "$" and at == #pattern) then
      item, after = { mark = first }, at + 1
    elseif find(two, "^%%%d") then
      item, after = { mark = "again", text = sub(two, 2) }, at + 2
    elseif two == "%b" or two == "%f" then
      after = two == "%b" and at + 4
        or sub(pattern, at + 2, at + 2) == "[" and class_end(pattern, at + 2)
      if not after or after > #pattern + 1 then break end
      item = { mark = "", text = "^" .. sub(pattern, at, after - 1) .. "()" }
    else
      after = class_end(pattern, at)
      if not after then break end
      local class, mark = sub(pattern, at, after - 1), match(pattern, "^[*+?-]?", after)
      if find(class, "^[*+?-]$") then class = "%" .. class end
      item = { mark = mark, text = "^" .. class .. "()", run = "^" .. class .. "*()" }
      after = after + #mark
    end
    items[#items + 1], at = item, after
  end
  return items
end

--- A function that gives the end of the match at a position, trying all that Lua's matcher would.
---@param subject string
---@param items lfx.PatternItem[]
---@return fun(at: integer, index: integer): integer?
local function matcher(subject, items)
  local captures, open, closes, reached = {}, {}, {}, {}
  for index, item in ipairs(items) do
    if item.mark == "(" then
      captures[#captures + 1], open[#open + 1] = index, index
    elseif item.mark == ")" then
      closes[table.remove(open) or 0] = index
    end
  end
  local function from(at, index)
    local item = items[index]
    if not item then return at end
    local mark, rest = item.mark, index + 1
    reached[index] = at
    if mark == "(" or mark == ")" then return from(at, rest) end
    if mark == "$" then return at > #subject and at or nil end
    if mark == "again" then
      local start = captures[tonumber(item.text)]
      if not (start and closes[start] and closes[start] < index) then return at end
      local text = sub(subject, reached[start], reached[closes[start]] - 1)
      local is_position = closes[start] == start + 1
      if is_position or sub(subject, at, at + #text - 1) ~= text then return nil end
      return from(at + #text, rest)
    end
    if mark == "" or mark == "?" then
      local after = match(subject, item.text, at)
      return after and from(after, rest) or mark == "?" and from(at, rest) or nil
    end
    local first, last, step = match(subject, item.run, at), mark == "+" and at + 1 or at, -1
    if mark == "-" then
      first, last, step = last, first, 1
    end
    for next_at = first, last, step do
      local after = from(next_at, rest)
      if after then return after end
    end
  end
  return from
end

---@class lfx.Rehearsal
---@field start any where the search starts
---@field most any how many matches end it
---@field is_plain any
---@field may_anchor boolean?

---@param subject any
---@param pattern any
---@param how lfx.Rehearsal
local function rehearse(subject, pattern, how)
  if type(subject) == "number" then subject = tostring(subject) end
  if type(pattern) == "number" then pattern = tostring(pattern) end
  if type(subject) ~= "string" or type(pattern) ~= "string" then return end
  local choices = how.is_plain and 0 or select(2, gsub(gsub(pattern, "%%[b%d]", "*"), "[*+?-]", ""))
  if (#subject + 1) ^ (choices + 1) * #pattern <= CHEAP_STEPS then return end

  local at, left = math.tointeger(how.start) or 1, math.tointeger(how.most) or math.huge
  at = math.max(at < 0 and #subject + at + 1 or at, 1)
  if how.is_plain then pattern = gsub(pattern, "%p", "%%%0") end
  local is_anchored = how.may_anchor and sub(pattern, 1, 1) == "^"
  local from, last = matcher(subject, items_of(sub(pattern, is_anchored and 2 or 1))), nil
  while at <= #subject + 1 and left > 0 do
    local after = from(at, 1)
    if is_anchored then return end
    if after and after ~= last then
      at, last, left = after, after, left - 1
    else
      at = at + 1
    end
  end
end

patience.string = {}

function patience.string.find(subject, pattern, start, is_plain)
  -- Lua also takes a pattern with none of these as plain text, even if it has a ')'.
  local plain = is_plain or type(pattern) == "string" and not find(pattern, "[$^*+?.([%%-]")
  rehearse(subject, pattern, { start = start, most = 1, is_plain = plain, may_anchor = true })
  return string.find(subject, pattern, start, is_plain)
end

function patience.string.match(subject, pattern, start)
  rehearse(subject, pattern, { start = start, most = 1, may_anchor = true })
  return string.match(subject, pattern, start)
end

function patience.string.gmatch(subject, pattern, start)
  rehearse(subject, pattern, { start = start })
  return string.gmatch(subject, pattern, start)
end

function patience.string.gsub(subject, pattern, replacement, most)
  rehearse(subject, pattern, { most = most, may_anchor = true })
  return string.gsub(subject, pattern, replacement, most)
end

--- Anything longer than nothing runs into the limit on memory.
function patience.string.rep(text, count, separator)
  if text == "" and (separator or "") == "" and math.tointeger(count) then return "" end
  return string.rep(text, count, separator)
end

---@param first any
---@param last any
local function check_range(first, last)
  first, last = tonumber(first), tonumber(last)
  if first and last and last + 0.0 - first >= MAX_ITEMS then
    error(("this moves more than the limit of %d items"):format(MAX_ITEMS), 0)
  end
end

patience.table = {}

function patience.table.move(list, first, last, ...)
  check_range(first, last)
  return table.move(list, first, last, ...)
end

--- A table with holes, or with __len, can have any length.
for _, name in ipairs({ "insert", "remove" }) do
  patience.table[name] = function(list, ...)
    check_range(1, type(list) == "table" and #list)
    return table[name](list, ...)
  end
end

return patience
