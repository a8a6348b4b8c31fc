--- Makes the stages of a pass agree, although each is translated alone: on the names, qualifiers
--- and precision of varyings, on the precision of uniforms, and on Direct3D's signatures.
local dialect = require("luafx.cross.dialect")
local tables = require("luafx.util.tables")

local linkage = {}

local FLAT, NO_PERSPECTIVE, INVARIANT = 1, 2, 16
local INTERPOLATION = FLAT | NO_PERSPECTIVE

---@class lfx.SurveyedVarying
---@field location integer
---@field name string
---@field qualifiers integer
---@field precision string
---@field scalars string one letter a slot
---@field set integer where a stage has it

--- The modules of a stage whose surveys agree in all but precisions.
---@class lfx.Shape
---@field varyings lfx.SurveyedVarying[]
---@field nameless table<string, true>
---@field readonly table<string, true>
---@field modules lfx.CrossModule[]
---@field set integer
---@field linkage lfx.Linkage

---@class lfx.StageSurvey
---@field shapes lfx.Shape[]
---@field precisions table<string, string> "mixed" for a name that has both

--- Sets of assignments. A search's job has the first three.
---@class lfx.SetAlgebra
---@field either fun(self, a: integer, b: integer): integer
---@field both fun(self, a: integer, b: integer): integer
---@field meets fun(self, a: integer, b: integer): boolean

---@class lfx.Linker
---@field recipe lfx.Recipe
---@field sets lfx.SetAlgebra
---@field set_of fun(stage: lfx.StageName, modules: lfx.CrossModule[]): integer
---@field mentions fun(stage: lfx.StageName, word: string): boolean
---@field report fun(fault: lfx.StageFault, stage: lfx.StageName?) by default, the fragment stage

---@param survey string without precisions
---@return lfx.Shape
local function read_shape(survey)
  local shape = { varyings = {}, nameless = {}, readonly = {}, shared = {}, modules = {} }
  for kind, rest in survey:gmatch("(%a+) ([^\n]*)") do
    if kind == "varying" then
      local location, name, qualifiers, precision, scalars =
        rest:match("(%d+) (.*) (%d+) (%a+) (%a*)")
      local varying = { name = name, precision = precision, scalars = scalars }
      varying.location, varying.qualifiers = tonumber(location), tonumber(qualifiers)
      table.insert(shape.varyings, varying)
    else
      shape[kind][rest] = true
    end
  end
  return shape
end

---@param modules lfx.CrossModule[]
---@param surveys string[] one for each module
---@return lfx.StageSurvey
function linkage.read(modules, surveys)
  local shapes, precisions, known = {}, {}, {}
  local function note_precision(name, precision)
    precisions[name] = (precisions[name] or precision) == precision and precision or "mixed"
    return ""
  end
  for index, survey in ipairs(surveys) do
    if not known[survey] then
      local rest = survey:gsub("%f[^\n\0]precision ([^\n]*) (%a+)\n", note_precision)
      if not known[rest] then
        known[rest] = read_shape(rest)
        table.insert(shapes, known[rest])
      end
      known[survey] = known[rest]
    end
    table.insert(known[survey].modules, modules[index])
  end
  return { shapes = shapes, precisions = precisions }
end

--- The distinct varyings of a stage, by location, each with the set in which it is there.
---@param shapes lfx.Shape[]
---@param sets lfx.SetAlgebra
---@return table<integer, lfx.SurveyedVarying[]>
local function gather(shapes, sets)
  local by_location, known = {}, {}
  for _, shape in ipairs(shapes) do
    for _, it in ipairs(shape.varyings) do
      local key =
        table.concat({ it.location, it.name, it.qualifiers, it.precision, it.scalars }, " ")
      if not known[key] then
        known[key] = tables.merged(it, { set = 0 })
        by_location[it.location] = by_location[it.location] or {}
        table.insert(by_location[it.location], known[key])
      end
      known[key].set = sets:either(known[key].set, shape.set)
    end
  end
  return by_location
end

--- The uniforms and members that both stages have, and that do not have one precision.
---@param vertex table<string, string>
---@param fragment table<string, string>
---@return table<string, true>
local function mixed_precisions(vertex, fragment)
  local mixed = {}
  for name, precision in pairs(vertex) do
    local other = fragment[name]
    if other and (other ~= precision or other == "mixed") then mixed[name] = true end
  end
  return mixed
