--- Takes targets through every step, up to the lfx.Built that a recipe writes.
local Stage = require("luafx.build.stage")
local agreement = require("luafx.build.agreement")
local finish = require("luafx.build.finish")
local link = require("luafx.build.link")
local programs = require("luafx.build.programs")
local recipes = require("luafx.recipe")
local searches = require("luafx.search")
local slots = require("luafx.build.slots")
local tables = require("luafx.tables")

local effects = {}

--- Enough to keep the cores busy, and few enough that memory does not grow with the project.
local TARGETS_A_BATCH = 48

---@class lfx.Order one effect to build for one platform
---@field target lfx.Target
---@field recipe lfx.Recipe
---@field built lfx.Built? filled in unless it fails
---@field counts lfx.EffectCounts?

---@class lfx.EffectCounts
---@field combinations number
---@field stages { stage: lfx.StageName, technique: integer, pass: integer, variants: integer, direct: table<string, integer> }[]

---@class lfx.EffectOptions: lfx.BuildOptions
---@field slots table? the project's
---@field on_linked fun(order: lfx.Order, stages: lfx.CompiledStage[])? sees the stages as SPIR-V
---@field on_finished fun(order: lfx.Order, stages: lfx.CompiledStage[])?

---@param stage lfx.CompiledStage
---@param recipe lfx.Recipe
---@param log lfx.Log
local function check_uniforms(stage, recipe, log)
  local limits, loose = recipe.limits, nil
  local stage_limit = limits[stage.shader.stage .. "_uniform_bytes"] or limits.uniform_bytes
  for number, resource in ipairs(stage.described.resources) do
    local limit = not resource.is_loose and limits.block_bytes or stage_limit
    loose = resource.is_loose and number or loose
    if limit and resource.kind == "uniform_block" and resource.field.size > limit then
      local message = "the block '%s' passes %d bytes, which is all that %s guarantees"
      stage:report(log, {
        name = resource.name,
        when = stage:having(number),
        warning = "uniform-storage",
        message = message:format(resource.name, limit, recipe.name),
      })
    end
  end
  for number, resource in ipairs(loose and stage.described.resources or {}) do
    if resource.name == "Globals" and not resource.is_loose then
      stage:report(log, {
        name = resource.name,
        when = stage:having(number),
        message = "'Globals' is the name that this shader's loose uniforms go by",
        help = "rename the block, or move the loose uniforms into it",
      })
    end
  end
end

--- The stages whose slots and names are settled together.
---@param stages lfx.CompiledStage[]
---@param recipe lfx.Recipe
---@return lfx.CompiledStage[][]
local function groups_of(stages, recipe)
  if not recipe.separate_stages then return { stages } end
  local groups = {}
  for i, stage in ipairs(stages) do
    groups[i] = { stage }
  end
  return groups
end

---@param order lfx.Order
---@param stages lfx.CompiledStage[]
---@param log lfx.Log
---@param options lfx.EffectOptions
local function finish_code(order, stages, log, options)
  local recipe = order.recipe
  local optimize, is_translated = options.optimize or recipe.optimize, recipes.is_translated(recipe)
  for _, group in ipairs(is_translated and groups_of(stages, recipe) or {}) do
    require("luafx.build.text").translate(group, recipe, log, options)
  end
  for _, stage in ipairs(stages) do
    if optimize and not is_translated and not log:failed() then
      finish.optimize(stage, recipe, log, options)
    end
    if recipe.finish and not log:failed() then finish.by_recipe(stage, recipe, log) end
  end
end

---@param order lfx.Order
---@param search lfx.Search
---@param stages lfx.CompiledStage[]
---@param log lfx.Log
---@param options lfx.EffectOptions
local function complete(order, search, stages, log, options)
  for _, pass in ipairs(Stage.by_pass(stages)) do
    if pass.vertex and pass.fragment then agreement.check(pass.vertex, pass.fragment, log) end
  end
  local layouts = {}
  for _, group in ipairs(groups_of(stages, order.recipe)) do
    layouts = tables.merged(layouts, slots.assign(group, order.recipe, options.slots or {}, log))
  end
  for _, stage in ipairs(stages) do
    check_uniforms(stage, order.recipe, log)
  end
  if search.failed then return end
  local stage_of = {}
  for _, stage in ipairs(stages) do
    link.stage(stage, layouts[stage], options)
    stage_of[stage.shader] = stage
  end
  if options.on_linked then options.on_linked(order, stages) end
  finish_code(order, stages, log, options)
  if log:failed() then return end

  order.built = search:tables(function(shader)
    return stage_of[shader].variants, stage_of[shader].pieces, stage_of[shader].diagram
  end)
  order.counts = { combinations = search.combinations, stages = {} }
  for i, stage in ipairs(stages) do
    local shader = stage.shader
    order.counts.stages[i] = {
      stage = shader.stage,
      technique = shader.technique,
      pass = shader.pass,
      variants = shader.count,
      direct = stage.described.direct,
    }
  end
  if options.on_finished then options.on_finished(order, stages) end
end

---@param orders lfx.Order[]
---@param log lfx.Log
---@param options lfx.EffectOptions
---@return integer compilations
local function build_batch(orders, log, options)
  local targets = {}
  for i, order in ipairs(orders) do
    targets[i] = order.target
  end
  local found = searches.run(targets, log, { jobs = options.jobs })
  local batch <close> = programs.new()
  for i, search in ipairs(found) do
    for _, shader in ipairs(search.shaders) do
      batch:add(search, shader, programs.options_for(search, shader, orders[i].recipe, options))
    end
  end
  local compilations = batch:compile(options)
  for i, search in ipairs(found) do
    local own_log = log:about({ effect = search.target.name, platform = search.target.platform })
    local stages = batch:stages_of(search, own_log)
    if stages[1] then complete(orders[i], search, stages, own_log, options) end
  end
  for _, search in ipairs(found) do
    local _ <close> = search.job
  end
  return compilations
end

--- Fills in each order that has no errors.
---@param orders lfx.Order[] those of one effect side by side, so that they can share their SPIR-V
---@param log lfx.Log
---@param options lfx.EffectOptions
---@return integer compilations
function effects.build(orders, log, options)
  if not orders[1] then return 0 end
  local _ <close> = options.jobs ~= 1 and programs.warm_up(orders[1].target, orders[1].recipe) or nil
  local compilations, batch, done = 0, {}, 0
  for i, order in ipairs(orders) do
    table.insert(batch, order)
    local following = orders[i + 1]
    if not following or (#batch >= TARGETS_A_BATCH and following.target.name ~= order.target.name) then
      -- Progress is counted in targets, of which a batch is a known share.
      local progress = options.progress
        and function(part, whole)
          options.progress(done + #batch * part / math.max(whole, 1), #orders)
        end
      compilations = compilations + build_batch(batch, log, tables.merged(options, { progress = progress }))
      batch, done = {}, i
    end
  end
  return compilations
end

return effects
