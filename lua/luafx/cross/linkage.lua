--- Makes the stages of a pass agree, although each is translated alone: on the names, qualifiers
--- and precision of varyings, on the precision of uniforms, and on Direct3D's signatures.
local dialect = require("luafx.cross.dialect")
local stage_list = require("luafx.util.stages")
local tables = require("luafx.util.tables")
local wgsl = require("luafx.cross.wgsl")

local linkage = {}

local FLAT, NO_PERSPECTIVE, CENTROID, PER_SAMPLE, INVARIANT, PATCH = 1, 2, 4, 8, 16, 32
local INTERPOLATION = FLAT | NO_PERSPECTIVE
--- The qualifiers that a language wants the same at both ends of a varying.
local MUST_MATCH =
  { glsl = INTERPOLATION, essl = INTERPOLATION, wgsl = INTERPOLATION | CENTROID | PER_SAMPLE }

---@class lfx.SurveyedVarying
---@field location integer
---@field name string
---@field qualifiers integer
---@field precision string
---@field scalars string one letter a slot
---@field set integer where a stage has it

--- The modules of a stage whose surveys agree in all but precisions.
---@class lfx.Shape
---@field inputs lfx.SurveyedVarying[]
---@field outputs lfx.SurveyedVarying[]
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
---@field pieces_of fun(stage: lfx.StageName): string[] of its linked SPIR-V
---@field mentions fun(stage: lfx.StageName, word: string): boolean
---@field report fun(fault: lfx.StageFault, stage: lfx.StageName)

---@param survey string without precisions
---@return lfx.Shape
local function read_shape(survey)
  local shape =
    { inputs = {}, outputs = {}, nameless = {}, readonly = {}, shared = {}, modules = {} }
  for kind, rest in survey:gmatch("(%a+) ([^\n]*)") do
    if kind == "inputs" or kind == "outputs" then
      local location, name, qualifiers, precision, scalars =
        rest:match("(%d+) (.*) (%d+) (%a+) (%a*)")
      local varying = { name = name, precision = precision, scalars = scalars }
      varying.location, varying.qualifiers = tonumber(location), tonumber(qualifiers)
      table.insert(shape[kind], varying)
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
---@param side "inputs"|"outputs"
---@param sets lfx.SetAlgebra
---@return table<integer, lfx.SurveyedVarying[]>
local function gather(shapes, side, sets)
  local by_location, known = {}, {}
  for _, shape in ipairs(shapes) do
    for _, it in ipairs(shape[side]) do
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

--- The uniforms and members that several stages have, and that do not have one precision.
---@param surveys table<lfx.StageName, lfx.StageSurvey>
---@return table<string, true>
local function mixed_precisions(surveys)
  local mixed, seen = {}, {}
  for _, survey in pairs(surveys) do
    for name, precision in pairs(survey.precisions) do
      local other = seen[name]
      if other and (other ~= precision or other == "mixed") then mixed[name] = true end
      seen[name] = precision
    end
  end
  return mixed
end

--- Two neighbouring stages, of which one may be absent.
---@class lfx.Hop
---@field from lfx.StageName?
---@field to lfx.StageName

--- What holds for a slot in every variant.
---@class lfx.CommonSlot
---@field scalar string?
---@field highp boolean?
---@field named_by_slot boolean? its two ends have different names

---@param outputs table<integer, lfx.SurveyedVarying[]>
---@param inputs table<integer, lfx.SurveyedVarying[]>
---@param sets lfx.SetAlgebra
---@return lfx.CommonSlot[]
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

