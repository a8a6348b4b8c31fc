--- Turns Requires, Exclusive and Constraints into the assignments that they forbid.
local faults = require("luafx.script.faults")
local keys = require("luafx.effect.keys")
local schema = require("luafx.schema")
local tables = require("luafx.util.tables")
local values = require("luafx.util.values")

local rules = {}

--- Where a key is on, or off. For a pinned key that is everywhere or nowhere.
---@param scope lfx.Scope
---@param name string
---@param on boolean
---@return lfx.Where? nil for nowhere
local function where_key_is(scope, name, on)
  local key, positions = scope.keys[name], {}
  if not key then return values.is_on(scope.pinned[name]) == on and {} or nil end
  for position, value in ipairs(key.values) do
    if values.is_on(value) == on then table.insert(positions, position) end
  end
  positions[#positions + 1] = on and keys.other_position(key) or nil
  return #positions > 0 and { [name] = positions } or nil
end

--- Whether a rule may name it. A number gains 0 as a known value, because all unknown ones are on.
---@param scope lfx.Scope
---@param name string
---@param place lfx.Place
---@param log lfx.Log
---@return boolean
local function admit(scope, name, place, log)
  local key = scope.keys[name]
  if key and key.kind == "number" and not tables.index_of(key.values, 0) then
    table.insert(key.values, math.type(key.values[1]) == "integer" and 0 or 0.0)
  end
  if key or scope.pinned[name] ~= nil then return true end
  faults.report(log, keys.unknown(scope, name), place)
  return false
end

--- The names of a rule's list, or of its single name, that are keys.
---@param entry lfx.Entry
---@param scope lfx.Scope
---@param log lfx.Log
---@return string[]
local function names_in(entry, scope, log)
  local names = {}
  for _, item in ipairs(entry.parts or { entry }) do
    local place = item.spot:value()
    if tables.index_of(names, item.value) then
      log:error(place, ("%s is in this list twice"):format(item.value))
    elseif admit(scope, item.value, place, log) then
      table.insert(names, item.value)
    end
  end
  return names
end

--- What Requires and Exclusive forbid. It adds values to keys, so call it before exploring.
---@param fields lfx.Entry?
---@param scope lfx.Scope
---@param log lfx.Log
---@return lfx.Where[]
---@return lfx.Place[] places of the rule behind each
---@return { where: lfx.Where, place: lfx.Place }[] exclusive
function rules.forbidden(fields, scope, log)
  local forbidden, places, exclusive = {}, {}, {}
  local function forbid(a, b, entry)
    if not (a and b) then return end
    table.insert(forbidden, tables.merged(a, b))
    places[#forbidden] = entry.spot:name()
  end
  for name, entry in tables.sorted(schema.parts(fields, "Requires")) do
    local needed = names_in(entry, scope, log)
    if admit(scope, name, entry.spot:name(), log) then
      for _, other in ipairs(needed) do
        if other ~= name then
          forbid(where_key_is(scope, name, true), where_key_is(scope, other, false), entry)
        end
      end
    end
  end
  for _, entry in ipairs(schema.parts(fields, "Exclusive")) do
    local all, is_taken = {}, false
    for _, name in ipairs(names_in(entry, scope, log)) do
      local on = where_key_is(scope, name, true)
      if on and on[name] then
        all[name] = on[name]
      elseif on then -- a key that is pinned on
        forbid(is_taken and on or nil, on, entry)
        is_taken = true
      end
    end
    for name, positions in tables.sorted(is_taken and all or {}) do
      forbid({}, { [name] = positions }, entry)
    end
    if next(all) and not is_taken then
      table.insert(exclusive, { where = all, place = entry.spot:name() })
    end
  end
  return forbidden, places, exclusive
end

--- The first rule that some keys' values break.
---@param target lfx.Target
---@param is_among fun(name: string, positions: integer[]): any whether the key has one of these
---@return string[]? names of the keys that break it, sorted
---@return lfx.Place?
function rules.broken(target, is_among)
  for index, where in ipairs(target.forbidden) do
    local matches = true
    for name, positions in pairs(where) do
      matches = matches and is_among(name, positions)
    end
    local place = matches and target.rule_places and target.rule_places[index]
    if matches then return tables.sorted_keys(where), place or { file = target.file } end
  end
  for _, rule in ipairs(target.exclusive) do
    local names = {}
    for name, positions in pairs(rule.where) do
      names[#names + 1] = is_among(name, positions) and name or nil
    end
    table.sort(names)
    if names[2] then return { names[1], names[2] }, rule.place end
  end
end

--- A function cannot be tried on every number there is. So a value with no name is forbidden
--- wherever a built one is.
---@param where lfx.Where
---@param scope lfx.Scope
---@return lfx.Where
local function with_other_values(where, scope)
  for name, positions in pairs(where) do
    local key = scope.keys[name]
    if positions[1] <= key.built then
      where[name] = tables.joined(positions, { keys.other_position(key) })
    end
  end
  return where
end

--- The job that adds what a function in Constraints forbids to `forbidden`.
---@param entry lfx.Entry
---@param scope lfx.Scope
---@param forbidden lfx.Where[]
---@param places lfx.Place[]
---@return lfx.Job
function rules.constraint_job(entry, scope, forbidden, places)
  local job = { spot = entry.spot, unbuilt = true }
  function job.ask(k)
    local allowed = entry.value(k)
    if allowed == 0 then
      local help = "compare the number, as in k.COUNT > 0"
      faults.raise({ message = "this constraint returns 0, which Lua takes for true", help = help })
    end
    return allowed and true or false
  end
  function job.done(cases)
    local place = entry.spot:name()
    for _, case in ipairs(cases) do
      if not case.value then
        table.insert(forbidden, with_other_values(case.where, scope))
        places[#forbidden] = place
      end
    end
  end
  return job
end

return rules
