--- Checks what a file gave against a schema, and merges it over a base.
local faults = require("luafx.script.faults")
local paths = require("luafx.util.paths")
local spelling = require("luafx.util.spelling")
local tables = require("luafx.util.tables")
local values = require("luafx.util.values")

local schema = {}

--- A checked value. Each part remembers where it was written, whichever file it is merged into.
---@class lfx.Entry
---@field value any in its plain form; for a table, made of the values of `parts`
---@field spot lfx.Spot
---@field type lfx.Type never a union
---@field parts table<string|integer, lfx.Entry>? of a list, a map or a record

-- stylua: ignore
local LUA_TYPES = {
  boolean = "boolean", ["false"] = "boolean", string = "string", path = "string", enum = "string",
  number = "number", integer = "number", ["function"] = "function", list = "table", map = "table",
  record = "table",
}

-- stylua: ignore
local SWITCHES = {
  enable = true, enabled = true, ["true"] = true, on = true,
  disable = false, disabled = false, ["false"] = false, off = false,
}

--- For each kind that holds no others: the plain form of a value, or nil and perhaps some help.
---@type table<string, fun(value: any, wanted: lfx.Type): any, string?>
local PLAIN = {}

local function as_it_is(value)
  return value
end
PLAIN.any, PLAIN.boolean, PLAIN["function"] = as_it_is, as_it_is, as_it_is

PLAIN["false"] = function(value)
  if not value then return false end
end

function PLAIN.string(value, wanted)
  if value:find("\0", 1, true) then return nil end
  for _, pattern in ipairs(wanted.patterns or { "" }) do
    if value:find(pattern) then return value end
  end
end

function PLAIN.path(value)
  if value:find("%c") then return nil, "Lua ate the backslashes. " .. faults.BACKSLASH_HELP end
  if value ~= "" then return paths.with_slashes(value) end
end

function PLAIN.number(value)
  if math.abs(value) < math.huge then return value end
end

function PLAIN.integer(value, wanted)
  if value >= wanted.min and value <= wanted.max then return math.tointeger(value) end
end

function PLAIN.switch(value)
  if type(value) == "string" then return SWITCHES[value:lower()] end
  if type(value) == "boolean" then return value end
end

function PLAIN.enum(value, wanted)
  local names = wanted.names or {}
  for _, name in ipairs(names) do
    if spelling.fold(name) == spelling.fold(value) then return name end
  end
  local nearest = spelling.nearest(value, names)
  if nearest then return nil, ('did you mean "%s"?'):format(nearest) end
  local is_listed = wanted.words:find(names[1], 1, true)
  return nil, not is_listed and "use " .. spelling.list(names, "or") or nil
end

---@param wanted lfx.Type
---@param value any
---@return lfx.Type?
local function option_for(wanted, value)
  for _, option in ipairs(wanted.options or { wanted }) do
    if (LUA_TYPES[option.kind] or type(value)) == type(value) then return option end
  end
end

---@param record lfx.Type
---@param name any
---@return lfx.SchemaField?
local function field_named(record, name)
  for _, field in ipairs(record.fields or {}) do
    if field.name == name then return field end
  end
end

---@param record lfx.Type
---@param name string
---@return string
local function help_for_field(record, name)
  local names, guesses, meant = {}, {}, {}
  for index, field in ipairs(record.fields) do
    names[index] = field.name
    for _, guess in ipairs(tables.joined({ field.name }, field.mistaken)) do
      table.insert(guesses, guess)
      meant[guess] = field.name
    end
  end
  for _, field in ipairs(record.fields) do
    local inner = option_for(field.type, {})
    if inner and field_named(inner, name) then return ("put it inside '%s'"):format(field.name) end
  end
  return spelling.help(meant[spelling.nearest(name, guesses)] or name, names, "fields")
end

