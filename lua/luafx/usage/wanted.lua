--- Turns the requests that can be built into a target's keys, and its wanted combinations.
local keys = require("luafx.usage.keys")
local tables = require("luafx.util.tables")

local wanted = {}

local MAX_VALUES = 1024 -- of one key

--- A request that can be built.
---@class lfx.Wish
---@field values table<integer, lfx.Value> by the key's number, where the line gives one
---@field place lfx.Place

--- The keys, also building the values that only the wishes have.
---@param key_list lfx.Key[]
---@param wishes lfx.Wish[]
---@param log lfx.Log
---@return lfx.Key[]
function wanted.keys(key_list, wishes, log)
  local wider, asked = {}, {}
  for _, wish in ipairs(wishes) do
    for number, value in pairs(wish.values) do
      asked[number] = asked[number] or {}
      asked[number][value] = true
    end
  end
  for number, key in ipairs(key_list) do
    local built, more = table.move(key.values, 1, key.built, 1, {}), asked[number] or {}
    for _, value in ipairs(built) do
      more[value] = nil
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
---@param wishes lfx.Wish[]
---@return lfx.Positions[] for each wish
function wanted.positions(target, wishes)
  local defaults, position_of, all = {}, {}, {}
  for number, key in ipairs(target.keys) do
    defaults[number], position_of[number] = key.default, {}
    for position, value in ipairs(key.values) do
      position_of[number][value] = position
    end
  end
  for index, wish in ipairs(wishes) do
    all[index] = { table.unpack(defaults) }
    for number, value in pairs(wish.values) do
      all[index][number] = position_of[number][value]
    end
  end
  return all
end

---@param positions lfx.Positions
---@return string equal for equal requests
function wanted.text_of(positions)
  return utf8.char(table.unpack(positions))
end

--- Fills in `requests`, `shared` and `usual`, in an order that the lists' own does not change.
---@param target lfx.Target
---@param asked lfx.Positions[]
---@param demand lfx.Demand
---@param on_demand table<string, true>
function wanted.record(target, asked, demand, on_demand)
  local by_text, requests, shared, usual, is_partial = {}, {}, {}, {}, false
  for _, positions in ipairs(asked) do
    by_text[wanted.text_of(positions)] = positions
  end
  for _, positions in tables.sorted(by_text) do
    table.insert(requests, positions)
  end
  for number, key in ipairs(target.keys) do
    shared[number] = on_demand[key.name] and 0 or demand.keys[number].built
    usual[number] = key.built > demand.keys[number].built and demand.keys[number].built or nil
    is_partial = is_partial or key.built > math.max(shared[number], 1)
  end
  target.usual = next(usual) and usual
  target.requests, target.shared = requests[1] and requests, is_partial and shared or nil
end

return wanted
