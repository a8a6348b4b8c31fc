--- Says what the page feeds each pass: its attributes, uniforms and textures.
local attributes = require("luafx.preview.guess.attributes")
local geometry = require("luafx.preview.guess.geometry")
local guessed_textures = require("luafx.preview.guess.textures")
local guessed_uniforms = require("luafx.preview.guess.uniforms")
local habits = require("luafx.preview.guess.habits")
local json = require("luafx.util.json")
local packing = require("luafx.preview.live.packing")
local stages = require("luafx.preview.guess.stage")
local tables = require("luafx.util.tables")
local uniforms = require("luafx.preview.live.uniforms")
local variables = require("luafx.effect.variables")

local inputs = {}

--- Gathers the inputs of an effect's passes. Variants refer to `resources` by position, from 0.
---@class lfx.LiveInputs
---@field resources table[]
---@field stand_ins table<string, table> by what they are
---@field is_flat boolean? whether the first pass wants a quad
---@field habits lfx.Habits
---@field numbers table<any, integer|false> of this pass's resources
---@field scope lfx.LiveScope
---@field files table<string, string> the names in --texture, by their folded forms
local Inputs = {}
Inputs.__index = Inputs

--- Painting them takes as long as a build, so a watched page keeps them.
local painted = {}

--- A resource as the guesses take it.
---@param resource lfx.Resource
---@return viewer.Resource
local function flattened(resource)
  return tables.merged(
    resource.field,
    { name = resource.name, kind = resource.kind, note = resource.note or "" }
  )
end

---@param resources lfx.Resource[]
---@return viewer.Resource[]
local function all_flattened(resources)
  local list = {}
  for i, resource in ipairs(resources) do
    list[i] = flattened(resource)
  end
  return list
end

