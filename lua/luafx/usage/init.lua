--- Decides which combinations of an effect's keys are built, from OnDemand, the project's usage
--- lists and `--set`. docs/usage-lists.md has the rules.
local glob = require("luafx.util.glob")
local keys = require("luafx.usage.keys")
local list = require("luafx.usage.list")
local paths = require("luafx.util.paths")
local rules = require("luafx.effect.rules")
local schema = require("luafx.schema")
local spelling = require("luafx.util.spelling")
local tables = require("luafx.util.tables")
local values = require("luafx.util.values")
local wanted = require("luafx.usage.wanted")
local wording = require("luafx.log.wording")

local usage = {}

--- Guessing what was meant compares a name with all others, and an old log has hundreds of strays.
local MOST_GUESSES = 5

--- One complaint about any number of lines.
---@class lfx.Complaint: lfx.Diagnostic
---@field lines table<string, true>

---@class lfx.Usage
---@field private project lfx.Project
---@field private requests table<string, lfx.Request[]> by effect
---@field private effects table<string, true>
---@field private set table<string, lfx.Value[]>
---@field private complaints lfx.Complaint[]
---@field private guesses integer
---@field private by_message table<string, lfx.Complaint>
local Usage = {}
Usage.__index = Usage

---@private
---@param place lfx.Place
---@param message string
---@param help (fun(): string?)? called for the first line alone
function Usage:complain(place, message, help)
  local complaint = self.by_message[message]
  if not complaint then
    complaint = { message = message, help = help and help(), lines = {}, file = place.file }
    complaint.line, complaint.column, complaint.length = place.line, place.column, place.length
    self.by_message[message] = complaint
    table.insert(self.complaints, complaint)
  end
  complaint.lines[("%s:%d"):format(place.file, place.line)] = true
end

---@private
---@param word string
---@param known table<string, any>
---@param plural string
---@return string?
function Usage:guess(word, known, plural)
  self.guesses = self.guesses + 1
  if self.guesses <= MOST_GUESSES then
    return spelling.help(word, tables.sorted_keys(known), plural)
  end
end

--- People write an effect's name as its path: with backslashes, "./" or its extension.
---@param name string
---@param known table<string, true>
---@return string
local function effect_meant(name, known)
  if known[name] then return name end
  local plain = paths.with_slashes(name):gsub("//+", "/"):gsub("^%./", ""):gsub("%.effect$", "")
  return known[plain] and plain or name
end

---@private
---@param file string
---@param log lfx.Log
function Usage:read(file, log)
  local text, problem = list.read(file)
  if not text then return log:error({ file = file }, "cannot read it: " .. problem) end
  local requests, problems = list.parse(text, file)
  for _, each in ipairs(problems) do
    self:complain(each, "the request is skipped: " .. each.message)
  end
  for _, request in ipairs(requests) do
    local name = effect_meant(request.effect, self.effects)
    self.requests[name] = self.requests[name] or {}
    table.insert(self.requests[name], request)
  end
end

---@param project lfx.Project
---@param set table<string, lfx.Value|lfx.Value[]>?
---@param log lfx.Log
---@return lfx.Usage
function usage.open(project, set, log)
  local self = { project = project, requests = {}, set = {}, complaints = {}, by_message = {} }
  self.effects, self.guesses = {}, 0
  setmetatable(self, Usage)
  for _, name in pairs(project.effect_names) do
    self.effects[name] = true
  end
  for name, given in pairs(set or {}) do
    self.set[name] = type(given) == "table" and given or { given }
  end
  for _, entry in ipairs(schema.parts(project.fields, "usage")) do
    if glob.is_pattern(entry.value) then
      for _, path in ipairs(project.inputs:glob(entry.value)) do
        self:read(paths.join(project.root, path), log)
      end
    else
      local file, help = paths.find(entry.value, { project.root })
      if file then
        self:read(file, log)
      else
        log:error(entry.spot:value(), ("cannot find the usage list '%s'"):format(entry.value), help)
      end
    end
  end
  return self
end

--- One effect on one platform, before its target is made.
---@class lfx.Demand
---@field name string
---@field platform string
---@field keys lfx.Key[] as the domains leave them
---@field by_recipe table<string, true> the keys whose domain is the recipe's
---@field on_demand lfx.Entry? the effect's field
---@field pinned table<string, lfx.Value>
---@field takes_requests boolean

---@param name string
---@param effect lfx.Effect
---@param recipe lfx.Recipe
---@param key_list lfx.Key[]
---@param layers table<string, table> for each key with a domain, the domains that it is among
---@return lfx.Demand
function usage.demand(name, effect, recipe, key_list, layers)
  local by_recipe = {}
  for key, layer in pairs(layers) do
    by_recipe[key] = layer == schema.parts(recipe.fields, "domains") or nil
  end
  return {
    name = name,
    platform = recipe.name,
    keys = key_list,
    by_recipe = by_recipe,
    on_demand = effect.fields and effect.fields.parts.OnDemand,
    pinned = effect.pinned,
    takes_requests = not recipe.defaults_only,
  }
