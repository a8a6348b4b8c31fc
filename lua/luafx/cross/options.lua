--- Checks the options that a language reads. A recipe may hold others, for its own functions.
local dialect = require("luafx.cross.dialect")
local schema = require("luafx.schema")
local spelling = require("luafx.spelling")
local tables = require("luafx.tables")
local types = require("luafx.schema.types")

local options = {}

local TYPES = {
  version = types.integer(0, 1 << 20),
  ios = types.boolean,
  extensions = types.list(types.name, "a list of names"),
  attribute_semantics = types.list(types.name, "a list of semantics"),
}

---@param recipe lfx.Recipe
---@param log lfx.Log
function options.check(recipe, log)
  local versions, given = dialect.VERSIONS[recipe.language], schema.parts(recipe.fields, "options")
  for name, entry in tables.sorted(given) do
    local is_sound = TYPES[name] and schema.check(TYPES[name], entry.value, entry.spot, log)
    if is_sound and name == "version" and not tables.index_of(versions, entry.value) then
      local sorted = tables.joined(versions)
      table.sort(sorted)
      log:error(
        entry.spot:value(),
        ("luafx does not write version %d of %s"):format(entry.value, recipe.language),
        "set options.version to " .. spelling.list(sorted, "or")
      )
    end
  end
end

return options
