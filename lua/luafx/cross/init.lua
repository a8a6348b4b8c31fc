--- Translates finished SPIR-V into a platform's language. core/cross does the rewriting; the
--- modules here say what each language needs.
local core = require("luafx.core.cross")
local dialect = require("luafx.cross.dialect")
local features = require("luafx.cross.features")
local linkage = require("luafx.cross.linkage")
local reflection = require("luafx.cross.reflection")
local uniforms = require("luafx.cross.uniforms")

local cross = {}

--- One variant of a stage.
---@class lfx.CrossModule
---@field spirv fun(): string since all of a stage's modules may not fit in memory at once
---@field reflection lfx.Reflection `link` replaces it with the platform's
---@field linkage lfx.Linkage? from `link`

---@class lfx.Translator
---@field recipe lfx.Recipe
---@field private stages table<lfx.StageName, { dialect: lfx.Dialect, is_refused: boolean }>
local Translator = {}
Translator.__index = Translator

local BATCH = 256

--- The optimiser turns counted loops into ones that ESSL 100 forbids, and that Cg cannot unroll.
---@param recipe lfx.Recipe
---@return boolean
function cross.may_optimize(recipe)
  return not dialect.is_legacy(recipe)
end

---@param recipe lfx.Recipe
---@return lfx.Translator
function cross.translator(recipe)
  return setmetatable({ recipe = recipe, stages = {} }, Translator)
end

---@param stage lfx.StageName
---@return { dialect: lfx.Dialect, is_refused: boolean }
function Translator:stage(stage)
  if not self.stages[stage] then
    local description = dialect.describe(self.recipe, stage)
    local is_refused = not dialect.has_stage(self.recipe, stage)
    self.stages[stage] = { dialect = core.dialect(description), is_refused = is_refused }
  end
  return self.stages[stage]
end

--- Modules with one reflection have one survey, unless they have shared memory, which it omits.
---@param modules lfx.CrossModule[]
---@param jobs integer?
---@return lfx.StageSurvey
local function survey(modules, jobs)
  local distinct, number_of, numbers, found = {}, {}, {}, {}
  for index, module in ipairs(modules) do
    local key = module.reflection.workgroup and module or module.reflection
    if not number_of[key] then
      table.insert(distinct, module)
      number_of[key] = #distinct
    end
    numbers[index] = number_of[key]
  end
  for first = 1, #distinct, BATCH do
    local codes = {}
    for index = first, math.min(first + BATCH - 1, #distinct) do
      table.insert(codes, distinct[index].spirv())
    end
    table.move(core.survey(codes, { jobs = jobs }), 1, #codes, first, found)
  end
  local surveys = {}
  for index, number in ipairs(numbers) do
    surveys[index] = found[number]
  end
  return linkage.read(modules, surveys)
end

--- Gives all the modules of one pass their linkage, and the platform's reflection.
---@param stages table<lfx.StageName, lfx.CrossModule[]>
---@param linker lfx.Linker
---@param jobs integer?
function Translator:link(stages, linker, jobs)
  local recipe, surveys, describers = self.recipe, {}, {}
  for stage, modules in pairs(stages) do
    surveys[stage] = survey(modules, jobs)
    describers[stage] = reflection.describer(linker, self:stage(stage).dialect, stage, stages)
  end
  linkage.link(linker, surveys)
  if recipe.language == "glsl" or recipe.language == "essl" then
    local any = select(2, next(describers))
    local renamed = uniforms.renamed(stages, function(resource)
      return not any:is_flattened(resource)
    end)
    uniforms.check(linker, stages, renamed)
    for stage, describer in pairs(describers) do
      describer.renamed = next(renamed[stage]) and renamed[stage] or nil
    end
  end
  for stage, describer in pairs(describers) do
    for _, shape in ipairs(surveys[stage].shapes) do
      local known = {}
      for _, module in ipairs(shape.modules) do
        local original = module.reflection
        known[original] = known[original] or { describer:describe(original, shape) }
        module.reflection, module.linkage = table.unpack(known[original])
      end
    end
  end
end

--- Translates on all cores.
---@param stage lfx.StageName
---@param linkages lfx.Linkage[]
---@param codes string[] SPIR-V, one for each linkage
---@param threads lfx.Threads
---@return lfx.Crossed[]
function Translator:translate(stage, linkages, codes, threads)
  if not self:stage(stage).is_refused then
    return self:stage(stage).dialect:translate(linkages, codes, threads)
  end
  local refusals = {}
  for index in ipairs(codes) do
    refusals[index] = { faults = { { feature = "Stage." .. stage, line = 0 } }, has_clash = false }
  end
  return refusals
end

---@param fault lfx.CrossFault
---@return string message
---@return string? help
---@return integer|string place a line, or a name of the source
function Translator:explain(fault)
  local message, help = features.explain(fault, self.recipe.name, self.recipe.language)
  return message, help, features.place(fault)
end

return cross
