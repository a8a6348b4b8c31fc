--- Spells out an effect's techniques and passes, and keeps those that a platform can run.
local dialect = require("luafx.cross.dialect")
local effect_defines = require("luafx.effect.defines")
local faults = require("luafx.script.faults")
local recipes = require("luafx.project.recipe")
local schema = require("luafx.schema")
local shaders = require("luafx.effect.shaders")
local stage_list = require("luafx.util.stages")
local states = require("luafx.effect.states")
local tables = require("luafx.util.tables")
local values = require("luafx.util.values")

local techniques = {}

local MAX_PASSES, DEFAULT_MAX_DRAWS = 8, 64

--- A technique as its effect has it, whatever the platform.
---@class lfx.TechniqueSource
---@field name string
---@field priority integer
---@field max_passes integer
---@field place lfx.Place?
---@field needs table<string, lfx.Entry>
---@field passes lfx.PassSource[]

---@class lfx.PassSource
---@field stages lfx.StageSource[]
---@field defines table<string, lfx.Entry>[] the technique's, then its own
---@field states lfx.Entry[] likewise
---@field lights integer?

--- The techniques' entries; an effect that has none has one, with no fields.
---@param fields lfx.Entry
---@return lfx.Entry[]
local function entries_of(fields)
  local listed = schema.parts(fields, "Techniques")
  return listed[1] and listed or { { parts = {}, value = {} } }
end

---@param fields lfx.Entry
---@param technique lfx.Entry
---@return lfx.Entry[]
local function passes_of(fields, technique)
  local listed = schema.parts(technique.parts.Passes and technique or fields, "Passes")
  return listed[1] and listed or { { parts = {}, value = {} } }
end

--- Each stage comes from the nearest level. One that names no file keeps the file above it.
---@param levels lfx.Entry[] the effect, the technique and the pass
---@return lfx.Entry
local function shader_fields(levels)
  local parts = {}
  for _, level in ipairs(levels) do
    for _, stage in ipairs(stage_list.ROWS) do
      local name = stage.field
      local above, own = parts[name], level.parts[name]
      if own and own.parts and not own.parts.File and above and above.value then
        local file = { parts = { File = above }, type = own.type }
        own = schema.merge(above.parts and above or file, own) --[[@as lfx.Entry]]
      end
      parts[name] = own or above
    end
  end
  return { parts = parts }
end

--- An effect that does not is only a base for others.
---@param fields lfx.Entry
---@return boolean
function techniques.name_shaders(fields)
  for _, technique in ipairs(entries_of(fields)) do
    for _, pass in ipairs(passes_of(fields, technique)) do
      if shaders.are_named(shader_fields({ fields, technique, pass })) then return true end
    end
  end
  return false
end

--- One name or a list of them, as a list.
---@param entry lfx.Entry?
---@return lfx.Entry[]
local function items_of(entry)
  return entry and entry.parts or { entry }
end

---@param project lfx.Project
---@param needs table<string, lfx.Entry>
---@param log lfx.Log
local function check_platforms(project, needs, log)
  for _, item in ipairs(tables.joined(items_of(needs.Platform), items_of(needs.NotPlatform))) do
    if not (recipes.is_built_in(item.value) or project.recipe_files[item.value]) then
      recipes.report_unknown(project, item.value, item.spot:value(), log)
    end
  end
end

---@param project lfx.Project
---@param fields lfx.Entry
---@param technique lfx.Entry
---@param log lfx.Log
---@return lfx.PassSource[]
local function read_passes(project, fields, technique, log)
  local passes = {}
  for index, pass in ipairs(passes_of(fields, technique)) do
    local own_states = tables.joined({ technique.parts.RenderStates }, { pass.parts.RenderStates })
    passes[index] = {
      stages = shaders.stages(
        project,
        shader_fields({ fields, technique, pass }),
        fields.value.Language,
        log
      ),
      defines = { schema.parts(technique, "Defines"), schema.parts(pass, "Defines") },
      states = own_states,
      lights = pass.value.Lights,
    }
    local spot = pass.spot or technique.spot
    if spot and not passes[index].stages[1] then
      local message = spot:label() .. " has no shader"
      log:error(spot:name(), message, "name one here, or in the effect for every pass")
    elseif index == MAX_PASSES + 1 then
      log:error(spot:name(), ("a technique can have at most %d passes"):format(MAX_PASSES))
    end
  end
  return passes
end

