--- Matches an effect's variants with those of an older bundle, request by request.
---
--- A variant is new if no request that the old bundle answered leads to it. Any other has one or
--- more old variants in whose place it stands; luafx.report.changes compares their code.
local space = require("luafx.search.space")
local tables = require("luafx.util.tables")
local value_text = require("luafx.util.values").text

local against = {}

---@class lfx.Match
---@field notes string[] about keys, values and rules
---@field stages integer[][][] for each stage, the pairs of a variant and an old one, both from 1
---@field states table[][] the pairs of render states and old ones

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
      local lacking = {}
      for position = 1, other and key.built or 0 do
        local value = key.values[position]
        if not built_position(other, value) then table.insert(lacking, value_text(value)) end
      end
      if lacking[1] then
        table.insert(notes, ("%s %s=%s"):format(verb, key.name, table.concat(lacking, "|")))
      end
    end
  end
  compare(new_keys, by_name(old_keys), "adds")
  compare(old_keys, by_name(new_keys), "drops")
  local old_by_name = by_name(old_keys)
  for _, key in ipairs(new_keys) do
    local old, default = old_by_name[key.name], key.values[key.default]
    if old and old.values[old.default] ~= default then
      table.insert(notes, ("makes %s=%s the default"):format(key.name, value_text(default)))
    end
  end
  return notes
end

--- The assignments whose values the old bundle had. A new key is off, or else at its default.
---@param search lfx.Search
---@param old_keys table<string, lfx.Key>
---@return lfx.Set
local function with_old_values(search, old_keys)
  local set = 1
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

--- Turns an old diagram into one of the new job, with the same leaves. A key that is gone takes
--- its default.
---@param search lfx.Search
---@param old table
---@return fun(diagram: lfx.Diagram): lfx.Labelled
local function converter(search, old)
  local job, numbers, sets = search.job, {}, {}
  for number, key in ipairs(search.target.keys) do
    numbers[key.name] = number
  end
  local function convert(diagram)
    if diagram >= 0 then return job:relabel(1, { diagram }) end
    if sets[diagram] then return sets[diagram] end
    local node = old.nodes[-diagram]
    local old_key = old.keys[node.key]
    local number = numbers[old_key.name]
    local set = number and 0 or convert(node.children[old_key.default])
    for old_position = 1, number and old_key.built or 0 do
      local position = built_position(search.target.keys[number], old_key.values[old_position])
      local value = position and job:key_in(number, { position }) or 0
      set = job:either(set, job:both(convert(node.children[old_position]), value))
    end
    sets[diagram] = set
    return set
  end
  return convert
end

---@param old table an effect, as `Bundle:tables` gives it
---@param technique integer
---@param pass integer
---@return table?
function against.pass_of(old, technique, pass)
  return (old.techniques[technique] or { passes = {} }).passes[pass]
end

---@param old table an effect, as `Bundle:tables` gives it
---@param stages lfx.CompiledStage[]
---@return lfx.Match
function against.match(old, stages)
  local search = stages[1].search
  local job, convert = search.job, converter(search, old)
  local match = { notes = notes_on(old.keys, search.target.keys), stages = {}, states = {} }
  local common = with_old_values(search, by_name(old.keys))
  local was_allowed = job:both(common, convert(old.allowed))
  if job:minus(was_allowed, search.permitted) ~= 0 then
    table.insert(match.notes, "rules out combinations that were allowed")
  end
  if job:minus(job:both(common, search.allowed), was_allowed) ~= 0 then
    table.insert(match.notes, "allows combinations that were ruled out")
  end
  local answered = job:both(was_allowed, search.allowed)
  local function pairs_of(diagram, before)
    if not before then return {} end
    return select(2, job:pair(job:both(diagram, answered), convert(before.selector.root)))
  end
  for i, stage in ipairs(stages) do
    local pass = against.pass_of(old, stage.shader.technique, stage.shader.pass)
    match.stages[i] = pairs_of(stage.diagram, pass and pass.stages[stage.shader.stage])
  end
  for t, passes in ipairs(search.states) do
    for p, choice in ipairs(passes) do
      local before = (against.pass_of(old, t, p) or {}).states
      for _, pair in ipairs(pairs_of(choice.diagram, before)) do
        table.insert(match.states, { choice.values[pair[1]], before.values[pair[2]] })
      end
    end
  end
  return match
end

return against
