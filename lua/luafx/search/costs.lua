--- Ranks an effect's keys by what they cost, both for the error of a Limit and for `explain`.
local costs = {}

---@class lfx.Cost
---@field number integer the key's
---@field name string
---@field factor number by which it multiplies the variants; an estimate if the search stopped early
---@field position integer? at which it is fixed: its default, or else the first that is allowed
---@field left integer? the variants with it fixed; nil if the search stopped early

--- The variants that are left with a key at one position, and the assignments that give them.
---@param search lfx.Search
---@param number integer
---@param position integer
---@return integer? count nil if that value is never built
---@return lfx.Set
function costs.fixed(search, number, position)
  local job, count = search.job, 0
  local set = job:both(search.allowed, job:key_in(number, { position }))
  for _, shader in ipairs(search.shaders) do
    count = count + #job:leaves(shader.diagram, set, shader.count)
  end
  return set ~= 0 and count or nil, set
end

---@param search lfx.Search
---@return integer variants of all the stages
---@return boolean is_lower_bound
function costs.total(search)
  local total, has_stopped = 0, false
  for _, shader in ipairs(search.shaders) do
    total = total + (shader.stopped_at or shader.count)
    has_stopped = has_stopped or shader.stopped_at ~= nil
  end
  return total, has_stopped
end

---@param search lfx.Search
---@param list lfx.Cost[] by number
local function add_estimates(search, list)
  for _, shader in ipairs(search.shaders) do
    for number, factor in ipairs(shader.stopped_at and search.job:key_costs(shader.index) or {}) do
      list[number].factor = math.max(list[number].factor, math.floor(factor * 10 + 0.5) / 10)
    end
  end
end

---@param search lfx.Search
---@return lfx.Cost[] the costliest first
function costs.ranked(search)
  local total, is_lower_bound = costs.total(search)
  local list = {}
  for number, key in ipairs(search.target.keys) do
    local cost = { number = number, name = key.name, factor = 1 }
    for try = 0, is_lower_bound and -1 or key.built do
      cost.position = try == 0 and key.default or try
      cost.left = costs.fixed(search, number, cost.position)
      if cost.left then break end
    end
    list[number], cost.factor = cost, cost.left and total / math.max(cost.left, 1) or 1
  end
  if is_lower_bound then add_estimates(search, list) end
  table.sort(list, function(a, b)
    return a.factor > b.factor or a.factor == b.factor and a.name < b.name
  end)
  return list
end

return costs
