--- Makes an effect's keys: their kinds and values from the effect, then narrowed by domains.
local schema = require("luafx.schema")
local spelling = require("luafx.util.spelling")
local tables = require("luafx.util.tables")
local trusted = require("luafx.script.trusted")
local types = require("luafx.schema.types")
local values = require("luafx.util.values")

local keys = {}

local MAX_KEYS, MAX_VALUES = 512, 1024

---@param list lfx.Value[]
---@return string
local function listed(list)
  local texts = {}
  for index, value in ipairs(list) do
    texts[index] = values.describe(value)
  end
  return spelling.list(texts, "or")
end

---@param list lfx.Entry
---@param name string
---@param log lfx.Log
---@return boolean
local function has_a_fit_length(list, name, log)
  local count = #list.value
  if count == 0 then
    log:error(list.spot:value(), ("the list for %s is empty"):format(name), "give it a value")
  elseif count > MAX_VALUES then
    local message = "%s has %d values, and the limit is %d"
    log:error(list.spot:value(), message:format(name, count, MAX_VALUES))
  end
  return count > 0 and count <= MAX_VALUES
end

--- Requests name a value by its text or its number, so no two may share either.
---@param list lfx.Entry
---@param name string
---@param log lfx.Log
local function check_distinct(list, name, log)
  local seen = {}
  for _, item in ipairs(list.parts) do
    local text = values.text(item.value)
    if seen[text] or seen[item.value] then
      log:error(item.spot:value(), ("%s has the value %s twice"):format(name, text))
    end
    seen[text], seen[item.value] = true, true
  end
end

---@param name string
---@param entry lfx.Entry
---@param log lfx.Log
---@return lfx.Key?
local function declared(name, entry, log)
  local value, place = entry.value, entry.spot:name()
  if name == "defined" or name:find("^LUAFX_") or name:find("^__.*__$") then
    return log:error(place, ("a key cannot be named %s, which is reserved"):format(name))
  end
  local key = { name = name, kind = "choice", default = 1, place = place }
  if type(value) == "table" then
    if not has_a_fit_length(entry, name, log) then return nil end
    check_distinct(entry, name, log)
    local is_flag = #value == 2 and type(value[1]) == "boolean" and type(value[2]) == "boolean"
    if is_flag then value = value[1] end
  end
  if type(value) == "boolean" then
    key.kind, key.values, key.default = "flag", { false, true }, value and 2 or 1
  elseif type(value) == "number" then
    key.kind, key.values = "number", { value }
  else
    key.values = tables.joined(value)
  end
  key.built = #key.values
  return key
end

--- The numbers of a domain, of the same type as the key's default.
---@param key lfx.Key
---@param domain lfx.Entry
---@param log lfx.Log
---@return lfx.Value[]
local function numbers_of(key, domain, log)
  local default, numbers = key.values[1], {}
  local is_integer = math.type(default) == "integer"
  for _, item in ipairs(domain.parts) do
    local number = type(item.value) == "number" and item.value or nil
    number = number and (is_integer and math.tointeger(number) or not is_integer and number + 0.0)
    if not number then
      local message = "%s takes %s, not %s"
      local wanted = is_integer and "whole numbers" or "numbers"
      local help = type(item.value) == "number"
          and ("for fractions, write its default as %s.0"):format(default)
        or "to have other values, make the key a list"
      log:error(
        item.spot:value(),
        message:format(key.name, wanted, values.describe(item.value)),
        help
      )
    elseif not tables.index_of(numbers, number) then
      table.insert(numbers, number)
    end
  end
  return numbers
end

--- The values of a flag or a choice that a domain keeps, in the domain's order. A domain serves
--- many effects, so it may name values that this one lacks.
---@param key lfx.Key
---@param domain lfx.Entry
---@param log lfx.Log
---@return lfx.Value[]
local function kept_of(key, domain, log)
  local kept, strangers = {}, {}
  for _, item in ipairs(domain.parts) do
    local position = tables.index_of(key.values, item.value)
    if position then
      table.insert(kept, key.values[position])
    else
      table.insert(strangers, item)
    end
  end
  for _, item in ipairs(strangers) do
    local message = ("%s cannot be %s"):format(key.name, values.describe(item.value))
    local help = "use " .. listed(key.values)
    if #kept == 0 then
      log:error(item.spot:value(), message, help)
    else
      log:warn("domain-value", item.spot:value(), message, help)
    end
  end
  return kept
