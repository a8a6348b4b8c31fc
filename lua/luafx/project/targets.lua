--- Makes targets: each effect on each platform, as plain data.
local effect_schema = require("luafx.schema.effect")
local effects = require("luafx.effect")
local explore = require("luafx.effect.explore")
local extensions = require("luafx.cross.extensions")
local fallbacks = require("luafx.effect.fallbacks")
local files = require("luafx.core.files")
local glob = require("luafx.util.glob")
local keys = require("luafx.effect.keys")
local paths = require("luafx.util.paths")
local projects = require("luafx.project")
local render_layers = require("luafx.project.layers")
local rules = require("luafx.effect.rules")
local schema = require("luafx.schema")
local shaders = require("luafx.effect.shaders")
local spelling = require("luafx.util.spelling")
local spot = require("luafx.script.spot")
local stage_list = require("luafx.util.stages")
local tables = require("luafx.util.tables")
local techniques = require("luafx.effect.techniques")
local types = require("luafx.schema.types")
local usages = require("luafx.usage")
local variables = require("luafx.effect.variables")

local targets = {}

local DEFAULT_LIMIT, GUESSES_NAMED = 1024, 5

local OPTIONS = types.record("lfx.TargetOptions", {
  types.field("domains", types.domains, "Domains that win over all others."),
  types.field("compose", effect_schema.COMPOSE, "Files that win over the effect's Compose."),
  types.field("limit", effect_schema.LIMIT, "Replaces the effect's Limit."),
})

local SHADER = types.record("lfx.ShaderFields", {
  types.field("file", types.path, "The source."),
  types.field("stage", types.enum(stage_list.NAMES), "Its stage."),
  types.field("entry", types.name, 'The function where it starts. Default "main".'),
  types.field("language", effect_schema.LANGUAGE, "Where the file's ending does not tell."),
  types.field("keys", types.map(types.name, types.value), "A value for each key."),
  types.field("defines", types.defines, "Other macros."),
  types.field("version", effect_schema.VERSION, "For a source with no `#version`."),
  types.field("include_dirs", types.paths, "Folders in which to look for includes."),
})

--- What all the platforms of an effect share.
---@class lfx.Plan
---@field name string
---@field file string
---@field effect lfx.Effect
---@field techniques lfx.TechniqueSource[]
---@field variables lfx.Variable[]
---@field project_defines table<string, lfx.Entry>
---@field compose table<string, string>
---@field search_folders string[]
---@field readable lfx.Readable
---@field source_filter lfx.SourceFilter?
---@field version string
---@field limit integer

--- Checks the fields of a caller's table that the record has; the others are the caller's business.
---@param record lfx.Type
---@param given table
---@param log lfx.Log
---@return lfx.Entry
local function check_arguments(record, given, log)
  local picked = {}
  for _, field in ipairs(record.fields) do
    picked[field.name] = given[field.name]
  end
  return schema.check(record, picked, spot.root(), log) --[[@as lfx.Entry]]
end

---@param fields lfx.Entry?
---@return lfx.Budget?
local function budget_of(fields)
  local budget = nil
  for name, entry in pairs(schema.parts(fields, "Budget")) do
    budget = budget or {}
    budget[name:lower()] = { most = entry.value, place = entry.spot:name() }
  end
  return budget
end

