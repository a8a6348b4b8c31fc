--- Opens a project: finds its root, runs its project file, and lists its effect files.
local files = require("luafx.core.files")
local filter = require("luafx.project.filter")
local glob = require("luafx.util.glob")
local inputs = require("luafx.project.inputs")
local paths = require("luafx.util.paths")
local project_schema = require("luafx.schema.project")
local recipes = require("luafx.project.recipe")
local schema = require("luafx.schema")
local spot = require("luafx.script.spot")
local system = require("luafx.core.system")
local tables = require("luafx.util.tables")
local trusted = require("luafx.script.trusted")

local project = {}

local PROJECT_FILE, OUTPUT = "luafx.lua", "out"

---@class lfx.Project
---@field root string
---@field output string the default DIR
---@field platforms string[] the names of those built by default
---@field recipe_files table<string, string> by platform
---@field include_dirs string[]
---@field slots table<string, table<string, integer|table>> for each kind, from name to slot
---@field effect_files string[] sorted
---@field effect_names table<string, string> by file
---@field layer_files table<string, string> by the set-up's name; none when one effect is named
---@field is_whole boolean false when one effect file was named
---@field fields lfx.Entry? of the project file
---@field source_filter lfx.SourceFilter?
---@field inputs lfx.Inputs
---@field environment table the globals of its scripts

--- The nearest folder at or above this one that has a project file, or else this one.
---@param folder string
---@return string
function project.root_for(folder)
  local here = folder
  while files.kind(paths.join(here, PROJECT_FILE)) ~= "file" do
    -- Not by its real path alone: on Windows, any folder can be the root of a drive.
    local real, above = files.real_path(here), paths.join(here, "..")
    if not real or real == files.real_path(above) then return folder end
    here = above
  end
  return here
end

--- A project with no project file and no effects.
---@param root string
---@return lfx.Project
function project.empty(root)
  local read = inputs.new(root)
  return {
    root = root,
    output = paths.join(root, OUTPUT),
    platforms = { "vulkan" },
    recipe_files = {},
    include_dirs = {},
    slots = {},
    effect_files = {},
    effect_names = {},
    layer_files = {},
    is_whole = true,
    inputs = read,
    environment = trusted.environment(read),
  }
end

---@param self lfx.Project
---@param log lfx.Log
local function read_include_dirs(self, log)
  for _, entry in ipairs(schema.parts(self.fields, "include_dirs")) do
    local folder = paths.join(self.root, entry.value)
    local kind = paths.kind_in(self.root, entry.value)
    if kind ~= "folder" then
      local help = kind and "it is a file" or paths.help(entry.value, { self.root })
      log:error(entry.spot:value(), ("there is no folder '%s'"):format(entry.value), help)
    end
    table.insert(self.include_dirs, folder)
  end
end

--- The project file is a program, and the user who names an effect has not asked to run it.
---@param root string
---@param log lfx.Log
---@return boolean
function project.check_trust(root, log)
  local file, real_root = paths.join(root, PROJECT_FILE), files.real_path(root)
  local own_reason, folder_reason =
    files.open_to_others(file), files.open_to_others(real_root or root)
  if not (files.kind(file) and (own_reason or folder_reason)) then return true end
  for folder in (os.getenv("LUAFX_TRUST") or ""):gmatch(system.IS_WINDOWS and "[^;]+" or "[^:]+") do
    if folder == "*" or files.real_path(folder) == real_root then return true end
  end
  local reason = own_reason and "it " .. own_reason or "its folder " .. folder_reason
  local help = "if you trust it, set LUAFX_TRUST=%s in the environment; if it is not your project,"
    .. " give the effect a folder of its own, with 'return {}' in a luafx.lua"
  log:error(
    { file = file },
    "this project file is not run, because " .. reason,
    help:format(real_root)
  )
  return false
end

---@param self lfx.Project
---@param log lfx.Log
local function read_platforms(self, log)
  local names = {}
  for _, entry in ipairs(schema.parts(self.fields, "platforms")) do
    local name, place = entry.value, entry.spot:value()
    if recipes.is_file_name(name) then
      local file, help = paths.find(name, { self.root })
      if not file then log:error(place, ("cannot find the recipe '%s'"):format(name), help) end
      name = paths.stem(name)
      self.recipe_files[name] = file
    elseif not recipes.is_built_in(name) then
      recipes.report_unknown(self, name, place, log)
    end
    if tables.index_of(names, name) then
      log:error(place, ("there are two platforms named '%s'"):format(name), "remove or rename one")
    end
    table.insert(names, name)
  end
  if #names > 0 then self.platforms = names end
end

