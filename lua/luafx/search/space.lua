--- Turns a target's keys, constraints and defines into the key sets of its job.
---
--- The space has a position for every value that a game can ask for. Those that are not built
--- behave as the key's default, and are not allowed. A request with one is right to get the
--- default's code exactly where the key is not read.
local core = require("luafx.core.search")
local stage_list = require("luafx.util.stages")
local macro_text = require("luafx.util.values").macro_text
local tables = require("luafx.util.tables")
local value_text = require("luafx.util.values").text

local space = {}

---@class lfx.Space
---@field job lfx.Job
---@field keys lfx.Key[]
---@field numbers table<string, integer> of the keys, by name
local Space = {}
Space.__index = Space

---@param key lfx.Key
---@return integer
function space.arity(key)
  return key.kind == "flag" and 2 or #key.values + 1
end

--- "FOG=true", as a request has it.
---@param key lfx.Key
---@param position integer
---@return string
function space.setting(key, position)
  local text = value_text(key.values[position])
  return (text:find("%s") and '%s="%s"' or "%s=%s"):format(key.name, text)
end

---@class lfx.PlacedStage
---@field technique integer
---@field pass integer
---@field name lfx.StageName
---@field stage lfx.Stage|lfx.BuiltStage

---@param target lfx.Target|lfx.Built
---@return lfx.PlacedStage[]
function space.stages_of(target)
  local list = {}
  for t, technique in ipairs(target.techniques) do
    for p, pass in ipairs(technique.passes) do
      for _, name in ipairs(stage_list.chain(pass.stages)) do
        table.insert(list, { technique = t, pass = p, name = name, stage = pass.stages[name] })
      end
    end
  end
  return list
end

--- The stages of the pass that a shader is in.
---@param search lfx.Search
---@param shader lfx.Shader
---@return table<lfx.StageName, lfx.Stage>
function space.pass_of(search, shader)
  return search.target.techniques[shader.technique].passes[shader.pass].stages
end

--- The sorted numbers of the keys that any of some cases names.
---@param cases { where: lfx.Where }[]
---@return integer[]
function Space:keys_in(cases)
  local list, seen = {}, {}
  for _, case in ipairs(cases) do
    for name in pairs(case.where) do
      if not seen[name] then table.insert(list, self.numbers[name]) end
      seen[name] = true
    end
  end
  table.sort(list)
  return list
end

---@param compose table<string, string>
---@return { name: string, path: string }[]
local function compositions_of(compose)
  local list = {}
  for name, path in tables.sorted(compose) do
    table.insert(list, { name = name, path = path })
  end
  return list
end

