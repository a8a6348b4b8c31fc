--- Identifies what the project file and the recipes give. They run in every build, so data is its
--- own identity. A function has none: only running it tells what it gives.
local plain = require("luafx.core.plain")
local recipes = require("luafx.project.recipe")
local runner = require("luafx.vendor.runner")
local tables = require("luafx.util.tables")
local vendor = require("luafx.vendor")

local scripts = {}

local IS_SCALAR = { ["nil"] = true, boolean = true, number = true, string = true }
local MAX_DEPTH = 32

---@param value any
---@param depth integer
---@return boolean
local function is_data(value, depth)
  if type(value) ~= "table" then return IS_SCALAR[type(value)] == true end
  if depth > MAX_DEPTH or debug.getmetatable(value) then return false end
  for key, item in next, value do
    if not (IS_SCALAR[type(key)] and is_data(item, depth + 1)) then return false end
  end
  return true
end

--- False for anything but plain data.
---@param value any
---@return string|false
function scripts.identify(value)
  return is_data(value, 1) and plain.hash({ value })
end

--- The fields of a project or a recipe. luafx.cache.domains answers for the domains' functions.
---@param fields table?
---@return string|false
function scripts.identify_fields(fields)
  local copy = tables.merged(fields)
  copy.domains = tables.merged(copy.domains)
  for key, domain in pairs(copy.domains) do
    if type(domain) == "function" then copy.domains[key] = true end
  end
  return scripts.identify(copy)
end

--- Each part is false where nothing can promise the same results.
---@class lfx.RecipeIdentity
---@field compiling string|false what decides the code of a target
---@field whole string|false

--- These have had their effect by the time that there is a target, or have it after compiling.
-- stylua: ignore
local NOT_FOR_COMPILING = {
  "defines", "domains", "exclude", "extends", "file", "finish", "finish_version", "lineage",
  "write",
}

---@param recipe lfx.Recipe
---@return lfx.RecipeIdentity
function scripts.identify_recipe(recipe)
  local fields = tables.merged(recipe)
  fields.fields = nil
  -- The functions of built-in recipes are a part of luafx, which every key stands for.
  for _, name in ipairs(recipe.lineage) do
    for field, value in pairs(recipes.built_in(name) or {}) do
      if type(value) == "function" and fields[field] == value then fields[field] = name end
    end
  end
  if recipe.finish and recipe.finish_version then fields.finish = true end
  for _, field in ipairs({ "front_end", "finish" }) do
    local compiler = recipe[field] and vendor.compiler_of(recipe[field])
    if compiler then fields[field] = { compiler, runner.identity(compiler) } end
  end
  local identity = { whole = scripts.identify_fields(fields) }
  for _, field in ipairs(NOT_FOR_COMPILING) do
    fields[field] = nil
  end
  identity.compiling = scripts.identify(fields)
  return identity
end

return scripts
