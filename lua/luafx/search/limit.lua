--- Holds an effect to its Limit, and says which keys cost the most.
local core = require("luafx.core.search")
local costs = require("luafx.search.costs")

local limit = {}

local MOST_NAMED = 8
local LEAST_FACTOR = 1.05

---@param search lfx.Search
---@return string[]
local function costliest_keys(search)
  local words, count = {}, 0
  for _, cost in ipairs(costs.ranked(search)) do
    if cost.factor >= LEAST_FACTOR then count = count + 1 end
    if count > #words and count <= MOST_NAMED then
      words[count] = ("%s (x%g)"):format(cost.name, math.floor(cost.factor * 10 + 0.5) / 10)
    end
  end
  if count > MOST_NAMED then table.insert(words, ("and %d more"):format(count - MOST_NAMED)) end
  return words
end

--- Logs an error if the effect has too many variants.
---@param search lfx.Search
---@param log lfx.Log
---@return boolean within
function limit.check(search, log)
  local target = search.target
  local total, stopped = costs.total(search)
  local most = target.limit
  if total <= most and not stopped then return true end

  for _, shader in ipairs(search.shaders) do
    total = shader.stopped_at or total
  end
  local message = ("the effect has %s%d variants, and %s is %d"):format(
    stopped and "more than " or "",
    total,
    most < core.MAX_VARIANTS and "its Limit" or "the highest Limit",
    most
  )
  local keys, lead = costliest_keys(search), stopped and "; by estimate, " or "; "
  if keys[1] then
    message = message .. lead .. "the costliest keys are " .. table.concat(keys, ", ")
  end
  local help = ("'luafx explain %s' shows why; narrow the keys' domains,"):format(target.file)
    .. " put keys in OnDemand, or rule out combinations with Requires and Exclusive"
  if most < core.MAX_VARIANTS then help = help .. ", or raise Limit" end
  log:error({ file = target.file }, message, help)
  return false
end

return limit
