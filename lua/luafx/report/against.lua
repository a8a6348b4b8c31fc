--- What an effect has gained and lost since an older bundle was built.
---
--- Hashes cannot tell, because one new variant may renumber the ids in all of a stage's SPIR-V. So
--- a variant is new if no request that the old bundle answered leads to it.
local space = require("luafx.search.space")
local tables = require("luafx.util.tables")
local value_text = require("luafx.util.values").text

local against = {}

---@class lfx.Change
---@field is_new boolean? the old bundle lacks the effect
---@field variants_before integer
---@field notes string[] about keys and values
---@field added string[]? for each stage, its new variants from 1, with commas between

--- The variants of an effect as `Bundle:tables` gives it.
---@param old table
---@return integer
function against.count(old)
  local count = 0
  for _, placed in ipairs(space.stages_of(old)) do
    count = count + #(placed.stage --[[@as table]]).variants
  end
  return count
end

---@param keys lfx.Key[]
---@return table<string, lfx.Key>
local function by_name(keys)
  local map = {}
  for _, key in ipairs(keys) do
    map[key.name] = key
  end
  return map
end

---@param key lfx.Key
---@param value lfx.Value
---@return integer?
local function built_position(key, value)
  local position = tables.index_of(key.values, value)
  return position and position <= key.built and position or nil
end

---@param old_keys lfx.Key[]
---@param new_keys lfx.Key[]
---@return string[]
local function notes_on(old_keys, new_keys)
  local notes = {}
  local function compare(keys, others, verb)
    for _, key in ipairs(keys) do
      local other = others[key.name]
      if not other then table.insert(notes, ("%s the key %s"):format(verb, key.name)) end
      for position = 1, other and key.built or 0 do
        local value = key.values[position]
        if not built_position(other, value) then
          table.insert(notes, ("%s %s=%s"):format(verb, key.name, value_text(value)))
        end
      end
    end
  end
  compare(new_keys, by_name(old_keys), "adds")
  compare(old_keys, by_name(new_keys), "drops")
  return notes
end

--- The assignments whose values the old bundle had. A new key is off, or else at its default.
---@param search lfx.Search
---@param old_keys table<string, lfx.Key>
---@return lfx.Set
local function with_old_values(search, old_keys)
  local set = search.allowed
  for number, key in ipairs(search.target.keys) do
    local old, positions = old_keys[key.name], {}
    for position = 1, old and key.built or 0 do
      positions[#positions + 1] = built_position(old, key.values[position]) and position
    end
    if not old then positions[1] = built_position(key, false) or key.default end
    set = search.job:both(set, search.job:key_in(number, positions))
  end
  return set
end

--- Turns an old diagram into the set in which it is not 0. A key that is gone takes its default.
---@param search lfx.Search
---@param old table
---@return fun(diagram: lfx.Diagram): lfx.Set
local function converter(search, old)
  local job, numbers, sets = search.job, {}, {}
  for number, key in ipairs(search.target.keys) do
    numbers[key.name] = number
  end
  local function convert(diagram)
    if diagram >= 0 then return math.min(diagram, 1) end
    if sets[diagram] then return sets[diagram] end
    local node = old.nodes[-diagram]
    local old_key = old.keys[node.key]
    local number = numbers[old_key.name]
    local set = number and 0 or convert(node.children[old_key.default])
    for old_position = 1, number and old_key.built or 0 do
      local position = built_position(search.target.keys[number], old_key.values[old_position])
      local value = position and job:key_in(number, { position }) or 0
      set = job:either(set, job:both(value, convert(node.children[old_position])))
    end
    sets[diagram] = set
    return set
  end
  return convert
end

---@param bundle lfx.Bundle
---@param stages lfx.CompiledStage[]
---@return lfx.Change
function against.change(bundle, stages)
  local search = stages[1].search
  local job, old = search.job, bundle:tables(search.target.name)
  if not old then return { is_new = true, variants_before = 0, notes = {} } end
  local convert, added = converter(search, old), {}
  local answered = job:both(with_old_values(search, by_name(old.keys)), convert(old.allowed))
  for i, stage in ipairs(stages) do
    local shader, count = stage.shader, #stage.variants
    local pass = (old.techniques[shader.technique] or { passes = {} }).passes[shader.pass]
    local before = pass and pass.stages[shader.stage]
    local set = before and job:both(answered, convert(before.selector.root)) or 0
    local is_old, new = {}, {}
    for _, leaf in ipairs(job:leaves(stage.diagram, set, count)) do
      is_old[leaf] = true
    end
    for leaf = 1, count do
      new[#new + 1] = not is_old[leaf] and leaf or nil
    end
    added[i] = table.concat(new, ",")
  end
  local notes = notes_on(old.keys, search.target.keys)
  return { variants_before = against.count(old), notes = notes, added = added }
end

return against
