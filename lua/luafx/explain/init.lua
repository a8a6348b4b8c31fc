--- Works out where an effect's variants come from, as plain data.
local budget = require("luafx.pipeline.budget")
local conditions = require("luafx.explain.conditions")
local key_costs = require("luafx.search.costs")
local tables = require("luafx.util.tables")

local value_text = require("luafx.util.values").text

local explain = {}

--- Comparing every pair of a longer list of values would take too long.
local MOST_COMPARED = 64

---@class lfx.Explanation
---@field name string
---@field file string
---@field platform string
---@field combinations number
---@field variants integer
---@field is_lower_bound boolean? the search gave up, so keys have only a `factor`
---@field is_on_demand boolean? it has only some of the combinations that the rules allow
---@field limit integer
---@field bytes integer? of a bundle of this effect alone, if it was compiled
---@field keys lfx.KeyCost[] the costliest first
---@field unread string[]
---@field blame lfx.Blame[]? the lines that keep its stages from sharing

---@class lfx.KeyCost
---@field name string
---@field kind string
---@field values { value: string, variants: integer?, is_forbidden: boolean? }[] if fixed at each
---@field default string
---@field fixed_at string the default, or else the first value that is allowed
---@field variants_saved integer?
---@field bytes_saved integer?
---@field factor number? an estimate of how much it multiplies the variants
---@field alike string[][] groups of values between which nothing changes
---@field is_read boolean
---@field when string? the keys under which it makes a difference, or else is read; "" for always
---@field guard string? the innermost of those keys
---@field readings lfx.KeyReading[]
---@field sets_states boolean

---@class lfx.KeyReading
---@field file string
---@field line integer?
---@field text string? of the line, which only the report adds
---@field through string? the define that reads it
---@field when string

--- "vertex", or "vertex 2.1" in an effect with more than one pass.
---@param search lfx.Search
---@param shader lfx.Shader
---@return string
function explain.label(search, shader)
  local techniques = search.target.techniques
  if #techniques == 1 and #techniques[1].passes == 1 then return shader.stage end
  return ("%s %d.%d"):format(shader.stage, shader.technique, shader.pass)
end

---@param search lfx.Search
---@return lfx.Choice[]
local function state_choices(search)
  local all = {}
  for _, passes in ipairs(search.states) do
    all = tables.joined(all, passes)
  end
  return all
end

--- For each key, the lines that read it, each once and in order.
---@param search lfx.Search
---@return table<integer, lfx.Reading[]>
local function lines_by_key(search)
  local job, by_key, by_line = search.job, {}, {}
  for _, shader in ipairs(search.shaders) do
    for _, reading in ipairs(job:readings(shader.index)) do
      local key = reading.key
      if key and job:meets(reading.set, search.allowed) then
        local identity = ("%d %s %s"):format(key, reading.line, reading.file)
        local known = by_line[identity]
        if known then
          known.set = job:either(known.set, reading.set)
        else
          by_line[identity], by_key[key] = reading, by_key[key] or {}
          table.insert(by_key[key], reading)
        end
      end
    end
  end
  for _, readings in pairs(by_key) do
    table.sort(readings, function(a, b)
      if a.file ~= b.file then return a.file < b.file end
      return (a.line or 0) < (b.line or 0)
    end)
  end
  return by_key
end

--- Fills in where each key is read.
---@param search lfx.Search
---@param costs lfx.KeyCost[] by the key's number
---@return lfx.Set[] for each key, where anything reads it
local function add_readings(search, costs)
  local job, lines, words, read = search.job, lines_by_key(search), {}, {}
  for number, cost in ipairs(costs) do
    local anywhere = 0
    for _, choice in ipairs(state_choices(search)) do
      anywhere = job:either(anywhere, choice.reads[number])
    end
    cost.sets_states = job:meets(anywhere, search.allowed)
    for i, line in ipairs(lines[number] or {}) do
      words[line.set] = words[line.set] or conditions.describe(search, line.set)
      cost.readings[i] = { file = line.file, line = line.line, when = words[line.set] }
      cost.readings[i].through = line.name ~= cost.name and line.name or nil
      anywhere = job:either(anywhere, line.set)
    end
    cost.is_read, read[number] = job:meets(anywhere, search.allowed), anywhere
  end
  return read
end

--- Over the other keys: where two values of a key give different results, and where the same.
---@param search lfx.Search
---@param diagrams lfx.Labelled[]
---@param number integer
---@param a integer
---@param b integer
---@return lfx.Set different
---@return lfx.Set same
local function compare(search, diagrams, number, a, b)
  local job, different, same = search.job, 0, 0
  for _, diagram in ipairs(diagrams) do
    local compared = job:compare_values(diagram, number, a, b)
    same = job:either(same, job:relabel(compared, { 1, 0 }))
    different = job:either(different, job:relabel(compared, { 0, 1 }))
  end
  return different, job:minus(same, different)
end

--- Where a key makes a difference says more than where it is read, which includes dead code.
---@param search lfx.Search
---@param costs lfx.KeyCost[]
---@param read lfx.Set[]
---@param diagrams lfx.Labelled[]
local function add_guards(search, costs, read, diagrams)
  local job, guards = search.job, {}
  for number, key in ipairs(search.target.keys) do
    local cost, matters, idle = costs[number], 0, 0
    for position = 1, math.min(key.built, MOST_COMPARED) do
      if position ~= key.default then
        local different, same = compare(search, diagrams, number, key.default, position)
        matters, idle = job:either(matters, different), job:either(idle, same)
      end
    end
    guards[number] = {}
    if matters ~= 0 then
      cost.when, guards[number] = conditions.describe(search, matters, job:minus(idle, matters))
    elseif cost.is_read then
      cost.when, guards[number] = conditions.describe(search, read[number])
    end
  end
  -- A guard has fewer guards than what it guards, which also keeps the tree free of cycles.
  for number, cost in ipairs(costs) do
    local deepest = -1
    for _, guard in ipairs(guards[number]) do
      if #guards[guard] > deepest and #guards[guard] < #guards[number] then
        cost.guard, deepest = costs[guard].name, #guards[guard]
      end
    end
  end
