--- Loads an effect file, merged over the files that it extends and over the project's keys.
local effect_schema = require("luafx.schema.effect")
local files = require("luafx.core.files")
local paths = require("luafx.util.paths")
local readable = require("luafx.files.readable")
local sandbox = require("luafx.script.sandbox")
local schema = require("luafx.schema")
local tables = require("luafx.util.tables")
local values = require("luafx.util.values")

local effect = {}

local MAX_CHAIN = 64

--- An effect as its files have it, whatever the platform.
---@class lfx.Effect
---@field fields lfx.Entry? merged; the three below and `states` replace their fields
---@field keys table<string, lfx.Entry>
---@field defines table<string, lfx.Entry> by the macro's name, without parameters
---@field pinned table<string, lfx.Value> keys of a base that a constant define has replaced
---@field states lfx.Entry[] each file's RenderStates, the base's first

--- The name without its parameters.
---@param name string
---@return string
function effect.macro_name(name)
  return name:match("^[%w_]*")
end

--- Where to look for a file that `file` names.
---@param project lfx.Project
---@param file string?
---@return string[]
function effect.folders_for(project, file)
  local folders = tables.joined({ file and paths.folder(file) or "." }, project.include_dirs)
  return tables.joined(folders, { project.root })
end

--- The file that an entry names.
---@param project lfx.Project
---@param entry lfx.Entry
---@param what string
---@param log lfx.Log
---@return string?
function effect.find_file(project, entry, what, log)
  local folders = effect.folders_for(project, entry.spot.file)
  local file, help = paths.find(entry.value, folders)
  local allowed = entry.spot.file and project.inputs.readable or {} -- a caller may name any file
  if file then return readable.check(allowed, file, entry.spot:value(), log) and file or nil end
  for _, folder in ipairs(folders) do
    -- A guess would tell what is in that other folder.
    if not readable.has(allowed, paths.join(folder, entry.value)) then help = nil end
  end
  log:error(entry.spot:value(), ("cannot find the %s '%s'"):format(what, entry.value), help)
end

--- What the constraints of a base see of a key that a define has replaced.
---@param key lfx.Entry
---@param define lfx.Entry
---@return lfx.Value?
local function pinned_value(key, define)
  if type(define.value) == "function" then return nil end
  if type(key.value) == "boolean" then return values.is_on(define.value) end
  return define.value
end

---@param base lfx.Effect
---@param own lfx.Entry
---@param log lfx.Log
---@return lfx.Effect
local function extended(base, own, log)
  local keys, defines = tables.merged(base.keys), tables.merged(base.defines)
  local pinned, own_keys = tables.merged(base.pinned), schema.parts(own, "Keys")
  for name, key in pairs(own_keys) do
    keys[name], defines[name], pinned[name] = key, nil, nil
  end
  for written, define in tables.sorted(schema.parts(own, "Defines")) do
    local name = effect.macro_name(written)
    if own_keys[name] then
      local message = ("%s is both a key and a define"):format(name)
      log:error(define.spot:name(), message, "remove one: a key is already defined as its value")
    elseif keys[name] or pinned[name] ~= nil then
      pinned[name] = pinned_value(keys[name] or { value = pinned[name] }, define)
    end
    keys[name], defines[name] = nil, define
  end
  return {
    fields = schema.merge(base.fields, own),
    keys = keys,
    defines = defines,
    pinned = pinned,
    states = tables.joined(base.states, { own.parts.RenderStates }),
  }
end

--- A function that loads the project's effects, and runs each file once. It gives nil for an
--- effect with a fault, which is logged when its file is first met.
---@param project lfx.Project
---@param parent_log lfx.Log
---@return fun(file: string): lfx.Effect?
function effect.loader(project, parent_log)
  local keys = schema.parts(project.fields, "keys")
  local foundation = { keys = keys, defines = {}, pinned = {}, states = {} }
  local loaded, chain, identities = {}, {}, {}
  local load_file

  ---@param extends lfx.Entry
  ---@param log lfx.Log
  ---@return lfx.Effect?
  local function load_base(extends, log)
    local file = effect.find_file(project, extends, "effect", log)
    if not file then return nil end
    local start = tables.index_of(identities, files.real_path(file))
    if start then
      local circle = table.concat(chain, " -> ", start) .. " -> " .. file
      return log:error(extends.spot:value(), "effects extend each other in a circle: " .. circle)
    elseif #chain >= MAX_CHAIN then
      local message = ("Extends goes deeper than the limit of %d files"):format(MAX_CHAIN)
      return log:error(extends.spot:value(), message)
    end
    return load_file(file)
  end

  ---@param file string
  ---@param log lfx.Log
  ---@return lfx.Effect?
  local function read(file, log)
    local given, spot = sandbox.run(file, project.inputs, log)
    local own = given and spot and schema.check(effect_schema.FIELDS, given, spot, log)
    if not own then return nil end
    if not own.parts.Extends then return extended(foundation, own, log) end
    local base = load_base(own.parts.Extends, log)
    return base and extended(base, own, log)
  end

  function load_file(file)
    if loaded[file] == nil then
      local log = parent_log:about({})
      table.insert(chain, file)
      table.insert(identities, files.real_path(file) or file)
      local result = read(file, log)
      chain[#chain], identities[#identities] = nil, nil
      loaded[file] = not log:failed() and result or false
    end
    return loaded[file] or nil
  end

  return load_file
end

return effect
