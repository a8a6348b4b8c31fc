--- The last things done to a stage's code: the optimiser, and a recipe's own `finish`.
local code = require("luafx.build.code")
local programs = require("luafx.build.programs")

local finish = {}

---@param stage lfx.CompiledStage
---@param log lfx.Log
---@param position integer of a finished variant
---@param message string
local function report(stage, log, position, message)
  local origin = stage.origins[position]
  stage:report_variants(log, stage.program:fault_at(origin, 0, message), { [origin] = true })
end

---@param stage lfx.CompiledStage
---@param recipe lfx.Recipe
---@param log lfx.Log
---@param threads lfx.Threads
---@return boolean
function finish.optimize(stage, recipe, log, threads)
  local options = { jobs = threads.jobs, vulkan = programs.vulkan_of(recipe) }
  local done = 0
  return code.replace(stage, function(codes, positions)
    options.progress = threads.progress
      and function(more)
        threads.progress(done + more, #stage.variants)
      end
    local optimized, problems = require("luafx.core.spirv").optimize(codes, options)
    done = done + #codes
    for i, position in ipairs(positions) do
      if problems[i] then return report(stage, log, position, "the optimiser failed: " .. problems[i]) end
    end
    return optimized
  end)
end

--- What a recipe's `finish` is told beside the code.
---@class lfx.FinishInfo
---@field effect string
---@field stage lfx.StageName
---@field platform string
---@field language string
---@field options table the recipe's
---@field reflection lfx.Reflection

---@param stage lfx.CompiledStage
---@param recipe lfx.Recipe
---@param log lfx.Log
---@return boolean
function finish.by_recipe(stage, recipe, log)
  return code.replace(stage, function(codes, positions)
    for i, position in ipairs(positions) do
      local ran, result, problem = pcall(recipe.finish, codes[i], {
        effect = stage.search.target.name,
        stage = stage.shader.stage,
        platform = recipe.name,
        language = recipe.language,
        options = recipe.options,
        reflection = stage.variants[position].reflection,
      })
      if not ran or problem or (result ~= nil and type(result) ~= "string") then
        problem = not ran and result or problem or "it must return the code as a string"
        return report(stage, log, position, ("the recipe's finish failed: %s"):format(problem))
      end
      codes[i] = result or codes[i]
    end
    return codes
  end)
end

return finish