end

--- The key as `--set` leaves it.
---@private
---@param key lfx.Key
---@param demand lfx.Demand
---@param log lfx.Log
---@return lfx.Key
function Usage:narrowed(key, demand, log)
  local built = {}
  for _, given in ipairs(self.set[key.name] or {}) do
    local text = values.text(given)
    local value, setting = keys.value_of(key, text), ("--set %s=%s"):format(key.name, text)
    if value == nil then
      log:error(key.place, ("%s: the key has no such value"):format(setting), keys.help(key))
    elseif demand.by_recipe[key.name] and not keys.is_built(key, value) then
      log:warn(
        "usage",
        nil,
        ("%s is ignored on %s, whose recipe forbids it"):format(setting, demand.platform)
      )
    elseif not tables.index_of(built, value) then
      table.insert(built, value)
    end
  end
  return #built > 0 and keys.building(key, built) or key
end

---@param key_list lfx.Key[]
---@return table<string, integer>
local function numbers_of(key_list)
  local numbers = {}
  for number, key in ipairs(key_list) do
    numbers[key.name] = number
  end
  return numbers
end

--- What a KEY=VALUE means to an effect.
---@class lfx.Meaning
---@field number integer? of the key
---@field value lfx.Value? nil with a `number`: the request is not to be built
---@field message string?
---@field help (fun(): string?)?

--- The rest of a line with a removed key is still wanted.
---@private
---@param setting lfx.Setting
---@param demand lfx.Demand
---@param numbers table<string, integer>
---@return lfx.Meaning
function Usage:meaning_of(setting, demand, numbers)
  local number = numbers[setting.key]
  local key, meaning = demand.keys[number], { number = number }
  local value = key and keys.value_of(key, setting.value)
  local skipped = ("the request is skipped: %s=%s "):format(setting.key, setting.value)
  if not key then
    meaning.message = ("'%s' has no key %s"):format(demand.name, setting.key)
    function meaning.help()
      return self:guess(setting.key, numbers, "keys")
    end
  elseif value == nil then
    meaning.message = ("%sis not a value in '%s'"):format(skipped, demand.name)
    function meaning.help()
      return keys.help(key)
    end
  elseif keys.is_built(key, value) then
    meaning.value = value
  elseif demand.by_recipe[key.name] and not self.set[key.name] then
    meaning.message = skipped .. "is forbidden by the recipe of " .. demand.platform
  elseif not self.set[key.name] then
    meaning.value = value
  end
  return meaning
end

