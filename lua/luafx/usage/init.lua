--- Decides which combinations of an effect's keys are built, from OnDemand, the project's usage
--- lists and `--set`. docs/usage-lists.md has the rules.
local files = require("luafx.core.files")
local glob = require("luafx.util.glob")
local keys = require("luafx.usage.keys")
local list = require("luafx.usage.list")
local paths = require("luafx.util.paths")
local schema = require("luafx.schema")
local spelling = require("luafx.util.spelling")
local tables = require("luafx.util.tables")
local values = require("luafx.util.values")
local wanted = require("luafx.usage.wanted")

local usage = {}

--- One complaint about any number of lines.
---@class lfx.Complaint: lfx.Diagnostic
---@field lines table<string, true>

---@class lfx.Usage
---@field private project lfx.Project
---@field private requests table<string, lfx.Request[]> by effect
---@field private set table<string, lfx.Value[]>
---@field private complaints lfx.Complaint[]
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
    complaint = tables.merged(place, { message = message, help = help and help(), lines = {} })
    self.by_message[message] = complaint
    table.insert(self.complaints, complaint)
  end
  complaint.lines[("%s:%d"):format(place.file, place.line)] = true
end

---@private
---@param file string
---@param log lfx.Log
function Usage:read(file, log)
  local text, problem = files.read_text(file)
  if not text then return log:error({ file = file }, "cannot read it: " .. problem) end
  local requests, problems = list.parse(text, file)
  for _, each in ipairs(problems) do
    self:complain(each, "the request is skipped: " .. each.message)
  end
  for _, request in ipairs(requests) do
    self.requests[request.effect] = self.requests[request.effect] or {}
    table.insert(self.requests[request.effect], request)
  end
end

---@param project lfx.Project
---@param set table<string, lfx.Value|lfx.Value[]>?
---@param log lfx.Log
---@return lfx.Usage
function usage.open(project, set, log)
  local self = { project = project, requests = {}, set = {}, complaints = {}, by_message = {} }
  setmetatable(self, Usage)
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

--- Nil if the request is not to be built. The rest of a line with a removed key is still wanted.
---@private
---@param request lfx.Request
---@param demand lfx.Demand
---@param numbers table<string, integer>
---@return lfx.Wish?
function Usage:wish_of(request, demand, numbers)
  local wished, is_wanted = {}, true
  for number, key in ipairs(demand.keys) do
    wished[number] = key.values[key.default]
  end
  for _, setting in ipairs(request.settings) do
    local key = demand.keys[numbers[setting.key]]
    local value = key and keys.value_of(key, setting.value)
    local function skip(reason, help)
      local message = "the request is skipped: %s=%s %s"
      is_wanted = false
      self:complain(setting.place, message:format(setting.key, setting.value, reason), help)
    end
    if not key then
      self:complain(
        setting.place,
        ("'%s' has no key %s"):format(demand.name, setting.key),
        function()
          return spelling.help(setting.key, tables.sorted_keys(numbers), "keys")
        end
      )
    elseif value == nil then
      skip(("is not a value in '%s'"):format(demand.name), function()
        return keys.help(key)
      end)
    elseif self.set[key.name] and not keys.is_built(key, value) then
      is_wanted = false
    elseif demand.by_recipe[key.name] and not keys.is_built(key, value) then
      skip("is forbidden by the recipe of " .. demand.platform)
    else
      wished[numbers[key.name]] = value
    end
  end
  return is_wanted and { values = wished, place = request.place } or nil
end

--- The wishes that no constraint forbids.
---@private
---@param target lfx.Target
---@param wishes lfx.Wish[]
---@return lfx.Wish[]
function Usage:permitted(target, wishes)
  local numbers, kept = numbers_of(target.keys), {}
  local function rule_against(positions)
    for index, where in ipairs(target.forbidden) do
      local matches = true
      for name, own in pairs(where) do
        matches = matches and tables.index_of(own, positions[numbers[name]]) ~= nil
      end
      if matches then return index end
    end
  end
  for _, wish in ipairs(wishes) do
    local rule = rule_against(wanted.positions(target, wish))
    if not rule then
      table.insert(kept, wish)
    elseif not next(self.set) then -- which may have changed the defaults that the line relies on
      local names = spelling.list(tables.sorted_keys(target.forbidden[rule]), "and")
      local message = "the request is skipped: '%s' has a rule against its %s"
      self:complain(wish.place, message:format(target.name, names ~= "" and names or "keys"))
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

--- Makes the target of one effect on one platform.
---@param given lfx.Demand
---@param log lfx.Log
---@param make fun(keys: lfx.Key[]): lfx.Target?
---@return lfx.Target?
function Usage:target(given, log, make)
  local requests = given.takes_requests and self.requests[given.name]
  if not (requests or given.on_demand or next(self.set)) then return make(given.keys) end
  local demand, wishes = tables.merged(given, { keys = {} }), {}
  for number, key in ipairs(given.keys) do
    demand.keys[number] = self:narrowed(key, given, log)
  end
  local on_demand, numbers = self:on_demand(demand, log), numbers_of(demand.keys)
  for _, request in ipairs(requests or {}) do
    wishes[#wishes + 1] = self:wish_of(request, demand, numbers)
  end
  -- The constraints can judge a value only once it is built. A value that was there only for a
  -- forbidden request must go again, or the runtime would take it for a bucket.
  while true do
    local key_list = wanted.keys(demand.keys, wishes, log)
    local target = not log:failed() and make(key_list)
    if not target then return nil end
    local permitted = self:permitted(target, wishes)
    if #permitted == #wishes then
      wanted.record(target, wishes, demand, on_demand)
      return target
    end
    wishes = permitted
  end
end

--- Notes that a recipe leaves an effect out.
---@param name string
---@param platform string
function Usage:exclude(name, platform)
  for _, request in ipairs(self.requests[name] or {}) do
    local message = "the request is skipped: the recipe of %s excludes '%s'"
    self:complain(request.place, message:format(platform, name))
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
  local known = {}
  for _, name in pairs(self.project.effect_names) do
    known[name] = true
  end
  -- With one effect in view, nobody can tell what the others are called.
  for name, requests in tables.sorted(self.project.is_whole and self.requests or {}) do
    for _, request in ipairs(known[name] and {} or requests) do
      self:complain(
        request.place,
        ("the request is skipped: there is no effect '%s'"):format(name),
        function()
          return spelling.help(name, tables.sorted_keys(known), "effects")
        end
      )
    end
  end
  for _, complaint in ipairs(self.complaints) do
    local others = #tables.sorted_keys(complaint.lines) - 1
    local more = others > 0
      and (" (and on %s)"):format(require("luafx.log.wording").counted(others, "more line"))
    log:warn("usage", complaint, complaint.message .. (more or ""), complaint.help)
  end
end

return usage
