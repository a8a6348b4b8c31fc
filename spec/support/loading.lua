--- Loads a temporary project's targets, for the specs of effect files, projects and recipes.
local diagnostics = require("luafx.log.diagnostics")
local folder = require("spec.support.folder")
local logs = require("luafx.log")
local projects = require("luafx.project")
local recipes = require("luafx.project.recipe")
local tables = require("luafx.util.tables")
local targets = require("luafx.project.targets")

local loading = {}

local SHADERS = { ["a.vert"] = "void main() {}", ["a.frag"] = "void main() {}" }

--- An effect file's text. `fields` start on line 2.
function loading.effect(fields)
  return '{ VertexShader = "a.vert", FragmentShader = "a.frag",\n' .. (fields or "") .. "\n}"
end

--- Gives { root, project, recipe, targets, target (the first), log, said (as printed) }.
--- `how` may have: path, platform, options, and prepare(folder).
function loading.project(contents, how)
  how = how or {}
  local at <close> = folder.new(tables.merged(SHADERS, contents))
  if how.prepare then how.prepare(at) end
  local log = logs.new()
  local project = projects.open(at:path(how.path or "."), log)
  local recipe = project and recipes.load(project, how.platform or project.platforms[1], log)
  local list = recipe and targets.load(project, { recipe }, log, how.options)[recipe.name] or {}
  local said = diagnostics.format(log.items):gsub(at.root:gsub("%p", "%%%0") .. "/?", "")
  local loaded = { root = at.root, project = project, recipe = recipe, log = log, said = said }
  loaded.targets, loaded.target = list, list[1]
  return loaded
end

--- Loads the effect "x" with these fields, and perhaps other files.
function loading.fields(fields, contents, how)
  return loading.project(tables.merged({ ["x.effect"] = loading.effect(fields) }, contents), how)
end

--- The same, when there must be nothing to say.
function loading.target(fields, contents, how)
  local loaded = loading.fields(fields, contents, how)
  assert(loaded.said == "", loaded.said)
  return loaded.target
end

--- Asserts that loading said all of these.
function loading.says(loaded, ...)
  for _, words in ipairs({ ... }) do
    assert(loaded.said:find(words, 1, true), ("expected %q in:\n%s"):format(words, loaded.said))
  end
  assert(not loaded.said:find("traceback") and not loaded.said:find("lua/luafx"), loaded.said)
end

--- Asserts that loading failed, and said all of these.
function loading.refuses(loaded, ...)
  loading.says(loaded, ...)
  assert(loaded.log:failed() and not loaded.target, "it was not refused")
end

function loading.pass(target)
  return target.techniques[1].passes[1]
end

--- A stage's constant defines.
function loading.defines(target, stage)
  local found = {}
  for _, define in ipairs(loading.pass(target).stages[stage or "vertex"].defines) do
    if #define.cases == 1 then found[define.name] = define.cases[1].value end
  end
  return found
end

function loading.names(list)
  local names = {}
  for index, item in ipairs(list) do
    names[index] = item.name
  end
  return names
end

return loading
