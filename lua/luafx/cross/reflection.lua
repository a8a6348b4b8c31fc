--- Adds to a module's reflection the names and slots under which the platform's API finds things.
local dialect = require("luafx.cross.dialect")
local stage_list = require("luafx.util.stages")
local tables = require("luafx.util.tables")
local wgsl = require("luafx.cross.wgsl")

local reflection = {}

--- Direct3D reads a read-only storage block through a texture's register. They start here.
local FIRST_READONLY_REGISTER = 64

---@alias lfx.DescribedVariant { original: lfx.Reflection, shape: lfx.Shape }

--- Describes the variants of one stage.
---@class lfx.Describer
---@field linker lfx.Linker
---@field recipe lfx.Recipe
---@field dialect lfx.Dialect
---@field stage lfx.StageName
---@field output_slots integer how many colour outputs the stage may have
---@field push_constant_slot integer the first past all the blocks of the pass
---@field known table<lfx.Resource, table<string, lfx.Resource>>
---@field bools table<lfx.Resource, string[]>
---@field defaults table<lfx.Resource, table<string, string>|false>
---@field renamed table<string, string>? blocks and samplers that have another name in this stage
---@field faults table<string, true> those that are reported
local Describer = {}
Describer.__index = Describer

---@param linker lfx.Linker
---@param names lfx.Dialect
---@param stage lfx.StageName
---@param stages table<lfx.StageName, lfx.CrossModule[]>
---@return lfx.Describer
function reflection.describer(linker, names, stage, stages)
  local recipe = linker.recipe
  local self = { linker = linker, recipe = recipe, dialect = names, stage = stage }
  self.known, self.bools, self.defaults, self.faults = {}, {}, {}, {}
  self.output_slots, self.push_constant_slot = 0, 0
  local spaces = recipe.binding_spaces or {}
  for name, modules in pairs(spaces.uniform_block and stages or {}) do
    for _, module in ipairs(modules) do
      for _, it in ipairs(module.reflection.resources) do
        local past = (it.slot or -1) + it.slot_count
        if it.kind == "output" and name == "fragment" and stage == name then
          self.output_slots = math.max(self.output_slots, past)
        elseif it.slot and spaces[it.kind] == spaces.uniform_block then
          self.push_constant_slot = math.max(self.push_constant_slot, past)
        end
      end
    end
  end
  return setmetatable(self, Describer)
end

--- Reports a fault of the modules of a shape that have the reflection at hand.
---@param variant lfx.DescribedVariant
---@param fault { name: string, message: string, help: string?, warning: string? }
function Describer:report(variant, fault)
  if self.faults[fault.message] then return end
  local modules = {}
  for _, module in ipairs(variant.shape.modules) do
    if module.reflection == variant.original then table.insert(modules, module) end
  end
  self.faults[fault.message] = true
  local when = self.linker.set_of(self.stage, modules)
  self.linker.report(tables.merged(fault, { when = when }), self.stage)
end

---@param resource lfx.Resource
---@return boolean
function Describer:is_flattened(resource)
  local language = self.recipe.language
  if language == "hlsl" or language == "msl" or language == "wgsl" then return false end
  if resource.kind ~= "uniform_block" then return resource.kind == "push_constants" end
  return resource.is_loose or dialect.is_legacy(self.recipe)
end

--- An engine's input layouts know an attribute of HLSL by the source's semantic.
---@param resource lfx.Resource
---@return boolean
function Describer:keeps_semantic(resource)
  local is_attribute = resource.is_hlsl and resource.kind == "input" and self.stage == "vertex"
  local is_free = self.recipe.language == "hlsl" and not self.recipe.options.attribute_semantics
  return is_attribute and is_free or false
end

---@param resource lfx.Resource
---@param shape lfx.Shape
---@return string
function Describer:api_name(resource, shape)
  local language, kind, slot = self.recipe.language, resource.kind, resource.slot
  local is_varying = stage_list.is_varying(self.stage, kind)
  if self:is_flattened(resource) then return "" end
  if kind ~= "input" and kind ~= "output" then
    return self.dialect:name((self.renamed or {})[resource.name] or resource.name)
  end
  if not slot then return "" end -- a task's payload
  if language == "hlsl" or language == "cg" then
    if is_varying then return "TEXCOORD" .. slot end
    if kind == "output" then return (language == "cg" and "COLOR" or "SV_Target") .. slot end
    if self:keeps_semantic(resource) then return resource.name end
    return (self.recipe.options.attribute_semantics or {})[slot + 1] or ("TEXCOORD" .. slot)
  end
  local linked = is_varying and (shape.linkage[kind .. "s"] or {})[slot + 1]
  if linked and linked.name then return linked.name end
  if kind == "output" and not is_varying and dialect.is_legacy(self.recipe) then
    local has_several = tables.index_of(self.recipe.options.extensions or {}, "GL_EXT_draw_buffers")
    return has_several and ("gl_FragData[%d]"):format(slot) or "gl_FragColor"
  end
  return self.dialect:name(
    resource.is_hlsl and resource.code_name:gsub("^lfx0_", "") or resource.name
  )
