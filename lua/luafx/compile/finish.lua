--- The last things done to a stage's code: the optimiser, and a recipe's own `finish`.
local code = require("luafx.build.code")
local space = require("luafx.search.space")
local spirv = require("luafx.core.spirv")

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
---@param threads lfx.Threads
function finish.optimize(stage, threads)
  local options, done = { jobs = threads.jobs }, 0
  options.progress = threads.progress
    and function(more)
      threads.progress(done + more, #stage.variants)
    end
  code.replace(stage, function(codes)
    local optimized = spirv.optimize(codes, options)
    done = done + #codes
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

---@param built lfx.Built
---@param recipe lfx.Recipe
---@param placed { name: lfx.StageName, stage: table }
---@param refuse fun(position: integer, problem: string)
---@return boolean
local function finish_stage(built, recipe, placed, refuse)
  return code.replace(placed.stage, function(codes, positions)
    for i, position in ipairs(positions) do
      local ran, result, problem = pcall(recipe.finish, codes[i], {
        effect = built.name,
        stage = placed.name,
        platform = recipe.name,
        language = recipe.language,
        options = recipe.options,
        reflection = placed.stage.variants[position].reflection,
      })
      if not ran or problem or (result ~= nil and type(result) ~= "string") then
        return refuse(
          position,
          not ran and result or problem or "it must return the code as a string"
        )
      end
      codes[i] = result or codes[i]
    end
    return codes
  end)
end

--- Puts an effect's code through the recipe's `finish`.
---@param built lfx.Built
---@param recipe lfx.Recipe
---@param stages lfx.CompiledStage[]? with the log, to report a failure; they get the new code too
---@param log lfx.Log?
---@return boolean
function finish.by_recipe(built, recipe, stages, log)
  for index, placed in ipairs(space.stages_of(built)) do
    local stage = stages and stages[index]
    local finished = finish_stage(built, recipe, placed, function(position, problem)
      local message = ("the recipe's finish failed: %s"):format(problem)
      if stage and log then report(stage, log, position, message) end
    end)
    if not finished then return false end
    if stage then stage.pieces = placed.stage.pieces end
  end
  return true
end

return finish
