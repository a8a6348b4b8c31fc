--- Turns the linked SPIR-V of an effect's stages into the platform's own code.
local Stage = require("luafx.compile.stage")
local code = require("luafx.build.code")
local core = require("luafx.core.compile")
local cross = require("luafx.cross")
local finish = require("luafx.compile.finish")
local lines = require("luafx.cross.lines")
local programs = require("luafx.compile.programs")
local splicing = require("luafx.cross.splicing")
local tables = require("luafx.util.tables")
local text_hash = require("luafx.core.cross").hash

local text = {}

---@class lfx.TextModule: lfx.CrossModule
---@field position integer among the stage's finished variants
---@field linked lfx.Reflection as the SPIR-V has it

---@alias lfx.PlaceMessages fun(at: integer, text: string, said: lfx.CompilerMessage[]): lfx.Fault[]

--- What the translation of one effect works with.
---@class lfx.TextJob
---@field translator lfx.Translator
---@field log lfx.Log
---@field options lfx.EffectOptions

---@param stage lfx.CompiledStage
---@return lfx.TextModule[]
local function modules_of(stage)
  local modules = {}
  for position, variant in ipairs(stage.variants) do
    local module = { position = position, reflection = variant.reflection, linkage = {} }
    module.linked = variant.reflection
    function module.spirv()
      return code.join(variant, stage.pieces)
    end
    modules[position] = module
  end
  return modules
end

---@param job lfx.TextJob
---@param pass table<lfx.StageName, lfx.CompiledStage>
---@return lfx.Linker
local function linker_for(job, pass)
  local sets = select(2, next(pass)).search.job
  local linker = { recipe = job.translator.recipe, sets = sets }
  function linker.set_of(name, modules)
    local stage, labels = pass[name], {}
    for position = 1, #stage.variants do
      labels[position] = 0
    end
    for _, module in ipairs(modules) do
      labels[module.position] = 1
    end
    return sets:both(sets:relabel(stage.diagram, labels), stage.search.allowed)
  end
  function linker.pieces_of(name)
    return pass[name].pieces
  end
  function linker.mentions(name, word)
    local shader = pass[name].shader
    if shader.language == "hlsl" then return word == "gl_InstanceID" end -- it counts as HLSL does
    return core.mentions(sets, shader.index, word)
  end
  function linker.report(fault, name)
    pass[name]:report(job.log, fault)
  end
  return linker
end

--- The slots of a linked module, for the same variant of another program.
---@param module lfx.TextModule
---@param described lfx.Described
---@return lfx.Layout
local function layout_like(module, described)
  local linked, layout = {}, {}
  for _, resource in ipairs(module.linked.resources) do
    linked[resource.kind .. " " .. resource.name] = resource
  end
  for number, resource in ipairs(described.resources) do
    local same = linked[resource.kind .. " " .. resource.name]
    layout[number] = same and { set = same.set, slot = same.slot }
  end
  return layout
end

---@param job lfx.TextJob
---@param stage lfx.CompiledStage
---@param module lfx.TextModule
---@param linkage lfx.Linkage
---@return lfx.Program program to be closed
---@return lfx.Crossed
local function translate_with_lines(job, stage, module, linkage)
  local origin, threads = stage.origins[module.position], { jobs = 1 }
  local program = programs.with_lines(stage, job.translator.recipe, origin)
  local layout = layout_like(module, program:describe())
  local variants, pieces = program:link({ origin }, { layout }, threads)
  local codes = { code.join(variants[1], pieces) }
  return program, job.translator:translate(stage.shader.stage, { linkage }, codes, threads)[1]
end

---@param job lfx.TextJob
---@param stage lfx.CompiledStage
---@param module lfx.TextModule
---@param faults lfx.CrossFault[] without lines
---@return lfx.Fault[]
local function place_faults(job, stage, module, faults)
  local program <close>, again = translate_with_lines(job, stage, module, module.linkage)
  local origin, placed = stage.origins[module.position], {}
  for index, fault in ipairs(again.faults or faults) do
    local message, help, where = job.translator:explain(fault)
    placed[index] = tables.merged(program:fault_at(origin, where, message), { help = help })
  end
  return placed
end

---@param job lfx.TextJob
---@param stage lfx.CompiledStage
---@param module lfx.TextModule
---@param translated string some form of the module's text
---@param messages lfx.CompilerMessage[] about that
---@return lfx.Fault[]
local function place_messages(job, stage, module, translated, messages)
  local marking = tables.merged(module.linkage, { marks_lines = true })
  local program <close>, again = translate_with_lines(job, stage, module, marking)
  local placed = {}
  for index, message in ipairs(messages) do
    local row, where = lines.trace(translated, again.code or "", message)
    placed[index] = program:fault_at(stage.origins[module.position], where, message.text)
    placed[index].help = row and "the compiler saw it as: " .. row
  end
  return placed
end

--- Finding a line costs a compilation. Past this many, variants with the same faults as one that
--- was looked at are taken to have them at the same places.
local MOST_PLACED = 64

