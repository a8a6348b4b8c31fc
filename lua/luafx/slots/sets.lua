--- A recipe's rule for sets: which set a descriptor goes into, and, with `dense_slots`, the
--- numbering without gaps that APIs such as SDL's take for granted.
local sets = {}

---@class lfx.SetRow
---@field stage lfx.StageName?
---@field kinds string[]
---@field set integer

--- The limit that each kind of descriptor counts against, and its table in the project's slots.
sets.GROUPS = {
  uniform_block = "blocks",
  storage_block = "storage_blocks",
  sampler = "samplers",
  texture = "samplers",
  sampler_state = "samplers",
  subpass_input = "samplers",
  image = "images",
  acceleration_structure = "images",
}

--- Among a row's kinds: sampler states that share the slots of the row's textures, since the API
--- binds only pairs. Any texture can still be read with any of them.
local PAIRED = "paired_sampler_state"

--- The first row that takes the resource, and the place of its kind there.
---@param recipe lfx.Recipe
---@param stage lfx.StageName
---@param resource { kind: lfx.ResourceKind, access: string? }
---@return lfx.SetRow?
---@return integer? rank
function sets.row_of(recipe, stage, resource)
  local narrow = resource.kind == "sampler_state" and PAIRED
    or resource.access == "read" and "readonly_" .. resource.kind
  for _, row in ipairs(recipe.sets or {}) do
    for rank, kind in ipairs((row.stage or stage) == stage and row.kinds or {}) do
      if kind == narrow or kind == resource.kind then return row, rank end
    end
  end
end

---@param recipe lfx.Recipe
---@param stage lfx.StageName
---@param resource lfx.SourceResource
---@return string? message
---@return string? help
local function objection(recipe, stage, resource)
  local name, kind = resource.name, resource.kind:gsub("_", " ")
  if not sets.row_of(recipe, stage, resource) then
    local help = "guard it with a platform's macro, or give the recipe's sets a row for it"
    if sets.row_of(recipe, stage, { kind = resource.kind, access = "read" }) then
      help = "declare it readonly"
    elseif resource.kind == "push_constants" then
      help = "make it a uniform block"
    end
    return ("%s has no slot for the %s '%s' in a %s shader"):format(recipe.name, kind, name, stage),
      help
  elseif recipe.language == "spirv" and resource.field.array_length ~= 0 then
    local message = "%s binds one %s to a slot, so '%s' cannot be an array"
    return message:format(recipe.name, kind, name),
      "declare each element on its own, or use an array texture"
  end
end

--- In the order of HLSL's registers, t1 meets s1, which is most likely its own sampler.
---@param resource lfx.SourceResource
---@return number
local function register_of(resource)
  return resource.is_hlsl and resource.slot or math.huge
end

--- The slots of one variant's descriptors.
---@param stage lfx.CompiledStage
---@param interface integer[]
---@param recipe lfx.Recipe
---@return lfx.Layout
---@return integer? unplaced the first resource that passes a limit
local function number_densely(stage, interface, recipe)
  local placed, layout, next_slot, used, unplaced = {}, {}, {}, {}, nil
  for _, number in ipairs(interface) do
    local resource = stage.described.resources[number]
    local row, rank = sets.row_of(recipe, stage.shader.stage, resource)
    placed[#placed + 1] = row and { number = number, resource = resource, row = row, rank = rank }
  end
  table.sort(placed, function(a, b)
    if a.rank ~= b.rank then return a.rank < b.rank end
    if register_of(a.resource) ~= register_of(b.resource) then
      return register_of(a.resource) < register_of(b.resource)
    end
    return a.resource.name < b.resource.name
  end)
  local next_paired = {}
  for _, it in ipairs(placed) do
    local group, row, free = sets.GROUPS[it.resource.kind], it.row, next_slot[it.row] or 0
    local is_paired = row.kinds[it.rank] == PAIRED
    local slot = is_paired and next_paired[row] or free
    local past = slot + it.resource.slot_count
    if it.resource.kind == "texture" then next_paired[row] = next_paired[row] or slot end
    if is_paired then next_paired[row] = past end
    layout[it.number], next_slot[row] = { set = row.set, slot = slot }, math.max(free, past)
    used[group] = (used[group] or 0) + next_slot[row] - free
    if used[group] > (recipe.limits[group] or math.huge) then unplaced = unplaced or it.number end
  end
  return layout, unplaced
end

--- A layout for each of the stage's interfaces.
---@param stage lfx.CompiledStage
---@param recipe lfx.Recipe
---@param log lfx.Log
---@return lfx.Layout[]
---@return boolean has_all whether some row takes every resource
function sets.dense_layouts(stage, recipe, log)
  local resources, layouts, overflows, has_all = stage.described.resources, {}, {}, true
  for number, resource in ipairs(resources) do
    if sets.GROUPS[resource.kind] or resource.kind == "push_constants" then
      local message, help = objection(recipe, stage.shader.stage, resource)
      local fault = message and { name = resource.name, message = message, help = help }
      if fault then
        fault.when, has_all = stage:having(number), false
        stage:report(log, fault)
      end
    end
  end
  for index, interface in ipairs(stage.described.interfaces) do
    layouts[index], overflows[index] = number_densely(stage, interface, recipe)
  end
  for number, resource in ipairs(next(overflows) and resources or {}) do
    local labels, group = {}, sets.GROUPS[resource.kind]
    for index = 1, #layouts do
      labels[index] = overflows[index] == number and 1 or 0
    end
    local when = stage.search.job:relabel(stage.interface_diagram, labels)
    if when ~= 0 then
      local message = "there is no slot for '%s': %s has %s for %s"
      stage:report(log, {
        name = resource.name,
        when = when,
        message = message:format(
          resource.name,
          recipe.name,
          recipe.limits[group],
          (group:gsub("_", " "))
        ),
        help = "use fewer at once, or rule the combination out with Exclusive or Constraints",
      })
    end
  end
  return layouts, has_all
end

return sets
