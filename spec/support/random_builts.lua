--- Random finished effects. Seed math.random first.
local builts = require("spec.support.builts")

local random_builts = {}

local random = math.random

local function pick(list)
  return list[random(#list)]
end

local function list_of(count, make)
  local list = {}
  for position = 1, count do
    list[position] = make(position)
  end
  return list
end

local function random_key(position)
  local kind, values = table.unpack(pick({
    { "flag", { false, true } },
    { "flag", { true, false } },
    { "number", { 4, -1, 64, 1 << 40 } },
    { "number", { 0.1, 2.0, 1e-7 } },
    { "choice", { "A", "b c", false, 3 } },
  }))
  local built = random(#values)
  local name = ("KEY_%02d"):format(position)
  return { name = name, kind = kind, values = values, built = built, default = random(built) }
end

function random_builts.width(key)
  return #key.values + (key.kind == "flag" and 0 or 1)
end

local function random_diagram(built, leaves, first_key)
  local key = first_key + random(0, 1)
  if key > #built.keys or random(6) == 1 then return random(8) == 1 and 0 or random(leaves) end
  local children = list_of(random_builts.width(built.keys[key]), function()
    return random_diagram(built, leaves, key + 1)
  end)
  table.insert(built.nodes, { key = key, children = children })
  return -#built.nodes
end

local function random_selector(built, choices)
  local reads = {}
  for key = 1, #built.keys do
    if random(3) == 1 then
      table.insert(reads, { key = key, where = random_diagram(built, 1, 1) })
    end
  end
  return { root = random_diagram(built, choices, 1), reads = reads }
end

local function random_field(depth)
  local function member()
    return random_field(depth + 1)
  end
  local function number()
    return random() - 0.5
  end
  return builts.field(pick({ "", "a", "tint", "\195\169" }), {
    type = pick({ "mat3", "Light" }),
    scalar = pick({ "opaque", "struct", "bool", "int", "uint", "float" }),
    bits = pick({ 16, 32, 64 }),
    rows = random(4),
    columns = random(4),
    array_length = random(-1, 3),
    offset = random(0, 999),
    size = random(0, 999),
    array_stride = random(0, 99),
    matrix_stride = random(0, 99),
    row_major = random(2) == 1,
    members = depth < 3 and random(3) == 1 and list_of(random(3), member) or nil,
    default = random(4) == 1 and list_of(random(4), number) or nil,
  })
end

local KINDS = { "input", "output", "uniform_block", "storage_block", "push_constants", "sampler" }
table.move({ "texture", "sampler_state", "image", "subpass_input" }, 1, 4, #KINDS + 1, KINDS)
table.insert(KINDS, "acceleration_structure")

local function random_resource()
  local changes = { set = random(0, 3), slot = random(0, 30), slot_count = random(4) }
  changes.note = random(5) == 1 and "quad_batch" or nil
  local resource = builts.resource(pick(KINDS), random_field(1), changes)
  if resource.kind == "push_constants" then resource.slot = nil end
  return resource
end

local function random_piece()
  local length = pick({ 0, 1, 3, 3, 10, 10, 40, 300 })
  return table.concat(list_of(length, function()
    return pick({ "float ", "x = y;\n", "\0\0\0\0", ("<I4"):pack(random(0, 0xFFFFFFFF)) })
  end))
end

--- Mostly ascending with runs, as linked code is, but with repeats and jumps back.
local function random_list(count)
  local list, position = {}, 0
  for index = 1, pick({ 0, 1, 1, 5, 60 }) do
    position = random(4) == 1 and random(count) or position % count + 1
    list[index] = position
  end
  return list
end

local function random_stage(built)
  local pieces, resources = list_of(random(120), random_piece), list_of(6, random_resource)
  local lists = list_of(random(30), function()
    return random_list(#pieces)
  end)
  return builts.stage(random_selector(built, #lists), pieces, lists, function()
    local first = random(#resources)
    local workgroup = random(4) == 1 and { random(9), random(9), random(9) } or nil
    return { resources = { table.unpack(resources, first, random(6)) }, workgroup = workgroup }
  end)
end

local function random_states()
  local function blend()
    return { source = random(0, 9), destination = random(0, 9), op = random(0, 4) }
  end
  local function face()
    local ops = { fail = random(0, 7), depth_fail = random(0, 7), pass = random(0, 7) }
    ops.compare = random(0, 7)
    return ops
  end
  return {
    blend = random(2) == 1,
    color_blend = blend(),
    alpha_blend = blend(),
    color_mask = random(0, 15),
    cull = random(0, 2),
    depth_test = random(2) == 1,
    depth_write = random(2) == 1,
    depth_compare = random(0, 7),
    stencil = random(2) == 1,
    stencil_reference = random(0, 255),
    stencil_read_mask = random(0, 255),
    stencil_write_mask = random(0, 255),
    stencil_front = face(),
    stencil_back = face(),
  }
end

function random_builts.new(name)
  local built = { name = name, keys = list_of(random(0, 6), random_key), nodes = {} }
  built.allowed = random_diagram(built, 1, 1)
  local function random_pass()
    local stages = random(4) == 1 and { compute = random_stage(built) }
      or { vertex = random_stage(built), fragment = random_stage(built) }
    local values = list_of(random(3), random_states)
    local selector = random_selector(built, #values)
    return { stages = stages, states = { selector = selector, values = values } }
  end
  built.techniques = list_of(random(2), function()
    return { passes = list_of(random(2), random_pass) }
  end)
  return built
end

--- Returns positions, and the values by name that stand for them.
function random_builts.request(built)
  local positions, values = {}, {}
  for index, key in ipairs(built.keys) do
    local position = random(random(3) == 1 and random_builts.width(key) or key.built)
    positions[index] = position
    if position > #key.values then
      values[key.name] = key.kind == "number" and 7 or "OTHER"
    elseif position ~= key.default or random(2) == 1 then
      values[key.name] = key.values[position]
    end
  end
  return positions, values
end

return random_builts
