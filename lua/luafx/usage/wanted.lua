--- Turns the requests that can be built into a target's keys, and its wanted combinations.
local keys = require("luafx.usage.keys")
local plain = require("luafx.core.plain")
local tables = require("luafx.util.tables")

local wanted = {}

local MAX_VALUES = 1024 -- of one key

--- A request, with a value for each of the effect's keys.
---@class lfx.Wish
---@field values lfx.Value[]
---@field place lfx.Place

--- The keys, also building the values that only the wishes have.
---@param key_list lfx.Key[]
---@param wishes lfx.Wish[]
---@param log lfx.Log
---@return lfx.Key[]
function wanted.keys(key_list, wishes, log)
  local wider = {}
  for number, key in ipairs(key_list) do
    local built, more = table.move(key.values, 1, key.built, 1, {}), {}
    for _, wish in ipairs(wishes) do
      if not keys.is_built(key, wish.values[number]) then more[wish.values[number]] = true end
    end
    built = tables.joined(built, tables.sorted_keys(more))
    if #built > MAX_VALUES then
      local message = "the usage lists give %s %d values, and the limit is %d"
      local help = "round the number up to a bucket before the game asks for it"
      log:error(key.place, message:format(key.name, #built, MAX_VALUES), help)
    end
    wider[number] = next(more) and keys.building(key, built)
      or tables.merged(key, { values = tables.joined(key.values) })
  end
  return wider
end

---@param target lfx.Target
---@param wish lfx.Wish
---@return lfx.Positions
function wanted.positions(target, wish)
  local positions = {}
  for number, key in ipairs(target.keys) do
    positions[number] = tables.index_of(key.values, wish.values[number])
  end
  return positions
end

--- What one request adds to the build: its own value of each key that is on demand, and for the
--- others their domains as well.
---@param positions lfx.Positions
---@param demand lfx.Demand
---@param on_demand table<string, true>
---@return lfx.Where
local function wanted_by(positions, demand, on_demand)
  local where = {}
  for number, key in ipairs(demand.keys) do
    local own = { positions[number] }
    if not on_demand[key.name] then
      own = {}
      for position = 1, key.built do
        own[position] = position
      end
      own[#own + 1] = positions[number] > key.built and positions[number] or nil
    end
    where[key.name] = own
  end
  return where
end

---@param a lfx.Positions
---@param b lfx.Positions
---@return boolean
local function before(a, b)
  for number, position in ipairs(a) do
    if position ~= b[number] then return position < b[number] end
  end
  return false
end

--- Fills in `requests` and `wanted`, in an order that the lists' own does not change.
---@param target lfx.Target
---@param wishes lfx.Wish[]
---@param demand lfx.Demand
---@param on_demand table<string, true>
function wanted.record(target, wishes, demand, on_demand)
  local requests, patterns, defaults, seen, is_partial = {}, {}, {}, {}, false
  local function add_once(all, item)
    local hash = plain.hash(item)
    if not seen[hash] then table.insert(all, item) end
    seen[hash] = true
  end
  for _, wish in ipairs(wishes) do
    add_once(requests, wanted.positions(target, wish))
  end
  table.sort(requests, before)
  target.requests = requests[1] and requests
  for number, key in ipairs(target.keys) do
    defaults[number] = key.default
    is_partial = is_partial or key.built > (on_demand[key.name] and 1 or demand.keys[number].built)
  end
  if not is_partial then return end
  for _, positions in ipairs(tables.joined({ defaults }, requests)) do
    add_once(patterns, wanted_by(positions, demand, on_demand))
  end
  target.wanted = patterns
end

return wanted
