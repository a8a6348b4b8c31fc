--- The light promise: derives it where none is written, and holds every technique to it.
local stage_list = require("luafx.util.stages")
local tables = require("luafx.util.tables")
local variables = require("luafx.effect.variables")
local wording = require("luafx.log.wording")

local promise = {}

--- LFX_MAX_RUNS in luafx_tickets.h. A pass takes one run, or three if it is repeated.
local MAX_RUNS, MOST_LIGHTS = 24, 0xFFFF

---@class lfx.Shelved
---@field target lfx.Target
---@field built lfx.Built
---@field mentioned table<string, true>[]? the names in each of its sources, in any branch

--- One platform's effects, by name.
---@alias lfx.Shelf table<string, lfx.Shelved>

--- The most lights that every lit pass of a technique holds; 0 if it has no such pass.
---@param technique lfx.BuiltTechnique
---@return integer
function promise.at_once(technique)
  local most
  for _, pass in ipairs(technique.passes) do
    local own = pass.most_lights or 0
    most = own > 0 and math.min(most or own, own) or most
  end
  return most or 0
end

--- Why a technique cannot draw this many lights; nil if it can.
---@param technique lfx.BuiltTechnique
---@param count integer
---@return string? reason
---@return string? help
local function shortfall(technique, count)
  if count > 0 and promise.at_once(technique) == 0 then
    return "it handles no lights",
      "declare a per-light uniform such as light_color[N], or name your own in Variables;"
        .. " or write Lights = 0"
  end
  local draws, runs = 0, 0
  for index, pass in ipairs(technique.passes) do
    local most = pass.most_lights or 0
    local own = most > 0 and math.max(1, (count + most - 1) // most) or 1
    if own > 1 and not pass.can_repeat then
      local reason = "pass %d handles %d at once, and %s"
      local first = stage_list.BY_NAME[stage_list.chain(pass.stages)[1]]
      local cause = not first.place
          and ("a %s pass is not repeated"):format(stage_list.in_words(first.name))
        or "more draws cannot be added to its blending"
      return reason:format(index, most, cause), "lower Lights, or let the pass hold more"
    end
    draws, runs = draws + own, runs + math.min(own, 3)
  end
  if draws > (technique.max_passes or draws) then
    local reason = "it handles %d at once, so it needs %d passes, and its MaxPasses is %d"
    return reason:format(promise.at_once(technique), draws, technique.max_passes),
      "lower Lights, raise MaxPasses, or let the technique hold more"
  elseif runs > MAX_RUNS then
    return "a ticket has no room to repeat so many of its passes", "merge some, or lower Lights"
  end
end

--- Calls `visit` for each technique of an effect and of its fallbacks.
---@param shelf lfx.Shelf
---@param name string?
---@param visit fun(technique: lfx.BuiltTechnique, target: lfx.Target)
local function each_technique(shelf, name, visit)
  while name and shelf[name] do
    for _, technique in ipairs(shelf[name].built.techniques) do
      visit(technique, shelf[name].target)
    end
    name = shelf[name].target.fallback
  end
end

---@param technique lfx.BuiltTechnique
---@return integer
local function most_kept(technique)
  local kept, too_many = 0, MOST_LIGHTS + 1
  while too_many - kept > 1 do
    local middle = (kept + too_many) // 2
    if shortfall(technique, middle) then
      too_many = middle
    else
      kept = middle
    end
  end
  return kept
end

--- The most that a technique handles at once, lowered to what all those that take lights can keep.
---@param shelves lfx.Shelf[]
---@param name string
---@return integer? nil if no shelf has the effect
local function derive(shelves, name)
  local own, any, kept = nil, nil, MOST_LIGHTS
  for _, shelf in ipairs(shelves) do
    each_technique(shelf, name, function(technique, target)
      local at_once = promise.at_once(technique)
      any = math.max(any or 0, at_once)
      if target.name == name then own = math.max(own or 0, at_once) end
      if at_once > 0 then kept = math.min(kept, most_kept(technique)) end
    end)
  end
  return any and math.min(own or any, kept)
end

--- An effect that uses none of these fields asked for no promise, and is never refused for one.
---@param target lfx.Target
---@return boolean
local function asks_for_promise(target)
  local asks = target.lights or target.fallback or target.is_partial or target.techniques[2]
  for _, variable in pairs(target.ties or {}) do
    asks = asks or variable == "light count"
  end
  return asks and true or false
end

---@param shelf lfx.Shelf
---@param name string
---@param log lfx.Log
local function check(shelf, name, log)
  local effect, count = shelf[name].target, shelf[name].built.lights or 0
  each_technique(shelf, name, function(technique, target)
    local reason, help = shortfall(technique, count)
    if not reason then return end
    local place, subject = effect.lights_place, ("technique '%s'"):format(technique.name)
    for _, source in ipairs(target.techniques) do
      if source.name == technique.name and not source.place then subject = "it" end
      if source.name == technique.name and target == effect then place = source.place or place end
    end
    if target ~= effect then
      local whose = subject == "it" and "" or subject .. " of "
      subject, place = ("%sits fallback '%s'"):format(whose, target.name), effect.fallback_place
    end
    local message = ("'%s' promises %s, but on %s %s cannot keep that: %s"):format(
      name,
      wording.counted(count, "light"),
      effect.platform,
      subject,
      reason
    )
    log:about({ effect = name }):error(place or { file = effect.file }, message, help)
  end)
end

--- Whether code that this platform does not build could take lights.
---@param item lfx.Shelved?
---@param shelf lfx.Shelf
---@return boolean
local function mentions_lights(item, shelf)
  if not item then return false end
  for _, variable in pairs(item.target.ties or {}) do
    if variable == "light count" then return true end
  end
  for _, variable in ipairs(item.target.variables) do
    if variable.alias and variable.alias:find("^light") then return true end
  end
  for _, names in ipairs(item.mentioned) do
    for name in pairs(names) do
      if name == "lights" or variables.is_light_name(name) then return true end
    end
  end
  return mentions_lights(shelf[item.target.fallback], shelf)
end

--- The effects whose promise depends on what other platforms can do.
---@param shelves lfx.Shelf[]
---@return table<string, true>
local function undecided(shelves)
  local names = {}
  for _, shelf in ipairs(shelves) do
    for name, item in pairs(shelf) do
      local is_derived = asks_for_promise(item.target) and not item.target.lights
      names[name] = is_derived and mentions_lights(item, shelf) or names[name]
    end
  end
  return names
end

--- Sets each built effect's `lights`. A derived promise comes from the project's own platforms, so
--- that it is the same whichever of them are built together. An effect that asks for none takes
--- as many lights as it holds on each platform.
---@param shelves table<string, lfx.Shelf> by platform
---@param platforms string[] the project's
---@param fetch fun(platforms: string[], names: table<string, true>): table<string, lfx.Shelf>
---@param log lfx.Log
function promise.settle(shelves, platforms, fetch, log)
  local built, own, missing = {}, {}, {}
  for _, shelf in tables.sorted(shelves) do
    table.insert(built, shelf)
  end
  for _, platform in ipairs(platforms) do
    table.insert(shelves[platform] and own or missing, shelves[platform] or platform)
  end
  local names = undecided(built)
  for _, shelf in tables.sorted(missing[1] and next(names) and fetch(missing, names) or {}) do
    table.insert(own, shelf)
  end
  for _, shelf in ipairs(built) do
    for name, item in tables.sorted(shelf) do
      item.built.lights = item.target.lights
        or names[name] and derive(own, name)
        or derive({ shelf }, name)
        or 0
      if asks_for_promise(item.target) then check(shelf, name, log) end
    end
  end
end

return promise