--- The highest priority first.
---@param project lfx.Project
---@param fields lfx.Entry
---@param log lfx.Log
---@return lfx.TechniqueSource[]
function techniques.read(project, fields, log)
  local list, named = {}, {}
  for index, entry in ipairs(entries_of(fields)) do
    local technique = {
      name = entry.value.Name or tostring(index),
      priority = entry.value.Priority or 0,
      max_passes = entry.value.MaxPasses or DEFAULT_MAX_DRAWS,
      place = entry.spot and (entry.parts.Name or entry).spot:name(),
      needs = schema.parts(entry, "Needs"),
      passes = read_passes(project, fields, entry, log),
    }
    check_platforms(project, technique.needs, log)
    if named[technique.name] then
      local message = ("there are two techniques named '%s'"):format(technique.name)
      log:error(technique.place, message, "rename one")
    elseif entry.parts.MaxPasses and #technique.passes > technique.max_passes then
      local message = "MaxPasses is %d, but the technique has %d passes"
      local place = entry.parts.MaxPasses.spot:value()
      log:error(place, message:format(technique.max_passes, #technique.passes))
    end
    named[technique.name] = true
    while list[index - 1] and list[index - 1].priority < technique.priority do
      index = index - 1
    end
    table.insert(list, index, technique)
  end
  return list
end

---@param entry lfx.Entry
---@param recipe lfx.Recipe
---@return boolean
local function names_platform(entry, recipe)
  for _, item in ipairs(items_of(entry)) do
    if tables.index_of(recipe.lineage, item.value) then return true end
  end
  return false
end

--- Whether the technique has a stage that goes by this capability, and that the platform lacks.
---@param source lfx.TechniqueSource
---@param capability string
---@param recipe lfx.Recipe
---@return boolean
local function lacks_stage(source, capability, recipe)
  for _, pass in ipairs(source.passes) do
    for _, stage in ipairs(pass.stages) do
      local is_meant = stage_list.BY_NAME[stage.name].capability == capability
      if is_meant and not dialect.has_stage(recipe, stage.name) then return true end
    end
  end
  return false
end

--- The capabilities that only the device can tell of; nil if the platform rules the technique out.
---@param source lfx.TechniqueSource
---@param recipe lfx.Recipe
---@return string[]?
local function open_needs(source, recipe)
  local needs = source.needs
  if needs.Platform and not names_platform(needs.Platform, recipe) then return nil end
  if needs.NotPlatform and names_platform(needs.NotPlatform, recipe) then return nil end
  local open = {}
  for _, item in ipairs(items_of(needs.Capability)) do
    local has = (recipe.capabilities or {})[item.value]
    if has == false or lacks_stage(source, item.value, recipe) then return nil end
    if not has then table.insert(open, item.value) end
  end
  return open
end

---@param entry lfx.Entry Needs.Keys
---@param technique lfx.Technique
---@return lfx.Job
local function need_job(entry, technique)
  local job = { spot = entry.spot }
  function job.ask(k)
    if entry.parts then
      local is_met = true
      for name, wanted in tables.sorted(entry.value) do
        local value = k[name]
        if type(wanted) == "boolean" then value = values.is_on(value) end
        is_met = is_met and value == wanted
      end
      return is_met
    end
    local is_met = entry.value(k)
    if is_met == 0 then
      local help = "compare the number, as in k.COUNT > 0"
      faults.raise({ message = "this need returns 0, which Lua takes for true", help = help })
    end
    return is_met and true or false
  end
  function job.done(cases)
    technique.need = cases
  end
  return job
end

--- The jobs that it adds to `jobs` fill in what depends on the keys.
---@param plan lfx.Plan
---@param recipe lfx.Recipe
---@param jobs lfx.Job[]
---@return lfx.Technique[]
function techniques.for_platform(plan, recipe, jobs)
  local effect, kept = plan.effect, {}
  local list_defines = effect_defines.lister(recipe, jobs)

  ---@param source lfx.PassSource
  ---@return lfx.Pass
  local function pass_of(source)
    local pass = { stages = {}, states = {}, lights = source.lights }
    local defines = tables.joined({ plan.project_defines, effect.defines }, source.defines)
    for _, stage in ipairs(source.stages) do
      pass.stages[stage.name] = {
        file = stage.file,
        spelled = stage.spelled,
        entry = stage.entry,
        language = stage.language,
        defines = list_defines(stage.name, tables.joined(defines, { stage.defines })),
      }
    end
    jobs[#jobs + 1] = states.job(tables.joined(effect.states, source.states), pass)
    return pass
  end

  for _, source in ipairs(plan.techniques) do
    local technique = { name = source.name, priority = source.priority, passes = {} }
    technique.max_passes, technique.place = source.max_passes, source.place
    technique.capabilities = open_needs(source, recipe)
    if technique.capabilities then
      for index, pass in ipairs(source.passes) do
        technique.passes[index] = pass_of(pass)
      end
      jobs[#jobs + 1] = source.needs.Keys and need_job(source.needs.Keys, technique)
      table.insert(kept, technique)
    end
  end
  return kept
end

--- Leaves out those whose need no built value meets.
---@param list lfx.Technique[]
---@return lfx.Technique[]
function techniques.possible(list)
  local kept = {}
  for _, technique in ipairs(list) do
    local is_possible = not technique.need
    for _, case in ipairs(technique.need or {}) do
      is_possible = is_possible or case.value
    end
    kept[#kept + 1] = is_possible and technique or nil
  end
  return kept
end

--- Every technique's shaders, built or not.
---@param list lfx.TechniqueSource[]
---@return string[]
function techniques.files(list)
  local found = {}
  for _, technique in ipairs(list) do
    for _, pass in ipairs(technique.passes) do
      for _, stage in ipairs(pass.stages) do
        if stage.file then found[stage.file] = true end
      end
    end
  end
  return tables.sorted_keys(found)
end

--- The one technique of a single shader.
---@param stage lfx.StageSource
---@return lfx.TechniqueSource[]
function techniques.of_stage(stage)
  local passes = { { stages = { stage }, defines = {}, states = {} } }
  return { { name = "1", priority = 0, max_passes = 1, needs = {}, passes = passes } }
end

return techniques