---@param job lfx.TextJob
---@param stage lfx.CompiledStage
---@param failures { module: lfx.TextModule, faults: lfx.CrossFault[] }[]
local function report_failures(job, stage, failures)
  local found, known, by_kinds = {}, {}, {}
  for index, failure in ipairs(failures) do
    local kinds = ""
    for _, fault in ipairs(failure.faults) do
      kinds = ("%s%s %s\n"):format(kinds, fault.feature, fault.detail)
    end
    if index % (#failures // MOST_PLACED + 1) == 0 or not by_kinds[kinds] then
      by_kinds[kinds] = place_faults(job, stage, failure.module, failure.faults)
    end
    for _, fault in ipairs(by_kinds[kinds]) do
      local key = ("%s:%s:%s"):format(fault.file, fault.line, fault.message)
      if not known[key] then
        known[key] = { fault = fault, is_in = {} }
        table.insert(found, known[key])
      end
      known[key].is_in[stage.origins[failure.module.position]] = true
    end
  end
  for _, it in ipairs(found) do
    stage:report_variants(job.log, it.fault, it.is_in)
  end
end

--- Equal modules with other linkages give other text, so they must not count as one piece.
---@param stage lfx.CompiledStage
---@param modules lfx.TextModule[]
local function tell_linkages_apart(stage, modules)
  local first = {}
  for position, variant in ipairs(stage.variants) do
    local linkage = modules[position].linkage
    first[variant.hash] = first[variant.hash] or linkage
    if first[variant.hash] ~= linkage then variant.hash = variant.hash + position end
  end
end

---@param job lfx.TextJob
---@param stage lfx.CompiledStage as it was linked
---@param modules lfx.TextModule[]
---@param faults_of table<integer, lfx.CrossFault[]> filled in, by position
---@return lfx.Translate
local function translation(job, stage, modules, faults_of)
  local variants, pieces, done, progress = stage.variants, stage.pieces, 0, job.options.progress
  local threads = { jobs = job.options.jobs }
  threads.progress = progress
    and function(more)
      progress(math.min(done + more, #modules), #modules)
    end
  local function linked(batch)
    local codes = {}
    for index, position in ipairs(batch) do
      codes[index] = code.join(variants[position], pieces)
    end
    return codes
  end
  return function(positions, take, spirv)
    for first = 1, #positions, code.BATCH do
      local batch =
        table.move(positions, first, math.min(first + code.BATCH - 1, #positions), 1, {})
      local linkages, codes = {}, (spirv or linked)(batch)
      for index, position in ipairs(batch) do
        linkages[index] = modules[position].linkage
      end
      local results = job.translator:translate(stage.shader.stage, linkages, codes, threads)
      -- Only a variant's own module may speak to the artist.
      for index, position in ipairs(spirv and {} or batch) do
        faults_of[position] = results[index].faults
      end
      done = done + #batch
      stage.translations = done
      take(batch, results)
    end
  end
end

---@param stage lfx.CompiledStage
---@param modules lfx.TextModule[]
---@param translate lfx.Translate
local function translate_whole(stage, modules, translate)
  tell_linkages_apart(stage, modules)
  code.replace(stage, function(_, positions)
    local texts = {}
    translate(positions, function(_, results)
      for _, result in ipairs(results) do
        table.insert(texts, result.code or "")
      end
    end)
    return texts
  end, text_hash)
end

---@param job lfx.TextJob
---@param stage lfx.CompiledStage
---@param modules lfx.TextModule[]
local function translate_stage(job, stage, modules)
  local faults_of, failures, options = {}, {}, job.options
  local translate = translation(job, stage, modules, faults_of)
  if splicing.applies(stage, job.translator.recipe, options) then
    local dialect = job.translator:stage(stage.shader.stage).dialect
    stage.translated_whole = splicing.run(stage, modules, dialect, translate, options)
  else
    translate_whole(stage, modules, translate)
    stage.translated_whole = #stage.variants
  end
  for position, variant in ipairs(stage.variants) do
    variant.reflection = modules[position].reflection
    if faults_of[position] then
      table.insert(failures, { module = modules[position], faults = faults_of[position] })
    end
  end
  report_failures(job, stage, failures)
  function stage.place_messages(position, ...)
    return place_messages(job, stage, modules[position], ...)
  end
end

---@type table<lfx.Recipe, lfx.Translator>
local translators = setmetatable({}, { __mode = "k" })

--- Replaces the stages' pieces, and their variants' reflection.
---@param stages lfx.CompiledStage[] all those of one effect
---@param recipe lfx.Recipe
---@param log lfx.Log
---@param options lfx.EffectOptions
function text.translate(stages, recipe, log, options)
  translators[recipe] = translators[recipe] or cross.translator(recipe)
  local job = { translator = translators[recipe], log = log, options = options }
  local optimize = (options.optimize or recipe.optimize) and cross.may_optimize(recipe)
  for _, pass in ipairs(Stage.by_pass(stages)) do
    local modules = {}
    for name, stage in pairs(pass) do
      modules[name] = modules_of(stage)
    end
    job.translator:link(modules, linker_for(job, pass), options.jobs)
    for name, stage in tables.sorted(pass) do
      if optimize then finish.optimize(stage, options) end
      translate_stage(job, stage, modules[name])
    end
  end
end

return text