end

--- What holds for each slot in every variant.
---@param outputs table<integer, lfx.SurveyedVarying[]>
---@param inputs table<integer, lfx.SurveyedVarying[]>
---@param sets lfx.SetAlgebra
---@return lfx.LinkedVarying[]
local function common_slots(outputs, inputs, sets)
  local slots = {}
  for _, stage in ipairs({ outputs, inputs }) do
    for location, list in tables.sorted(stage) do
      for _, varying in ipairs(list) do
        for index = #slots + 1, location + #varying.scalars do
          slots[index] = {}
        end
        for offset = 1, #varying.scalars do
          local slot = slots[location + offset]
          slot.scalar = slot.scalar or varying.scalars:sub(offset, offset)
        end
      end
    end
  end
  for location, list in pairs(outputs) do
    local slot = slots[location + 1]
    for _, output in ipairs(list) do
      for _, input in ipairs(inputs[location] or {}) do
        if sets:meets(output.set, input.set) then
          slot.named_by_slot = slot.named_by_slot or output.name ~= input.name
          slot.highp = slot.highp or output.precision ~= input.precision
        end
      end
    end
  end
  return slots
end

--- The fragment stage says how a varying is interpolated, and GLSL wants the same of the other.
--- Invariance goes the other way.
---@param linker lfx.Linker
---@param varying lfx.SurveyedVarying
---@param set integer of its module
---@param stage lfx.StageName
---@param others lfx.SurveyedVarying[] the other stage's, at its location
---@return integer
local function qualifiers_for(linker, varying, set, stage, others)
  local recipe, qualifiers, met = linker.recipe, varying.qualifiers, nil
  local is_gl = recipe.language == "glsl" or recipe.language == "essl"
  for _, other in ipairs(others) do
    if linker.sets:meets(set, other.set) then
      if is_gl and stage == "vertex" and met and (met ~ other.qualifiers) & INTERPOLATION ~= 0 then
        local message = "on %s, one variant of the vertex shader cannot feed '%s' to fragment "
          .. "shaders that interpolate it differently"
        linker.report({
          name = other.name,
          when = linker.sets:both(set, other.set),
          message = message:format(recipe.name, other.name),
          help = "give the vertex shader's output the same qualifiers, under the same #if",
        })
      end
      met = other.qualifiers
    end
  end
  -- ESSL wants an integer to be flat even if nothing reads it.
  local unread = varying.scalars:find("[iu]") and qualifiers & ~INTERPOLATION | FLAT or qualifiers
  if stage == "vertex" then return (met or unread) & ~INVARIANT | qualifiers & INVARIANT end
  local inputs_may_be_invariant = recipe.language == "glsl" or dialect.is_legacy(recipe)
  return qualifiers & ~INVARIANT | (inputs_may_be_invariant and met or 0) & INVARIANT
end

--- Stages that were numbered apart meet by name, and by location only where no name matches.
--- Returns each stage's varyings under the locations of their partners.
---@param outputs table<integer, lfx.SurveyedVarying[]>
---@param inputs table<integer, lfx.SurveyedVarying[]>
---@param slots lfx.LinkedVarying[]
---@return table<integer, lfx.SurveyedVarying[]> outputs
---@return table<integer, lfx.SurveyedVarying[]> inputs
local function link_by_name(outputs, inputs, slots)
  local named, feeding, fed, turns = {}, {}, {}, {}
  for _, list in tables.sorted(outputs) do
    named[list[1].name] = tables.joined(named[list[1].name] or {}, { list })
  end
  for _, slot in ipairs(slots) do
    slot.named_by_slot = nil
  end
  for location, list in tables.sorted(inputs) do
    -- The members of a block have its name, and come in their order.
    local name = list[1].name
    turns[name] = (turns[name] or 0) + 1
    feeding[location] = named[name] and named[name][turns[name]] or outputs[location]
    if feeding[location] then
      fed[feeding[location][1].location] = list
      if not named[name] then slots[location + 1].named_by_slot = true end
    end
  end
  return feeding, fed
end

