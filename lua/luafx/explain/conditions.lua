--- Puts a key set into words: "LIGHTING=true and (SHADOWS=true or MODE=A|B)".
local tables = require("luafx.util.tables")
local value_text = require("luafx.util.values").text

local conditions = {}

local MOST_ALTERNATIVES = 4

--- For some keys, by number, the built positions that match.
---@alias lfx.Box table<integer, integer[]>

---@param key lfx.Key
---@return integer[]
local function built_positions(key)
  local positions = {}
  for position = 1, key.built do
    positions[position] = position
  end
  return positions
end

---@param job lfx.Job
---@param box lfx.Box
---@return lfx.Set
local function set_of(job, box)
  local set = 1
  for number, positions in pairs(box) do
    set = job:both(set, job:key_in(number, positions))
  end
  return set
end

--- The smallest box around the built part of a set, over the keys that the set tests.
---@param search lfx.Search
---@param set lfx.Set
---@return lfx.Box
local function box_around(search, set)
  local job, whole, box = search.job, {}, {}
  for _, node in ipairs((job:nodes({ set }))) do
    whole[node.key] = whole[node.key] or built_positions(search.target.keys[node.key])
  end
  set = job:both(set, set_of(job, whole))
  for number, positions in pairs(whole) do
    box[number] = {}
    for _, position in ipairs(positions) do
      if job:meets(set, job:key_in(number, { position })) then
        table.insert(box[number], position)
      end
    end
  end
  return box
end

--- A box inside the set that holds one assignment, and cannot grow within `bounds`.
---@param job lfx.Job
---@param outside lfx.Set
---@param bounds lfx.Box
---@param start lfx.Positions
---@return lfx.Box
local function box_inside(job, outside, bounds, start)
  local box = {}
  for number in pairs(bounds) do
    box[number] = { start[number] }
  end
  for number, positions in tables.sorted(bounds) do
    box[number] = nil
    local others, kept = job:both(outside, set_of(job, box)), {}
    for _, position in ipairs(positions) do
      if not job:meets(others, job:key_in(number, { position })) then
        table.insert(kept, position)
      end
    end
    box[number] = kept
  end
  return box
end

--- What a box says beyond what `given` does.
---@param keys lfx.Key[]
---@param box lfx.Box
---@param given lfx.Box?
---@return string[] terms
---@return integer[] numbers of their keys
local function terms_of(keys, box, given)
  local terms, numbers = {}, {}
  for number, positions in tables.sorted(box) do
    local key, texts = keys[number], {}
    if #positions < (given and #given[number] or key.built) then
      local names_the_rest = #positions > 2 and #positions * 2 > key.built
      for position = 1, key.built do
        if (tables.index_of(positions, position) == nil) == names_the_rest then
          table.insert(texts, value_text(key.values[position]))
        end
      end
      table.insert(terms, key.name .. (names_the_rest and "!=" or "=") .. table.concat(texts, "|"))
      table.insert(numbers, number)
    end
  end
  return terms, numbers
end

--- Words that hold in all of `set`, which is not empty, and nowhere in `excluded`.
---@param search lfx.Search
---@param set lfx.Set
---@param excluded lfx.Set? by default all the rest
---@return string words empty if they always hold
---@return integer[] guards the keys that must have certain values
function conditions.describe(search, set, excluded)
  local job, keys = search.job, search.target.keys
  excluded = excluded or job:minus(1, set)
  local bounds, needed = box_around(search, set), {}
  for number, positions in pairs(bounds) do
    local others = job:minus(excluded, job:key_in(number, positions))
    needed[number] = others ~= 0 and positions or nil
  end
  local terms, guards = terms_of(keys, needed)
  local outside = job:both(set_of(job, bounds), excluded)
  local rest, alternatives = outside ~= 0 and job:both(set_of(job, bounds), set) or 0, {}
  while rest ~= 0 and #alternatives < MOST_ALTERNATIVES do
    local box = box_inside(job, outside, bounds, job:example_positions(rest))
    local words = table.concat(terms_of(keys, box, bounds), " and ")
    alternatives[#alternatives + 1] = words ~= "" and words or "..."
    rest = job:minus(rest, set_of(job, box))
  end
  table.sort(alternatives)
  if rest ~= 0 then table.insert(alternatives, "...") end
  if alternatives[1] then
    table.insert(terms, (terms[1] and "(%s)" or "%s"):format(table.concat(alternatives, " or ")))
  end
  return table.concat(terms, " and "), guards
end

return conditions
