--- Loads a platform's recipe, built in or the project's, merged over those that it extends.
local clip_space = require("luafx.project.clip_space")
local files = require("luafx.core.files")
local language_options = require("luafx.cross.options")
local paths = require("luafx.util.paths")
local recipe_schema = require("luafx.schema.recipe")
local schema = require("luafx.schema")
local spelling = require("luafx.util.spelling")
local spot = require("luafx.script.spot")
local tables = require("luafx.util.tables")
local trusted = require("luafx.script.trusted")
local vendor = require("luafx.vendor")

local recipe = {}

local BUILT_IN = "luafx.platforms."

--- luafx.schema.recipe describes the fields. The tables and lists are never nil.
---@class lfx.Recipe
---@field name string
---@field file string? nil if it is built in
---@field lineage string[] the names of those that it extends, the furthest first, then its own
---@field fields lfx.Entry all of the below, with their places
---@field defines table<string, any>
---@field domains table<string, any>
---@field exclude string[]
---@field language string
---@field options table<string, any>
---@field rewrites any[]
---@field limits table<string, integer>
---@field capabilities table<string, boolean>?
---@field binding_spaces table<string, string>?
---@field slots table<string, table<string, integer|table>>?
---@field sets lfx.SetRow[]?
---@field register_spaces boolean?
---@field dense_slots boolean?
---@field defaults_only boolean?
---@field separate_stages boolean?
---@field bindings_by_stage boolean?
---@field self_contained boolean?
---@field guarantees table<string, integer>?
---@field clip_space string? its own, or else the project's
---@field api_clip_space string?
---@field flip_y boolean? this and the next follow from `clip_space`, unless the recipe sets them
---@field depth_range string?
---@field optimize boolean?
---@field front_end (function|false)? of luafx.vendor
---@field finish (function|false)?
---@field finish_version string?
---@field write (function|false)?

--- One recipe of a chain.
---@class lfx.RecipeLink
---@field name string
---@field file string?

---@param name string
---@return boolean
function recipe.is_built_in(name)
  return package.preload[BUILT_IN .. name] ~= nil
end

--- A built-in recipe's own fields.
---@param name string
---@return table?
function recipe.built_in(name)
  return recipe.is_built_in(name) and require(BUILT_IN .. name) or nil
end

---@param name string
---@return boolean
function recipe.is_file_name(name)
  return name:find("%.lua$") ~= nil or name:find("[/\\]") ~= nil
end