--- Gives every shape its linkage.
---@param linker lfx.Linker
---@param surveys table<lfx.StageName, lfx.StageSurvey>
function linkage.link(linker, surveys)
  local language, sets, none = linker.recipe.language, linker.sets, linkage.read({}, {})
  for stage, survey in tables.sorted(surveys) do
    for _, shape in ipairs(survey.shapes) do
      shape.set = linker.set_of(stage, shape.modules)
    end
  end
  local vertex, fragment = surveys.vertex or none, surveys.fragment or none
  local outputs, inputs = gather(vertex.shapes, sets), gather(fragment.shapes, sets)
  local slots = common_slots(outputs, inputs, sets)
  if linker.recipe.separate_stages then
    outputs, inputs = link_by_name(outputs, inputs, slots)
  end
  local from_zero = language == "msl"
    and surveys.vertex
    and linker.mentions("vertex", "gl_InstanceID")
  local highp = mixed_precisions(vertex.precisions, fragment.precisions)
  for stage, survey in tables.sorted(surveys) do
    for _, shape in ipairs(survey.shapes) do
      local varyings = {}
      for index, slot in ipairs(slots) do
        varyings[index] =
          tables.merged(slot, { qualifiers = (slot.scalar or "f") ~= "f" and FLAT or 0 })
        if language ~= "glsl" and language ~= "essl" then varyings[index].named_by_slot = nil end
      end
      for _, it in ipairs(shape.varyings) do
        local others = (stage == "vertex" and inputs or outputs)[it.location] or {}
        varyings[it.location + 1].qualifiers = qualifiers_for(linker, it, shape.set, stage, others)
      end
      shape.linkage = { varyings = varyings, highp = highp, pad_varyings = language == "hlsl" }
      shape.linkage.instances_from_zero = stage == "vertex" and from_zero or nil
    end
  end
end

---@param field lfx.Field
---@return string
local function spelling(field)
  local members = {}
  for index, member in ipairs(field.members or {}) do
    members[index] = (" %s %s;"):format(spelling(member), member.name)
  end
  local length = field.array_length > 0 and ("[%d]"):format(field.array_length) or ""
  return field.type .. (#members > 0 and " {" .. table.concat(members) .. " }" or "") .. length
end

--- The uniforms and blocks of a stage: from name, to type, to the resources that declare it so.
---@param modules lfx.CrossModule[]
---@return table<string, table<string, table<lfx.Resource, true>>>
local function uniform_types(modules)
  local types, seen = {}, {}
  for _, module in ipairs(modules) do
    for _, resource in ipairs(module.reflection.resources) do
      if not seen[resource] and resource.kind ~= "input" and resource.kind ~= "output" then
        seen[resource] = true
        -- Each stage may declare its own part of these.
        local is_split = resource.is_loose or resource.kind == "push_constants"
        for _, field in ipairs(is_split and resource.field.members or { resource.field }) do
          local name, type = resource.is_loose and field.name or resource.name, spelling(field)
          if is_split and not resource.is_loose then name = name .. "." .. field.name end
          types[name] = types[name] or {}
          types[name][type] = types[name][type] or {}
          types[name][type][resource] = true
        end
      end
    end
  end
  return types
end

--- A GL program has one uniform of each name, so the stages must give it one type.
---@param linker lfx.Linker
---@param stages table<lfx.StageName, lfx.CrossModule[]>
function linkage.check_uniforms(linker, stages)
  local function having(stage, resources)
    local modules = {}
    for _, module in ipairs(stages[stage]) do
      for _, resource in ipairs(module.reflection.resources) do
        if resources[resource] then table.insert(modules, module) end
      end
    end
    return linker.set_of(stage, modules)
  end
  local message = "on %s the stages share '%s', but it is %s here and %s in the vertex shader"
  local theirs = uniform_types(stages.fragment or {})
  for name, types in tables.sorted(uniform_types(stages.vertex or {})) do
    for type, resources in tables.sorted(types) do
      for other, others in tables.sorted(theirs[name] or {}) do
        local when = type == other and 0
          or linker.sets:both(having("vertex", resources), having("fragment", others))
        if when ~= 0 then
          linker.report({
            name = name,
            when = when,
            message = message:format(linker.recipe.name, name, other, type),
            help = "declare it alike in both, or rename one",
          })
        end
      end
    end
  end
end

return linkage
