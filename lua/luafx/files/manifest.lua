--- Remembers which files luafx wrote into a folder, so that it can remove those that it no longer
--- writes, and only those. A manifest is a hidden file there, with a line "HASH PATH" for each.
---
--- Each owner has its own, since several projects may write into one folder.
local files = require("luafx.core.files")
local journal = require("luafx.files.journal")
local paths = require("luafx.util.paths")
local saving = require("luafx.files.saving")
local system = require("luafx.core.system")

local manifest = {}

local PREFIX = ".luafx-files-"

---@param bytes string
---@return string
local function hash_of(bytes)
  return ("%016x"):format((">i8"):unpack(system.hash(bytes)))
end

---@param path string
---@return table<string, string> hashes by the path from the folder
local function read(path)
  local hashes = {}
  for hash, name in (files.read_bytes(path) or ""):gmatch("(%x+) ([^\n]+)\n") do
    name = name:gsub("%%(%x%x)", function(digits)
      return string.char(tonumber(digits, 16))
    end)
    if paths.leads_down(name) then hashes[name] = hash end
  end
  return hashes
end

---@param name string
---@return string
local function escaped(name)
  return (name:gsub("[%c%%]", function(byte)
    return ("%%%02x"):format(byte:byte())
  end))
end

--- Also removes the folders that it leaves empty.
---@param folder string
---@param name string
local function remove(folder, name)
  while name ~= "." and files.remove(folder .. "/" .. name) do
    name = paths.folder(name)
    if files.follow_links(folder .. "/" .. name) ~= folder .. "/" .. name then return end
  end
end

---@class lfx.Manifest
---@field folder string
---@field owner string
---@field lines string[] for the files that the owner now has; none drops the manifest
---@field follows_links boolean? files may go from other folders that this one links to

---@param own lfx.Manifest
---@param file lfx.File in its folder
function manifest.add(own, file)
  local name = escaped(file.path:sub(#own.folder + 2))
  table.insert(own.lines, ("%s %s\n"):format(hash_of(file.bytes), name))
end

--- The manifest's own file.
---@param own lfx.Manifest
---@return lfx.File
function manifest.file(own)
  local path = own.folder .. "/" .. PREFIX .. hash_of(own.owner)
  return { path = path, bytes = table.concat(own.lines) }
end

--- The identities of the files that are wanted, read, or listed by another owner.
---@param own lfx.Manifest
---@param own_path string
---@param wanted { path: string }[]
---@param answers lfx.Answers
---@return table<string|false, true>
local function files_in_use(own, own_path, wanted, answers)
  local used = { [false] = true }
  for _, file in ipairs(wanted) do
    used[files.identity(file.path) or false] = true
  end
  for input in journal.files_read(answers) do
    used[files.identity(input) or false] = true
  end
  for _, name in ipairs(files.list(own.folder) or {}) do
    local path = own.folder .. "/" .. name
    for listed in pairs(name:sub(1, #PREFIX) == PREFIX and path ~= own_path and read(path) or {}) do
      used[files.identity(own.folder .. "/" .. listed) or false] = true
    end
  end
  return used
end

--- Where letter case does not count, a file or folder that is written again keeps its old name,
--- which a game on another system would not find.
---@param folder string
---@param old table<string, string> by the path from the folder
---@param wanted { path: string }[]
local function follow_case(folder, old, wanted)
  local earlier = {}
  for name in pairs(old) do
    earlier[paths.folded(name)] = name
  end
  for _, file in ipairs(wanted) do
    local name = paths.below(folder, file.path)
    if name and not old[name] and earlier[paths.folded(name)] then
      for stop in (name .. "/"):gmatch("()/") do
        local path = folder .. "/" .. name:sub(1, stop - 1)
        local real = files.real_path(path) or path
        local between = path .. ".luafx-renaming" -- some file systems ignore a change of case alone
        if files.is_miscased(paths.name(path), real) and os.rename(real, between) then
          os.rename(between, path)
        end
      end
    end
  end
end

--- Call it once the files are saved. One that somebody has changed since luafx wrote it stays.
---@param own lfx.Manifest
---@param wanted { path: string }[] all that the command has written
---@param answers lfx.Answers what it has read
---@param log lfx.Log
---@return boolean
function manifest.settle(own, wanted, answers, log)
  local _ <close> = journal.keep(nil)
  local file = manifest.file(own)
  if (files.read_bytes(file.path) or "") == file.bytes then return true end
  local used, real_folder =
    files_in_use(own, file.path, wanted, answers), paths.destination(own.folder)
  local old = read(file.path)
  if system.IGNORES_CASE then follow_case(own.folder, old, wanted) end
  for name, hash in pairs(old) do
    local path = own.folder .. "/" .. name
    local is_reachable = own.follows_links or paths.below(real_folder, paths.destination(path))
    local bytes = is_reachable
      and not used[files.identity(path) or false]
      and files.read_bytes(path)
    if bytes and hash_of(bytes) == hash then remove(own.folder, name) end
  end
  files.remove(file.path) -- which may be a link
  return file.bytes == "" or saving.save({ file }, log)
end

return manifest