--- The path from the root, without the extension; nil if the file is not inside the root.
---@param root string
---@param file string
---@return string?
function project.effect_name(root, file)
  local folder = paths.folder(file)
  local way = paths.below(root, folder)
    or paths.below(files.real_path(root) or root, files.real_path(folder) or folder)
  local stem = paths.stem(file)
  -- The stem of "...effect" would lead out of the output folder.
  if stem:find("^%.+$") then stem = paths.name(file) end
  return way and (way == "." and stem or way .. "/" .. stem)
end

--- The files that one item of `effects` stands for, as paths from the root.
---@param self lfx.Project
---@param item string
---@return string[]?
local function effects_of(self, item)
  local kind, output = paths.kind_in(self.root, item), files.real_path(self.output)
  if kind == "file" then return { item } end
  -- Both extensions have six letters, so one walk finds them and looks at few other files.
  if kind == "folder" then item = item .. "/**/*.??????" end
  if not glob.is_pattern(item) then return nil end
  local found = {}
  for _, path in ipairs(self.inputs:glob(item, output)) do
    if path:find("%.effect$") or path:find("%.layers$") then table.insert(found, path) end
  end
  return found
end

---@param self lfx.Project
---@param log lfx.Log
local function find_effects(self, log)
  local everything = { { value = ".", spot = spot.root(self.root) } }
  local listed = self.fields and self.fields.parts.effects
  local file_named = {}
  for _, entry in ipairs(listed and listed.parts or everything) do
    local found, place = effects_of(self, entry.value), entry.spot:value()
    if not found then
      local message = ("there is no file or folder '%s'"):format(entry.value)
      log:error(place, message, paths.help(entry.value, { self.root }))
    end
    self.inputs:allow(paths.join(self.root, (entry.value:gsub("[^/]*[*?].*", ""))))
    for _, path in ipairs(found or {}) do
      local file = paths.join(self.root, path)
      local name = project.effect_name(self.root, file)
      if not name then
        local help = "an effect is named by its path from the root; move it, or link to its folder"
        log:error(place, ("'%s' is outside the project"):format(entry.value), help)
      elseif file:find("%.layers$") then
        self.layer_files[name] = file
      elseif not file_named[name] then
        file_named[name], self.effect_names[file] = file, name
      elseif files.real_path(file_named[name]) ~= files.real_path(file) then
        local message = "'%s' and '%s' would both be the effect '%s'"
        log:error(place, message:format(file_named[name], file, name), "rename one")
      end
    end
  end
end

--- Runs nothing.
---@param path string a project's folder or file, or one effect file
---@param log lfx.Log
---@return string? root
---@return string? effect_file if the path is one
function project.root_of(path, log)
  path = paths.tidy(path)
  if not files.kind(path) then path = paths.tidy(paths.with_slashes(path)) end
  local kind = files.kind(path)
  if not kind then
    local message = ("there is no file or folder '%s'"):format(path)
    local effect = files.kind(path .. ".effect") and ("did you mean '%s.effect'?"):format(path)
    return log:error(nil, message, effect or paths.help(path, { "." }))
  end
  path = paths.as_listed(path)
  if kind == "folder" then return path end
  if paths.name(path) == PROJECT_FILE then return paths.folder(path) end
  return project.root_for(paths.folder(path)), path
end

---@param given_path string? a project's folder, by default the working one, or one effect file
---@param parent_log lfx.Log
---@param include_dirs string[]? from the working folder, to search before the project's
---@return lfx.Project?
function project.open(given_path, parent_log, include_dirs)
  local log = parent_log:about({})
  local root, path = project.root_of(given_path or ".", log)
  if not root or path and not project.check_trust(root, log) then return nil end
  local self = project.empty(root)
  for index, folder in ipairs(include_dirs or {}) do
    if files.kind(folder) ~= "folder" then
      log:error(nil, ("there is no folder '%s'"):format(folder), paths.help(folder, { "." }))
    end
    self.include_dirs[index] = paths.tidy(folder)
  end
  local project_file = paths.join(self.root, PROJECT_FILE)
  if files.kind(project_file) then
    local given, root_spot = trusted.run(project_file, self, log)
    if not (given and root_spot) then return nil end
    self.fields = schema.check(project_schema.FIELDS, given, root_spot, log)
    self.slots = self.fields and self.fields.value.slots or {}
    log:silence({ names = self.fields and self.fields.value.silence or {} })
    local own_filter = self.fields and self.fields.value.source_filter
    self.source_filter = own_filter and filter.new(own_filter, self.root)
    read_include_dirs(self, log)
    read_platforms(self, log)
  end
  for _, folder in ipairs(tables.joined(self.include_dirs, { path })) do
    self.inputs:allow(folder)
  end
  if not path then
    find_effects(self, log)
  else
    local name = project.effect_name(self.root, path) or paths.stem(path)
    self.effect_names[path], self.is_whole = name, false
    self.output = paths.join(self.output, name)
  end
  self.effect_files = tables.sorted_keys(self.effect_names)
  return not log:failed() and self or nil
end

return project
