--- Works out, from the finished variants, how many lights each pass holds.
local space = require("luafx.search.space")
local stage_list = require("luafx.util.stages")
local tables = require("luafx.util.tables")
local variables = require("luafx.effect.variables")

local lights = {}

local UNLIMITED = 0xFFFF
local TEXTURES = { sampler = true, texture = true, image = true }
local BLOCKS = { uniform_block = true, push_constants = true }

--- Zero, One, SourceAlpha and OneMinusSourceAlpha, as in core/runtime/techniques.c.
local COLORLESS = { [0] = true, [1] = true, [6] = true, [7] = true }

---@param a integer?
---@param b integer?
---@return integer?
local function least(a, b)
  return a and b and math.min(a, b) or a or b
end

--- As LFX_USE_LIGHTS and the rest in core/runtime/engine_format.h.
---@alias lfx.LightUseKind "lights"|"key"|"uniform"|"initialised"|"struct"

--- A uniform that may take lights. Only the game's lights can tell, so the runtime has the last
--- word. The build's estimate goes by the uses of the best rank that a pass has.
---@class lfx.LightUse
---@field kind lfx.LightUseKind
---@field name string
---@field rank integer

local NAMED_BY_LUAFX, ARRAY, BY_KEY, SINGLE = 1, 2, 3, 4

