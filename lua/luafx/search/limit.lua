--- Holds an effect to its Limit, and says which keys cost the most.
local core = require("luafx.core.search")

local limit = {}

local MOST_NAMED = 8
local LEAST_FACTOR = 1.05

---@param search lfx.Search
---@param shader lfx.Shader
---@return string[]
local function costliest_keys(search, shader)
  local costs = {}
  for number, factor in ipairs(search.job:key_costs(shader.index)) do
    if factor >= LEAST_FACTOR then
      local tenths = math.floor(factor * 10 + 0.5)
      table.insert(costs, { name = search.target.keys[number].name, tenths = tenths })
    end
  end
  table.sort(costs, function(a, b)
    if a.tenths ~= b.tenths then return a.tenths > b.tenths end
    return a.name < b.name
  end)
  local words = {}
  for i = 1, math.min(#costs, MOST_NAMED) do
    words[i] = ("%s (x%g)"):format(costs[i].name, costs[i].tenths / 10)
  end
  if #costs > MOST_NAMED then table.insert(words, ("and %d more"):format(#costs - MOST_NAMED)) end
  return words
end

--- Logs an error if the effect has too many variants.
---@param search lfx.Search
---@param log lfx.Log
---@return boolean within
function limit.check(search, log)
  local target = search.target
  local total, largest, stopped = 0, search.shaders[1], nil
  for _, shader in ipairs(search.shaders) do
    local count = shader.stopped_at or shader.count
    total, stopped = total + count, stopped or shader.stopped_at
    if count > (largest.stopped_at or largest.count) then largest = shader end
  end
  local most = target.limit
  if total <= most and not stopped then return true end

  local message = ("the effect has %s%d variants, and %s is %d"):format(
    stopped and "more than " or "",
    stopped or total,
    most < core.MAX_VARIANTS and "its Limit" or "the highest Limit",
    most
  )
  local keys = costliest_keys(search, largest)
  if keys[1] then message = message .. "; the costliest keys are " .. table.concat(keys, ", ") end
  local help = ("'luafx explain %s' shows why; narrow the keys' domains,"):format(target.file)
    .. " put keys in OnDemand, or rule out combinations with Requires and Exclusive"
  if most < core.MAX_VARIANTS then help = help .. ", or raise Limit" end
  log:error({ file = target.file }, message, help)
  return false
end

return limit