--- The constraints in an order in which each shares a key with the one before, where it can. In the
--- order of their names, the links of a long Requires chain would leave its keys far apart.
---@param forbidden lfx.Where[]
---@return lfx.Where[]
local function chained(forbidden)
  local naming, ordered, taken = {}, {}, {}
  for _, where in ipairs(forbidden) do
    for name in pairs(where) do
      naming[name] = naming[name] or {}
      table.insert(naming[name], where)
    end
  end
  local function take(where)
    if taken[where] then return end
    taken[where], ordered[#ordered + 1] = true, where
    for name in tables.sorted(where) do
      local others = naming[name] or {}
      naming[name] = nil
      for _, other in ipairs(others) do
        take(other)
      end
    end
  end
  for _, where in ipairs(forbidden) do
    take(where)
  end
  return ordered
end

--- Its job must be opened before any set is made.
---@param target lfx.Target
---@return lfx.Space
function space.new(target)
  local self = setmetatable({ keys = target.keys, numbers = {} }, Space)
  local shapes, names, groups, files = {}, {}, {}, {}
  for number, key in ipairs(target.keys) do
    self.numbers[key.name] = number
    shapes[number] = { arity = space.arity(key), preferred = key.default }
    names[number] = { name = key.name, keys = { number } }
  end
  for number, where in ipairs(chained(target.forbidden)) do
    groups[number] = self:keys_in({ { where = where } })
  end
  for _, rule in ipairs(target.exclusive) do
    table.insert(groups, self:keys_in({ rule }))
  end
  for number, placed in ipairs(space.stages_of(target)) do
    files[number] = placed.stage.file
    for _, define in ipairs(placed.stage.defines) do
      local keys = self:keys_in(define.cases)
      if keys[1] then table.insert(names, { name = define.name:match("^[^(]*"), keys = keys }) end
    end
  end
  self.job = core.new_job({
    keys = shapes,
    names = names,
    groups = groups,
    files = files,
    search_folders = target.search_folders,
    readable = target.readable,
    compositions = compositions_of(target.compose),
  })
  return self
end

--- Some built positions, and with the default all that stand in for it.
---@param key lfx.Key
---@param positions integer[]
---@return integer[]
local function with_unbuilt(key, positions)
  for _, position in ipairs(positions) do
    if position == key.default then
      local all = tables.joined(positions)
      for unbuilt = key.built + 1, space.arity(key) do
        table.insert(all, unbuilt)
      end
      return all
    end
  end
  return positions
end

--- Where a case holds, and the keys that it reads.
---@param case lfx.Case
---@return lfx.Set
---@return integer[]
function Space:case_set(case)
  local job, set, reads = self.job, 1, self:keys_in({ case })
  for _, number in ipairs(reads) do
    local key = self.keys[number]
    set = job:both(set, job:key_in(number, with_unbuilt(key, case.where[key.name])))
  end
  return set, reads
end

--- What some constraints leave. Joining halves keeps most steps small.
---@param forbidden lfx.Where[]
---@param exclusive { where: lfx.Where }[]
---@return lfx.Set
function Space:permitted(forbidden, exclusive)
  local job, wheres = self.job, chained(forbidden)
  local function matching(number, where)
    return job:key_in(number, where[self.keys[number].name])
  end
  local function union(first, last)
    if first < last then
      local middle = (first + last) // 2
      return job:either(union(first, middle), union(middle + 1, last))
    end
    local set = 1
    for _, number in ipairs(self:keys_in({ { where = wheres[first] } })) do
      set = job:both(set, matching(number, wheres[first]))
    end
    return set
  end
  --- Where one or more of some keys match, and where two or more do.
  local function one_and_two(where, numbers, first, last)
    if first == last then return matching(numbers[first], where), 0 end
    local middle = (first + last) // 2
    local one, two = one_and_two(where, numbers, first, middle)
    local other, others = one_and_two(where, numbers, middle + 1, last)
    return job:either(one, other), job:either(job:either(two, others), job:both(one, other))
  end
  local set = wheres[1] and job:minus(1, union(1, #wheres)) or 1
  for _, rule in ipairs(exclusive) do
    local numbers = self:keys_in({ rule })
    set = job:minus(set, (select(2, one_and_two(rule.where, numbers, 1, #numbers))))
  end
  return set
end

--- The assignments in which every key has a built value.
---@param numbers integer[]? to ask it of these keys alone
---@return lfx.Set
function Space:built(numbers)
  local job, set = self.job, 1
  for index = 1, #(numbers or self.keys) do
    local number, positions = numbers and numbers[index] or index, {}
    for position = 1, self.keys[number].built do
      positions[position] = position
    end
    set = job:both(set, job:key_in(number, positions))
  end
  return set
end

--- The assignments that OnDemand and the usage lists leave.
---@param target lfx.Target
---@return lfx.Set
function Space:wanted(target)
  if not target.shared then return 1 end
  local defaults = {}
  for number, key in ipairs(self.keys) do
    defaults[number] = key.default
  end
  return self.job:of_patterns(tables.joined({ defaults }, target.requests), target.shared)
end

--- The keys' macros, and then some defines.
---@param defines lfx.Define[]
---@return lfx.Macro[]
function Space:macros(defines)
  local macros = {}
  local function add(name, case)
    local set, reads = self:case_set(case)
    local macro = { name = name, text = macro_text(case.value) or nil, set = set, reads = reads }
    macro.unlisted = 0
    table.insert(macros, macro)
    return macro
  end
  local function add_unbuilt(stand_in, set, text)
    if set == 0 then return end
    table.insert(macros, tables.merged(stand_in, { set = set, unbuilt_text = text }))
  end
  for number, key in ipairs(self.keys) do
    local own = {}
    for position, value in ipairs(key.values) do
      if position <= key.built then
        own[position] = add(key.name, { where = { [key.name] = { position } }, value = value })
        own[position].is_key = true
      elseif type(value) == "string" then
        add_unbuilt(own[key.default], self.job:key_in(number, { position }), macro_text(value))
      end
    end
    if key.kind == "choice" then
      own[key.default].unlisted = self.job:key_in(number, { space.arity(key) })
    end
  end
  for _, define in ipairs(defines) do
    for _, case in ipairs(define.cases) do
      local macro = add(define.name, case)
      -- Nobody knows what text a function would give for a value that is not built.
      if define.gives_text and macro.reads[1] then
        add_unbuilt(macro, self.job:minus(macro.set, self:built(macro.reads)), "")
      end
    end
  end
  return macros
end

---@class lfx.Choice
---@field diagram lfx.Labelled picks from the values
---@field values any[]
---@field reads lfx.Set[] for each key, where the cases read it

---@param cases lfx.Case[]
---@return lfx.Choice
function Space:choice(cases)
  local job, sets, values, leaves, reads = self.job, {}, {}, {}, {}
  for number = 1, #self.keys do
    reads[number] = 0
  end
  for _, case in ipairs(cases) do
    local set, keys = self:case_set(case)
    local leaf = leaves[case.value] or #values + 1
    leaves[case.value], values[leaf] = leaf, case.value
    sets[leaf] = job:either(sets[leaf] or 0, set)
    for _, number in ipairs(keys) do
      reads[number] = job:either(reads[number], set)
    end
  end
  return { diagram = job:index(sets), reads = reads, values = values }
end

return space
