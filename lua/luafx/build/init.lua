--- What `luafx build` does: from a path to the files that each platform's recipe writes.
local budget = require("luafx.build.budget")
local effects = require("luafx.build.effects")
local files = require("luafx.core.files")
local system = require("luafx.core.system")
local tables = require("luafx.tables")

local build = {}

---@class lfx.BuildOptions: lfx.Threads
---@field path string? a project's folder or one effect file; by default this folder
---@field platforms string[]? by default the project's
---@field output string?
---@field optimize boolean?
---@field share boolean? false compiles every variant directly

---@class lfx.BuildPlan
---@field project lfx.Project
---@field recipes lfx.Recipe[]
---@field orders lfx.Order[] by effect, then by platform
---@field output string

---@class lfx.Output
---@field path string
---@field bytes integer
---@field changed boolean

---@class lfx.BuildResult
---@field compilations integer how often glslang ran
---@field seconds number
---@field platforms { name: string, effects: table<string, lfx.EffectCounts>, outputs: lfx.Output[] }[]

--- Reads the project, its recipes and its effects. Faulty effects are left out.
---@param options lfx.BuildOptions
---@param log lfx.Log
---@return lfx.BuildPlan?
function build.plan(options, log)
  local path = options.path or "."
  local project = require("luafx.project").open(path, log)
  if not project then return nil end
  local recipes, seen = {}, {}
  for _, name in ipairs(options.platforms and options.platforms[1] and options.platforms or project.platforms) do
    local recipe = require("luafx.recipe").load(project, name, log)
    if recipe and not seen[recipe.name] then
      table.insert(recipes, recipe)
      seen[recipe.name] = true
    end
  end
  local targets, by_effect = require("luafx.targets").load(project, recipes, log), {}
  for _, recipe in ipairs(recipes) do
    for _, target in ipairs(targets[recipe.name]) do
      by_effect[target.name] = by_effect[target.name] or {}
      table.insert(by_effect[target.name], { target = target, recipe = recipe })
    end
  end
  local orders = {}
  for _, own in tables.sorted(by_effect) do
    table.move(own, 1, #own, #orders + 1, orders)
  end
  if not orders[1] and not log:failed() then
    local help = "an effect is a file that ends in .effect and names a shader"
    return log:error({ file = path }, "there is no effect to build here", help)
  end
  local output = (options.output or project.output):gsub("(.)/+$", "%1")
  return { project = project, recipes = recipes, orders = orders, output = output }
end

--- What a recipe's `write` is told beside the effects.
---@class lfx.WriteInfo
---@field platform string
---@field language string
---@field optimized boolean
---@field options table the recipe's
---@field output string the output folder
---@field save fun(path: string, bytes: string) a file in that folder, once every platform is ready
---@field fault fun(effect: lfx.Built, message: string, help: string?) fails the build
---@field at_defaults fun(effect: lfx.Built, selector: lfx.Selector): integer what the default keys pick

---@param builts lfx.Built[]
---@param info lfx.WriteInfo
---@param options lfx.BuildOptions
local function write_bundle(builts, info, options)
  local header = { platform = info.platform, language = info.language, optimized = info.optimized }
  header.jobs, header.shared = options.jobs, options.share
  info.save(info.platform .. ".fxb", require("luafx.bundle").encode(builts, header))
end

---@param path string
---@return boolean
local function stays_inside(path)
  return not path:find("^/") and not ("/" .. path .. "/"):find("/%.%./") and not path:find("%z")
end

---@param effect lfx.Built
---@param selector lfx.Selector
---@return integer
local function at_defaults(effect, selector)
  local diagram = selector.root
  while diagram < 0 do
    local node = effect.nodes[-diagram]
    diagram = node.children[effect.keys[node.key].default]
  end
  return diagram
end

--- Runs a recipe's `write`, and gives the files that it wants saved.
---@param plan lfx.BuildPlan
---@param recipe lfx.Recipe
---@param options lfx.BuildOptions
---@param log lfx.Log
---@return { path: string, bytes: string }[]
local function files_of(plan, recipe, options, log)
  local builts, wanted, file_of = {}, {}, {}
  for _, order in ipairs(plan.orders) do
    builts[#builts + 1] = order.recipe == recipe and order.built or nil
    file_of[order.target.name] = order.target.file
  end
  local info = { platform = recipe.name, language = recipe.language, options = recipe.options }
  info.output, info.optimized = plan.output, options.optimize or recipe.optimize or false
  info.at_defaults = at_defaults
  function info.fault(effect, message, help)
    log:about({ effect = effect.name, platform = recipe.name }):error({ file = file_of[effect.name] }, message, help)
  end
  function info.save(path, bytes)
    if type(path) ~= "string" or type(bytes) ~= "string" then error("save takes a path and a string", 2) end
    if not stays_inside(path) then error(("'%s' leads out of the output folder"):format(path), 2) end
    table.insert(wanted, { path = plan.output .. "/" .. path, bytes = bytes })
  end
  if not recipe.write then
    write_bundle(builts, info, options)
    return wanted
  end
  require("luafx.script.trusted").call(log, { file = recipe.file }, recipe.write, builts, info)
  return wanted
end

---@param wanted { path: string, bytes: string }[]
---@param log lfx.Log
---@return lfx.Output[]
local function save_all(wanted, log)
  local outputs = {}
  for _, file in ipairs(wanted) do
    local how, problem = files.save(file.path, file.bytes)
    if not how then
      log:error({ file = file.path }, "cannot write this file: " .. problem)
      break
    end
    table.insert(outputs, { path = file.path, bytes = #file.bytes, changed = how == "written" })
  end
  return outputs
end

--- Nothing is written unless every effect builds for every platform.
---@param options lfx.BuildOptions
---@param log lfx.Log
---@return lfx.BuildResult?
function build.run(options, log)
  local started = system.clock()
  local plan = build.plan(options, log)
  if not plan then return nil end
  local result = { platforms = {} }
  result.compilations = effects.build(plan.orders, log, tables.merged(options, { slots = plan.project.slots }))
  local wanted = {}
  for i, recipe in ipairs(plan.recipes) do
    wanted[i] = not log:failed() and files_of(plan, recipe, options, log)
  end
  for i, recipe in ipairs(log:failed() and {} or plan.recipes) do
    budget.check(plan, recipe, wanted[i], log)
  end
  for i, recipe in ipairs(plan.recipes) do
    if log:failed() then return nil end
    local platform = { name = recipe.name, effects = {}, outputs = save_all(wanted[i], log) }
    for _, order in ipairs(plan.orders) do
      if order.recipe == recipe then platform.effects[order.target.name] = order.counts end
    end
    result.platforms[i] = platform
  end
  result.seconds = system.clock() - started
  return not log:failed() and result or nil
end

return build