---@param key_list lfx.Key[]
---@param forbidden lfx.Where[]
local function forbid_all_but_defaults(key_list, forbidden)
  for _, key in ipairs(key_list) do
    local others = {}
    for position = 1, key.built do
      others[#others + 1] = position ~= key.default and position or nil
    end
    if others[1] then table.insert(forbidden, { [key.name] = others }) end
  end
end

---@param plan lfx.Plan
---@param key_list lfx.Key[]
---@param recipe lfx.Recipe
---@param log lfx.Log
---@return lfx.Target?
local function target_of(plan, key_list, recipe, log)
  local effect, jobs = plan.effect, {}
  local scope = keys.scope(key_list, effect.pinned)
  local forbidden, rule_places, exclusive = rules.forbidden(effect.fields, scope, log)
  for index, entry in ipairs(schema.parts(effect.fields, "Constraints")) do
    jobs[index] = rules.constraint_job(entry, scope, forbidden, rule_places)
  end
  local runnable = techniques.for_platform(plan, recipe, jobs)
  local ties, tie_places = variables.ties(effect.fields, plan.variables, scope, log)
  explore.all(jobs, scope, plan.file, log)
  if log:failed() then return nil end
  if recipe.defaults_only then forbid_all_but_defaults(key_list, forbidden) end
  local written = effect.fields and effect.fields.parts or {}
  runnable = techniques.possible(runnable)
  return {
    name = plan.name,
    file = plan.file,
    platform = recipe.name,
    keys = key_list,
    forbidden = forbidden,
    rule_places = rule_places,
    exclusive = exclusive,
    techniques = runnable,
    is_partial = #runnable < #plan.techniques or nil,
    shader_files = techniques.files(plan.techniques),
    variables = plan.variables,
    ties = ties,
    tie_places = tie_places,
    lights = written.Lights and written.Lights.value,
    lights_place = written.Lights and written.Lights.spot:name(),
    fallback_place = written.Fallback and written.Fallback.spot:name(),
    compose = plan.compose,
    search_folders = plan.search_folders,
    readable = plan.readable,
    source_filter = plan.source_filter,
    version = plan.version,
    missing_extensions = extensions.missing(recipe),
    limit = plan.limit,
    budget = budget_of(effect.fields),
  }
end

---@param project lfx.Project
---@param file string
---@param effect lfx.Effect
---@param options lfx.Entry
---@param log lfx.Log
---@return lfx.Plan
local function plan_of(project, file, effect, options, log)
  local fields = effect.fields --[[@as lfx.Entry]]
  local project_defines = {}
  for name, entry in pairs(schema.parts(project.fields, "defines")) do
    if not effect.keys[effects.macro_name(name)] then project_defines[name] = entry end
  end
  local compose, readable = tables.merged(schema.parts(fields, "Compose")), project.inputs.readable
  for name, entry in pairs(schema.parts(options, "compose")) do
    -- A caller's path is looked for as the effect's own would be, then from the working folder.
    local near = paths.find(entry.value, effects.folders_for(project, file))
    compose[name] = near and tables.merged(entry, { value = near }) or entry
    near = near or paths.find(entry.value, { "." })
    readable = tables.joined(readable, { near and files.real_path(near) })
  end
  return {
    name = project.effect_names[file] or projects.effect_name(project.root, file),
    file = file,
    effect = effect,
    techniques = techniques.read(project, fields, log),
    variables = variables.read(fields, log),
    project_defines = project_defines,
    compose = shaders.composed(project, compose, log),
    search_folders = tables.joined(project.include_dirs, { project.root }),
    readable = readable,
    source_filter = project.source_filter,
    version = shaders.version(fields.parts.Version, log),
    limit = options.value.limit or fields.value.Limit or DEFAULT_LIMIT,
  }
end

---@param patterns string[]
---@param name string
---@return boolean
local function excludes(patterns, name)
  for _, pattern in ipairs(patterns) do
    if glob.covers(pattern:gsub("%.effect$", ""), name) then return true end
  end
  return false
end

---@param project lfx.Project
---@param recipe lfx.Recipe
---@param name string
---@return boolean
local function is_left_out(project, recipe, name)
  local by_platform = project.fields and project.fields.value.exclude or {}
  for _, platform in ipairs(recipe.lineage) do
    if excludes(by_platform[platform] or {}, name) then return true end
  end
  return excludes(recipe.exclude, name)
end

---@param domains table<string, lfx.Entry>
---@param key_names table<string, any>
---@param log lfx.Log
local function warn_of_idle_domains(domains, key_names, log)
  for name, domain in tables.sorted(domains) do
    if not key_names[name] then
      local help = spelling.help(name, tables.sorted_keys(key_names), "keys")
      local message = ("the domain %s matches no key"):format(name)
      log:warn("unused-domain", domain.spot:name(), message, help)
    end
  end
end

---@param project lfx.Project
---@param recipe lfx.Recipe
---@param log lfx.Log
local function warn_of_idle_exclusions(project, recipe, log)
  local names = {}
  for index, file in ipairs(project.effect_files) do
    names[index] = project.effect_names[file]
  end
  for _, entry in ipairs(schema.parts(recipe.fields, "exclude")) do
    local matched = false
    for _, name in ipairs(names) do
      matched = matched or excludes({ entry.value }, name)
    end
    if not matched then
      local message = ("'%s' matches no effect"):format(entry.value)
      local help = spelling.help(entry.value, names, "effects")
      log:warn("unused-exclude", entry.spot:value(), message, help)
    end
  end
end

---@param project lfx.Project
---@param log lfx.Log
local function report_nothing_to_build(project, log)
  local help = "an effect file ends in '.effect', and has a VertexShader and a FragmentShader,"
    .. " or a ComputeShader"
  if project.is_whole then
    log:error(nil, ("there are no effects to build in '%s'"):format(project.root), help)
  else
    local message = "this effect names no shader, so it is only a base for others"
    log:error({ file = project.effect_files[1] }, message)
  end
end

---@param fields lfx.Entry?
---@param log lfx.Log
local function warn_of_guesses(fields, log)
  local entries, names = schema.parts(fields, "Guesses"), {}
  for index = 1, math.min(#entries, GUESSES_NAMED) do
    names[index] = entries[index].value
  end
  names[#names + 1] = #entries > #names and #entries - #names .. " more" or nil
  if not names[1] then return end
  local message = (names[2] and "the values of %s are guesses" or "the value of %s is a guess")
  local help = "give each the value that the engine gives it, and then take it out of Guesses"
  log:warn(
    "guessed-value",
    entries[1].spot:value(),
    message:format(spelling.list(names, "and")),
    help
  )
end

--- The effects that name shaders, the names of all the files' keys, and the render set-ups.
---@param project lfx.Project
---@param parent_log lfx.Log
---@return table<string, lfx.LoadedEffect>
---@return table<string, any>? nil if a fault hides some
---@return lfx.Setup[]
---@return string[] unread the names of the effects whose files have faults
local function load_effects(project, parent_log)
  local log = parent_log:about({})
  local load_effect, by_name, key_names, unread = effects.loader(project, log), {}, {}, {}
  for _, file in ipairs(project.effect_files) do
    local effect = load_effect(file)
    for name in pairs(effect and effect.keys or {}) do
      key_names[name] = true
    end
    local names = effect and effect.fields and effect.fields.value.Silence or {}
    log:silence({ names = names, effect = project.effect_names[file], file = file })
    if not (effect and effect.fields) then
      table.insert(unread, project.effect_names[file])
    elseif techniques.name_shaders(effect.fields) then
      by_name[project.effect_names[file]] = { file = file, effect = effect }
      warn_of_guesses(effect.fields, log:about({ effect = project.effect_names[file] }))
    end
  end
  if not next(by_name) and not log:failed() then report_nothing_to_build(project, log) end
  local find = fallbacks.finder(project, load_effect, by_name, log)
  local setups = render_layers.load(project, find, not log:failed() and key_names or nil, log)
  fallbacks.link(by_name, find, log)
  return by_name, not log:failed() and key_names or nil, setups, unread
end

---@class lfx.TargetRequest
---@field domains table?
---@field compose table?
---@field limit integer?
---@field set table?
---@field with_fallbacks boolean? also the effects that only a Fallback or a layer names

--- What a platform's bundle holds beside its buildable effects.
---@class lfx.Extras
---@field forwarding lfx.Target[] effects that have only a fallback here
---@field targets lfx.Target[] those and the buildable ones
---@field faulty table<string, true> the names of those that were left out for a fault
---@field setups lfx.Setup[]
---@field retargets table<lfx.Target, lfx.Retarget>
---@field stage_places lfx.StagePlaces? once the bundle is encoded
---@field builts lfx.Built[]? of all the targets, once the build has completed them

--- For each platform, its buildable effects, sorted by name. One with a fault is left out.
---@param project lfx.Project
---@param recipes lfx.Recipe[]
---@param log lfx.Log
---@param given lfx.TargetRequest?
---@return table<string, lfx.Target[]>
---@return table<string, lfx.Extras>
function targets.load(project, recipes, log, given)
  local result, extras, options_log = {}, {}, log:about({})
  for _, recipe in ipairs(recipes) do
    result[recipe.name], extras[recipe.name] =
      {}, { forwarding = {}, faulty = {}, targets = {}, setups = {}, retargets = {} }
  end
  local options = check_arguments(OPTIONS, given or {}, options_log)
  if options_log:failed() then return result, extras end
  local own_domains = schema.parts(options, "domains")
  local project_domains = schema.parts(project.fields, "domains")
  local loaded, key_names, setups, unread = load_effects(project, log)
  for _, recipe in ipairs(recipes) do
    for _, name in ipairs(unread) do
      extras[recipe.name].faulty[name] = not is_left_out(project, recipe, name) or nil
    end
  end
  local usage = usages.open(project, given and given.set, log)
  for name, item in tables.sorted(loaded) do
    local plan_log, plan = log:about({ effect = name }), nil
    local is_wanted = not item.is_extra or given and given.with_fallbacks
    for _, recipe in ipairs(recipes) do
      if is_left_out(project, recipe, name) then
        usage:exclude(name, recipe.name)
      elseif is_wanted then
        plan = plan or plan_of(project, item.file, item.effect, options, plan_log)
        local domains = { own_domains, schema.parts(recipe.fields, "domains"), project_domains }
        local target_log, about =
          log:about({ effect = name }), { name = name, platform = recipe.name }
        local key_list, layers = keys.make(item.effect.keys, domains, about, target_log)
        local demand = usages.demand(name, item.effect, recipe, key_list, layers)
        local target, retarget
        if not target_log:failed() then
          target, retarget = usage:target(demand, target_log, function(wanted_keys)
            return target_of(plan, wanted_keys, recipe, target_log)
          end)
        end
        if target and not plan_log:failed() then
          table.insert(result[recipe.name], target)
          extras[recipe.name].retargets[target] = retarget
        elseif plan_log:failed() or target_log:failed() then
          extras[recipe.name].faulty[name] = true
        end
      end
    end
  end
  for name, own in pairs(extras) do
    result[name], own.forwarding = fallbacks.settle(result[name], loaded)
    own.targets = tables.joined(result[name], own.forwarding)
    own.setups = render_layers.available(setups, own.targets)
  end
  usage:report(key_names, log)
  if key_names then warn_of_idle_domains(own_domains, key_names, log) end
  -- With one effect in view, nobody can tell what the others use.
  if key_names and project.is_whole then
    warn_of_idle_domains(project_domains, key_names, log)
    for _, recipe in ipairs(recipes) do
      warn_of_idle_domains(schema.parts(recipe.fields, "domains"), key_names, log)
      warn_of_idle_exclusions(project, recipe, log)
    end
  end
  return result, extras
end

--- One shader, with each key fixed at its value.
---@param shader table with the fields of SHADER
---@param recipe lfx.Recipe
---@param parent_log lfx.Log
---@return lfx.Target?
function targets.single(shader, recipe, parent_log)
  local log = parent_log:about({})
  local fields = check_arguments(SHADER, shader, log)
  local given = fields.value
  if log:failed() then return nil end
  if not (given.file and given.stage) then
    return log:error(nil, 'a shader needs a file, and a stage such as "vertex" or "fragment"')
  end
  local file, help = paths.find(given.file, tables.joined({ "." }, given.include_dirs))
  if not file then
    return log:error(nil, ("cannot find the shader '%s'"):format(given.file), help)
  end
  local key_list = {}
  for name, value in tables.sorted(given.keys or {}) do
    table.insert(key_list, keys.fixed(name, value))
  end
  local stage = {
    name = given.stage,
    file = file,
    spelled = given.file,
    entry = given.entry or "main",
    language = given.language or shaders.language_of(file),
    defines = schema.parts(fields, "defines"),
  }
  shaders.check_language(stage, nil, log)
  if log:failed() then return nil end
  return target_of({
    name = paths.stem(file),
    file = file,
    effect = { keys = {}, defines = {}, pinned = {}, states = {} },
    techniques = techniques.of_stage(stage),
    variables = {},
    project_defines = {},
    compose = {},
    search_folders = given.include_dirs or {},
    readable = {},
    version = shaders.version(fields.parts.version, log),
    limit = DEFAULT_LIMIT,
  }, key_list, recipe, log)
end

return targets