end

--- After the blocks of the pass or, if that is past the last slot, in the first that is free.
---@param resource lfx.Resource
---@param variant lfx.DescribedVariant
---@return integer
function Describer:slot_of_push_constants(resource, variant)
  local spaces, limit = self.recipe.binding_spaces or {}, self.recipe.limits.blocks
  if not limit or self.push_constant_slot < limit then return self.push_constant_slot end
  local is_taken, slot = {}, 0
  for _, it in ipairs(variant.original.resources) do
    for offset = 1, it.slot and spaces[it.kind] == spaces.uniform_block and it.slot_count or 0 do
      is_taken[it.slot + offset - 1] = true
    end
  end
  while is_taken[slot] do
    slot = slot + 1
  end
  if slot >= limit then
    local message = "there is no slot for '%s': %s has %d for blocks and push constants"
    self:report(variant, {
      name = resource.name,
      message = message:format(resource.name, self.recipe.name, limit),
      help = "use fewer blocks at once",
    })
  end
  return slot
end

--- A pixel shader's render targets take the first of Direct3D's registers for writing. If the
--- stage's own numbers would pass the last, those of the variant follow its targets with no gaps.
---@param resource lfx.Resource
---@param variant lfx.DescribedVariant
---@return integer
function Describer:register_for_writing(resource, variant)
  local limits, targets, before, total, past = self.recipe.limits, 0, 0, 0, 0
  local limit = math.max(limits.images or math.huge, limits.storage_blocks or math.huge)
  for _, it in ipairs(variant.original.resources) do
    if it.kind == "output" and self.stage == "fragment" then
      targets = math.max(targets, it.slot + it.slot_count)
    elseif
      it.kind == "image" or it.kind == "storage_block" and not variant.shape.readonly[it.name]
    then
      before = before + (it.slot < resource.slot and it.slot_count or 0)
      total, past = total + it.slot_count, math.max(past, it.slot + it.slot_count)
    end
  end
  if self.stage == "vertex" and dialect.version(self.recipe) == 50 then
    local message = "a vertex shader that can write to '%s' needs feature level 11_1"
    self:report(variant, {
      name = resource.name,
      message = message:format(resource.name),
      help = "a storage block that is only read can be declared readonly",
      warning = "device-limit",
    })
  end
  if self.output_slots + past <= limit then return self.output_slots + resource.slot end
  if targets + before + resource.slot_count > limit then
    local message = "there is no slot for '%s': %s has %d for colour outputs, images and "
      .. "writable storage blocks together"
    self:report(variant, {
      name = resource.name,
      message = message:format(resource.name, self.recipe.name, limit),
      help = ("this variant has %d; use fewer at once"):format(targets + total),
    })
  end
  return targets + before
end

---@param resource lfx.Resource
---@param variant lfx.DescribedVariant
---@return integer?
function Describer:slot(resource, variant)
  local kind = resource.kind
  if kind == "push_constants" and not self:is_flattened(resource) then
    return self:slot_of_push_constants(resource, variant)
  end
  -- Where read-only blocks count with the textures, every slot is a register as it stands.
  local spaces = self.recipe.binding_spaces or {}
  if self.recipe.dense_slots or spaces.readonly_storage_block or resource.is_hlsl then
    return resource.slot
  end
  if self.recipe.language ~= "hlsl" or (kind ~= "storage_block" and kind ~= "image") then
    return resource.slot
  end
  if variant.shape.readonly[resource.name] then return resource.slot + FIRST_READONLY_REGISTER end
  return self:register_for_writing(resource, variant)
end

---@param field lfx.Field
---@param language string WGSL has four rows in a matrix with two, if its stride has room for them
---@return integer bytes as std430 and Metal align it
local function alignment_of(field, language)
  local rows = field.row_major and field.columns > 1 and field.columns or field.rows
  if language == "wgsl" and field.matrix_stride == 16 then rows = 4 end
  local alignment = field.members and 1 or field.bits // 8 * (rows == 3 and 4 or rows)
  for _, member in ipairs(field.members or {}) do
    alignment = math.max(alignment, alignment_of(member, language))
  end
  return alignment
end

