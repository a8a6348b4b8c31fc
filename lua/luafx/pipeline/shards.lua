--- Shares a project's effects out among the jobs of a farm. Each job works out the same shares from
--- the project alone, so the jobs need not talk. An effect's platforms stay together, because they
--- share their compilations.
local files = require("luafx.core.files")
local space = require("luafx.search.space")

local shards = {}

---@class lfx.Shard
---@field index integer from 1
---@field count integer

--- What any stage costs, as the bytes of source that cost as much.
local BYTES_OF_OVERHEAD = 2000

---@param text string such as "2/8"
---@return lfx.Shard?
---@return string? problem
function shards.parse(text)
  local index, count = text:match("^(%d+)/(%d+)$")
  index, count = math.tointeger(tonumber(index or "")), math.tointeger(tonumber(count or ""))
  if index and count and index >= 1 and index <= count then
    return { index = index, count = count }
  end
  return nil, ("a shard is I/N, with I from 1 to N, and not '%s'"):format(text)
end

--- A guess that needs no search. Variants share most of their work, hence the root.
---@param target lfx.Target
---@return number
local function cost_of(target)
  local combinations, bytes = target.shared and #(target.requests or {}) + 1.0 or 1.0, 0
  for number, key in ipairs(target.keys) do
    combinations = combinations
      * (target.shared and math.max(target.shared[number], 1) or key.built)
  end
  for _, placed in ipairs(space.stages_of(target)) do
    bytes = bytes + BYTES_OF_OVERHEAD + #(files.read_text(placed.stage.file) or "")
  end
  return bytes * math.sqrt(math.min(combinations, target.limit))
end

--- The costliest effect goes first, each to the shard that has the least so far.
---@param orders lfx.Order[]
---@param shard lfx.Shard
---@return lfx.Order[]
function shards.pick(orders, shard)
  local costs, names = {}, {}
  for _, order in ipairs(orders) do
    local name = order.target.name
    if not costs[name] then table.insert(names, name) end
    costs[name] = (costs[name] or 0) + cost_of(order.target)
  end
  table.sort(names, function(a, b)
    return costs[a] > costs[b] or costs[a] == costs[b] and a < b
  end)
  local loads, is_ours, picked = {}, {}, {}
  for _, name in ipairs(names) do
    local lightest = 1
    for index = 2, math.min(shard.count, #names) do
      if (loads[index] or 0) < (loads[lightest] or 0) then lightest = index end
    end
    loads[lightest], is_ours[name] = (loads[lightest] or 0) + costs[name], lightest == shard.index
  end
  for _, order in ipairs(orders) do
    if is_ours[order.target.name] then table.insert(picked, order) end
  end
  return picked
end

return shards
