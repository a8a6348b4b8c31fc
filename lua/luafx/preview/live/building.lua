--- Builds an effect in memory, for the platform that the page draws with and those that it shows.
local build = require("luafx.pipeline")
local effects = require("luafx.pipeline.effects")
local engine = require("luafx.engine")
local files = require("luafx.core.files")
local fold = require("luafx.effect.variables").fold
local keys = require("luafx.preview.keys")
local paths = require("luafx.util.paths")
local stages = require("luafx.preview.guess.stage")
local tables = require("luafx.util.tables")
local value_text = require("luafx.util.values").text

local building = {}

local DEFAULT_PLATFORM = "gles3"
local LIGHTS = #stages.LIGHTS

--- By how an error begins. The build's own advice is for shipping an effect, not for looking at it.
local ADVICE = {
  ["^the effect has .*Limit is"] = "a page has every variant; name the keys to build with --vary",
  ["^there is no effect to build here"] = "WebGL, which the page uses, cannot run it; write a .png",
}

---@class lfx.LiveBuild
---@field root string the project's
---@field drawn lfx.Order
---@field shown lfx.Order[] in the order that the user named them, `drawn` among them
---@field start table<string, string> each key's first value on the page
---@field written lfx.Key[] the keys before the command line narrowed them

---@param recipe lfx.Recipe
---@return boolean
local function is_webgl(recipe)
  local version = recipe.options.version
  return recipe.language == "essl" and (version == 100 or version == 300)
end

---@param options lfx.PreviewOptions
---@param platforms string[]
---@param set table<string, string[]>?
---@param log lfx.Log
---@return lfx.BuildPlan?
local function plan_for(options, platforms, set, log)
  local wanted = { path = options.file, platforms = platforms, set = set }
  local plan = build.plan(tables.merged(wanted, { include_dirs = options.include_dirs }), log)
  return not log:failed() and plan or nil
end

--- The plan may have the effect's fallbacks too.
---@param plan lfx.BuildPlan
---@param file string
---@param log lfx.Log
---@return lfx.Order[]? shown
---@return lfx.Order? drawn
local function orders_in(plan, file, log)
  local name, shown, drawn = select(2, next(plan.project.effect_names)), {}, nil
  for _, recipe in ipairs(plan.recipes) do
    local count = #shown
    for _, order in ipairs(plan.orders) do
      shown[#shown + 1] = order.recipe == recipe and order.target.name == name and order or nil
    end
    if recipe.language == "spirv" or recipe.finish then
      local message = ("the page shows code as text, which that of %s is not"):format(recipe.name)
      return log:error(nil, message, "name another platform, or write a .png")
    elseif #shown == count then
      return log:error({ file = file }, ("this effect is left out on %s"):format(recipe.name))
    end
    drawn = drawn or is_webgl(recipe) and shown[#shown] or nil
  end
  return shown, drawn
end

--- What the command line makes of a variable: its first number, or 1 for a texture.
---@param name string
---@param options lfx.PreviewOptions
---@return number?
local function given_number(name, options)
  for given, value in pairs(tables.merged(options.variables, options.textures)) do
    if fold(given) == fold(name) then return type(value) == "table" and value[1] or 1 end
  end
end

--- A tied key starts as the runtime would set it for a picture.
---@param key lfx.Key
---@param tie string
---@param options lfx.PreviewOptions
---@return string
local function tied_value(key, tie, options)
  local is_count, best = fold(tie) == "light_count", nil
  local number = is_count and LIGHTS or fold(tie) == "base_pass" and 1 or given_number(tie, options)
  for position = 1, number and key.built or 0 do
    local value = key.values[position]
    local holds = is_count and type(value) == "number" and value >= number
    if holds and not (best and best < value) or value == number or value == (number ~= 0) then
      best = value
    end
  end
  return value_text(best == nil and key.values[key.default] or best or false)
end

--- Every key keeps its values, unless --vary names others. A value that is given is built too.
---@param target lfx.Target
---@param options lfx.PreviewOptions
---@param log lfx.Log
---@return table<string, string> start
---@return table<string, string[]> set
local function choose_keys(target, options, log)
  local _, varying = keys.choose(target, tables.merged(options, { keys = {} }), log)
  local start, set = keys.choose(target, tables.merged(options, { vary = {} }), log), {}
  local narrows = options.fixes_keys or options.vary[1] ~= nil
  for _, key in ipairs(target.keys) do
    local name, is_fixed = key.name, narrows and not varying[key.name]
    start[name] = start[name] or tied_value(key, target.ties[name], options)
    if narrows or options.keys[name] then set[name] = {} end
    for position = 1, set[name] and not is_fixed and key.built or 0 do
      set[name][position] = value_text(key.values[position])
    end
    if set[name] then table.insert(set[name], start[name]) end
  end
  return start, set
end

---@param options lfx.PreviewOptions
---@param log lfx.Log
---@return lfx.LiveBuild?
local function build_for_page(options, log)
  if files.kind(options.file) == "folder" or paths.name(options.file) == "luafx.lua" then
    return log:error(nil, ("'%s' is a project"):format(options.file), "name an .effect file")
  end
  local platforms = options.platforms[1] and options.platforms or { DEFAULT_PLATFORM }
  local plan = plan_for(options, platforms, nil, log)
  if not plan then return nil end
  local shown, drawn = orders_in(plan, options.file, log)
  if not shown then return nil end
  if not drawn then
    local more = { platforms = tables.joined(platforms, { DEFAULT_PLATFORM }) }
    if not tables.index_of(platforms, DEFAULT_PLATFORM) then
      return build_for_page(tables.merged(options, more), log)
    end
    return log:error(nil, "the page draws ESSL 100 or 300, which none of these platforms has")
  end
  local written, start, set = drawn.target.keys, choose_keys(drawn.target, options, log)
  plan = not log:failed() and (next(set) and plan_for(options, platforms, set, log) or plan) or nil
  if not plan or log:failed() then return nil end
  shown, drawn = orders_in(plan, options.file, log)
  if not (shown and drawn) then return nil end
  effects.build(plan.orders, log, { slots = plan.project.slots })
  if log:failed() then return nil end
  -- How many lights other platforms hold makes no difference to the picture.
  engine.complete(plan, function()
    return nil, 0
  end, log)
  local made =
    { root = plan.project.root, drawn = drawn, shown = shown, start = start, written = written }
  return not log:failed() and made or nil
end

---@param options lfx.PreviewOptions
---@param log lfx.Log
---@return lfx.LiveBuild?
function building.run(options, log)
  local made = build_for_page(options, log)
  for _, d in ipairs(log.items) do
    for pattern, help in pairs(ADVICE) do
      d.help = d.message:find(pattern) and help or d.help
    end
  end
  return made
end

return building
