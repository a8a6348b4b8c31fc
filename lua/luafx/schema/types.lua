--- The types that the schemas are written in. They are plain data, so that the checks, the
--- reference pages and an editor's annotations can all come from the same source.
local spelling = require("luafx.util.spelling")

local types = {}

---@alias lfx.TypeKind
---| "any" | "boolean" | "false" | "string" | "path" | "number" | "integer" | "switch" | "enum"
---| "function" | "list" | "map" | "record" | "union"

---@class lfx.Type
---@field kind lfx.TypeKind
---@field words string how messages and the manual describe it
---@field patterns string[]? of a string: it must match one
---@field min integer?
---@field max integer?
---@field names string[]? of an enum
---@field signature string? of a function, in LuaLS's notation
---@field key lfx.Type? of a map
---@field item lfx.Type? of a list or a map
---@field class string? a record's name in annotations
---@field fields lfx.SchemaField[]?
---@field options lfx.Type[]? of a union; the Lua type of a value picks one

---@class lfx.SchemaField
---@field name string
---@field type lfx.Type
---@field doc string
---@field appends boolean? the list adds to a base's
---@field mistaken string[]? other names that people try

types.any = { kind = "any", words = "anything" }
types.boolean = { kind = "boolean", words = "a boolean" }
types.none = { kind = "false", words = "false" }
types.text = { kind = "string", words = "a string" }
types.path = { kind = "path", words = "a path" }
types.number = { kind = "number", words = "a number" }
types.switch = { kind = "switch", words = '"Enable", "Disable" or a boolean' }

---@param words string
---@param ... string patterns
---@return lfx.Type
function types.matching(words, ...)
  return { kind = "string", words = words, patterns = { ... } }
end

---@param min integer
---@param max integer
---@param words string?
---@return lfx.Type
function types.integer(min, max, words)
  words = words or ("a whole number from %d to %d"):format(min, max)
  return { kind = "integer", min = min, max = max, words = words }
end

--- One of some names, in any letter case.
---@param names string[]
---@param words string?
---@return lfx.Type
function types.enum(names, words)
  local quoted = {}
  for index, name in ipairs(names) do
    quoted[index] = '"' .. name .. '"'
  end
  return { kind = "enum", names = names, words = words or spelling.list(quoted, "or") }
end

---@param signature string
---@param words string?
---@return lfx.Type
function types.callback(signature, words)
  return { kind = "function", signature = signature, words = words or "a function" }
end

---@param item lfx.Type
---@param words string
---@return lfx.Type
function types.list(item, words)
  return { kind = "list", item = item, words = words }
end

---@param key lfx.Type
---@param item lfx.Type
---@return lfx.Type
function types.map(key, item)
  return { kind = "map", key = key, item = item, words = "a table of named entries" }
end

---@param class string
---@param fields lfx.SchemaField[]
---@return lfx.Type
function types.record(class, fields)
  return { kind = "record", class = class, fields = fields, words = "a table of fields" }
end

---@param ... lfx.Type
---@return lfx.Type
function types.either(...)
  local words = {}
  for index, option in ipairs({ ... }) do
    words[index] = option.words
  end
  return { kind = "union", options = { ... }, words = spelling.list(words, "or") }
end

---@param name string
---@param field_type lfx.Type
---@param doc string
---@param more { appends: boolean?, mistaken: string[]? }?
---@return lfx.SchemaField
function types.field(name, field_type, doc, more)
  more = more or {}
  return {
    name = name,
    type = field_type,
    doc = doc,
    appends = more.appends,
    mistaken = more.mistaken,
  }
end

types.name = types.matching("a name of letters, digits and '_'", "^[%a_][%w_]*$")
types.amount = types.integer(0, math.maxinteger, "a whole number")
types.value = types.either(types.boolean, types.number, types.text)
types.values = types.list(types.value, "a list of values")
types.paths = types.list(types.path, "a list of paths")
types.keys = types.map(types.name, types.either(types.boolean, types.number, types.values))

types.defines = types.map(
  types.matching(
    'a name, or one with parameters: "F(x)"',
    "^[%a_][%w_]*$",
    "^[%a_][%w_]*%([%w_, ]*%)$"
  ),
  types.either(
    types.boolean,
    types.number,
    types.text,
    types.callback("fun(k: table<string, lfx.Value>): lfx.Value?", "a function of the keys")
  )
)

types.domains = types.map(
  types.name,
  types.either(types.values, types.callback("fun(effect: string, platform: string): lfx.Value[]?"))
)

return types
