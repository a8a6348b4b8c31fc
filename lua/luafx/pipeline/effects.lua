--- Takes targets through every step, up to the lfx.Built that a recipe writes.
local Stage = require("luafx.compile.stage")
local agreement = require("luafx.compile.agreement")
local conventions = require("luafx.compile.conventions")
local cross_text = require("luafx.cross.text")
local finish = require("luafx.compile.finish")
local guarantees = require("luafx.compile.guarantees")
local initialisers = require("luafx.compile.initialisers")
local link = require("luafx.compile.link")
local logs = require("luafx.log")
local programs = require("luafx.compile.programs")
local recipes = require("luafx.project.recipe")
local searches = require("luafx.search")
local slots = require("luafx.slots")
local space = require("luafx.search.space")
local stage_list = require("luafx.util.stages")
local tables = require("luafx.util.tables")
local validity = require("luafx.compile.validity")
local vendor = require("luafx.vendor")

local effects = {}

--- Enough to keep the cores busy, and few enough that memory does not grow with the project.
local TARGETS_A_BATCH = 48

---@class lfx.Order one effect to build for one platform
---@field target lfx.Target
---@field recipe lfx.Recipe
---@field built lfx.Built? filled in unless it fails
---@field retarget lfx.Retarget?
---@field has_skipped boolean? its target has lost requests that did not build
---@field refusal lfx.Refusal? it is being built again only to say where that fault is
---@field counts lfx.EffectCounts?
---@field inputs lfx.Answers? what its search read, if the cache has a record of it

---@class lfx.EffectCounts
---@field combinations number
---@field lights integer? the promise, if it is not 0
---@field stages lfx.StageCounts[]

---@class lfx.StageCounts
---@field stage lfx.StageName
---@field technique integer
---@field pass integer
---@field variants integer
---@field direct table<string, integer>
---@field translated_whole integer?
---@field translations integer? in this build
---@field blame lfx.Blame? if it was compiled in this build

---@class lfx.EffectOptions: lfx.BuildOptions
---@field slots table? the project's
---@field cached lfx.OrderCache?
---@field count_all boolean? as in lfx.SearchOptions
---@field on_linked fun(order: lfx.Order, stages: lfx.CompiledStage[])? sees the stages as SPIR-V
---@field on_spliced fun(stage: lfx.CompiledStage, translate_whole: fun(take: lfx.TakeTexts))?
---@field on_finished fun(order: lfx.Order, stages: lfx.CompiledStage[])?

---@param stage lfx.CompiledStage
---@param log lfx.Log
local function check_name_of_globals(stage, log)
  local loose = false
  for _, resource in ipairs(stage.described.resources) do
    loose = loose or resource.is_loose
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
  for _, stage in ipairs(recipe.language == "spirv" and stages or {}) do
    validity.check(stage, recipe, log, options.jobs)
  end
  -- OpenGL links by name, so there even separate stages must be held to each other.
  local is_gl = recipe.language == "glsl" or recipe.language == "essl"
  local groups = is_gl and { stages } or groups_of(stages, recipe)
  for _, group in ipairs(is_translated and groups or {}) do
    cross_text.translate(group, recipe, log, options)
  end
  for _, stage in ipairs(stages) do
    if optimize and not is_translated and not log:failed() then finish.optimize(stage, options) end
  end
end

---@param order lfx.Order
---@param search lfx.Search
---@param stages lfx.CompiledStage[]
---@param log lfx.Log
---@param options lfx.EffectOptions
---@return lfx.StageCode[]?
local function code_of(order, search, stages, log, options)
  for _, pass in ipairs(Stage.by_pass(stages)) do
    local chain = stage_list.chain(pass)
    for position, name in ipairs(chain) do
      local earlier = pass[chain[position - 1]]
      if earlier then agreement.check(earlier, pass[name], log) end
    end
    for _, name in ipairs(chain) do
      initialisers.check(pass[name], pass, log)
    end
  end
  for _, stage in ipairs(stages) do
    check_name_of_globals(stage, log)
    conventions.check_locations(stage, order.recipe, log)
  end
  -- Code that only needs too much is still translated, to show what else the platform lacks.
  local layouts, can_link = {}, not search.failed
  for _, group in ipairs(groups_of(stages, order.recipe)) do
    local own, is_complete = slots.assign(group, order.recipe, options.slots or {}, log)
    layouts, can_link = tables.merged(layouts, own), can_link and is_complete
  end
  for _, stage in ipairs(stages) do
    guarantees.check(stage, order.recipe, log)
  end
  if not can_link then return end
  for _, stage in ipairs(stages) do
    link.stage(stage, layouts[stage], options)
    guarantees.check_shared_memory(stage, order.recipe, log)
  end
  if options.on_linked and not log:failed() then options.on_linked(order, stages) end
  finish_code(order, stages, log, options)
  if log:failed() then return end
  local codes = {}
  for i, stage in ipairs(stages) do
    codes[i] = { variants = stage.variants, pieces = stage.pieces, diagram = stage.diagram }
    codes[i].direct, codes[i].translated_whole = stage.described.direct, stage.translated_whole
    codes[i].translations, codes[i].blame = stage.translations, stage:blame()
    local loose_read = stage.program:loose_read()
    for position, variant in ipairs(stage.variants) do
      local names = loose_read[stage.origins[position]]
      variant.loose_read = names ~= " " and names or nil
    end
  end
  return codes