---@param project lfx.Project
---@param name string
---@param place lfx.Place?
---@param log lfx.Log
function recipe.report_unknown(project, name, place, log)
  local known = tables.merged(project.recipe_files)
  for module in pairs(package.preload) do
    if module:sub(1, #BUILT_IN) == BUILT_IN then known[module:sub(#BUILT_IN + 1)] = true end
  end
  local help = spelling.help(name, tables.sorted_keys(known), "platforms")
  log:error(place, ("there is no platform '%s'"):format(name), help)
end

--- What a name means to the command line, or to the recipe `from`. A project's recipe hides the
--- built-in one of its name, but not from itself or from the other built-in ones.
---@param project lfx.Project
---@param name string
---@param from lfx.RecipeLink?
---@param place lfx.Place?
---@param log lfx.Log
---@return lfx.RecipeLink?
local function resolve(project, name, from, place, log)
  if recipe.is_file_name(name) then
    local beside = from and from.file and paths.folder(from.file) or "."
    local file, help = paths.find(paths.with_slashes(name), { beside, project.root })
    if file then return { name = paths.stem(file), file = file } end
    return log:error(place, ("cannot find the recipe '%s'"):format(name), help)
  end
  local prefers_built_in = from and (not from.file or from.name == name)
  local file = project.recipe_files[name]
  if recipe.is_built_in(name) and (prefers_built_in or not file) then return { name = name } end
  if file then return { name = name, file = file } end
  recipe.report_unknown(project, name, place, log)
end

---@param project lfx.Project
---@param link lfx.RecipeLink
---@param log lfx.Log
---@return lfx.Entry?
local function read_own_fields(project, link, log)
  local given, root_spot
  if link.file then
    given, root_spot = trusted.run(link.file, project, log)
  else
    given, root_spot = require(BUILT_IN .. link.name), spot.root()
  end
  return given and root_spot and schema.check(recipe_schema.FIELDS, given, root_spot, log)
end

---@param loaded lfx.Recipe
---@param log lfx.Log
local function check_sets(loaded, log)
  local parts = assert(loaded.fields.parts)
  for _, row in ipairs(schema.parts(loaded.fields, "sets")) do
    if not (row.value.kinds and row.value.set) then
      log:error(row.spot:value(), "a row of sets needs both kinds and set")
    end
  end
  if loaded.dense_slots and not loaded.sets then
    log:error(parts.dense_slots.spot:name(), "dense_slots needs the rows of sets to number")
  end
  local has_spaces = loaded.language == "wgsl"
    or loaded.language == "hlsl" and (loaded.options.version or 0) >= 51
  if loaded.register_spaces and not has_spaces then
    local message = "only HLSL of shader model 5.1 or later has register spaces"
    log:error(parts.register_spaces.spot:name(), message, "set options.version to 51 or more")
  end
end

---@param project lfx.Project
---@param name string a platform's, or the path of a recipe file
---@param parent_log lfx.Log
---@return lfx.Recipe?
function recipe.load(project, name, parent_log)
  local log = parent_log:about({})
  local first = resolve(project, name, nil, nil, log)
  local link, fields, lineage, seen = first, nil, {}, {}
  -- A base's finish_version is a promise about the base's own `finish`.
  local chain, is_finish_replaced = "", nil
  while link do
    seen[link.file and files.real_path(link.file) or link.name] = true
    table.insert(lineage, 1, link.name)
    chain = chain .. link.name .. " -> "
    local own = read_own_fields(project, link, log)
    local base = own and own.parts.extends
    if own and is_finish_replaced then
      own.parts.finish_version, own.value.finish_version = nil, nil
    end
    is_finish_replaced = is_finish_replaced or own and own.parts.finish ~= nil
    fields = schema.merge(own, fields)
    link = base and resolve(project, base.value, link, base.spot:value(), log)
    if base and link and seen[link.file and files.real_path(link.file) or link.name] then
      local message = "recipes extend each other in a circle: " .. chain .. link.name
      return log:error(base.spot:value(), message)
    end
  end
  if not (first and fields) or log:failed() then return nil end
  if not (fields.value.language or fields.value.write) then
    local help = 'add extends = "vulkan" or another platform, or set language'
    return log:error({ file = first.file }, "this recipe names no language", help)
  end
  local empty =
    { defines = {}, domains = {}, exclude = {}, options = {}, rewrites = {}, limits = {} }
  local loaded = tables.merged(empty, fields.value)
  loaded.name, loaded.file, loaded.lineage, loaded.fields = first.name, first.file, lineage, fields
  loaded.language = loaded.language or "spirv"
  clip_space.apply(loaded, project.fields and project.fields.value.clip_space)
  if next(loaded.options) then language_options.check(loaded, log) end
  if loaded.front_end and not vendor.compiler_of(loaded.front_end) then
    local help = 'write require("luafx.vendor").hlsl("dxc"), or use its `command` for any other'
    log:error(fields.parts.front_end.spot:value(), "a front_end must come from luafx.vendor", help)
  end
  if not log:failed() then check_sets(loaded, log) end
  return not log:failed() and loaded or nil
end

--- Whether the platform's code is other than the SPIR-V that the source gives.
---@param loaded lfx.Recipe
---@return boolean
function recipe.is_translated(loaded)
  return loaded.language ~= "spirv"
end

return recipe
