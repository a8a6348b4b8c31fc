--- Reads Variables and Ties. core/runtime/variables.c follows the same rules for names.
local faults = require("luafx.script.faults")
local keys = require("luafx.effect.keys")
local schema = require("luafx.schema")
local tables = require("luafx.util.tables")
local technique_schema = require("luafx.schema.techniques")

local variables = {}

local MAX_ALIASES, LARGEST_FLOAT = 8, 3.4028234e38
local SET_BY_RUNTIME = { light_count = true, base_pass = true }

--- The lights' variables that the manual names.
variables.OF_LIGHTS =
  { "light position", "light color", "light range", "light shadow map", "light shadow matrix" }

--- The spelling that all the spellings of a name share.
---@param name string
---@return string
function variables.fold(name)
  return (name:gsub("[ .]", "_"))
end

--- A function from a name to the folded name at the end of its aliases; nil if there is no end.
---@param list lfx.Variable[]
---@return fun(name: string): string?
function variables.resolver(list)
  local aliases = {}
  for _, variable in ipairs(list) do
    aliases[variables.fold(variable.name)] = variable.alias
  end
  return function(name)
    for _ = 0, MAX_ALIASES do
      name = variables.fold(name)
      if not aliases[name] then return name end
      name = aliases[name]
    end
  end
end

--- Whether the lights may supply it.
---@param name string a resolved one
---@return boolean
function variables.is_light_name(name)
  return name:find("^light_") ~= nil and name ~= "light_count"
end

--- A boolean, or a list of nothing else, as ones and zeros.
---@param value any
---@return integer[]?
local function bits_of(value)
  local list, bits = type(value) == "table" and value or { value }, {}
  for _ in pairs(list) do
    local item = list[#bits + 1]
    if type(item) ~= "boolean" then return nil end
    table.insert(bits, item and 1 or 0)
  end
  return bits[1] and bits
end

---@param entry lfx.Entry
---@param log lfx.Log
---@return lfx.Variable?
local function value_of(entry, log)
  local value = entry.value
  local bits = bits_of(value)
  if bits then return { numbers = bits } end
  local is_texture = type(value) == "table" and next(value) and value[1] == nil
  local wanted = is_texture and technique_schema.TEXTURE or technique_schema.NUMBERS_OR_NAME
  local errors = log.errors
  local checked = schema.check(wanted, value, entry.spot, log)
  if not checked or log.errors > errors then return nil end
  if is_texture then return { texture = checked.value.Texture } end
  if type(value) == "string" then return { alias = value } end
  local numbers = checked.parts and checked.value or { value }
  local label = entry.spot:label()
  if not numbers[1] then return log:error(entry.spot:value(), label .. " has no numbers") end
  for _, number in ipairs(numbers) do
    if math.abs(number) > LARGEST_FLOAT then
      return log:error(entry.spot:value(), label .. " is too large for a float")
    end
  end
  return { numbers = numbers }
end

---@param fields lfx.Entry? of an effect or a layer
---@param log lfx.Log
---@return lfx.Variable[] sorted by name
function variables.read(fields, log)
  local list, spelled = {}, {}
  for name, entry in tables.sorted(schema.parts(fields, "Variables")) do
    local folded, place = variables.fold(name), entry.spot:name()
    local variable = value_of(entry, log)
    if SET_BY_RUNTIME[folded] then
      log:error(place, ("the runtime sets '%s' for each pass"):format(name), "remove this entry")
    elseif spelled[folded] then
      local message = ("'%s' and '%s' are the same variable"):format(spelled[folded], name)
      log:error(place, message, "a space, a dot and an underscore are alike; keep one spelling")
    elseif variable and (not variable.alias or variables.fold(variable.alias) ~= folded) then
      table.insert(list, tables.merged(variable, { name = name, place = place }))
    end
    spelled[folded] = name
  end
  local resolve = variables.resolver(list)
  for _, variable in ipairs(list) do
    if not resolve(variable.name) then
      local message = "'%s' leads round in a circle, or through more than %d other names"
      log:error(variable.place, message:format(variable.name, MAX_ALIASES))
      return {}
    end
  end
  return list
end

---@param fields lfx.Entry?
---@param list lfx.Variable[]
---@param scope lfx.Scope
---@param log lfx.Log
---@return table<string, string> ties from a key's name to a variable's
---@return table<string, lfx.Place> places of those names
function variables.ties(fields, list, scope, log)
  local ties, places, counter, resolve = {}, {}, nil, variables.resolver(list)
  for name, entry in tables.sorted(schema.parts(fields, "Ties")) do
    local key, place = scope.keys[name], entry.spot:name()
    local counts_lights = entry.value and resolve(entry.value) == "light_count"
    if not key and scope.pinned[name] == nil then
      faults.report(log, keys.unknown(scope, name), place)
    elseif key and counts_lights and counter then
      local message = ("both %s and %s are tied to the light count"):format(counter, name)
      log:error(place, message, "tie one, and work the other out from it in Defines")
    elseif key and counts_lights and key.kind == "flag" then
      local help = "tie a key whose values are buckets, such as { 0, 4, 16 }"
      log:error(place, ("%s is a flag, so it cannot count lights"):format(name), help)
    elseif key and entry.value then
      counter = counts_lights and name or counter
      ties[name] = counts_lights and "light count" or entry.value
      places[name] = entry.spot:value()
    end
  end
  return ties, places
end

return variables
