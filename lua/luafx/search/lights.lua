--- Works out, from the finished variants, how many lights each pass holds.
local space = require("luafx.search.space")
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

--- The shortest per-light array in a field; nil if it has none. core/runtime/fill.c walks alike.
---@param field lfx.Field
---@param name string
---@param resolve fun(name: string): string?
---@return integer?
local function room_in(field, name, resolve)
  local variable = resolve(name) or name
  if variables.is_per_light(variable) or (variable == "lights" and field.members) then
    return field.array_length < 0 and UNLIMITED or math.max(field.array_length, 1)
  end
  local room
  for _, member in ipairs(field.array_length == 0 and field.members or {}) do
    room = least(room, room_in(member, variable .. "." .. member.name, resolve))
  end
  return room
end

--- Gives a variant's room for lights. Variants share their resources, so each is walked once.
---@param resolve fun(name: string): string?
---@return fun(variant: lfx.Variant): integer?
local function measurer(resolve)
  local known = {}
  local function rooms_of(resource)
    local rooms = {}
    if TEXTURES[resource.kind] then
      -- A sampler in a struct is a resource of its own: "lights.shadow_map".
      local name = resource.name:gsub("^[^.]*%f[.]", function(owner)
        return resolve(owner) == "lights" and "light" or resolve(owner)
      end)
      rooms[""] = room_in(resource.field, name, resolve)
    end
    for _, member in ipairs(BLOCKS[resource.kind] and resource.field.members or {}) do
      rooms[member.name] = room_in(member, member.name, resolve)
    end
    return rooms
  end
  return function(variant)
    local room
    for _, resource in ipairs(variant.reflection.resources) do
      known[resource] = known[resource] or rooms_of(resource)
      for name, own in pairs(known[resource]) do
        local read = resource.name == "Globals" and variant.loose_read
        if not read or read:find(" " .. name .. " ", 1, true) then room = least(room, own) end
      end
    end
    return room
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
---@param measure fun(variant: lfx.Variant): integer?
---@return lfx.Amounts?
local function stage_rooms(job, stage, measure)
  local values, labels, is_lit = {}, {}, false
  for position, variant in ipairs(stage.variants) do
    local room = measure(variant) or false
    labels[position] = tables.index_of(values, room) or #values + 1
    values[labels[position]], is_lit = room, is_lit or room ~= false
  end
  if not is_lit then return nil end
  return { diagram = job:relabel(stage.diagram, labels), values = values }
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

---@param search lfx.Search
---@param pass table<lfx.StageName, lfx.FinishedStage>
---@param held lfx.Amounts
---@param number integer?
---@return lfx.PassLights
local function pass_lights(search, pass, held, number)
  local job, shader = search.job, select(2, next(pass)).shader
  local written = search.target.techniques[shader.technique].passes[shader.pass].lights
  if number then
    held = combined(job, held, buckets_of(search, number), function(room, bucket)
      return room and least(room, bucket)
    end)
  end
  local labels = {}
  for leaf, value in ipairs(held.values) do
    held.values[leaf] = value and least(value, written) or false
    labels[leaf] = held.values[leaf] or 0
  end
  local most, lit = most_held(job, held, shader.allowed, number)
  local states = search.states[shader.technique][shader.pass]
  return {
    diagram = job:relabel(held.diagram, labels),
    most = most,
    can_repeat = not pass.compute and can_add_to(job, states, lit),
  }
end

--- A pass that takes no lights has no entry.
---@param search lfx.Search
---@param passes table<lfx.StageName, lfx.FinishedStage>[]
---@return table<integer, lfx.PassLights>
function lights.of_passes(search, passes)
  local job, number = search.job, light_key(search.target)
  local measure = measurer(variables.resolver(search.target.variables or {}))
  local rooms, result = {}, {}
  for index, pass in ipairs(passes) do
    for _, stage in tables.sorted(pass) do
      local own = stage_rooms(job, stage, measure)
      rooms[index] = own and rooms[index] and combined(job, rooms[index], own, least)
        or own
        or rooms[index]
    end
  end
  local names_lights = next(rooms) ~= nil
  for index, pass in ipairs(passes) do
    local held = rooms[index]
    if not names_lights and number then held = rooms_by_key(pass, job, number) end
    result[index] = held and pass_lights(search, pass, held, number)
  end
  return result
end

return lights
