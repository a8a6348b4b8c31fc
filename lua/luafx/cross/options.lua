--- Checks the options that a language reads. A recipe may hold others, for its own functions.
local dialect = require("luafx.cross.dialect")
local schema = require("luafx.schema")
local spelling = require("luafx.util.spelling")
local tables = require("luafx.util.tables")
local types = require("luafx.schema.types")

local options = {}

local TYPES = {
  version = types.integer(0, 1 << 20),
  vulkan = types.matching('"1.0", "1.1", "1.2" or "1.3"', "^1%.[0-3]$"),
  ios = types.boolean,
  extensions = types.list(types.name, "a list of names"),
  attribute_semantics = types.list(types.name, "a list of semantics"),
}

--- An option that luafx does not know is a slip, unless a function of the recipe may read it.
---@param recipe lfx.Recipe
---@param name string
---@return boolean
local function is_mistaken(recipe, name)
  for known in pairs(TYPES) do
    if spelling.is_slip(name, known) then return true end
  end
  return not (recipe.finish or recipe.write)
end

---@param recipe lfx.Recipe
---@param log lfx.Log
function options.check(recipe, log)
  local versions, given = dialect.VERSIONS[recipe.language], schema.parts(recipe.fields, "options")
  for name, entry in tables.sorted(given) do
    if not TYPES[name] and is_mistaken(recipe, name) then
      local help = spelling.help(name, tables.sorted_keys(TYPES), "options")
      log:error(entry.spot:name(), ("there is no option '%s'"):format(name), help)
    end
    local is_sound = TYPES[name] and schema.check(TYPES[name], entry.value, entry.spot, log)
    if
      is_sound
      and name == "version"
      and versions
      and not tables.index_of(versions, entry.value)
    then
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