--- How many bytes the API wants bound. GL and Direct3D count a uniform block in vectors of 16, and
--- the others are structs, which end on their alignment.
---@param resource lfx.Resource
---@return integer
function Describer:size(resource)
  local field, kind = resource.field, resource.kind
  local is_block = kind == "uniform_block" or kind == "push_constants" or kind == "storage_block"
  local last = is_block and (field.members or {})[#(field.members or {})]
  if not last or last.array_length < 0 or self:is_flattened(resource) then return field.size end
  local is_struct = self.recipe.language == "msl" or kind == "storage_block"
  local unit = math.max(alignment_of(field, self.recipe.language), is_struct and 1 or 16)
  return (field.size + unit - 1) // unit * unit
end

---@param field lfx.Field
---@param prefix string? makes each member a global with this in front
---@return lfx.Field
function Describer:with_member_names(field, prefix)
  if not field.members then return field end
  local members = {}
  for index, member in ipairs(field.members) do
    local name = member.name
    if name ~= "" then name = self.dialect:name((prefix or "") .. name, not prefix) end
    members[index] = self:with_member_names(member)
    if name ~= member.name then
      members[index] = tables.merged(members[index], { api_name = name })
    end
  end
  return tables.merged(field, { members = members })
end

---@param resource lfx.Resource
---@param variant lfx.DescribedVariant
---@return lfx.Resource
function Describer:resource(resource, variant)
  local shape = variant.shape
  local is_interface = resource.kind == "input" or resource.kind == "output"
  local is_nameless = shape.nameless[resource.name] and not is_interface
  local slot, key = self:slot(resource, variant), is_nameless and "nameless" or ""
  if slot ~= resource.slot then key = key .. slot end
  self.known[resource] = self.known[resource] or {}
  local known = self.known[resource]
  if not known[key] then
    local prefix = is_nameless and "" or self:is_flattened(resource) and resource.name .. "_" or nil
    local field = self:with_member_names(resource.field, prefix)
    local size = self:size(resource)
    if size ~= field.size then field = tables.merged(field, { size = size }) end
    known[key] = tables.merged(
      resource,
      { api_name = self:api_name(resource, shape), slot = slot, field = field }
    )
    if shape.linkage.uses then wgsl.add_binding(known[key], shape.linkage.uses[resource.name]) end
  end
  return known[key]
end

---@param field lfx.Field
---@param path string?
---@param found string[]
---@return string[]
local function find_bools(field, path, found)
  if field.scalar == "bool" and path then table.insert(found, path) end
  for _, member in ipairs(field.members or {}) do
    find_bools(member, member.name == "" and path or field.type .. "." .. member.name, found)
  end
  return found
end

--- The initial values of the loose uniforms, as a linkage has them, or nil if there are none.
---@param resource lfx.Resource
---@return table<string, string>?
local function defaults_of(resource)
  local defaults = {}
  for _, member in ipairs(resource.field.members) do
    local numbers = {}
    for index, number in ipairs(member.default or {}) do
      numbers[index] = ("%.17g"):format(number)
    end
    defaults[member.name] = member.default and table.concat(numbers, " ")
  end
  return next(defaults) and defaults or nil
end

--- Without reflection, an engine finds things by the source's names and bindings.
---@param resource lfx.Resource with the platform's names
---@param variant lfx.DescribedVariant
function Describer:check_self_contained(resource, variant)
  local is_found = resource.kind ~= "output"
    and (resource.kind ~= "input" or self.stage == "vertex")
  local function refuse(name, outcome, help)
    local message = "%s has no reflection to tell the engine that '%s' %s"
    local fault = { name = name, message = message:format(self.recipe.name, name, outcome) }
    self:report(variant, tables.merged(fault, { help = help }))
  end
  for _, it in ipairs(self:is_flattened(resource) and resource.field.members or { resource }) do
    if is_found and it.api_name and it.api_name ~= it.name then
      refuse(
        it.name,
        "has another name in the code",
        "give it a plain name that GLSL has no use for"
      )
    end
  end
  if resource.given and resource.given ~= resource.slot then
    refuse(resource.name, "has moved to another binding", "give it one that is free in set 0")
  end
end

--- The reflection for the platform, and the linkage that makes the code agree with it.
---@param original lfx.Reflection
---@param shape lfx.Shape
---@return lfx.Reflection
---@return lfx.Linkage
function Describer:describe(original, shape)
  local resources, flattened, bools, bindings = {}, {}, {}, {}
  local variant, recipe = { original = original, shape = shape }, self.recipe
  local own = { flattened = flattened, bools = bools, bindings = bindings, renamed = self.renamed }
  for index, resource in ipairs(original.resources) do
    resources[index] = self:resource(resource, variant)
    if resources[index].slot ~= resource.slot then
      bindings[resource.name] = resources[index].slot
    end
    for offset = 0, self:keeps_semantic(resource) and resource.slot_count - 1 or -1 do
      local semantic, first = resource.name:match("^(.-)(%d+)$")
      own.semantics = own.semantics or {}
      own.semantics[tostring(resource.slot + offset)] = semantic .. math.tointeger(first) + offset
    end
    if recipe.self_contained then
      self:check_self_contained(resources[index], variant)
      if resource.given and resource.kind ~= "input" and resource.kind ~= "output" then
        bindings[resource.name], own.states_bindings = resources[index].slot, true
      end
    end
    if resource.is_loose and recipe.language == "glsl" then
      if self.defaults[resource] == nil then
        self.defaults[resource] = defaults_of(resource) or false
      end
      own.defaults = self.defaults[resource] or nil
    end
    if self:is_flattened(resource) then
      flattened[resource.name] = true
      self.bools[resource] = self.bools[resource] or find_bools(resource.field, nil, {})
      for _, path in ipairs(self.bools[resource]) do
        bools[path] = true
      end
    end
  end
  return tables.merged(original, { resources = resources }), tables.merged(shape.linkage, own)
end

return reflection
