--- The record of a whole build. While its inputs and outputs are as it says, there is nothing to
--- do: no effect file runs, and nothing is searched or packed.
local journal = require("luafx.files.journal")
local logs = require("luafx.log")
local project_recipes = require("luafx.project.recipe")
local scripts = require("luafx.cache.scripts")
local tables = require("luafx.util.tables")

local builds = {}

---@class lfx.BuildRecord
---@field inputs lfx.Answers what was read after the project file and the recipes had run
---@field outputs lfx.Answers
---@field warnings lfx.Diagnostic[]
---@field platforms lfx.PlatformResult[]
---@field header string? its text
---@field domain_calls lfx.DomainCall[]
---@field patch lfx.PatchKeys?
---@field consulted table<string, string> the identities of recipes that ran but were not asked for

--- Nil if a function of the project or of a recipe must run to tell what it gives.
---@param setting lfx.CacheSetting
---@param plan lfx.BuildPlan
---@param options lfx.BuildOptions
---@param log lfx.Log
---@return string?
function builds.key(setting, plan, options, log)
  local project, recipes = plan.project, {}
  local fields = scripts.identify_fields(project.fields and project.fields.value)
  for index, recipe in ipairs(plan.recipes) do
    recipes[index] = setting.recipes[recipe].whole
    fields = recipes[index] and fields
  end
  if not fields then return nil end
  return setting.cache:key("build", setting.checkout, setting.options, {
    fields = fields,
    recipes = recipes,
    effects = project.effect_names,
    is_whole = project.is_whole,
    layers = project.layer_files,
    include_dirs = project.include_dirs,
    readable = project.inputs.readable,
    set = options.set,
    header = options.header,
    output = plan.output,
    scripts = setting.scripts,
    warnings = log.items,
  })
end

---@param plan lfx.BuildPlan
---@param platform string
---@return string|false
local function identify_platform(plan, platform)
  local recipe = project_recipes.load(plan.project, platform, logs.new())
  if recipe then
    recipe.finish, recipe.write = nil, nil
  end -- which decide no promise
  return recipe and scripts.identify(recipe.domains) and scripts.identify_recipe(recipe).whole
    or false
end

--- The last record, if the outputs are as it left them. Its inputs may have changed.
---@param setting lfx.CacheSetting
---@param key string
---@param plan lfx.BuildPlan
---@return lfx.BuildRecord?
function builds.find(setting, key, plan)
  local record = setting.cache:get(key, setting.anchor) --[[@as lfx.BuildRecord?]]
  if not (record and journal.holds(record.outputs)) then return nil end
  for platform, identity in tables.sorted(record.consulted) do
    if identify_platform(plan, platform) ~= identity then return nil end
  end
  return record
end

--- Nil if the inputs have changed since they were read.
---@param plan lfx.BuildPlan
---@param inputs lfx.Answers
---@return lfx.BuildRecord? with only `inputs` and `consulted`
function builds.start_record(plan, inputs)
  -- A promise of lights is derived from the project's other platforms too.
  local consulted = {}
  for platform, file in tables.sorted(plan.project.recipe_files) do
    if journal.has_read(inputs, file) then
      consulted[platform] = identify_platform(plan, platform)
      if not consulted[platform] then return nil end
    end
  end
  local shortened = journal.shortened(inputs)
  return shortened and { inputs = shortened, consulted = consulted }
end

---@param setting lfx.CacheSetting
---@param key string
---@param record lfx.BuildRecord
---@param written lfx.File[]
function builds.keep(setting, key, record, written)
  record.outputs = {}
  for _, file in ipairs(written) do
    journal.expect(record.outputs, file.path, file.bytes)
  end
  setting.cache:put(key, record, setting.anchor)
end

return builds
