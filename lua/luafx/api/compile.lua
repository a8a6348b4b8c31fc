--- luafx.compile: one shader, with its keys fixed.
local code = require("luafx.build.code")
local effects = require("luafx.pipeline.effects")
local logs = require("luafx.log")
local projects = require("luafx.project")
local recipes = require("luafx.project.recipe")
local tables = require("luafx.util.tables")
local targets = require("luafx.project.targets")

---@class lfx.CompileCall
---@field file string
---@field stage lfx.StageName
---@field keys table<string, lfx.Value>?
---@field platform string? a built-in platform or a recipe file; by default "vulkan"
---@field entry string?
---@field language lfx.SourceLanguage? by default, what the file's ending says
---@field defines table?
---@field version string? for a source with no #version
---@field include_dirs string[]?
---@field optimize boolean?

---@class lfx.Compiled
---@field code string
---@field keys_read string[] sorted: those of `keys` that preprocessing looked at
---@field reflection lfx.Reflection

---@param call lfx.CompileCall
---@return lfx.Compiled?
---@return lfx.Diagnostic[] diagnostics only warnings, if there is a result
return function(call)
  if type(call) ~= "table" then error("luafx.compile takes a table: { file =, stage = }", 2) end
  local log, shader, result = logs.new(), tables.merged(call), nil
  shader.platform, shader.optimize = nil, nil
  local project = projects.empty(".")
  local recipe = recipes.load(project, call.platform or "vulkan", log)
  local target = recipe and targets.single(shader, recipe, log)
  if recipe and target then
    effects.build({ { target = target, recipe = recipe } }, log, {
      jobs = 1,
      optimize = call.optimize,
      on_finished = function(_, stages)
        local stage, variant = stages[1], stages[1].variants[1]
        result = { code = code.join(variant, stage.pieces), reflection = variant.reflection }
        result.keys_read = stage.shader.keys_read
      end,
    })
  end
  return result, log.items
end