end

--- All that a cached order and a compiled one have in common belongs here.
---@param order lfx.Order
---@param search lfx.Search
---@param codes lfx.StageCode[]
local function fill_in(order, search, codes)
  local code_of_shader = {}
  order.counts = { combinations = search.combinations, stages = {} }
  for i, shader in ipairs(search.shaders) do
    code_of_shader[shader] = codes[i]
    order.counts.stages[i] = {
      stage = shader.stage,
      technique = shader.technique,
      pass = shader.pass,
      variants = shader.count,
      direct = codes[i].direct,
      translated_whole = codes[i].translated_whole,
      translations = codes[i].translations,
      blame = codes[i].blame,
    }
  end
  order.built = search:tables(function(shader)
    local own = code_of_shader[shader]
    return own.variants, own.pieces, own.diagram
  end)
end

--- Usually all orders are finished together at the end, when their compiled stages are gone.
---@param options lfx.EffectOptions
---@return boolean
local function finishes_at_once(options)
  return options.on_finished ~= nil and not options.cached
end

--- An order between its search and its end.
---@class lfx.Work
---@field order lfx.Order
---@field search lfx.Search
---@field warnings lfx.Diagnostic[] the search's
---@field cached lfx.OrderCache?

---@param work lfx.Work
---@param log lfx.Log
---@return boolean done
local function take_from_cache(work, log)
  local order, search, cached = work.order, work.search, work.cached
  if not cached then return false end
  local codes, warnings = cached:find_code(order, search)
  if not (codes and warnings) then return false end
  fill_in(order, search, codes)
  for _, warning in ipairs(warnings) do
    log:add(warning)
  end
  cached:keep_record(order, search, codes, tables.joined(work.warnings, warnings))
  return true
end

---@param work lfx.Work
---@param batch lfx.Programs
---@param parent_log lfx.Log
---@param options lfx.EffectOptions
local function complete(work, batch, parent_log, options)
  local order, search, cached, warnings = work.order, work.search, work.cached, {}
  local about = { effect = search.target.name, platform = search.target.platform }
  local log = parent_log:overheard(warnings):about(about)
  local stages = batch:stages_of(search, log)
  local codes = stages[1] and code_of(order, search, stages, log, options)
  if not codes then return end
  fill_in(order, search, codes)
  if cached then
    cached:keep_code(order, search, codes, warnings)
    cached:keep_record(order, search, codes, tables.joined(work.warnings, warnings))
  end
  local is_finished_now = order.recipe.finish and finishes_at_once(options)
  local refusal = order.refusal or is_finished_now and finish.by_recipe(order, options)
  if refusal then
    order.built, order.counts = nil, nil
    return finish.report(refusal, stages[refusal.stage], log)
  end
  for index, placed in ipairs(is_finished_now and space.stages_of(order.built) or {}) do
    stages[index].pieces = placed.stage.pieces
  end
  if options.on_finished then options.on_finished(order, stages) end
end

---@param orders lfx.Order[]
---@param log lfx.Log
---@param options lfx.EffectOptions
---@return lfx.Work[]
local function search_all(orders, log, options)
  local targets, heard, works = {}, {}, {}
  for i, order in ipairs(orders) do
    targets[i] = order.target
  end
  local search_options = { jobs = options.jobs, count_all = options.count_all }
  for i, search in ipairs(searches.run(targets, log:overheard(heard), search_options)) do
    local work = { order = orders[i], search = search, warnings = {} }
    if options.cached and not search.failed and options.cached:serves(orders[i]) then
      work.cached = options.cached
    end
    for _, d in ipairs(heard) do
      local is_own = d.effect == search.target.name and d.platform == search.target.platform
      if is_own then table.insert(work.warnings, d) end
    end
    works[i] = work
  end
  return works
end

---@param orders lfx.Order[]
---@param log lfx.Log
---@param options lfx.EffectOptions
---@return integer compilations
local function build_batch(orders, log, options)
  local works, left = search_all(orders, log, options), {}
  local batch <close> = programs.new()
  for _, work in ipairs(works) do
    local search, recipe = work.search, work.order.recipe
    if not take_from_cache(work, log) then
      table.insert(left, work)
      for _, shader in ipairs(search.shaders) do
        batch:add(search, shader, programs.options_for(search, shader, recipe, options))
      end
    end
  end
  local compilations = batch:compile(options, options.cached and options.cached.cache)
  for _, work in ipairs(left) do
    complete(work, batch, log, options)
  end
  for _, work in ipairs(works) do
    local _ <close> = work.search.job
  end
  return compilations
end

