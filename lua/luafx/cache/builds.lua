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
---@field consulted table<string, string> the identities of recipes that ran but were not asked for

---@class lfx.DoneBuild
---@field inputs lfx.Answers
---@field files lfx.File[]
---@field platforms lfx.PlatformResult[]
---@field header string?

--- Nil if a function of the project or of a recipe must run to tell what it gives.
---@param setting lfx.CacheSetting
---@param plan lfx.BuildPlan
---@param options lfx.BuildOptions
---@param log lfx.Log
---@return string?
function builds.key(setting, plan, options, log)
  local project, recipes = plan.project, {}
  local fields = scripts.identify(project.fields and project.fields.value)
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
  return recipe and scripts.identify_recipe(recipe).whole or false
end

--- The outputs are named from the output folder, which may be anywhere.
---@param platforms lfx.PlatformResult[]
---@param rename fun(path: string): string
---@return lfx.PlatformResult[]
local function with_outputs_renamed(platforms, rename)
  local renamed = {}
  for index, platform in ipairs(platforms) do
    local outputs = {}
    for position, output in ipairs(platform.outputs) do
      outputs[position] = { path = rename(output.path), bytes = output.bytes, changed = false }
    end
    renamed[index] = { name = platform.name, effects = platform.effects, outputs = outputs }
  end
  return renamed
end

--- If the record still holds, repeats its warnings and adds its inputs to `inputs`.
---@param setting lfx.CacheSetting
---@param key string
---@param plan lfx.BuildPlan
---@param inputs lfx.Answers
---@param log lfx.Log
---@return lfx.PlatformResult[]? platforms
---@return string? header
function builds.recall(setting, key, plan, inputs, log)
  local record = setting.cache:get(key, setting.anchor) --[[@as lfx.BuildRecord?]]
  if not (record and journal.holds(record.inputs)) then return nil end
  for question, answer in pairs(record.outputs) do
    if not journal.holds({ [plan.output .. question] = answer }) then return nil end
  end
  for platform, identity in tables.sorted(record.consulted) do
    if identify_platform(plan, platform) ~= identity then return nil end
  end
  journal.add(inputs, record.inputs)
  for _, warning in ipairs(record.warnings) do
    log:add(warning)
  end
  local platforms = with_outputs_renamed(record.platforms, function(path)
    return plan.output .. path
  end)
  return platforms, record.header
end

---@param setting lfx.CacheSetting
---@param key string
---@param plan lfx.BuildPlan
---@param done lfx.DoneBuild
---@param log lfx.Log
function builds.keep(setting, key, plan, done, log)
  local function from_output(path)
    return path:sub(#plan.output + 1)
  end
  -- A promise of lights is derived from the project's other platforms too.
  local outputs, consulted = {}, {}
  for platform, file in tables.sorted(plan.project.recipe_files) do
    if journal.has_read(done.inputs, file) then
      consulted[platform] = identify_platform(plan, platform)
      if not consulted[platform] then return end
    end
  end
  for _, file in ipairs(done.files) do
    journal.expect(outputs, from_output(file.path), file.bytes)
  end
  local platforms = with_outputs_renamed(done.platforms, from_output)
  local record =
    { inputs = journal.shortened(done.inputs), outputs = outputs, warnings = log.items }
  record.platforms, record.header, record.consulted = platforms, done.header, consulted
  if record.inputs then setting.cache:put(key, record, setting.anchor) end
end

return builds
