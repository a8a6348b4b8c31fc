--- Holds a stage to its platform's numbers, apart from slots. To pass one of the recipe's `limits`
--- is an error. To pass one of its `guarantees` is a warning, since many devices have more.
local code = require("luafx.build.code")
local cross = require("luafx.core.cross")
local dialect = require("luafx.cross.dialect")
local features = require("luafx.cross.features")
local stage_list = require("luafx.util.stages")
local tables = require("luafx.util.tables")

local guarantees = {}

--- The loose uniforms have no declaration together, so the largest that the variant has is blamed.
---@param resource lfx.SourceResource
---@return string names as `Stage:report` takes them
local function names_of(resource)
  if not resource.is_loose then return resource.name end
  local members, names = tables.joined(resource.field.members), {}
  table.sort(members, function(a, b)
    return a.size > b.size or a.size == b.size and a.name < b.name
  end)
  for index, member in ipairs(members) do
    names[index] = member.name
  end
  return table.concat(names, " ")
end

--- How much of something a variant uses, and the name that takes the blame.
---@alias lfx.Measure fun(used: lfx.SourceResource[], interface: lfx.Interface): integer, string?

---@param kinds string
---@return lfx.Measure
local function count_of(kinds)
  return function(resources)
    local count, last = 0, nil
    for _, resource in ipairs(resources) do
      if (" " .. kinds .. " "):find(" " .. resource.kind .. " ", 1, true) then
        count, last = count + resource.slot_count, names_of(resource)
      end
    end
    return count, last
  end
end

---@param amount fun(resource: lfx.SourceResource): integer|false?
---@return lfx.Measure
local function largest(amount)
  return function(resources)
    local most, name = 0, nil
    for _, resource in ipairs(resources) do
      local own = amount(resource) or 0
      if own > most then
        most, name = own, names_of(resource)
      end
    end
    return most, name
  end
end

---@param axes string
---@return lfx.Measure
local function workgroup(axes)
  return function(_, interface)
    local product = interface.workgroup and 1 or 0
    for axis in axes:gmatch(".") do
      product = product * (interface.workgroup or { 0, 0, 0 })[("xyz"):find(axis)]
    end
    return product, ("local_size_%s main"):format(axes:sub(1, 1))
  end
end

---@class lfx.Quantity
---@field field string in `limits` and `guarantees`
---@field unit string
---@field measure lfx.Measure
---@field stage lfx.StageName?
---@field has_slots boolean? luafx.slots holds it to `limits`, unless they have a sum for all stages

---@type lfx.Quantity[]
local QUANTITIES = {
  { field = "blocks", unit = "uniform blocks", measure = count_of("uniform_block") },
  { field = "storage_blocks", unit = "storage blocks", measure = count_of("storage_block") },
  { field = "images", unit = "storage images", measure = count_of("image") },
  {
    field = "samplers",
    unit = "textures or samplers",
    measure = function(resources)
      local textures, last = count_of("sampler texture")(resources, {})
      local samplers, other = count_of("sampler sampler_state")(resources, {})
      return math.max(textures, samplers), textures >= samplers and last or other
    end,
  },
  { field = "outputs", unit = "colour outputs", stage = "fragment", measure = count_of("output") },
}
for _, quantity in ipairs(QUANTITIES) do
  quantity.has_slots = true
end
for _, quantity in ipairs({
  {
    field = "vertex_samplers",
    unit = "textures in a vertex shader",
    stage = "vertex",
    measure = count_of("sampler texture"),
  },
  { field = "subpass_inputs", unit = "subpass inputs", measure = count_of("subpass_input") },
  {
    field = "sets",
    unit = "descriptor sets",
    measure = largest(function(resource)
      return resource.set and resource.set + 1
    end),
  },
  {
    field = "largest_block",
    unit = "bytes in one block",
    measure = largest(function(resource)
      local is_uniform = resource.kind == "uniform_block" or resource.kind == "push_constants"
      return is_uniform and resource.field.size
    end),
  },
  {
    field = "push_constant_bytes",
    unit = "bytes of push constants",
    measure = largest(function(resource)
      return resource.kind == "push_constants" and resource.field.size
    end),
  },
  { field = "workgroup_x", unit = "threads along x", stage = "compute", measure = workgroup("x") },
  { field = "workgroup_y", unit = "threads along y", stage = "compute", measure = workgroup("y") },
  { field = "workgroup_z", unit = "threads along z", stage = "compute", measure = workgroup("z") },
  {
    field = "workgroup_threads",
    unit = "threads in a group",
    stage = "compute",
    measure = workgroup("xyz"),
  },
}) do
  table.insert(QUANTITIES, quantity)
end

--- The message and the warning's name, if an amount is too much.
---@param recipe lfx.Recipe
---@param quantity { field: string, unit: string, has_slots: boolean? }
---@param amount integer
---@return string?
---@return string?
local function excess(recipe, quantity, amount)
  local is_by_stage = not quantity.has_slots or recipe.limits["all_" .. quantity.field]
  local limit = is_by_stage and recipe.limits[quantity.field]
  local guarantee = (recipe.guarantees or {})[quantity.field]
  local opening = ("this needs %d %s, and %s "):format(amount, quantity.unit, recipe.name)
  if limit and amount > limit then return opening .. "has " .. limit end
  if guarantee and amount > guarantee then
    return opening .. "guarantees " .. guarantee, "device-limit"
  end
end

