--- Tells Make, Ninja, CMake and MSBuild what a build read.
---
--- One file serves the first three, but they agree on few escapes: Make takes "=" for an assignment
--- and "[" for a pattern, Ninja ends a name at "'" or "&", and CMake writes "#" and "$" out again
--- bare. All of them follow links, so any other input is named by a link to it, beside the depfile.
local files = require("luafx.core.files")
local journal = require("luafx.files.journal")
local paths = require("luafx.util.paths")
local system = require("luafx.core.system")
local tables = require("luafx.util.tables")

local depfile = {}

local SIGNS_OF_A_BUILD_TREE = { "build.ninja", "CMakeCache.txt" }

--- What an input's name may hold, beside letters, digits and the bytes of UTF-8 beyond ASCII.
local PLAIN, SPELLABLE, SPELLABLE_FOR_CMAKE = "+,./@_~-", " !#$():{}", " "
--- An output's name must reach Make as it is. Ninja's `deps = gcc` does not look at it.
local NOT_FOR_TARGETS = "[%c%%*;=?%[\\|]"

--- The length of "C:", whose colon every tool on Windows takes as it is.
---@param path string
---@return integer
local function drive_length(path)
  return paths.split(path):find("^%u:") and 2 or 0
end

--- As GCC writes it.
---@param path string
---@return string
local function escaped(path)
  local drive = drive_length(path)
  return path:sub(1, drive) .. path:sub(drive + 1):gsub("[ #:]", "\\%0"):gsub("%$", "$$")
end

---@param path string
---@param extra string
---@return integer? position of the last byte that is neither plain nor among `extra`
local function last_odd_byte(path, extra)
  local others = "[^0-9A-Za-z\128-\255" .. (extra .. PLAIN):gsub("%p", "%%%0") .. "]"
  return path:match("^.*()" .. others, drive_length(path) + 1)
end

--- Make reads ~x as a home folder, -lx as a library, .X as a special target, x(y) as a member of an
--- archive, and x&: as a group of targets.
---@param path string
---@return boolean
local function has_odd_end(path)
  local is_special = path:find("^%.[^/]*$") and path ~= "." and path ~= ".."
  return (is_special or path:find("^[~ -]") or path:find("[):& ]$")) and true or false
end

--- Tells the folders that building itself changes. As inputs, they would make every run call for
--- another. The project's root and the folders above it are never among them.
---@param root string
---@param written string[] the folders that luafx writes to
---@return fun(folder: string): boolean
local function generated_test(root, written)
  local real_root, verdicts = files.real_path(root) or root, {}
  for _, folder in ipairs(written) do
    verdicts[paths.destination(folder)] = true
  end
  local function is_generated(real)
    if paths.below(real, real_root) then return false end
    if verdicts[real] == nil then
      verdicts[real] = is_generated(paths.folder(real))
      for _, sign in ipairs(SIGNS_OF_A_BUILD_TREE) do
        verdicts[real] = verdicts[real] or files.kind(real .. "/" .. sign) ~= nil
      end
    end
    return verdicts[real]
  end
  return function(folder)
    return is_generated(files.real_path(folder) or real_root)
  end
end

--- A lone effect looks for a project file all the way up, and folders such as /tmp never rest.
---@param answers lfx.Answers
---@param root string
---@return lfx.Answers
local function without_outer_projects(answers, root)
  local kept = {}
  for question, answer in pairs(answers) do
    local path = journal.path_of(question)
    local is_outer = paths.name(path) == "luafx.lua" and not paths.below(root, path)
    if not (is_outer and not files.kind(path)) then kept[question] = answer end
  end
  return kept
end

---@param folder string a real path
---@return boolean
local function is_in_cmake_tree(folder)
  if files.kind(paths.join(folder, "CMakeCache.txt")) then return true end
  return folder ~= paths.folder(folder) and is_in_cmake_tree(paths.folder(folder))
end

---@class lfx.DepfileDesc
---@field path string
---@field format ("make"|"msbuild")?
---@field targets string[]
---@field answers lfx.Answers
---@field root string the project's
---@field written string[] the output folder and the cache

---@class lfx.Depfile: lfx.File
---@field links table<string, string> by name in PATH.links/, what each link leads to

