--- Saves a command's outputs, and never over an input or over each other.
local files = require("luafx.core.files")
local journal = require("luafx.files.journal")
local paths = require("luafx.util.paths")

local saving = {}

---@class lfx.File
---@field path string
---@field bytes string
---@field role string? such as "--header", for messages
---@field changed boolean? filled in by saving

--- A temporary file this old was left by a build that was killed.
saving.ABANDONED_SECONDS = 3600

--- Whether core/base/saving.c gives such names.
---@param name string
---@return boolean
function saving.is_temporary(name)
  return name:find("^%.luafx%-%d+%-%x+%-%d+%.tmp$") ~= nil
end

--- A downloaded project could come with out/vulkan.fxb as a link to any file of the user's.
---@param path string
---@param destination string
---@return boolean
local function leads_to_other_kind(path, destination)
  local extension = path:match("%.[^./]*$") or ""
  if (destination:match("%.[^./]*$") or "") == extension then return false end
  return not (files.read_bytes(destination) or ""):find("^\137FXB")
end

--- Logs an error for a bundle's link that leads to another kind of file.
---@param path string
---@param log lfx.Log
function saving.check_link(path, log)
  local _ <close> = journal.keep(nil)
  local destination = files.follow_links(path) ~= path and paths.destination(path)
  if destination and files.is_device(path) then return end
  if destination and leads_to_other_kind(path, destination) then
    local message = ("this output is a link to '%s', which is not a bundle"):format(destination)
    log:error({ file = path }, message, "remove the link, or let it lead to a .fxb file")
  end
end

--- Logs an error for each output that is also an input, or another output with other bytes.
---@param wanted { path: string, bytes: string?, role: string? }[]
---@param read lfx.Answers
---@param log lfx.Log
---@return boolean is_safe
function saving.check(wanted, read, log)
  local _ <close> = journal.keep(nil)
  local by_place, errors, any_exists = {}, log.errors, false
  for _, file in ipairs(wanted) do
    local identity = files.kind(file.path) == "file" and files.identity(file.path)
    local place = identity or paths.folded(paths.destination(file.path))
    local other = by_place[place]
    if
      other
      and not (file.bytes and file.bytes == other.bytes)
      and not files.is_device(file.path)
    then
      local message = ("this file would be both %s and %s"):format(other.role, file.role)
      if file.path ~= other.path and paths.folded(file.path) == paths.folded(other.path) then
        message = ("this file and '%s' differ only in letter case, so here they are one"):format(
          other.path
        )
      end
      log:error({ file = file.path }, message, "give one of them another path")
    end
    by_place[place], any_exists = file, any_exists or place == identity
  end
  for input in journal.files_read(any_exists and read or {}) do
    local file = by_place[files.identity(input) or false]
    if file then
      local message = ("this file is an input, so it cannot be %s"):format(file.role)
      log:error({ file = file.path }, message, "name another path")
    end
  end
  return log.errors == errors
end

--- Removes the temporary files that a killed build has left.
---@param folder string
function saving.sweep(folder)
  local _ <close> = journal.keep(nil)
  for _, name in ipairs(files.list(folder) or {}) do
    local path = folder .. "/" .. name
    local size, modified = files.details(saving.is_temporary(name) and path or "")
    if size and os.time() - modified > saving.ABANDONED_SECONDS then files.remove(path) end
  end
end

--- Saves all the files or, on a full disk and the like, none.
---@param wanted lfx.File[]
---@param log lfx.Log
---@return boolean
function saving.save(wanted, log)
  local changed, problem, position = files.save_all(wanted)
  if not changed then
    local path = wanted[position].path
    local help = "close that program; a game can read the file and close it, or open it with"
      .. " FILE_SHARE_DELETE"
    log:error(
      { file = path },
      "cannot write this file: " .. problem,
      files.is_held(path) and help or nil
    )
    return false
  end
  for index, file in ipairs(wanted) do
    file.changed = changed[index]
  end
  return true
end

return saving