--- Reports the variant that needs the most, under the keys of all that need too much.
---@param stage lfx.CompiledStage
---@param log lfx.Log
---@param measure lfx.Measure
---@param judge fun(amount: integer): string?, string?
local function check_interfaces(stage, log, measure, judge)
  local described, most, worst, name, amounts = stage.described, 0, nil, nil, {}
  for _, interface in ipairs(described.interfaces) do
    local resources = {}
    for index, number in ipairs(interface) do
      resources[index] = described.resources[number]
    end
    local amount, culprit = measure(resources, interface)
    amounts[interface] = amount
    if amount > most then
      most, worst, name = amount, interface, culprit
    end
  end
  local message, warning = judge(most)
  if not (message and worst) then return end
  local when = stage:where(function(interface)
    local own, own_warning = judge(amounts[interface])
    return own and own_warning == warning
  end)
  stage:report(log, { name = assert(name), when = when, message = message, warning = warning })
end

--- A flattened block's members are uniforms like the loose ones, and all come out of one pool.
---@param stage lfx.CompiledStage
---@param recipe lfx.Recipe
---@param log lfx.Log
---@param limit integer
local function check_pool(stage, recipe, log, limit)
  local function pooled(resources)
    local total, last = 0, nil
    for _, it in ipairs(resources) do
      local is_pooled = it.kind == "push_constants"
        or it.kind == "uniform_block" and (it.is_loose or dialect.is_legacy(recipe))
      if is_pooled then
        total = total + it.field.size
        last = it.is_loose and last or it
      end
    end
    return last and not last.is_loose and total or 0, last and last.name
  end
  check_interfaces(stage, log, pooled, function(amount)
    local message = "the uniforms of this stage take %d bytes together, and %s guarantees %d"
    return amount > limit and message:format(amount, recipe.name, limit) or nil, "uniform-storage"
  end)
end

---@param stage lfx.CompiledStage
---@param recipe lfx.Recipe
---@param log lfx.Log
local function check_blocks(stage, recipe, log)
  local limits, is_legacy = recipe.limits, dialect.is_legacy(recipe)
  local stage_limit = limits[stage.shader.stage .. "_uniform_bytes"] or limits.uniform_bytes
  for number, resource in ipairs(stage.described.resources) do
    local limit = not resource.is_loose and limits.block_bytes or stage_limit
    local is_alone = resource.kind == "uniform_block" and (resource.is_loose or not is_legacy)
    local size = resource.field.size
    if limit and is_alone and size > limit and size <= (limits.largest_block or size) then
      local message = "the block '%s' passes %d bytes, which is all that %s guarantees"
      stage:report(log, {
        name = names_of(resource),
        when = stage:having(number),
        warning = "uniform-storage",
        message = message:format(resource.name, limit, recipe.name),
      })
    end
  end
  local is_flattening = is_legacy or recipe.language == "glsl" or recipe.language == "essl"
  if stage_limit and is_flattening then check_pool(stage, recipe, log, stage_limit) end
end

--- A stage that the platform's language lacks too is refused when it is translated.
---@param stage lfx.CompiledStage
---@param recipe lfx.Recipe
---@param log lfx.Log
local function check_capability(stage, recipe, log)
  local name = stage.shader.stage
  local capability = stage_list.BY_NAME[name].capability
  if (recipe.capabilities or {})[capability] ~= false then return end
  if not dialect.has_stage(recipe, name) then return end
  local fault = { feature = "Stage." .. name, line = 0 }
  local message, help = features.explain(fault, recipe.name, recipe.language)
  stage:report(log, {
    name = "main",
    when = stage:where(function()
      return true
    end),
    message = message,
    help = help,
  })
end

--- What a stage has in all its variants together is a quick bound on what any one has.
---@param stage lfx.CompiledStage
---@param recipe lfx.Recipe
---@param log lfx.Log
function guarantees.check(stage, recipe, log)
  check_capability(stage, recipe, log)
  check_blocks(stage, recipe, log)
  for _, quantity in ipairs(QUANTITIES) do
    local function judge(amount)
      return excess(recipe, quantity, amount)
    end
    local applies = (quantity.stage or stage.shader.stage) == stage.shader.stage
    if
      applies
      and (quantity.stage == "compute" or judge((quantity.measure(stage.described.resources, {}))))
    then
      check_interfaces(stage, log, quantity.measure, judge)
    end
  end
end

local SHARED = { field = "shared_bytes", unit = "bytes of shared memory" }

--- Reflection has no shared variables, so this reads the linked modules.
---@param stage lfx.CompiledStage
---@param recipe lfx.Recipe
---@param log lfx.Log
function guarantees.check_shared_memory(stage, recipe, log)
  if stage.shader.stage ~= "compute" then return end
  local worst, is_in = { bytes = 0 }, {}
  for position, variant in ipairs(stage.variants) do
    local survey = cross.survey({ code.join(variant, stage.pieces) }, { jobs = 1 })[1]
    local bytes, last = 0, nil
    for name, tight, padded in survey:gmatch("%f[^\n\0]shared (%S+) (%d+) (%d+)") do
      bytes, last = bytes + tonumber(recipe.language == "hlsl" and tight or padded), name
    end
    is_in[stage.origins[position]] = excess(recipe, SHARED, bytes) and true
    if bytes > worst.bytes then
      worst = { bytes = bytes, name = last, origin = stage.origins[position] }
    end
  end
  local message, warning = excess(recipe, SHARED, worst.bytes)
  if not message then return end
  local fault = stage.program:fault_at(worst.origin, worst.name, message)
  fault.name, fault.severity = warning, warning and "warning" or "error"
  stage:report_variants(log, fault, is_in)
end

return guarantees
