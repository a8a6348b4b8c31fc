--- Makes targets: each effect on each platform, as plain data.
local defines = require("luafx.effect.defines")
local effect_schema = require("luafx.schema.effect")
local effects = require("luafx.effect")
local explore = require("luafx.effect.explore")
local glob = require("luafx.glob")
local keys = require("luafx.effect.keys")
local paths = require("luafx.paths")
local rules = require("luafx.effect.rules")
local schema = require("luafx.schema")
local shaders = require("luafx.effect.shaders")
local spelling = require("luafx.spelling")
local spot = require("luafx.script.spot")
local states = require("luafx.effect.states")
local tables = require("luafx.tables")
local types = require("luafx.schema.types")

local targets = {}

local DEFAULT_LIMIT = 1024

local OPTIONS = types.record("lfx.TargetOptions", {
  types.field("domains", types.domains, "Domains that win over all others."),
  types.field("compose", effect_schema.COMPOSE, "Files that win over the effect's Compose."),
  types.field("limit", effect_schema.LIMIT, "Replaces the effect's Limit."),
})

local SHADER = types.record("lfx.ShaderFields", {
  types.field("file", types.path, "The source."),
  types.field("stage", types.enum({ "vertex", "fragment", "compute" }), "Its stage."),
  types.field("entry", types.name, 'The function where it starts. Default "main".'),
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
---@field stages lfx.StageSource[]
---@field project_defines table<string, lfx.Entry>
---@field compose table<string, string>
---@field search_folders string[]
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
  local forbidden, rule_places = rules.forbidden(effect.fields, scope, log)
  for index, entry in ipairs(schema.parts(effect.fields, "Constraints")) do
    jobs[index] = rules.constraint_job(entry, scope, forbidden, rule_places)
  end
  local pass, list_defines = { stages = {}, states = {} }, defines.lister(recipe, jobs)
  for _, stage in ipairs(plan.stages) do
    pass.stages[stage.name] = {
      file = stage.file,
      spelled = stage.spelled,
      entry = stage.entry,
      defines = list_defines(stage.name, { plan.project_defines, effect.defines, stage.defines }),
    }
  end
  jobs[#jobs + 1] = states.job(effect.states, pass)
  explore.all(jobs, scope, plan.file, log)
  if log:failed() then return nil end
  if recipe.defaults_only then forbid_all_but_defaults(key_list, forbidden) end
  return {
    name = plan.name,
    file = plan.file,
    platform = recipe.name,
    keys = key_list,
    forbidden = forbidden,
    rule_places = rule_places,
    techniques = { { passes = { pass } } },
    compose = plan.compose,
    search_folders = plan.search_folders,
    version = plan.version,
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
  local compose = tables.merged(schema.parts(fields, "Compose"))
  for name, entry in pairs(schema.parts(options, "compose")) do
    -- A caller's path is looked for as the effect's own would be, then from the working folder.
    local near = paths.find(entry.value, effects.folders_for(project, file))
    compose[name] = near and tables.merged(entry, { value = near }) or entry
  end
  return {
    name = project.effect_names[file],
    file = file,
    effect = effect,
    stages = shaders.stages(project, fields, log),
    project_defines = project_defines,
    compose = shaders.composed(project, compose, log),
    search_folders = tables.joined(project.include_dirs, { project.root }),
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

--- The effects that name shaders, sorted by name, and the names of all the files' keys.
---@param project lfx.Project
---@param parent_log lfx.Log
---@return { file: string, effect: lfx.Effect }[]
---@return table<string, any>? nil if a fault hides some
local function load_effects(project, parent_log)
  local log = parent_log:about({})
  local load_effect, by_name, key_names = effects.loader(project, log), {}, {}
  for _, file in ipairs(project.effect_files) do
    local effect = load_effect(file)
    for name in pairs(effect and effect.keys or {}) do
      key_names[name] = true
    end
    local names = effect and effect.fields and effect.fields.value.Silence or {}
    log:silence({ names = names, effect = project.effect_names[file], file = file })
    if effect and effect.fields and shaders.are_named(effect.fields) then
      by_name[project.effect_names[file]] = { file = file, effect = effect }
    end
  end
  local list = {}
  for _, item in tables.sorted(by_name) do
    table.insert(list, item)
  end
  if #list == 0 and not log:failed() then report_nothing_to_build(project, log) end
  return list, not log:failed() and key_names or nil
end

--- For each platform, its buildable effects, sorted by name. One with a fault is left out.
---@param project lfx.Project
---@param recipes lfx.Recipe[]
---@param log lfx.Log
---@param given { domains: table?, compose: table?, limit: integer? }?
---@return table<string, lfx.Target[]>
function targets.load(project, recipes, log, given)
  local result, options_log = {}, log:about({})
  for _, recipe in ipairs(recipes) do
    result[recipe.name] = {}
  end
  local options = check_arguments(OPTIONS, given or {}, options_log)
  if options_log:failed() then return result end
  local own_domains = schema.parts(options, "domains")
  local project_domains = schema.parts(project.fields, "domains")
  local loaded, key_names = load_effects(project, log)
  for _, item in ipairs(loaded) do
    local name, plan = project.effect_names[item.file], nil
    local plan_log = log:about({ effect = name })
    for _, recipe in ipairs(recipes) do
      if not excludes(recipe.exclude, name) then
        plan = plan or plan_of(project, item.file, item.effect, options, plan_log)
        local domains = { own_domains, schema.parts(recipe.fields, "domains"), project_domains }
        local target_log, about =
          log:about({ effect = name }), { name = name, platform = recipe.name }
        local key_list = keys.make(item.effect.keys, domains, about, target_log)
        local target = not target_log:failed() and target_of(plan, key_list, recipe, target_log)
        if target and not plan_log:failed() then table.insert(result[recipe.name], target) end
      end
    end
  end
  if key_names then warn_of_idle_domains(own_domains, key_names, log) end
  -- With one effect in view, nobody can tell what the others use.
  if key_names and project.is_whole then
    warn_of_idle_domains(project_domains, key_names, log)
    for _, recipe in ipairs(recipes) do
      warn_of_idle_domains(schema.parts(recipe.fields, "domains"), key_names, log)
      warn_of_idle_exclusions(project, recipe, log)
    end
  end
  return result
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
    return log:error(nil, 'a shader needs a file, and a stage: "vertex", "fragment" or "compute"')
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
    defines = schema.parts(fields, "defines"),
  }
  return target_of({
    name = paths.stem(file),
    file = file,
    effect = { keys = {}, defines = {}, pinned = {}, states = {} },
    stages = { stage },
    project_defines = {},
    compose = {},
    search_folders = given.include_dirs or {},
    version = shaders.version(fields.parts.version, log),
    limit = DEFAULT_LIMIT,
  }, key_list, recipe, log)
end

return targets