end

---@param search lfx.Search
---@param number integer
---@param diagrams lfx.Labelled[] of every shader and render state, within the allowed set
---@return string[][]
local function alike_values(search, number, diagrams)
  local key, groups, texts = search.target.keys[number], {}, {}
  local function fits(group, position)
    for _, member in ipairs(group) do
      local different, same = compare(search, diagrams, number, member, position)
      if different ~= 0 or same == 0 then return false end
    end
    return true
  end
  for position = 1, key.built <= MOST_COMPARED and key.built or 0 do
    local at = 1
    while groups[at] and not fits(groups[at], position) do
      at = at + 1
    end
    groups[at] = tables.joined(groups[at], { position })
    texts[at] = tables.joined(texts[at], { value_text(key.values[position]) })
  end
  local shared = {}
  for _, group in ipairs(texts) do
    shared[#shared + 1] = group[2] and group or nil
  end
  return shared
end

---@param order lfx.Order
---@param shader lfx.Shader
---@return lfx.BuiltStage
function explain.built_stage(order, shader)
  return order.built.techniques[shader.technique].passes[shader.pass].stages[shader.stage]
end

--- The size of a bundle with only the variants that a set reaches.
---@param search lfx.Search
---@param compiled lfx.CompiledEffect
---@param set lfx.Set
---@return integer
local function bytes_in(search, compiled, set)
  local job, stage_of = search.job, {}
  for _, stage in ipairs(compiled.stages) do
    stage_of[stage.shader] = stage
  end
  local built = search:tables(function(shader)
    local diagram, code = stage_of[shader].diagram, explain.built_stage(compiled.order, shader)
    local kept, labels = {}, {}
    for leaf = 1, #code.variants do
      labels[leaf] = 0
    end
    for i, leaf in ipairs(job:leaves(diagram, set, #code.variants)) do
      kept[i], labels[leaf] = code.variants[leaf], i
    end
    return kept, code.pieces, job:relabel(diagram, labels)
  end)
  return budget.bytes_of(built, compiled.order.recipe)
end

---@class lfx.CompiledEffect
---@field order lfx.Order
---@field stages lfx.CompiledStage[]

---@param search lfx.Search
---@param whole lfx.Explanation
---@param ranked lfx.Cost
---@param compiled lfx.CompiledEffect?
local function add_savings(search, whole, ranked, compiled)
  local job, number = search.job, ranked.number
  local cost, fixed_set = whole.keys[number], 0
  for position, value in ipairs(cost.values) do
    local left, set = key_costs.fixed(search, number, position)
    value.is_forbidden = not job:meets(search.possible, job:key_in(number, { position })) or nil
    value.variants, fixed_set = left, position == ranked.position and set or fixed_set
  end
  cost.fixed_at = cost.values[ranked.position].value
  cost.variants_saved = whole.variants - ranked.left
  if compiled then
    local saves = cost.variants_saved > 0
    cost.bytes_saved = saves and math.max(whole.bytes - bytes_in(search, compiled, fixed_set), 0)
      or 0
  end
end

---@param search lfx.Search with its job open
---@param compiled lfx.CompiledEffect? without it, there are no sizes
---@return lfx.Explanation
function explain.search(search, compiled)
  local target = search.target
  local whole = { name = target.name, file = target.file, platform = target.platform, keys = {} }
  whole.combinations, whole.limit, whole.unread = search.combinations, target.limit, search.unread
  local total, is_lower_bound = key_costs.total(search)
  whole.variants, whole.is_lower_bound = total, is_lower_bound or nil
  whole.is_on_demand = search.allowed ~= search.possible or nil
  for _, stage in ipairs(compiled and compiled.stages or {}) do
    if stage:blame() then whole.blame = tables.joined(whole.blame, { stage:blame() }) end
  end
  for number, key in ipairs(target.keys) do
    local cost = { name = key.name, kind = key.kind, values = {}, alike = {}, readings = {} }
    for position = 1, key.built do
      cost.values[position] = { value = value_text(key.values[position]) }
    end
    cost.default = cost.values[key.default].value
    whole.keys[number], cost.fixed_at = cost, cost.default
  end
  local diagrams = {}
  for i, picker in ipairs(tables.joined(search.shaders, state_choices(search))) do
    diagrams[i] = not whole.is_lower_bound and search.job:both(picker.diagram, search.allowed)
      or nil
  end
  add_guards(search, whole.keys, add_readings(search, whole.keys), diagrams)
  for number, cost in ipairs(whole.keys) do
    if cost.is_read then cost.alike = alike_values(search, number, diagrams) end
  end
  whole.bytes = compiled and bytes_in(search, compiled, search.allowed)
  local by_cost = {}
  for i, ranked in ipairs(key_costs.ranked(search)) do
    by_cost[i] = whole.keys[ranked.number]
    by_cost[i].factor = is_lower_bound and ranked.factor or nil
    if not is_lower_bound then add_savings(search, whole, ranked, compiled) end
  end
  whole.keys = by_cost
  return whole
end

return explain