--- A name that every tool reads as this input. The link stands for as little of it as can be.
---@param input string
---@param extra string
---@param file lfx.Depfile
---@return string
local function spelling_of(input, extra, file)
  local odd = has_odd_end(input) and #input or last_odd_byte(input, extra)
  if not odd then return input end
  local cut = input:find("/", odd, true) or #input + 1
  local head = input:sub(1, cut - 1)
  local target = paths.is_rooted(head) and head or paths.destination(".") .. "/" .. head
  local name = ("%016x"):format((">i8"):unpack(system.hash(target)))
  file.links[name] = target
  return ("%s.links/%s%s"):format(file.path, name, input:sub(cut))
end

---@param path string
---@param log lfx.Log
local function refuse(path, log)
  local help = "rename it, or name it by a path with only letters, digits, spaces and + , . / @ _ -"
  log:error({ file = path }, "Make and Ninja cannot both read this name in a depfile", help)
end

--- For ReadLinesFromFile: whole paths in UTF-8, since MSBuild has no working folder to speak of.
--- A folder's ends with "/". tools/glue/luafx.targets reads it.
---@param inputs string[]
---@return string
local function lines_for_msbuild(inputs)
  local lines, here = {}, paths.destination(".")
  for index, input in ipairs(inputs) do
    local whole = paths.join(here, input)
    lines[index] = (files.kind(input) == "folder" and whole:gsub("/*$", "/", 1) or whole) .. "\n"
  end
  return "\u{FEFF}" .. table.concat(lines)
end

---@param desc lfx.DepfileDesc
---@param log lfx.Log
---@return lfx.Depfile
function depfile.make(desc, log)
  local inputs, folders = journal.inputs(without_outer_projects(desc.answers, desc.root))
  local is_generated =
    generated_test(desc.root, tables.joined(desc.written, { desc.path .. ".links" }))
  for _, folder in ipairs(folders) do
    if not is_generated(folder) then table.insert(inputs, folder) end
  end
  local file, targets = { path = paths.own(desc.path), role = "the depfile", links = {} }, {}
  if desc.format == "msbuild" then
    file.bytes = lines_for_msbuild(inputs)
    return file
  end
  for index, given in ipairs(desc.targets) do
    local target = paths.own(given)
    if target:find(NOT_FOR_TARGETS) or target:find("[)&]$") or target:find("^~") then
      refuse(target, log)
    end
    targets[index] = escaped(target)
  end
  local is_for_cmake = is_in_cmake_tree(paths.folder(paths.destination(desc.path)))
  local extra = is_for_cmake and SPELLABLE_FOR_CMAKE or SPELLABLE
  local rule, empty_rules = { table.concat(targets, " ") .. ":" }, {}
  for index, input in ipairs(inputs) do
    local name = spelling_of(input, extra, file)
    if name ~= input and (last_odd_byte(name, extra) or has_odd_end(name)) then
      refuse(desc.path, log)
    end
    rule[index + 1] = escaped(name)
    -- Without a rule of its own, an input that has been deleted stops Make. Without a recipe, a
    -- built-in rule could make it from NAME.c or NAME.sh, and hand its name to a shell unquoted.
    local needs_recipe = not is_for_cmake and last_odd_byte(name, "")
    empty_rules[index] = escaped(name) .. (needs_recipe and ": ;\n" or ":\n")
  end
  file.bytes = table.concat(rule, " \\\n  ") .. "\n" .. table.concat(empty_rules)
  return file
end

--- Makes the links that the depfile names, and removes those that it no longer does.
---@param file lfx.Depfile
---@param log lfx.Log
function depfile.link(file, log)
  local folder = file.path .. ".links"
  for _, name in ipairs(files.list(folder) or {}) do
    local path = folder .. "/" .. name
    local is_ours = name:find("^" .. ("%x"):rep(16) .. "$") and files.follow_links(path) ~= path
    if is_ours and not file.links[name] and files.remove(path) then files.remove(folder) end
  end
  for name, target in tables.sorted(file.links) do
    local made, problem = files.make_link(folder .. "/" .. name, target)
    if not made then
      local message =
        "a depfile can name this only through a link, and none can be made in '%s': %s"
      local help = "rename it; until then, the build tool runs luafx every time"
      log:warn("depfile", { file = target }, message:format(folder, problem), help)
    end
  end
end

return depfile
