--- Adds to a module's reflection the names and slots under which the platform's API finds things.
local dialect = require("luafx.cross.dialect")
local tables = require("luafx.util.tables")

local reflection = {}

--- Direct3D reads a read-only storage block through a texture's register. They start here.
local FIRST_READONLY_REGISTER = 64

--- Describes the variants of one stage.
---@class lfx.Describer
---@field recipe lfx.Recipe
---@field dialect lfx.Dialect
---@field stage lfx.StageName
---@field output_slots integer how many colour outputs the stage may have
---@field push_constant_slot integer the first that no block of the pass takes
---@field known table<lfx.Resource, table<string, lfx.Resource>>
---@field bools table<lfx.Resource, string[]>
local Describer = {}
Describer.__index = Describer

---@param recipe lfx.Recipe
---@param names lfx.Dialect
---@param stage lfx.StageName
---@param stages table<lfx.StageName, lfx.CrossModule[]>
---@return lfx.Describer
function reflection.describer(recipe, names, stage, stages)
  local self = { recipe = recipe, dialect = names, stage = stage, known = {}, bools = {} }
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

---@param resource lfx.Resource
---@return boolean
function Describer:is_flattened(resource)
  local language = self.recipe.language
  if language == "hlsl" or language == "msl" then return false end
  if resource.kind ~= "uniform_block" then return resource.kind == "push_constants" end
  return resource.is_loose or dialect.is_legacy(self.recipe)
end

---@param resource lfx.Resource
---@param shape lfx.Shape
---@return string
function Describer:api_name(resource, shape)
  local language, kind, slot = self.recipe.language, resource.kind, resource.slot
  local is_varying = kind == (self.stage == "vertex" and "output" or "input")
  if self:is_flattened(resource) then return "" end
  if kind ~= "input" and kind ~= "output" then return self.dialect:name(resource.name) end
  if language == "hlsl" or language == "cg" then
    if is_varying then return "TEXCOORD" .. slot end
    if kind == "output" then return (language == "cg" and "COLOR" or "SV_Target") .. slot end
    return (self.recipe.options.attribute_semantics or {})[slot + 1] or ("TEXCOORD" .. slot)
  end
  local linked = is_varying and shape.linkage.varyings[slot + 1]
  if linked and linked.named_by_slot then return "lfx_varying" .. slot end
  if kind == "output" and not is_varying and dialect.is_legacy(self.recipe) then
    local has_several = tables.index_of(self.recipe.options.extensions or {}, "GL_EXT_draw_buffers")
    return has_several and ("gl_FragData[%d]"):format(slot) or "gl_FragColor"
  end
  return self.dialect:name(resource.name)
end

---@param resource lfx.Resource
---@param shape lfx.Shape
---@return integer?
function Describer:slot(resource, shape)
  local kind = resource.kind
  if kind == "push_constants" and not self:is_flattened(resource) then
    return self.push_constant_slot
  end
  if self.recipe.dense_slots then return resource.slot end
  if self.recipe.language ~= "hlsl" or (kind ~= "storage_block" and kind ~= "image") then
    return resource.slot
  end
  -- A pixel shader's render targets take the first of the registers for writing.
  return resource.slot
    + (shape.readonly[resource.name] and FIRST_READONLY_REGISTER or self.output_slots)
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
---@param shape lfx.Shape
---@return lfx.Resource
function Describer:resource(resource, shape)
  local is_interface = resource.kind == "input" or resource.kind == "output"
  local is_nameless = shape.nameless[resource.name] and not is_interface
  local slot, key = self:slot(resource, shape), is_nameless and "nameless" or ""
  if slot ~= resource.slot then key = key .. slot end
  self.known[resource] = self.known[resource] or {}
  local known = self.known[resource]
  if not known[key] then
    local prefix = is_nameless and "" or self:is_flattened(resource) and resource.name .. "_" or nil
    local field = self:with_member_names(resource.field, prefix)
    known[key] = tables.merged(
      resource,
      { api_name = self:api_name(resource, shape), slot = slot, field = field }
    )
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

--- The reflection for the platform, and the linkage that makes the code agree with it.
---@param original lfx.Reflection
---@param shape lfx.Shape
---@return lfx.Reflection
---@return lfx.Linkage
function Describer:describe(original, shape)
  local resources, flattened, bools, bindings = {}, {}, {}, {}
  for index, resource in ipairs(original.resources) do
    resources[index] = self:resource(resource, shape)
    if resources[index].slot ~= resource.slot then
      bindings[resource.name] = resources[index].slot
    end
    if self:is_flattened(resource) then
      flattened[resource.name] = true
      self.bools[resource] = self.bools[resource] or find_bools(resource.field, nil, {})
      for _, path in ipairs(self.bools[resource]) do
        bools[path] = true
      end
    end
  end
  return tables.merged(original, { resources = resources }),
    tables.merged(shape.linkage, { flattened = flattened, bools = bools, bindings = bindings })
end

return reflection