--- The later stage says how a varying is interpolated, and GLSL wants the same of the other.
--- Invariance goes the other way.
---@param linker lfx.Linker
---@param varying lfx.SurveyedVarying
---@param set integer of its module
---@param hop lfx.Hop
---@param is_output boolean
---@param others lfx.SurveyedVarying[] the other stage's, at its location
---@return integer
local function qualifiers_for(linker, varying, set, hop, is_output, others)
  local recipe, qualifiers, met = linker.recipe, varying.qualifiers, nil
  local must_match = MUST_MATCH[recipe.language] or 0
  for _, other in ipairs(others) do
    if linker.sets:meets(set, other.set) then
      if is_output and met and (met ~ other.qualifiers) & must_match ~= 0 then
        local message = "on %s, one variant of the %s shader cannot feed '%s' to %s "
          .. "shaders that interpolate it differently"
        local from = stage_list.in_words(assert(hop.from))
        linker.report({
          name = other.name,
          when = linker.sets:both(set, other.set),
          message = message:format(recipe.name, from, other.name, stage_list.in_words(hop.to)),
          help = ("give the %s shader's output the same qualifiers, under the same #if"):format(
            from
          ),
        }, hop.to)
      end
      met = other.qualifiers
    end
  end
  -- ESSL wants an integer to be flat even if nothing reads it.
  local unread = varying.scalars:find("[iu]") and qualifiers & ~INTERPOLATION | FLAT or qualifiers
  if is_output then return (met or unread) & ~INVARIANT | qualifiers & INVARIANT end
  local inputs_may_be_invariant = recipe.language == "glsl" or dialect.is_legacy(recipe)
  return qualifiers & ~INVARIANT | (inputs_may_be_invariant and met or 0) & INVARIANT
end

--- Stages that were numbered apart meet by name, and by location only where no name matches.
--- Returns each stage's varyings under the locations of their partners.
---@param outputs table<integer, lfx.SurveyedVarying[]>
---@param inputs table<integer, lfx.SurveyedVarying[]>
---@param slots lfx.CommonSlot[]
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

--- Gives the earlier stage's shapes their `outputs`, and the later stage's their `inputs`.
---@param linker lfx.Linker
---@param hop lfx.Hop
---@param surveys table<lfx.StageName, lfx.StageSurvey>
local function link_hop(linker, hop, surveys)
  local language, sets, none = linker.recipe.language, linker.sets, linkage.read({}, {})
  local shapes =
    { outputs = (surveys[hop.from] or none).shapes, inputs = (surveys[hop.to] or none).shapes }
  local outputs, inputs =
    gather(shapes.outputs, "outputs", sets), gather(shapes.inputs, "inputs", sets)
  local slots = common_slots(outputs, inputs, sets)
  if linker.recipe.separate_stages then
    outputs, inputs = link_by_name(outputs, inputs, slots)
  end
  local is_gl = language == "glsl" or language == "essl"
  local stem = hop.to == "fragment" and "lfx_varying" or "lfx_to_" .. hop.to
  for side, list in tables.sorted(shapes) do
    for _, shape in ipairs(list) do
      local varyings, is_output = {}, side == "outputs"
      for index, slot in ipairs(slots) do
        varyings[index] = { scalar = slot.scalar, highp = slot.highp }
        varyings[index].qualifiers = (slot.scalar or "f") ~= "f" and FLAT or 0
        varyings[index].name = is_gl and slot.named_by_slot and stem .. index - 1 or nil
      end
      for _, it in ipairs(shape[side]) do
        local others = (is_output and inputs or outputs)[it.location] or {}
        -- What a patch has is not interpolated, and GLSL forbids it to say so.
        varyings[it.location + 1].qualifiers = it.qualifiers & PATCH ~= 0 and 0
          or qualifiers_for(linker, it, shape.set, hop, is_output, others)
      end
      shape.linkage[side] = varyings
    end
  end
end

--- Gives every shape its linkage.
---@param linker lfx.Linker
---@param surveys table<lfx.StageName, lfx.StageSurvey>
function linkage.link(linker, surveys)
  local language, highp, chain =
    linker.recipe.language, mixed_precisions(surveys), stage_list.chain(surveys)
  local uses = language == "wgsl" and wgsl.uses(chain, linker.pieces_of) or nil
  for _, stage in ipairs(chain) do
    local from_zero = language == "msl"
      and stage == "vertex"
      and linker.mentions(stage, "gl_InstanceID")
    local is_followed = (stage_list.after(surveys, stage) or "fragment") ~= "fragment"
    for _, shape in ipairs(surveys[stage].shapes) do
      shape.set = linker.set_of(stage, shape.modules)
      shape.linkage = { highp = highp, uses = uses, pad_varyings = language == "hlsl" }
      shape.linkage.instances_from_zero = from_zero or nil
      shape.linkage.keeps_clip_space = is_followed or nil
    end
  end
  if chain[1] ~= "vertex" then link_hop(linker, { to = chain[1] }, surveys) end
  for _, stage in ipairs(chain) do
    local following = stage_list.after(surveys, stage)
    if following then link_hop(linker, { from = stage, to = following }, surveys) end
  end
end

return linkage
