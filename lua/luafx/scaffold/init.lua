--- Drafts an effect for shaders that have none, and tries it out.
local build = require("luafx.pipeline")
local effects = require("luafx.pipeline.effects")
local guess = require("luafx.scaffold.guess")
local logs = require("luafx.log")
local paths = require("luafx.util.paths")
local readable = require("luafx.files.readable")
local schema = require("luafx.schema")
local searches = require("luafx.search")
local shader_stages = require("luafx.scaffold.stages")
local survey = require("luafx.scaffold.survey")
local tables = require("luafx.util.tables")

local draft = {}

--- Tried in turn for sources with no #version, after the default.
local VERSIONS = { "310 es", "100", "120" }

--- A folder below the root in which an include that is not found would be.
---@param project lfx.Project
---@param found lfx.Survey
---@param folders string[]
---@return string?
local function folder_of_missing(project, found, folders)
  for _, include in ipairs(found.includes) do
    local name = paths.with_slashes(include.name)
    if not paths.find(name, tables.joined({ paths.folder(include.from) }, folders)) then
      local match = not name:find("[*?]") and project.inputs:glob("**/" .. name)[1]
      local folder = match and match:sub(-#name - 1) == "/" .. name and match:sub(1, -#name - 2)
      if folder and not tables.index_of(folders, paths.join(project.root, folder)) then
        return folder
      end
    end
  end
end

--- Reads shaders, and searches the project for the includes that they miss.
---@param project lfx.Project
---@param shaders string[]
---@param language lfx.SourceLanguage?
---@return lfx.Survey
---@return string[] include_dirs that the project lacks
function draft.survey(project, shaders, language)
  local folders, missing = tables.joined(project.include_dirs, { project.root }), {}
  while true do
    local found = survey.of(shaders, folders, project.source_filter, language)
    local folder = folder_of_missing(project, found, folders)
    if not folder then return found, missing end
    table.insert(missing, folder)
    table.insert(folders, paths.join(project.root, folder))
  end
end

---@param project lfx.Project
---@param stages lfx.GivenStage[]
---@return lfx.Draft for an effect in the working folder
---@return string[] include_dirs that the project lacks
---@return boolean has_version or needs none
function draft.new(project, stages)
  local shaders, placed = {}, {}
  for i, each in ipairs(stages) do
    shaders[i] = each.file
    local folder = paths.is_rooted(each.file) and paths.way(".", paths.folder(each.file))
    local path = folder and paths.join(folder, paths.name(each.file)) or each.file
    placed[i] = { stage = each.stage, path = path, entry = each.entry }
  end
  local language = stages[1].entry and "hlsl" or "glsl"
  local found, missing = draft.survey(project, shaders, language)
  local allowed = tables.joined(project.inputs.readable)
  for _, file in ipairs(found.files) do
    if not readable.has(allowed, file) then
      table.insert(allowed, paths.folder(paths.destination(file)))
      table.insert(missing, paths.way(project.root, allowed[#allowed]))
    end
  end
  local by_stage, selectors, values = shader_stages.selectors(found)
  local given = tables.merged(schema.parts(project.fields, "keys"), selectors)
  local result = guess.from(found, tables.merged(given, schema.parts(project.fields, "defines")))
  ---@cast result lfx.Draft
  result.stages, result.found = placed, found
  for _, each in ipairs(placed) do
    each.defines = by_stage[each.stage]
  end
  for number, name in ipairs(values) do
    table.insert(result.defines, { name = name, value = number })
  end
  return result, missing, found.has_version or language == "hlsl"
end

---@param path string of an effect
---@return lfx.BuildPlan?
local function plan_of(path)
  local plan = build.plan({ path = path }, logs.new())
  return plan and plan.orders[1] and plan or nil
end

--- How many variants an effect has on its first platform; nil if it has a fault.
---@param path string
---@return integer? count
---@return boolean? is_past_limit
function draft.count(path)
  local plan = plan_of(path)
  if not plan then return nil end
  local target, count = plan.orders[1].target, 0
  local search = searches.run({ target }, logs.new(), { past_limit = true })[1]
  for _, shader in ipairs(search.shaders) do
    count = count + (shader.stopped_at or shader.count)
  end
  -- A search also ends with no shaders when the keys are too many to reason about.
  return not search.failed and count or nil, count > target.limit or not search.shaders[1]
end

--- The version under which an effect compiles with the fewest errors; nil for the default.
---@param path string
---@return string?
function draft.best_version(path)
  local plan = plan_of(path)
  if not plan then return nil end
  local order, best, fewest = plan.orders[1], nil, math.huge
  for i, version in ipairs(tables.joined({ order.target.version }, VERSIONS)) do
    local log, target = logs.new(), tables.merged(order.target, { version = version })
    effects.build({ { target = target, recipe = order.recipe } }, log, {})
    if log.errors < fewest and (i == 1 or log.errors == 0 or i == 2) then
      best, fewest = i > 1 and version or nil, log.errors
    end
    if fewest == 0 then break end
  end
  return best
end

--- Compiles a draft, and guesses at each name that the compiler misses and no branch declares.
---@param path string
---@param drafted lfx.Draft
---@return boolean has_grown
---@return lfx.Diagnostic? first_error
function draft.add_undeclared(path, drafted)
  local log, plan, has_grown, first = logs.new(), plan_of(path), false, nil
  if plan then effects.build({ plan.orders[1] }, log, {}) end
  for _, d in ipairs(log.items) do
    local name = d.message:match("^'([%a_][%w_]*)' is not declared$")
    local is_open = name and not (drafted.found.types[name] or name:find("^gl_"))
    if is_open and not tables.index_of(tables.joined(drafted.guesses, drafted.unknown), name) then
      guess.add_undeclared(drafted, name)
      has_grown = true
    end
    first = first or d.severity == "error" and d or nil
  end
  return has_grown, first
end

return draft
