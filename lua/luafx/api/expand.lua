--- luafx.expand: an effect's variants, without compiling any.
local files = require("luafx.core.files")
local logs = require("luafx.log")
local projects = require("luafx.project")
local recipes = require("luafx.project.recipe")
local searches = require("luafx.search")
local tables = require("luafx.util.tables")
local targets = require("luafx.project.targets")

---@class lfx.ExpandOptions
---@field domains table<string, lfx.Value[]>? these three win over the effect's and the project's
---@field compose table<string, string>?
---@field limit integer?
---@field include_dirs string[]? as -I
---@field platform string? by default the project's first
---@field keep_dead_code boolean? gives the distinct preprocessed texts

---@class lfx.ExpandedVariant
---@field keys table<string, lfx.Value> one assignment that gives it, near the defaults
---@field keys_read string[] what preprocessing looks at for that assignment
---@field source fun(self: lfx.ExpandedVariant): string its code, starting with #version

---@class lfx.ExpandedStage
---@field variants lfx.ExpandedVariant[]
---@field keys_read string[] for any allowed assignment

---@class lfx.Expansion
---@field name string
---@field combinations number
---@field unread string[]
---@field stages table<lfx.StageName, lfx.ExpandedStage> of the first technique and pass

local OPTIONS = {
  compose = "table",
  domains = "table",
  include_dirs = "table",
  keep_dead_code = "boolean",
  limit = "number",
  platform = "string",
}

---@param options table
---@return string? problem
local function check_options(options)
  for name, value in tables.sorted(options) do
    if not OPTIONS[name] then
      return ("there is no option '%s'; it takes %s"):format(
        name,
        table.concat(tables.sorted_keys(OPTIONS), ", ")
      )
    elseif type(value) ~= OPTIONS[name] then
      return ("'%s' must be a %s, not a %s"):format(name, OPTIONS[name], type(value))
    end
  end
end

---@param search lfx.Search
---@param shader lfx.Shader
---@return lfx.ExpandedStage
local function stage_of(search, shader)
  local variants, numbers, methods = {}, {}, {}
  function methods:source()
    return search:source(shader, numbers[self] or error("call it as variant:source()", 2))
  end
  local meta = { __index = methods }
  for number = 1, shader.count do
    local positions = search:variant_positions(shader, number)
    local variant = { keys = search:values(positions) }
    variant.keys_read = search:keys_read_at(shader, positions)
    variants[number], numbers[variant] = setmetatable(variant, meta), number
  end
  return { variants = variants, keys_read = shader.keys_read }
end

---@param path string
---@param options lfx.ExpandOptions
---@param log lfx.Log
---@return lfx.Search?
local function search_file(path, options, log)
  local problem = check_options(options)
  if problem then return log:error(nil, "luafx.expand: " .. problem) end
  if files.kind(path) == "folder" then
    return log:error({ file = path }, "luafx.expand takes one effect file, and this is a folder")
  end
  local project = projects.open(path, log, options.include_dirs)
  local recipe = project and recipes.load(project, options.platform or project.platforms[1], log)
  if not (project and recipe) then return nil end
  local overrides = { domains = options.domains, compose = options.compose, limit = options.limit }
  local loaded = targets.load(project, { recipe }, log, overrides)
  if log:failed() then return nil end
  if not loaded[recipe.name][1] then
    local message = "there is nothing to expand: the effect names no shader, or %s excludes it"
    return log:error({ file = path }, message:format(recipe.name))
  end
  return searches.run(loaded[recipe.name], log, { keep_dead_code = options.keep_dead_code })[1]
end

---@param path string of an effect file
---@param options lfx.ExpandOptions?
---@return lfx.Expansion?
---@return lfx.Diagnostic[] diagnostics only warnings, if there is an expansion
return function(path, options)
  if type(path) ~= "string" then error("luafx.expand needs the path of an effect file", 2) end
  local log = logs.new()
  local search = search_file(path, options or {}, log)
  if not search or log:failed() then return nil, log.items end
  local stages = {}
  for _, shader in ipairs(search.shaders) do
    if shader.technique == 1 and shader.pass == 1 then
      stages[shader.stage] = stage_of(search, shader)
    end
  end
  local expansion = { name = search.target.name, stages = stages, unread = search.unread }
  expansion.combinations = search.combinations
  return expansion, log.items
end
