--- Lists of values for the domains of number keys.
local tables = require("luafx.util.tables")

local domains = {}

local MAX_VALUES = 1024 -- of one key
local SLACK = 1e-9 -- by which rounding may miss the last value

--- Blames the script that called this module.
---@param condition any
---@param message string
local function expect(condition, message)
  if not condition then error(message, 3) end
end

---@param value any
---@return boolean
local function is_finite(value)
  return type(value) == "number" and math.abs(value) < math.huge
end

--- Keeps 0.1 + 0.2 from being built as 0.30000000000000004, which no request for 0.3 would hit.
---@param value number
---@return number
local function rounded(value)
  if math.type(value) == "integer" then return value end
  return tonumber(("%.12e"):format(value)) or value
end

--- From `first` up to `last`: range(0, 8, 4) is { 0, 4, 8 }.
---@param first number
---@param last number
---@param step number? default 1
---@return number[]
function domains.range(first, last, step)
  step = step or 1
  expect(is_finite(first) and is_finite(last) and first <= last, "range takes first <= last")
  expect(is_finite(step) and step > 0, "the step of a range must be above 0")
  local steps = (last + 0.0 - first) / step + SLACK
  expect(steps < MAX_VALUES, ("a domain has at most %d values"):format(MAX_VALUES))
  local list = {}
  for index = 0, math.floor(steps) do
    local value = first + index * step
    list[index + 1] = rounded(math.abs(value) < step * SLACK and value - value or value)
  end
  return list
end

--- Each bucket is `factor` times the one before, and the last is `last`: geometric(4, 64, 4) is
--- { 4, 16, 64 }. The buckets are whole numbers if `first` is written as one.
---@param first number
---@param last number
---@param factor number? default 2
---@return number[]
function domains.geometric(first, last, factor)
  factor = factor or 2
  expect(is_finite(first) and is_finite(last), "geometric takes two numbers, and a factor")
  expect(first > 0 and first <= last, "geometric takes 0 < first <= last")
  expect(is_finite(factor) and factor > 1, "the factor of geometric buckets must be above 1")
  local is_whole, list, value = math.type(first) == "integer", {}, first
  while value < last * (1 - SLACK) do
    table.insert(list, value)
    expect(#list < MAX_VALUES, ("a domain has at most %d values"):format(MAX_VALUES))
    value = rounded((value + 0.0) * factor)
    if is_whole then value = math.ceil(value) end
  end
  table.insert(list, is_whole and math.ceil(last) or last + 0.0)
  return list
end

--- The `count` buckets that waste least, when each value is rounded up to the next bucket and the
--- waste is the difference. The largest value is always a bucket.
---@param histogram table<number, number> for each value, how often it occurs
---@param count integer
---@return number[] buckets rising
---@return number waste in all
function domains.best(histogram, count)
  expect(type(histogram) == "table", "best takes a table from each value to how often it occurs")
  expect(is_finite(count) and count >= 1 and count % 1 == 0, "best takes at least 1 bucket")
  -- Running totals over the values that occur, so that any span's waste is one subtraction.
  local points, weight, sum = {}, { [0] = 0 }, { [0] = 0 }
  for value, times in tables.sorted(histogram) do
    expect(
      is_finite(value) and is_finite(times) and times >= 0,
      "a histogram maps numbers to counts"
    )
    if times > 0 then
      local n = #points + 1
      points[n], weight[n], sum[n] = value, weight[n - 1] + times, sum[n - 1] + times * value
    end
  end
  expect(#points > 0, "the histogram is empty")
  local function waste(after, last)
    return points[last] * (weight[last] - weight[after]) - (sum[last] - sum[after])
  end

  -- least[last] is the best for the first `last` points. The best place for the cut before the
  -- last bucket never moves left as `last` grows, so each round halves its way through.
  local least, cuts = {}, {}
  for last = 1, #points do
    least[last] = waste(0, last)
  end
  for round = 2, math.min(math.floor(count), #points) do
    local better, cut = {}, {}
    local function solve(low, high, first_cut, last_cut)
      if low > high then return end
      local last = (low + high) // 2
      for after = first_cut, math.min(last_cut, last - 1) do
        local total = least[after] + waste(after, last)
        if not better[last] or total < better[last] then
          better[last], cut[last] = total, after
        end
      end
      solve(low, last - 1, first_cut, cut[last])
      solve(last + 1, high, cut[last], last_cut)
    end
    solve(round, #points, round - 1, #points - 1)
    least = better
    table.insert(cuts, cut)
  end

  local buckets, last = { points[#points] }, #points
  for round = #cuts, 1, -1 do
    last = cuts[round][last]
    table.insert(buckets, 1, points[last])
  end
  return buckets, least[#points]
end

return domains
