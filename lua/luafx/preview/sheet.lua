--- Chooses the variants that a sheet shows, and labels them.
local json = require("luafx.util.json")
local tables = require("luafx.util.tables")

local value_text = require("luafx.util.values").text

local sheet = {}

local MOST_CELLS, MOST_COMBINATIONS = 36, 4096

--- The keys that are not at their defaults.
---@alias lfx.Changes table<string, string>

--- Says what some keys draw, the same for the same code and states; nil if they are forbidden.
---@alias lfx.Identify fun(changes: lfx.Changes): string?

---@param bundle lfx.Bundle
---@param effect string
---@param fixed table<string, string> the other keys
---@return lfx.Identify
function sheet.identifier(bundle, effect, fixed)
  local techniques = assert(bundle:tables(effect)).techniques
  return function(changes)
    local parts = {}
    for t, technique in ipairs(techniques) do
      for p, pass in ipairs(technique.passes) do
        for stage in tables.sorted(pass.stages) do
          local hit, _, result = bundle:lookup(effect, stage, tables.merged(fixed, changes), t, p)
          if result == "miss_forbidden" then return nil end
          parts[#parts + 1] = hit and hit.hash .. json.encode(hit.states) or nil
        end
      end
      if parts[1] then break end
    end
    return table.concat(parts, " ")
  end
end

---@param key lfx.Key
---@return lfx.Changes[]
local function changes_of(key)
  local list = {}
  for position = 1, key.built do
    list[#list + 1] = position ~= key.default and { [key.name] = value_text(key.values[position]) }
      or nil
  end
  return list
end

--- Adds a cell unless it is forbidden or draws what another does.
---@param identify lfx.Identify
---@return lfx.Changes[] cells
---@return fun(changes: lfx.Changes): boolean add
local function collector(identify)
  local cells, seen = {}, {}
  return cells,
    function(changes)
      local identity = identify(changes)
      if not identity or seen[identity] then return false end
      cells[#cells + 1], seen[identity] = changes, true
      return true
    end
end

--- In this order a combination comes after those with some of its keys at their defaults.
---@param keys lfx.Key[]
---@param identify lfx.Identify
---@return lfx.Changes[]? cells nil if there are too many
local function every_variant(keys, identify)
  local combinations = { {} }
  for _, key in ipairs(keys) do
    local count = #combinations
    if count * key.built > MOST_COMBINATIONS then return nil end
    for _, change in ipairs(changes_of(key)) do
      for i = 1, count do
        table.insert(combinations, tables.merged(combinations[i], change))
      end
    end
  end
  local cells, add = collector(identify)
  for _, changes in ipairs(combinations) do
    if add(changes) and #cells > MOST_CELLS then return nil end
  end
  return cells
end

--- Each value once, on the first cell to which it makes a difference.
---@param keys lfx.Key[]
---@param identify lfx.Identify
---@return lfx.Changes[] cells
local function each_value_once(keys, identify)
  local cells, add = collector(identify)
  local waiting, bases = {}, { {} }
  for _, key in ipairs(keys) do
    waiting = tables.joined(waiting, changes_of(key))
  end
  add({})
  for _, base in ipairs(bases) do
    local left = {}
    for _, change in ipairs(waiting) do
      local changes = tables.merged(base, change)
      if not base[next(change)] and add(changes) then
        table.insert(bases, changes)
      else
        table.insert(left, change)
      end
    end
    waiting = left
  end
  return cells
end

--- Where up to three keys vary, each is named. Otherwise only those that are not at the default.
---@param cells lfx.Changes[]
---@param keys lfx.Key[]
---@return { keys: lfx.Changes, label: string }[]
local function labelled(cells, keys)
  local differing, result = {}, {}
  for _, key in ipairs(keys) do
    for _, changes in ipairs(cells) do
      if changes[key.name] and differing[#differing] ~= key then table.insert(differing, key) end
    end
  end
  for index, changes in ipairs(cells) do
    local lines = {}
    for _, key in ipairs(differing) do
      local value = changes[key.name] or #differing <= 3 and value_text(key.values[key.default])
      lines[#lines + 1] = value and key.name .. "=" .. value or nil
    end
    result[index] = { keys = changes, label = lines[1] and table.concat(lines, "\n") or "defaults" }
  end
  return result
end

---@param keys lfx.Key[] those that vary
---@param identify lfx.Identify
---@return { keys: lfx.Changes, label: string }[]
---@return boolean is_complete false if there were too many variants to show them all
function sheet.cells(keys, identify)
  local all = every_variant(keys, identify)
  return labelled(all or each_value_once(keys, identify), keys), all ~= nil
end

return sheet