--- The resources of any of a stage's variants.
---@param stage lfx.BuiltStage?
---@return viewer.Resource[]
local function resources_of(stage)
  local list, seen = {}, {}
  for _, variant in ipairs(stage and stage.variants or {}) do
    local resources = not seen[variant.reflection] and variant.reflection.resources or {}
    for _, resource in ipairs(resources) do
      list[#list + 1], seen[resource] = not seen[resource] and resource or nil, true
    end
    seen[variant.reflection] = true
  end
  return all_flattened(list)
end

---@param target lfx.Target
---@param options lfx.PreviewOptions
---@param log lfx.Log
---@return lfx.LiveInputs
function inputs.new(target, options, log)
  local scope, files = { given = {}, own = {}, names = {}, log = log }, {}
  for name, numbers in pairs(options.variables) do
    scope.given[variables.fold(name)] = numbers
  end
  for name in pairs(options.textures) do
    files[variables.fold(name)] = name
  end
  for _, variable in ipairs(target.variables or {}) do
    scope.own[variables.fold(variable.name)] = variable
  end
  local self = { resources = {}, stand_ins = json.object(), scope = scope, files = files }
  self.habits = habits.of(target)
  return setmetatable(self, Inputs)
end

---@param resource lfx.Resource
---@param element integer from 0
---@return table
function Inputs:texture(resource, element)
  local index = resource.field.array_length > 0 and ("[%d]"):format(element) or ""
  local flat, aliases = flattened(resource), uniforms.aliases(self.scope, resource.name .. index)
  flat = guessed_textures.as_used(flat, self.habits)
  local texture = { name = aliases[1], api_name = resource.api_name .. index, type = flat.type }
  texture.slot, texture.shape = resource.slot + element, guessed_textures.shape_of(flat)
  self.scope.names[resource.name], self.scope.names[aliases[1]] = flat.type, flat.type
  if not texture.shape then return texture end
  for _, name in ipairs(aliases) do
    texture.file = texture.file or self.files[variables.fold(name)]
  end
  local own = self.scope.own[variables.fold(aliases[#aliases])] or {}
  local what, paint = guessed_textures.guess(flat, own.texture)
  local key = (texture.shape == "cube" and "cube: " or "") .. what
  if not painted[key] then
    local made = paint()
    painted[key] = tables.merged(made, { what = what, texels = packing.bytes(made.texels or "") })
  end
  texture.stand_in, self.stand_ins[key] = key, painted[key]
  return texture
end

--- Nil for what the page need not feed.
---@param resource lfx.Resource
---@return table?
function Inputs:resource(resource)
  if resource.kind == "uniform_block" or resource.kind == "push_constants" then
    local block = { api_name = resource.api_name, slot = resource.slot, size = resource.field.size }
    block.count, block.is_array = resource.slot_count, resource.field.array_length > 0
    return { block = block, uniforms = uniforms.of(self.scope, resource) }
  elseif resource.kind == "sampler" or resource.kind == "texture" then
    local textures = {}
    for element = 0, math.max(resource.field.array_length, 1) - 1 do
      textures[element + 1] = self:texture(resource, element)
    end
    return { textures = textures }
  end
end

--- The position in `resources` of what `make` gives for a key, which it is asked for once a pass.
---@param key any
---@param make fun(): table?
---@return integer?
function Inputs:number_of(key, make)
  if self.numbers[key] == nil then
    local made = make()
    self.resources[#self.resources + 1] = made
    self.numbers[key] = made and #self.resources - 1 or false
  end
  return self.numbers[key] or nil
end

--- Attributes are guessed together, since one of them must be the position.
---@param reflection lfx.Reflection of a vertex shader
---@param list integer[]
function Inputs:add_geometry(reflection, list)
  local program = { vertex = all_flattened(reflection.resources) } --[[@as any]]
  local own = geometry.inputs_of(program.vertex)
  local guesses = attributes.guess(own)
  for position in ipairs(own) do -- inputs come first
    local input = reflection.resources[position]
    local guess = guesses[input.name]
    list[#list + 1] = self:number_of(("%p %s"):format(input, guess.what), function()
      local attribute = { name = input.name, api_name = input.api_name, slot = input.slot }
      attribute.slot_count, attribute.source, attribute.guess =
        input.slot_count, guess.source, guess.what
      attribute.scalar, attribute.columns = input.field.scalar, input.field.columns
      return { attribute = attribute }
    end)
  end
  if attributes.have_position(own) then return end
  local count = geometry.vertices_wanted(program)
  list[#list + 1] = self:number_of(count, function()
    return { vertices = count }
  end)
end

---@param reflection lfx.Reflection
---@param stage lfx.StageName
---@return integer[]
function Inputs:list(reflection, stage)
  local list = {}
  for _, resource in ipairs(reflection.resources) do
    list[#list + 1] = self:number_of(resource, function()
      return self:resource(resource)
    end)
  end
  if stage == "vertex" then self:add_geometry(reflection, list) end
  return list
end

--- The guesses look at the other uniforms of the pass, here those of all its variants.
---@param pass lfx.BuiltPass
function Inputs:enter(pass)
  local vertex = resources_of(pass.stages.vertex)
  local stage = stages.new("sphere", 1, 1, self.habits.has_row_vectors)
  local program = { vertex = vertex, placing = vertex } --[[@as any]]
  program.resources = tables.joined(vertex, resources_of(pass.stages.fragment))
  local context, matrices = guessed_uniforms.context(program, stage), {}
  for _, words in ipairs(context.matrices) do
    matrices[#matrices + 1] = not tables.index_of(matrices, words) and words or nil
  end
  context.matrices, self.numbers = matrices, {}
  self.scope.context, self.scope.lights = context, guessed_uniforms.lights(nil, program, stage)
  if self.is_flat == nil then self.is_flat = geometry.is_flat(program) end
end

--- Gives each stage that the page has of a pass its variants' `resources`, by way of `reflections`.
---@param shown table
---@param pass lfx.BuiltPass
function Inputs:add_to_pass(shown, pass)
  self:enter(pass)
  for _, stage in ipairs(shown.stages) do
    local reflection_of, listed = {}, {}
    stage.reflections = {}
    for position, variant in ipairs(pass.stages[stage.name].variants) do
      if not listed[variant.reflection] then
        listed[variant.reflection] = #stage.reflections
        table.insert(stage.reflections, self:list(variant.reflection, stage.name))
      end
      reflection_of[position] = listed[variant.reflection]
    end
    stage.reflection_of = packing.integers(reflection_of)
  end
end

return inputs
