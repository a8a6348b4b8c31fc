--- Has the compiler that a recipe names as its `front_end` turn HLSL into SPIR-V, in place of
--- glslang. It gets the live source of each distinct variant once.
local messages = require("luafx.vendor.messages")
local runner = require("luafx.vendor.runner")
local space = require("luafx.search.space")
local tables = require("luafx.util.tables")
local vendor = require("luafx.vendor")

local front_end = {}

local LEAST_MODEL = 60 -- DXC has no earlier one

--- After its first few, a compiler's errors are mostly about those.
local MOST_MESSAGES = 5

--- A typo should not cost the compilation of every variant of a larger shader.
local MOST_COMPILED_FOR_FAULTS = 256

--- A task that lacks only its input, or nil if glslang compiles the shader.
---@param search lfx.Search
---@param shader lfx.Shader
---@param recipe lfx.Recipe
---@param vulkan integer the minor version
---@return lfx.CompilerTask?
function front_end.task_for(search, shader, recipe, vulkan)
  local compiler = shader.language == "hlsl" and vendor.compiler_of(recipe.front_end)
  if not compiler then return nil end
  local model = math.max(LEAST_MODEL, recipe.language == "hlsl" and recipe.options.version or 0)
  return vendor.task(compiler, {
    stage = shader.stage,
    language = "hlsl",
    options = { version = model },
    entry = space.pass_of(search, shader)[shader.stage].entry,
    vulkan = "1." .. vulkan,
  })
end

--- A failure that names no line is told once for a shader. Later variants are then left out.
---@param result lfx.CompilerResult
---@param has_failed boolean whether an earlier variant has
---@return lfx.SuppliedMessage[]?
local function messages_of(result, has_failed)
  local found, has_error = {}, false
  for _, message in ipairs(messages.parse(result.said)) do
    local is_error = message.severity == "error" and result.problem ~= nil
    if (is_error or message.severity == "warning") and #found < MOST_MESSAGES then
      table.insert(found, tables.merged(message, { is_warning = not is_error }))
      has_error = has_error or is_error
    end
  end
  if result.problem and not has_error then
    if has_failed then return nil end
    local text = "the recipe's front_end failed: " .. runner.explain(result)
    table.insert(found, { text = text, help = result.help })
  end
  return found
end

---@class lfx.OutsideProgram
---@field program lfx.Program
---@field search lfx.Search
---@field shader lfx.Shader
---@field task lfx.CompilerTask

--- Gives each program its modules, or its faults.
---@param list lfx.OutsideProgram[]
---@param options lfx.RunnerOptions
function front_end.supply(list, options)
  local tasks = {}
  for _, it in ipairs(list) do
    local job, index = it.search.job, it.shader.index
    for variant = 1, it.shader.count do
      local task = tables.merged(it.task)
      task.group = it.shader.count > MOST_COMPILED_FOR_FAULTS and it or nil
      function task.input()
        return job:source(index, job:variant_positions(index, variant))
      end
      table.insert(tasks, task)
    end
  end
  local results, taken = runner.run(tasks, options), 0
  for _, it in ipairs(list) do
    local has_failed = false
    for variant = 1, it.shader.count do
      local result = results[taken + variant]
      it.program:supply(variant, result.output, messages_of(result, has_failed))
      has_failed = has_failed or result.problem ~= nil
    end
    taken = taken + it.shader.count
  end
end

return front_end
