--- Loads a platform's recipe.
local tables = require("luafx.tables")
local recipe = {}

function recipe.load(project, name, log)
  local loader = package.preload["luafx.platforms." .. name]
  if not loader then return log:error(nil, ("there is no platform '%s'"):format(name)) end
  local own = loader()
  local base = own.extends and recipe.load(project, own.extends, log) or {}
  local merged = tables.merged(base, own)
  for _, field in ipairs({ "defines", "domains", "options", "limits" }) do
    merged[field] = tables.merged(base[field], own[field])
  end
  merged.name, merged.rewrites = name, own.rewrites or base.rewrites or {}
  return merged
end

return recipe
