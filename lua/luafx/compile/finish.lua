--- The last things done to a stage's code: the optimiser, and a recipe's own `finish`.
local code = require("luafx.build.code")
local messages = require("luafx.vendor.messages")
local runner = require("luafx.vendor.runner")
local space = require("luafx.search.space")
local spirv = require("luafx.core.spirv")
local splice = require("luafx.core.splice")
local tables = require("luafx.util.tables")
local vendor = require("luafx.vendor")

local finish = {}

--- After its first few, a compiler's errors are mostly about those.
local MOST_MESSAGES = 5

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

--- Why an effect was not finished.
---@class lfx.Refusal
---@field stage integer among the effect's
---@field position integer of the variant
---@field result lfx.CompilerResult

--- Calls a `finish` that is a function of the recipe's own.
---@param order lfx.Order
---@return lfx.Refusal?
function finish.by_function(order)
  local recipe, refusal = order.recipe, nil
  for index, placed in ipairs(space.stages_of(order.built)) do
    code.replace(placed.stage, function(codes, positions)
      for i, position in ipairs(positions) do
        local ran, result, problem = pcall(recipe.finish, codes[i], {
          effect = order.built.name,
          stage = placed.name,
          platform = recipe.name,
          language = recipe.language,
          options = recipe.options,
          reflection = placed.stage.variants[position].reflection,
        })
        if not ran or problem or (result ~= nil and type(result) ~= "string") then
          problem = not ran and result or problem or "it must return the code as a string"
          refusal = { stage = index, position = position }
          refusal.result = { problem = tostring(problem), said = "" }
          return nil
        end
        codes[i] = result or codes[i]
      end
      return codes
    end)
    if refusal then return refusal end
  end
end

--- What a compiler is given. An edit to other variants renumbers and reorders a variant's code, but
--- leaves this form, and so its cached result, as it was.
---@param stage { variants: lfx.Variant[], pieces: string[] }
---@param position integer
---@param is_text boolean
---@return string
local function input_of(stage, position, is_text)
  local joined = code.join(stage.variants[position], stage.pieces)
  return (is_text and splice or spirv).canonical(joined)
end

---@param order lfx.Order
---@param placed { name: lfx.StageName, stage: table }
---@param tasks lfx.CompilerTask[] added to
---@return table<integer, integer> by a distinct variant's position, its task
local function add_tasks(order, placed, tasks)
  local recipe, stage, task_of = order.recipe, placed.stage, {}
  local info = { stage = placed.name, language = recipe.language, options = recipe.options }
  local common = vendor.task(assert(vendor.compiler_of(recipe.finish)), info)
  common.group, common.salt = stage, recipe.finish_version
  for _, position in ipairs((code.distinct(stage))) do
    local function input()
      return input_of(stage, position, recipe.language ~= "spirv")
    end
    table.insert(tasks, tables.merged(common, { input = input }))
    task_of[position] = #tasks
  end
  return task_of
end

--- Has the compilers of luafx.vendor finish all the orders' variants in one run, so that even small
--- effects keep every core busy.
---@param orders lfx.Order[]
---@param options lfx.RunnerOptions
---@return table<lfx.Order, lfx.Refusal>
function finish.by_compilers(orders, options)
  local tasks, stages, refusals = {}, {}, {}
  for _, order in ipairs(orders) do
    for index, placed in ipairs(space.stages_of(order.built)) do
      local task_of = add_tasks(order, placed, tasks)
      table.insert(stages, { order = order, index = index, stage = placed.stage, tasks = task_of })
    end
  end
  local results = runner.run(tasks, options)
  for _, it in ipairs(stages) do
    for position, task in tables.sorted(it.tasks) do
      if results[task].problem and not refusals[it.order] then
        refusals[it.order] = { stage = it.index, position = position, result = results[task] }
      end
    end
  end
  for _, it in ipairs(stages) do
    code.replace(it.stage, function(codes, positions)
      for i, position in ipairs(positions) do
        codes[i] = results[it.tasks[position]].output
      end
      return not refusals[it.order] and codes or nil
    end)
  end
  return refusals
end

--- Puts one effect's code through the recipe's `finish`, with no cache.
---@param order lfx.Order
---@param threads lfx.Threads
---@return lfx.Refusal?
function finish.by_recipe(order, threads)
  if not vendor.compiler_of(order.recipe.finish) then return finish.by_function(order) end
  return finish.by_compilers({ order }, { jobs = threads.jobs })[order]
end

--- Logs a refusal at the source's lines, where the compiler has named any, and else at `main`.
---@param refusal lfx.Refusal
---@param stage lfx.CompiledStage
---@param log lfx.Log
function finish.report(refusal, stage, log)
  local result, origin, errors = refusal.result, stage.origins[refusal.position], {}
  for _, message in ipairs(stage.place_messages and messages.parse(result.said) or {}) do
    if message.severity == "error" and #errors < MOST_MESSAGES then
      message.text = ("%s: %s"):format(result.problem, message.text)
      table.insert(errors, message)
    end
  end
  local position = refusal.position
  local faults = errors[1]
    and stage.place_messages(position, input_of(stage, position, true), errors)
  if not faults then
    local message = "the recipe's finish failed: " .. runner.explain(result)
    faults =
      { tables.merged(stage.program:fault_at(origin, "main", message), { help = result.help }) }
  end
  -- Later variants were not tried, so this one is an example and there is no count.
  local labels = {}
  for variant = 1, stage.shader.count do
    labels[variant] = variant == origin and 1 or 0
  end
  for _, fault in ipairs(faults) do
    fault.when = stage.search.job:relabel(stage.shader.diagram, labels)
    stage.search:report(log, fault)
  end
end

return finish