--- A log whose diagnostics go on to `log` when it is closed, in the order of the orders. What is
--- said, and which effect a shared fault is reported in, then does not depend on what was cached.
---@param orders lfx.Order[]
---@param log lfx.Log
---@return lfx.Log
---@return table closer
---@return lfx.Diagnostic[] heard
local function ordering_log(orders, log)
  local heard = {}
  local function pass_on()
    local own, others = {}, {}
    for _, order in ipairs(orders) do
      own[order.target.name .. "\0" .. order.target.platform] = {}
    end
    for _, d in ipairs(heard) do
      table.insert(own[(d.effect or "") .. "\0" .. (d.platform or "")] or others, d)
    end
    for _, order in ipairs(orders) do
      for _, d in ipairs(own[order.target.name .. "\0" .. order.target.platform]) do
        log:add(d)
      end
    end
    for _, d in ipairs(others) do
      log:add(d)
    end
  end
  return logs.new():overheard(heard), setmetatable({}, { __close = pass_on }), heard
end

---@param orders lfx.Order[]
---@param log lfx.Log
---@param options lfx.EffectOptions
---@return integer compilations
local function build_in_batches(orders, log, options)
  if not orders[1] then return 0 end
  local _ <close> = options.jobs ~= 1 and programs.warm_up(orders[1].target, orders[1].recipe)
    or nil
  local compilations, batch, done = 0, {}, 0
  for i, order in ipairs(orders) do
    table.insert(batch, order)
    local following = orders[i + 1]
    if
      not following or (#batch >= TARGETS_A_BATCH and following.target.name ~= order.target.name)
    then
      -- Progress is counted in targets, of which a batch is a known share.
      local progress = options.progress
        and function(part, whole)
          options.progress(done + #batch * part / math.max(whole, 1), #orders)
        end
      compilations = compilations
        + build_batch(batch, log, tables.merged(options, { progress = progress }))
      batch, done = {}, i
    end
  end
  return compilations
end

--- A game may log any number, such as a count of 0 for an array, and one such line must not stop
--- the build. If such requests caused all of an order's errors, this takes them out of its target,
--- and its diagnostics out of `heard`.
---@param order lfx.Order
---@param heard lfx.Diagnostic[]
---@param log lfx.Log
---@return boolean is_worth_building_again
local function skip_faulty_requests(order, heard, log)
  local target, faults, others = order.target, {}, {}
  for _, d in ipairs(heard) do
    local is_own = d.effect == target.name and d.platform == target.platform
    if is_own and d.severity == "error" and not d.requests then return false end
    for _, request in ipairs(is_own and d.requests or {}) do
      faults[request] = faults[request] or d
    end
    others[#others + 1] = (not is_own or d.name == "usage") and d or nil
  end
  if not next(faults) then return false end
  table.move(others, 1, #heard, 1, heard)
  local about = log:about({ effect = target.name, platform = target.platform })
  local smaller, retarget = order.retarget(faults, about)
  if not smaller then return false end
  -- The plan's other lists have this very table.
  smaller.fallback, order.retarget, order.has_skipped = target.fallback, retarget, true
  for field in pairs(tables.merged(target, smaller)) do
    target[field] = smaller[field]
  end
  return true
end

--- A `finish` may keep state, so it meets the effects in a clean build's order.
---@param orders lfx.Order[]
---@param log lfx.Log
---@param options lfx.EffectOptions
---@return integer compilations
local function finish_all(orders, log, options)
  local cached, outside, refusals = options.cached, {}, {}
  for _, order in ipairs(orders) do
    if order.built and vendor.compiler_of(order.recipe.finish) then
      -- Compilers may take minutes, for which no error that is known already should wait.
      outside[#outside + 1] = not log:failed() and order or nil
    elseif order.built and order.recipe.finish then
      refusals[order] = cached and cached:finish(order) or not cached and finish.by_function(order)
    end
  end
  local threads = { jobs = options.jobs, progress = options.progress }
  local refused = cached and cached:finish_by_compilers(outside, threads)
    or finish.by_compilers(outside, threads)
  local compilations, again = 0, tables.merged(options)
  again.cached, again.progress, again.on_linked, again.on_spliced = nil, nil, nil, nil
  for _, order in ipairs(orders) do
    order.refusal = refusals[order] or refused[order]
    if order.refusal then
      order.built, order.counts = nil, nil -- only a compiled stage can say where the fault is
      local is_news = not order.refusal.result.is_skipped
      compilations = compilations + (is_news and build_batch({ order }, log, again) or 0)
    end
  end
  return compilations
end

--- Fills in each order that has no errors.
---@param all lfx.Order[] those of one effect side by side, so that they can share their SPIR-V
---@param parent_log lfx.Log
---@param options lfx.EffectOptions
---@return integer compilations
function effects.build(all, parent_log, options)
  local log, _ <close>, heard = ordering_log(all, parent_log)
  local orders, cached = {}, options.cached
  for _, order in ipairs(all) do
    if not (cached and cached:serves(order) and cached:recall(order, log)) then
      table.insert(orders, order)
    end
  end
  local compilations = build_in_batches(orders, log, options)
  for _, order in ipairs(orders) do
    while order.retarget and not order.built and skip_faulty_requests(order, heard, log) do
      compilations = compilations + build_batch({ order }, log, options)
    end
  end
  return compilations + (finishes_at_once(options) and 0 or finish_all(all, log, options))
end

return effects
