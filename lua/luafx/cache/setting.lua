--- What the keys of one build have in common.
local files = require("luafx.core.files")
local journal = require("luafx.files.journal")
local paths = require("luafx.util.paths")
local scripts = require("luafx.cache.scripts")

local setting = {}

---@class lfx.CacheSetting
---@field cache lfx.Cache
---@field checkout string[] for the keys of records that name files, and so serve one checkout
---@field anchor string what those records leave out of their paths
---@field options table those that decide the code
---@field scripts table<string, true> what the project file and the recipes were made of and read
---@field recipes table<lfx.Recipe, lfx.RecipeIdentity>

--- Call it before any of the scripts' functions has run and changed what they gave.
---@param cache lfx.Cache
---@param plan lfx.BuildPlan
---@param options lfx.BuildOptions
---@return lfx.CacheSetting
function setting.new(cache, plan, options)
  local root, recipes = plan.project.root, {}
  for _, recipe in ipairs(plan.recipes) do
    recipes[recipe] = scripts.identify_recipe(recipe)
  end
  return {
    cache = cache,
    checkout = { root, files.real_path(root) },
    anchor = paths.is_rooted(root) and root .. "/" or "",
    options = {
      optimize = options.optimize or false,
      share = options.share ~= false,
      slots = plan.project.slots,
    },
    scripts = journal.contents(plan.opening),
    recipes = recipes,
  }
end

return setting