---@private
---@param requests lfx.Request[]
---@param demand lfx.Demand
---@return lfx.Wish[] those that are to be built
function Usage:wishes_of(requests, demand)
  local wishes, meanings, numbers = {}, {}, numbers_of(demand.keys)
  for _, request in ipairs(requests) do
    local wished, is_wanted = {}, true
    for _, setting in ipairs(request.settings) do
      local text = setting.key .. "\0" .. setting.value
      local meaning = meanings[text] or self:meaning_of(setting, demand, numbers)
      meanings[text] = meaning
      if meaning.message then
        self:complain(tables.merged(request, setting), meaning.message, meaning.help)
      end
      if meaning.number then
        wished[meaning.number], is_wanted = meaning.value, is_wanted and meaning.value ~= nil
      end
    end
    wishes[#wishes + 1] = is_wanted and { values = wished, place = request } or nil
  end
  return wishes
end

--- The wishes that no constraint forbids.
---@private
---@param target lfx.Target
---@param wishes lfx.Wish[]
---@param asked lfx.Positions[] for each
---@return lfx.Wish[]
function Usage:permitted(target, wishes, asked)
  local numbers, kept = numbers_of(target.keys), {}
  for index, wish in ipairs(wishes) do
    local names = rules.broken(target, function(name, positions)
      return tables.index_of(positions, asked[index][numbers[name]])
    end)
    if not names then
      table.insert(kept, wish)
    elseif not next(self.set) then -- which may have changed the defaults that the line relies on
      local message = "the request is skipped: '%s' has a rule against its %s"
      local subject = names[1] and spelling.list(names, "and") or "keys"
      self:complain(wish.place, message:format(target.name, subject))
    end
  end
  return kept
end

---@private
---@param demand lfx.Demand
---@param log lfx.Log
---@return table<string, true>
function Usage:on_demand(demand, log)
  local entry, names, numbers = demand.on_demand, {}, numbers_of(demand.keys)
  for name in pairs(entry and entry.value == true and numbers or {}) do
    names[name] = true
  end
  for _, item in ipairs(entry and entry.parts or {}) do
    names[item.value] = true
    if not numbers[item.value] and demand.pinned[item.value] == nil then
      local help = spelling.help(item.value, tables.sorted_keys(numbers), "keys")
      log:error(item.spot:value(), ("there is no key '%s'"):format(item.value), help)
    end
  end
  for name in pairs(self.set) do
    names[name] = nil
  end
  return names
end

---@alias lfx.RequestFaults table<lfx.Positions, lfx.Diagnostic>

--- Makes a target again without some of its requests, each of which has led to an error.
---@alias lfx.Retarget fun(faults: lfx.RequestFaults, log: lfx.Log): lfx.Target?, lfx.Retarget?

---@param wishes lfx.Wish[]
---@param asked lfx.Positions[] for each
---@param faults lfx.RequestFaults
---@param log lfx.Log
---@return lfx.Wish[] the others
local function skip_faulty(wishes, asked, faults, log)
  local by_text, kept, skipped = {}, {}, {}
  for positions, fault in pairs(faults) do
    by_text[wanted.text_of(positions)] = fault
  end
  for index, wish in ipairs(wishes) do
    local fault = by_text[wanted.text_of(asked[index])]
    if not fault then
      table.insert(kept, wish)
    elseif not skipped[fault] then
      local place = fault.file and ("%s:%s: "):format(fault.file, fault.line or 1) or ""
      local message = "the request is skipped, since its value outside the domain does not build: "
      local help = "remove the line; or, if the shader should take that value, add it to the domain"
      log:warn("usage", wish.place, message .. place .. fault.message, help)
      skipped[fault] = true
    end
  end
  return kept
end

---@private
---@param wishes lfx.Wish[]
---@param demand lfx.Demand
---@param on_demand table<string, true>
---@param log lfx.Log
---@param make fun(keys: lfx.Key[]): lfx.Target?
---@return lfx.Target?
---@return lfx.Retarget?
function Usage:target_for(wishes, demand, on_demand, log, make)
  local key_list = wanted.keys(demand.keys, wishes, log)
  local target = not log:failed() and make(key_list)
  if not target then return nil end
  local asked = wanted.positions(target, wishes)
  local permitted = self:permitted(target, wishes, asked)
  -- The constraints can judge a value only once it is built. A value that was there only for a
  -- forbidden request must go again, or the runtime would take it for a bucket.
  if #permitted < #wishes then return self:target_for(permitted, demand, on_demand, log, make) end
  wanted.record(target, asked, demand, on_demand)
  if not target.usual then return target end
  return target,
    function(faults, later_log)
      return self:target_for(
        skip_faulty(wishes, asked, faults, later_log),
        demand,
        on_demand,
        log,
        make
      )
    end
end

--- Makes the target of one effect on one platform.
---@param given lfx.Demand
---@param log lfx.Log
---@param make fun(keys: lfx.Key[]): lfx.Target?
---@return lfx.Target?
---@return lfx.Retarget? if requests have added values to its keys
function Usage:target(given, log, make)
  local requests = given.takes_requests and self.requests[given.name]
  if not (requests or given.on_demand or next(self.set)) then return make(given.keys) end
  local demand = tables.merged(given, { keys = {} })
  for number, key in ipairs(given.keys) do
    demand.keys[number] = self:narrowed(key, given, log)
  end
  local on_demand, wishes = self:on_demand(demand, log), self:wishes_of(requests or {}, demand)
  return self:target_for(wishes, demand, on_demand, log, make)
end

--- Notes that a recipe leaves an effect out.
---@param name string
---@param platform string
function Usage:exclude(name, platform)
  for _, request in ipairs(self.requests[name] or {}) do
    local message = "the request is skipped: the recipe of %s excludes '%s'"
    self:complain(request, message:format(platform, name))
  end
end

--- Logs one warning for each thing that is wrong, at the first line that has it.
---@param key_names table<string, any>? those of all the effects; nil if a fault hides some
---@param log lfx.Log
function Usage:report(key_names, log)
  for name in tables.sorted(key_names and self.set or {}) do
    if key_names and not key_names[name] then
      local help = spelling.help(name, tables.sorted_keys(key_names), "keys")
      log:error(nil, ("--set names %s, but no effect has that key"):format(name), help)
    end
  end
  -- With one effect in view, nobody can tell what the others are called.
  for name, requests in tables.sorted(self.project.is_whole and self.requests or {}) do
    local message = ("the request is skipped: there is no effect '%s'"):format(name)
    for _, request in ipairs(self.effects[name] and {} or requests) do
      self:complain(request, message, function()
        return self:guess(name, self.effects, "effects")
      end)
    end
  end
  for _, complaint in ipairs(self.complaints) do
    local others = #tables.sorted_keys(complaint.lines) - 1
    local more = others > 0 and (" (and on %s)"):format(wording.counted(others, "more line"))
    log:warn("usage", complaint, complaint.message .. (more or ""), complaint.help)
  end
end

return usage