end

---@param key lfx.Key
---@param domain lfx.Entry a list
---@param log lfx.Log
local function narrow(key, domain, log)
  if not has_a_fit_length(domain, key.name, log) then return end
  local default = key.values[key.default]
  local wanted = (key.kind == "number" and numbers_of or kept_of)(key, domain, log)
  if #wanted == 0 then return end
  local built, unbuilt = wanted, {}
  if key.kind ~= "number" then
    built = {}
    for _, value in ipairs(key.values) do
      table.insert(tables.index_of(wanted, value) and built or unbuilt, value)
    end
  end
  key.values, key.built = tables.joined(built, unbuilt), #built
  key.default = tables.index_of(built, default) or tables.index_of(built, wanted[1]) or 1
end

--- The first list that the domains give for a key. A function may give nil to pass.
---@param name string
---@param domains table<string, lfx.Entry>[] the strongest first
---@param about { name: string, platform: string }
---@param log lfx.Log
---@return lfx.Entry?
---@return table? layer that it is from
local function domain_for(name, domains, about, log)
  for _, layer in ipairs(domains) do
    local domain = layer[name]
    if domain and type(domain.value) ~= "function" then return domain, layer end
    if domain then
      local _, list =
        trusted.call(log, domain.spot:name(), domain.value, about.name, about.platform)
      if list ~= nil then return schema.check(types.values, list, domain.spot, log), layer end
    end
  end
end

--- The keys of an effect on a platform, sorted by name.
---@param entries table<string, lfx.Entry>
---@param domains table<string, lfx.Entry>[] the strongest first
---@param about { name: string, platform: string }
---@param log lfx.Log
---@return lfx.Key[]
---@return table<string, table> layers for each key with a domain, the `domains` item that gave it
function keys.make(entries, domains, about, log)
  local names, made, layers = tables.sorted_keys(entries), {}, {}
  if #names > MAX_KEYS then
    local message = ("the effect has %d keys, and the limit is %d"):format(#names, MAX_KEYS)
    log:error(entries[names[MAX_KEYS + 1]].spot:name(), message)
    return made, layers
  end
  local platform_log = log:about({ platform = about.platform })
  for _, name in ipairs(names) do
    local key = declared(name, entries[name], log)
    local domain
    if key then
      domain, layers[name] = domain_for(name, domains, about, platform_log)
    end
    if key and domain then narrow(key, domain, platform_log) end
    made[#made + 1] = key
  end
  return made, layers
end

--- A key that is built at one value alone.
---@param name string
---@param value lfx.Value
---@return lfx.Key
function keys.fixed(name, value)
  local key =
    { name = name, kind = "choice", values = { value }, built = 1, default = 1, place = {} }
  if type(value) == "number" then key.kind = "number" end
  if type(value) == "boolean" then
    key.kind, key.values[2] = "flag", not value
  end
  return key
end

--- The position that stands for all the values that a key does not name. A flag has none.
---@param key lfx.Key
---@return integer?
function keys.other_position(key)
  return key.kind ~= "flag" and #key.values + 1 or nil
end

--- What the rules and functions of an effect can name.
---@class lfx.Scope
---@field keys table<string, lfx.Key>
---@field pinned table<string, lfx.Value>

---@param list lfx.Key[]
---@param pinned table<string, lfx.Value>
---@return lfx.Scope
function keys.scope(list, pinned)
  local by_name = {}
  for _, key in ipairs(list) do
    by_name[key.name] = key
  end
  return { keys = by_name, pinned = pinned }
end

---@param scope lfx.Scope
---@param name string
---@return lfx.Diagnostic
function keys.unknown(scope, name)
  local help = spelling.help(name, tables.sorted_keys(scope.keys), "keys")
  return { message = ("there is no key '%s'"):format(name), help = help }
end

return keys