--- Finds the uses in a variant, each with its room. Variants share their resources, so each is
--- walked once. core/runtime/fill.c walks alike.
---@param list lfx.Variable[]
---@return fun(variant: lfx.Variant): table<lfx.LightUse, integer>
local function measurer(list)
  local resolve, usual, uses, known = variables.resolver(list), {}, {}, {}
  for _, name in ipairs(variables.OF_LIGHTS) do
    usual[variables.fold(name)] = true
  end
  local given = {}
  for _, variable in ipairs(list) do
    given[variables.fold(variable.name)] = #(variable.numbers or {})
  end
  local function rank_of(field, name, variable)
    if usual[variable] then return NAMED_BY_LUAFX end
    -- More than one element is the value of the whole array, not a default for each light.
    local is_whole = (given[variable] or 0) > field.rows * field.columns
    if field.array_length == 0 or is_whole then return SINGLE end
    return variable ~= variables.fold(name) and NAMED_BY_LUAFX or ARRAY
  end
  local function walk(field, name, found, is_of_lights)
    local variable = resolve(name) or name
    is_of_lights = is_of_lights or variable == "lights" and field.members
    if is_of_lights or variables.is_light_name(variable) then
      local kind = field.scalar == "struct" and "struct" or field.default and "initialised"
      local use = { kind = is_of_lights and "lights" or kind or "uniform", name = name }
      use.rank = is_of_lights and NAMED_BY_LUAFX or rank_of(field, name, variable)
      local id = use.kind .. use.rank .. name
      uses[id] = uses[id] or use
      found[uses[id]] = field.array_length < 0 and UNLIMITED or math.max(field.array_length, 1)
      return found
    end
    for _, member in ipairs(field.array_length == 0 and field.members or {}) do
      walk(member, variable .. "." .. member.name, found)
    end
    return found
  end
  local function uses_of(resource)
    local by_member = {}
    if TEXTURES[resource.kind] then
      -- A sampler in a struct is a resource of its own: "lights.shadow_map".
      local owner, rest = resource.name:match("^([^.]*)(%..*)")
      local name = owner and (resolve(owner) or owner) .. rest or resource.name
      by_member[""] = walk(resource.field, name, {}, owner and resolve(owner) == "lights")
    end
    for _, member in ipairs(BLOCKS[resource.kind] and resource.field.members or {}) do
      local found = walk(member, member.name, {})
      by_member[member.name] = next(found) and found or nil
    end
    return by_member
  end
  local function lit_resources(reflection)
    local lit = {}
    for _, resource in ipairs(reflection.resources) do
      known[resource] = known[resource] or uses_of(resource)
      lit[#lit + 1] = next(known[resource]) and resource or nil
    end
    return lit
  end
  local none, lit_of, measured = {}, {}, {}
  local function measure(lit, loose_read)
    local rooms = none
    for _, resource in ipairs(lit) do
      local read = resource.name == "Globals" and loose_read
      for name, found in pairs(known[resource]) do
        local is_read = not read or read:find(" " .. name .. " ", 1, true)
        for use, room in pairs(is_read and found or none) do
          rooms = rooms == none and {} or rooms
          rooms[use] = least(rooms[use], room)
        end
      end
    end
    return rooms
  end
  return function(variant)
    local reflection, read = variant.reflection, variant.loose_read
    if not lit_of[reflection] then
      lit_of[reflection], measured[reflection] = lit_resources(reflection), {}
    end
    local own = measured[reflection]
    own[read or ""] = own[read or ""] or measure(lit_of[reflection], read)
    return own[read or ""]
  end
end

---@class lfx.FinishedStage
---@field shader lfx.Shader
---@field variants lfx.Variant[]
---@field diagram lfx.Labelled

--- A diagram whose leaves stand for numbers; `false` where there is none.
---@class lfx.Amounts
---@field diagram lfx.Labelled
---@field values (integer|false)[] by leaf

---@param job lfx.Job
---@param stage lfx.FinishedStage
---@param measure fun(variant: lfx.Variant): table<lfx.LightUse, integer>
---@return table<lfx.LightUse, lfx.Amounts>
local function stage_rooms(job, stage, measure)
  local measured, rooms = {}, {}
  for position, variant in ipairs(stage.variants) do
    measured[position] = measure(variant)
    for use in pairs(measured[position]) do
      rooms[use] = true
    end
  end
  for use in pairs(rooms) do
    local values, labels = {}, {}
    for position, found in ipairs(measured) do
      local room = found[use] or false
      labels[position] = tables.index_of(values, room) or #values + 1
      values[labels[position]] = room
    end
    rooms[use] = { diagram = job:relabel(stage.diagram, labels), values = values }
  end
  return rooms
end

---@param job lfx.Job
---@param a lfx.Amounts
---@param b lfx.Amounts
---@param combine fun(a: integer?, b: integer?): integer?
---@return lfx.Amounts
local function combined(job, a, b, combine)
  local diagram, found = job:pair(a.diagram, b.diagram)
  local values = {}
  for leaf, pair in ipairs(found) do
    values[leaf] = combine(a.values[pair[1]] or nil, b.values[pair[2]] or nil) or false
  end
  return { diagram = diagram, values = values }
end

---@param target lfx.Target
---@return integer? the key that is tied to the light count
local function light_key(target)
  for number, key in ipairs(target.keys) do
    if (target.ties or {})[key.name] == "light count" then return number end
  end
end

---@param search lfx.Search
---@param number integer
---@return lfx.Amounts
local function buckets_of(search, number)
  local key, sets, values = search.target.keys[number], {}, {}
  for position = 1, space.arity(key) do
    local value = key.values[position]
    sets[position] = search.job:key_in(number, { position })
    values[position] = value == false and 0 or UNLIMITED
    if type(value) == "number" then
      values[position] = math.floor(math.max(0, math.min(value, UNLIMITED)))
    end
  end
  return { diagram = search.job:index(sets), values = values }
end

--- A pass whose lights the game binds under names of its own is taken at its key's word.
---@param pass table<lfx.StageName, lfx.FinishedStage>
---@param job lfx.Job
---@param number integer
---@return lfx.Amounts?
local function rooms_by_key(pass, job, number)
  local read = 0
  for _, stage in tables.sorted(pass) do
    read = job:either(read, stage.shader.reads[number])
  end
  return read ~= 0 and { diagram = read, values = { UNLIMITED } } or nil
end

--- The assignments that are in a set for some value of one key.
---@param job lfx.Job
---@param set lfx.Set
---@param number integer
---@return lfx.Set
local function for_some_value(job, set, number)
  local nodes, roots = job:nodes({ set })
  local sets = {}
  local function set_of(diagram)
    return diagram >= 0 and diagram or sets[-diagram]
  end
  for index, node in ipairs(nodes) do
    sets[index] = 0
    for position, child in ipairs(node.children) do
      local where = node.key == number and 1 or job:key_in(node.key, { position })
      sets[index] = job:either(sets[index], job:both(where, set_of(child)))
    end
  end
  return set_of(roots[1])
end

--- The most lights that the pass holds whatever the other keys are, and where it holds any.
---@param job lfx.Job
---@param held lfx.Amounts
---@param allowed lfx.Set
---@param number integer?
---@return integer
---@return lfx.Set
local function most_held(job, held, allowed, number)
  local function holding(count)
    local labels = {}
    for leaf, value in ipairs(held.values) do
      labels[leaf] = (value or 0) >= count and 1 or 0
    end
    return job:both(job:relabel(held.diagram, labels), allowed)
  end
  local lit, most, tried = holding(1), 0, {}
  for _, value in ipairs(lit ~= 0 and held.values or {}) do
    if value and value > most and not tried[value] then
      local enough = number and for_some_value(job, holding(value), number) or holding(value)
      most, tried[value] = job:minus(lit, enough) == 0 and value or most, true
    end
  end
  return most, lit
end

---@param job lfx.Job
---@param states lfx.Choice
---@param lit lfx.Set
---@return boolean
local function can_add_to(job, states, lit)
  local labels = {}
  for leaf, value in ipairs(states.values) do
    local blend = value.color_blend
    local is_linear = blend.op == 0 and COLORLESS[blend.source] and COLORLESS[blend.destination]
    labels[leaf] = value.blend and not is_linear and 1 or 0
  end
  return not job:meets(job:relabel(states.diagram, labels), lit)
end

--- What one pass does with lights.
---@class lfx.PassLights
---@field diagram lfx.Labelled how many each assignment holds
---@field most integer whatever the other keys are
---@field can_repeat boolean
---@field uses { kind: lfx.LightUseKind, name: string, room: lfx.Labelled }[]

--- Lowers a room to the key's bucket, and to the pass's own Lights.
---@param search lfx.Search
---@param held lfx.Amounts
---@param number integer?
---@param written integer?
---@return lfx.Amounts
---@return lfx.Labelled with the numbers for leaves
local function capped(search, held, number, written)
  if number then
    held = combined(search.job, held, buckets_of(search, number), function(room, bucket)
      return room and least(room, bucket)
    end)
  end
  local values, labels = {}, {}
  for leaf, value in ipairs(held.values) do
    values[leaf] = value and least(value, written) or false
    labels[leaf] = values[leaf] or 0
  end
  return { diagram = held.diagram, values = values }, search.job:relabel(held.diagram, labels)
end

---@param a lfx.LightUse
---@param b lfx.LightUse
---@return boolean
local function before(a, b)
  return a.rank .. a.kind .. a.name < b.rank .. b.kind .. b.name
end

--- In each assignment, the least room among the uses of the best rank that it has.
---@param job lfx.Job
---@param uses lfx.LightUse[] sorted
---@param rooms table<lfx.LightUse, lfx.Amounts>
---@return lfx.Amounts
local function estimate(job, uses, rooms)
  local by_rank, held = {}, nil
  for _, use in ipairs(uses) do
    local so_far = by_rank[use.rank]
    by_rank[use.rank] = so_far and combined(job, so_far, rooms[use], least) or rooms[use]
  end
  for _, own in tables.sorted(by_rank) do
    held = held
        and combined(job, held, own, function(better, worse)
          return better or worse
        end)
      or own
  end
  return held
end

---@param search lfx.Search
---@param pass table<lfx.StageName, lfx.FinishedStage>
---@param rooms table<lfx.LightUse, lfx.Amounts>
---@param number integer?
---@return lfx.PassLights
local function pass_lights(search, pass, rooms, number)
  local job, shader, uses = search.job, select(2, next(pass)).shader, {}
  local written = search.target.techniques[shader.technique].passes[shader.pass].lights
  for use in pairs(rooms) do
    table.insert(uses, use)
  end
  table.sort(uses, before)
  local held, diagram = capped(search, estimate(job, uses, rooms), number, written)
  for i, use in ipairs(uses) do
    local _, room = capped(search, rooms[use], number, written)
    uses[i] = { kind = use.kind, name = use.name, room = room }
  end
  local most, lit = most_held(job, held, shader.allowed, number)
  local states = search.states[shader.technique][shader.pass]
  local can_repeat = stage_list.BY_NAME[next(pass)].place ~= nil and can_add_to(job, states, lit)
  return { diagram = diagram, most = most, can_repeat = can_repeat, uses = uses }
end

--- A pass that takes no lights has no entry.
---@param search lfx.Search
---@param passes table<lfx.StageName, lfx.FinishedStage>[]
---@return table<integer, lfx.PassLights>
function lights.of_passes(search, passes)
  local job, number = search.job, light_key(search.target)
  local measure = measurer(search.target.variables or {})
  local rooms, result, names_lights = {}, {}, false
  for index, pass in ipairs(passes) do
    local own = {}
    for _, stage in tables.sorted(pass) do
      for use, room in pairs(stage_rooms(job, stage, measure)) do
        own[use] = own[use] and combined(job, own[use], room, least) or room
        names_lights = names_lights or use.rank < BY_KEY
      end
    end
    rooms[index] = own
  end
  for index, pass in ipairs(passes) do
    if not names_lights and number then
      rooms[index][{ kind = "key", name = "", rank = BY_KEY }] = rooms_by_key(pass, job, number)
    end
    result[index] = next(rooms[index]) and pass_lights(search, pass, rooms[index], number)
  end
  return result
end

return lights