--- The type of one part of a table; nil, after an error, if the table may not have that part.
---@param wanted lfx.Type
---@param key any
---@param item any
---@param spot lfx.Spot of the table
---@param log lfx.Log
---@return lfx.Type?
local function type_of_part(wanted, key, item, spot, log)
  if wanted.kind == "list" then return wanted.item end
  local place, label = spot:at(key), spot:label()
  local within = label == "" and "" or " in " .. label
  if type(key) ~= "string" then
    local message = ("%s%s has no name"):format(values.describe(item), within)
    return log:error(place:name(), message, "write each entry as Name = value")
  end
  if wanted.key then
    if PLAIN.string(key, wanted.key) then return wanted.item end
    return log:error(place:name(), ("'%s'%s is not %s"):format(key, within, wanted.key.words))
  end
  local field = field_named(wanted, key)
  if field then return field.type end
  log:error(place:name(), ("unknown field '%s'%s"):format(key, within), help_for_field(wanted, key))
end

---@param wanted lfx.Type
---@param parts table<string|integer, lfx.Entry>
---@param spot lfx.Spot
---@return lfx.Entry
local function entry_of_parts(wanted, parts, spot)
  local value = {}
  for key, part in pairs(parts) do
    value[key] = part.value
  end
  return { value = value, spot = spot, type = wanted, parts = parts }
end

---@param wanted lfx.Type
---@param value table
---@param spot lfx.Spot
---@param log lfx.Log
---@return lfx.Entry
local function check_parts(wanted, value, spot, log)
  local parts = {}
  for key, item in tables.sorted(value) do
    local part_type = type_of_part(wanted, key, item, spot, log)
    local part = part_type and schema.check(part_type, item, spot:at(key), log)
    if part then parts[wanted.kind == "list" and #parts + 1 or key] = part end
  end
  return entry_of_parts(wanted, parts, spot)
end

--- Logs every fault, and leaves the faulty parts out.
---@param wanted lfx.Type
---@param value any
---@param spot lfx.Spot
---@param log lfx.Log
---@return lfx.Entry? nil if the value as a whole is wrong
function schema.check(wanted, value, spot, log)
  local option, given = option_for(wanted, value), values.describe(value)
  local plain, help
  if option and PLAIN[option.kind] then
    plain, help = PLAIN[option.kind](value, option)
    if plain ~= nil then return { value = plain, spot = spot, type = option } end
  elseif option and (option.kind ~= "list" or tables.is_list(value)) then
    return check_parts(option, value, spot, log)
  elseif option then
    given = "a table with names or gaps"
  elseif (value == "true" or value == "false") and option_for(wanted, true) then
    help = ("write %s without quotes"):format(value)
  elseif wanted.kind == "record" then
    help = help_for_field(wanted, "")
  elseif value ~= nil and (option_for(wanted, {}) or {}).kind == "list" then
    help = ("a list goes in braces: { %s }"):format(type(value) == "function" and "..." or given)
  end
  if type(value) == "string" then given = given:gsub("%c", "?") end
  log:error(spot:value(), ("%s must be %s, not %s"):format(spot:label(), wanted.words, given), help)
end

--- Named tables merge by key, lists that append do so, and anything else is replaced.
---@param base lfx.Entry?
---@param own lfx.Entry?
---@param appends boolean?
---@return lfx.Entry?
function schema.merge(base, own, appends)
  if not (base and own and own.parts and base.type == own.type) then return own or base end
  if own.type.kind == "list" then
    if not appends then return own end
    return entry_of_parts(own.type, tables.joined(base.parts, own.parts), own.spot)
  end
  local parts = tables.merged(base.parts)
  for key, part in pairs(own.parts) do
    local field = field_named(own.type, key)
    parts[key] = schema.merge(parts[key], part, field and field.appends)
  end
  return entry_of_parts(own.type, parts, own.spot)
end

--- The parts of one field of a record; none if it is absent.
---@param record lfx.Entry?
---@param name string
---@return table<any, lfx.Entry>
function schema.parts(record, name)
  local field = record and record.parts and record.parts[name]
  return field and field.parts or {}
end

return schema
