--- What `luafx verify` does. It asks the runtime for every variant of a built bundle, and holds the
--- answer to a fresh build, to the validator, and to a direct compile of the same source.
local build = require("luafx.pipeline")
local code = require("luafx.build.code")
local cross = require("luafx.core.cross")
local effects = require("luafx.pipeline.effects")
local files = require("luafx.core.files")
local programs = require("luafx.compile.programs")
local recipes = require("luafx.project.recipe")
local runtime = require("luafx.core.runtime")
local spirv = require("luafx.core.spirv")
local splices = require("luafx.verify.splices")
local stage_list = require("luafx.util.stages")
local tables = require("luafx.util.tables")
local texts = require("luafx.verify.texts")

local verify = {}

local REBUILD = "if the sources have changed since, run luafx build"

--- Beside an example of each variant, this many assignments of each stage are looked up at random.
local SAMPLES = 256

---@class lfx.Verification of one platform
---@field path string
---@field bundle lfx.Bundle
---@field log lfx.Log
---@field options lfx.BuildOptions
---@field variants integer how many were checked
---@field effects integer

---@param a any
---@param b any
---@return boolean whether `a` has nothing that `b` lacks, or has otherwise
local function agrees(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then return a == b end
  for key, value in pairs(a) do
    if not agrees(value, b[key]) then return false end
  end
  return #a == #b
end

--- Reports once for a stage, however many of its variants have the problem.
---@param v lfx.Verification
---@param stage lfx.CompiledStage
---@param problems table<integer, string> by finished variant
---@param help string?
local function report(v, stage, problems, help)
  local positions, labels = tables.sorted_keys(problems), {}
  if not positions[1] then return end
  for position = 1, #stage.variants do
    labels[position] = position == positions[1] and 1 or 0
  end
  local message = "in '%s', the %s code %s"
  stage.search:report(v.log, {
    file = v.path,
    message = message:format(stage.search.target.name, stage.shader.stage, problems[positions[1]]),
    when = stage.search.job:relabel(stage.diagram, labels),
    variants = #positions,
    of = #stage.variants,
    help = help,
  }, stage.shader)
end

---@param v lfx.Verification
---@param stage lfx.CompiledStage
---@param positions lfx.Positions
---@return lfx.Hit?
---@return string? problem
local function look_up(v, stage, positions)
  local search, shader = stage.search, stage.shader
  local values = search:values(positions)
  local hit, problem =
    v.bundle:lookup(search.target.name, shader.stage, values, shader.technique, shader.pass)
  return hit, problem and "is missing: " .. problem
end

--- An allowed assignment of a finished variant.
---@param stage lfx.CompiledStage
---@param position integer
---@return lfx.Positions
local function example_of(stage, position)
  local search = stage.search
  if stage.diagram == stage.shader.diagram then
    return search:variant_positions(stage.shader, position)
  end
  local labels = {}
  for each = 1, #stage.variants do
    labels[each] = each == position and 1 or 0
  end
  return search:example_positions(search.job:relabel(stage.diagram, labels))
end

--- Holds modules to the validator and, if they are as linked, to a direct compile.
---@param v lfx.Verification
---@param order lfx.Order
---@param stage lfx.CompiledStage
---@param code_of fun(position: integer): string?
---@param is_as_linked boolean
local function judge_modules(v, order, stage, code_of, is_as_linked)
  local problems, count = {}, #stage.variants
  local options = { jobs = v.options.jobs, vulkan = programs.vulkan_of(order.recipe, stage:pass()) }
  for first = 1, count, code.BATCH do
    local positions, origins, codes = {}, {}, {}
    for position = first, math.min(first + code.BATCH - 1, count) do
      local module = code_of(position)
      if module then
        table.insert(positions, position)
        origins[#positions], codes[#positions] = stage.origins[position], module
      end
    end
    if v.options.progress then v.options.progress(first, count) end
    for i, difference in
      pairs(is_as_linked and stage.program:compare(origins, codes, options) or {})
    do
      problems[positions[i]] = "is not that of a direct compile: " .. difference
    end
    for i, problem in pairs(spirv.validate(codes, options)) do
      -- On the way to text, a module may use what OpenGL has and Vulkan lacks.
      local interface = stage.described.interfaces[stage.described.interface_of[origins[i]]]
      local is_for_gl = interface.unusual or problem:find("layout rules")
      if order.recipe.language == "spirv" or not is_for_gl then
        problems[positions[i]] = "is not valid: " .. problem
      end
    end
  end
  report(v, stage, problems, REBUILD)
end

---@param v lfx.Verification
---@param recipe lfx.Recipe
---@param stage lfx.CompiledStage
local function judge_texts(v, recipe, stage)
  local search, shader, problems = stage.search, stage.shader, {}
  for position = 1, #stage.variants do
    local positions = example_of(stage, position)
    local hit = look_up(v, stage, positions)
    local vertex = shader.stage == "fragment"
      and stage_list.after(stage:pass(), "vertex") == "fragment"
      and v.bundle:lookup(
        search.target.name,
        "vertex",
        search:values(positions),
        shader.technique,
        shader.pass
      )
    problems[position] = hit and texts.problem(recipe, shader.stage, hit)
      or hit and vertex and texts.link_problem(recipe, vertex.code, hit.code)
      or nil
  end
  report(v, stage, problems, REBUILD)
end

--- Has glslang compile the bundle's text. luafx holds no compiler for the other languages.
---@param v lfx.Verification
---@param stage lfx.CompiledStage
local function judge_glsl(v, stage)
  local problems, count = {}, #stage.variants
  for first = 1, count, code.BATCH do
    local positions, codes = {}, {}
    for position = first, math.min(first + code.BATCH - 1, count) do
      local hit = look_up(v, stage, example_of(stage, position))
      if hit then
        table.insert(positions, position)
        table.insert(codes, hit.code)
      end
    end
    local found = cross.check_glsl(stage.shader.stage, codes, { jobs = v.options.jobs })
    for i, problem in ipairs(found) do
      problems[positions[i]] = problem ~= "" and "is not valid: " .. problem:match("[^\n]*") or nil
    end
  end
  report(v, stage, problems)
end

---@param v lfx.Verification
---@param stage lfx.CompiledStage
---@param translate_whole fun(take: lfx.TakeTexts)
local function judge_splices(v, stage, translate_whole)
  local problems = {}
  translate_whole(function(batch, wholes)
    for i, position in ipairs(batch) do
      local spliced = code.join(stage.variants[position], stage.pieces)
      local difference = splices.difference(spliced, wholes[i].code or "")
      problems[position] = difference and "is not that of a whole translation: " .. difference
    end
  end)
  report(v, stage, problems, "build with --no-share")
end

---@param v lfx.Verification
---@param stage lfx.CompiledStage
local function compare_with_fresh(v, stage)
  local job, problems, checked = stage.search.job, {}, {}
  local function check(positions)
    local position = job:at(stage.diagram, positions)
    local hit, problem = look_up(v, stage, positions)
    local fresh = stage.variants[position]
    if not hit then
      problems[position] = problem
    elseif hit.hash ~= fresh.hash or hit.code ~= code.join(fresh, stage.pieces) then
      problems[position] = "is not what the sources give now"
    elseif
      checked[hit.reflection] ~= fresh.reflection and not agrees(hit.reflection, fresh.reflection)
    then
      problems[position] = "has other reflection than the sources give now"
    else
      checked[hit.reflection] = fresh.reflection
    end
  end
  for position = 1, #stage.variants do
    check(example_of(stage, position))
  end
  for seed = 1, math.min(SAMPLES, stage.search.combinations - 1) do
    check(job:sample(stage.shader.allowed, seed))
  end
  report(v, stage, problems, REBUILD)
end

---@param v lfx.Verification
---@param order lfx.Order
---@param stages lfx.CompiledStage[]
local function compare_states(v, order, stages)
  local search = stages[1].search
  for t, passes in ipairs(search.states) do
    for p, choice in ipairs(passes) do
      for seed = 1, math.min(SAMPLES, search.combinations) do
        local positions = search.job:sample(search.allowed, seed)
        local states = v.bundle:states(order.target.name, search:values(positions), t, p)
        if
          states and not agrees(states, choice.values[search.job:at(choice.diagram, positions)])
        then
          local message = "the render states of '%s' are not what the effect gives now"
          return v.log:error({ file = v.path }, message:format(order.target.name), REBUILD)
        end
      end
    end
  end
end

---@param v lfx.Verification
---@param recipe lfx.Recipe
---@return boolean whether the bundle holds the linker's SPIR-V, with nothing done to it after
local function is_as_linked(v, recipe)
  return not (recipes.is_translated(recipe) or recipe.finish or v.bundle:is_optimized())
end

---@param v lfx.Verification
---@param orders lfx.Order[]
---@param slots table
local function verify_effects(v, orders, slots)
  local options = tables.merged(v.options, { slots = slots, optimize = v.bundle:is_optimized() })
  options.progress = nil
  function options.on_linked(order, stages)
    for _, stage in ipairs(not is_as_linked(v, order.recipe) and stages or {}) do
      judge_modules(v, order, stage, function(position)
        return code.join(stage.variants[position], stage.pieces)
      end, true)
    end
  end
  function options.on_spliced(stage, translate)
    judge_splices(v, stage, translate)
  end
  function options.on_finished(order, stages)
    local recipe = order.recipe
    for _, stage in ipairs(stages) do
      local errors = v.log.errors
      if recipe.language == "spirv" and not recipe.finish then
        judge_modules(v, order, stage, function(position)
          local hit = look_up(v, stage, example_of(stage, position))
          return hit and hit.code
        end, is_as_linked(v, recipe))
      elseif (recipe.language == "glsl" or recipe.language == "essl") and not recipe.finish then
        judge_glsl(v, stage)
      end
      if recipe.language ~= "spirv" and not recipe.finish then judge_texts(v, recipe, stage) end
      if v.log.errors == errors then compare_with_fresh(v, stage) end
      v.variants = v.variants + #stage.variants
    end
    compare_states(v, order, stages)
    v.effects = v.effects + 1
  end
  options.share = v.bundle:is_shared()
  effects.build(orders, v.log, options)
end

---@param plan lfx.BuildPlan
---@param recipe lfx.Recipe
---@param options lfx.BuildOptions
---@param log lfx.Log
---@return lfx.Verification?
local function verify_platform(plan, recipe, options, log)
  local path = ("%s/%s.fxb"):format(plan.output, recipe.name)
  local bytes, problem = files.read_bytes(path)
  if not bytes then
    local help = recipe.write and "this recipe has its own write, and only bundles can be verified"
    return log:error(
      { file = path },
      "cannot read the bundle: " .. problem,
      help or "run luafx build first"
    )
  end
  local bundle, reason = runtime.open(bytes)
  if not bundle then return log:error({ file = path }, assert(reason)) end

  local orders, stored = {}, {}
  for _, name in ipairs(bundle:effects()) do
    stored[name] = true
  end
  for _, order in ipairs(plan.orders) do
    if order.recipe == recipe and not stored[order.target.name] then
      log:error(
        { file = path },
        ("the bundle lacks the effect '%s'"):format(order.target.name),
        REBUILD
      )
    elseif order.recipe == recipe then
      stored[order.target.name] = nil
      table.insert(orders, order)
    end
  end
  for _, target in ipairs(plan.extras[recipe.name].forwarding) do
    stored[target.name] = nil
  end
  for name in tables.sorted(log:failed() and {} or stored) do
    log:error(
      { file = path },
      ("the bundle has an effect '%s' that the sources lack"):format(name),
      REBUILD
    )
  end
  local v =
    { path = path, bundle = bundle, log = log, options = options, variants = 0, effects = 0 }
  verify_effects(v, orders, plan.project.slots)
  return v
end

---@param options lfx.BuildOptions
---@param log lfx.Log
---@return lfx.Verification[] those of the bundles in which nothing is wrong
---@return string[] skipped the platforms that write no bundle; if all are such, that is an error
function verify.run(options, log)
  local plan, passed, skipped = build.plan(options, log), {}, {}
  if not plan or log:failed() then return passed, skipped end
  local wanted = {}
  for _, recipe in ipairs(plan.recipes) do
    if recipe.write and not files.kind(("%s/%s.fxb"):format(plan.output, recipe.name)) then
      table.insert(skipped, recipe.name)
    else
      table.insert(wanted, recipe)
    end
  end
  if not wanted[1] then
    wanted, skipped = plan.recipes, {}
  end
  for _, recipe in ipairs(wanted) do
    local own_log = log:about({ platform = recipe.name })
    local v = verify_platform(plan, recipe, options, own_log)
    passed[#passed + 1] = not own_log:failed() and v or nil
  end
  return passed, skipped
end

return verify
