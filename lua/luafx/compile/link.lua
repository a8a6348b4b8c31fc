--- Links a compiled stage with its slots, and gives each variant its reflection.
local tables = require("luafx.util.tables")

local link = {}

local KIND_ORDER = {
  input = 1,
  output = 2,
  uniform_block = 3,
  storage_block = 4,
  push_constants = 5,
  sampler = 6,
  texture = 7,
  sampler_state = 8,
  image = 9,
  subpass_input = 10,
  acceleration_structure = 11,
  specialization_constant = 12,
}

---@param a lfx.Resource
---@param b lfx.Resource
---@return boolean
local function before(a, b)
  if a.kind ~= b.kind then return KIND_ORDER[a.kind] < KIND_ORDER[b.kind] end
  if a.name ~= b.name then return a.name < b.name end
  return (a.slot or 0) < (b.slot or 0) -- the constants that size a workgroup have no names
end

--- Takes the specialisation constants off the end of a sorted list.
---@param list lfx.Resource[]
---@return lfx.Resource[]?
local function take_constants(list)
  local constants = {}
  while list[1] and list[#list].kind == "specialization_constant" do
    table.insert(constants, 1, table.remove(list))
  end
  return constants[1] and constants
end

--- Makes reflections that share their tables wherever they are equal.
---@param described lfx.Described
---@return fun(interface: integer, layout: lfx.Layout): lfx.Reflection
local function reflector(described)
  local resources, reflections = {}, {}
  local function resource_of(number, placed)
    local key = ("%d %s %s"):format(number, placed.set, placed.slot)
    if not resources[key] then
      local source = described.resources[number]
      resources[key] = tables.merged(source, placed)
      resources[key].api_name = source.code_name
    end
    return resources[key]
  end
  return function(number, layout)
    reflections[layout] = reflections[layout] or { resources = {} }
    local known = reflections[layout]
    if not known[number] then
      local interface, list = described.interfaces[number], {}
      for i, each in ipairs(interface) do
        known.resources[each] = known.resources[each]
          or resource_of(each, layout[each] or { set = 0 })
        list[i] = known.resources[each]
      end
      table.sort(list, before)
      known[number] = { resources = list, workgroup = interface.workgroup }
      known[number].constants = take_constants(list)
    end
    return known[number]
  end
end

--- Fills in the stage's `diagram`, `origins`, `layouts`, `variants` and `pieces`.
---@param stage lfx.CompiledStage
---@param layouts lfx.Layouts
---@param threads lfx.Threads
function link.stage(stage, layouts, threads)
  local origins, layout_of = {}, {}
  stage.diagram = stage.shader.diagram
  if layouts.diagram then
    local job = stage.search.job
    -- Outside the allowed set, a variant could meet a layout that it never does inside.
    local paired, found = job:pair(stage.diagram, layouts.diagram)
    local _, wanted = job:pair(paired, stage.search.allowed)
    local labels = {}
    for label = 1, #found do
      labels[label] = 0
    end
    for i, each in ipairs(wanted) do
      local pair = found[each[1]]
      labels[each[1]], origins[i], layout_of[i] = i, pair[1], layouts.list[pair[2]]
    end
    stage.diagram = job:relabel(paired, labels)
  else
    for variant = 1, stage.shader.count do
      origins[variant], layout_of[variant] = variant, layouts.list[1]
    end
  end
  local completed = {}
  for i, layout in ipairs(layouts.by_interface and layout_of or {}) do
    local interface = stage.described.interface_of[origins[i]]
    local own = completed[layout] or {}
    own[interface] = own[interface] or tables.merged(layout, layouts.by_interface[interface])
    completed[layout], layout_of[i] = own, own[interface]
  end
  stage.origins, stage.layouts = origins, layout_of
  stage.variants, stage.pieces = stage.program:link(origins, layout_of, { jobs = threads.jobs })
  local reflect = reflector(stage.described)
  for i, variant in ipairs(stage.variants) do
    variant.reflection = reflect(stage.described.interface_of[origins[i]], layout_of[i])
  end
end

return link
