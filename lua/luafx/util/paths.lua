--- Paths, and finding the files that people name. Every path that comes out has "/". On Windows,
--- those that go in may have backslashes, and start with a drive or a share.
local files = require("luafx.core.files")
local spelling = require("luafx.util.spelling")
local system = require("luafx.core.system")

local paths = {}

---@param path string
---@return string
function paths.with_slashes(path)
  return (path:gsub("\\", "/"))
end

--- A path from a user or from the system, in luafx's spelling.
---@param path string
---@return string
function paths.own(path)
  if not system.IS_WINDOWS then return path end
  path = paths.with_slashes(path):gsub("^//%?/UNC/", "//"):gsub("^//%?/", "")
  return (path:gsub("^%l:", string.upper))
end

--- Parts a path into where it starts and the rest. The start is "" or "/", and on Windows also
--- "C:/", "//host/share/", or "C:" for that drive's working folder.
---@param path string
---@return string root
---@return string rest
function paths.split(path)
  if system.IS_WINDOWS then
    path = paths.own(path)
    local share, below = path:match("^(//[^/]+/[^/]+)/*(.*)$")
    if share then return share .. "/", below end
    local drive, slash, rest = path:match("^(%u:)(/?)/*(.*)$")
    if drive then return drive .. slash, rest end
  end
  return path:match("^(/?)/*(.*)$")
end

--- Whether it does not start from a folder that it is joined to.
---@param path string
---@return boolean
function paths.is_rooted(path)
  return paths.split(path) ~= ""
end

--- Whether it names something below any folder that it is joined to.
---@param path string
---@return boolean
function paths.leads_down(path)
  local root, rest = paths.split(path)
  return root == "" and not ("/" .. rest .. "/"):find("/%.%./")
end

--- The same for two paths that name one file by their text.
---@param path string
---@return string
function paths.folded(path)
  return system.IGNORES_CASE and files.lower_case(path) or path
end

---@param path string
---@param collapse boolean whether "a/.." goes too
---@return string
local function simplified(path, collapse)
  local root, rest = paths.split(path)
  local parts = {}
  for part in rest:gmatch("[^/]+") do
    if collapse and part == ".." and #parts > 0 and parts[#parts] ~= ".." then
      parts[#parts] = nil
    elseif part ~= "." then
      parts[#parts + 1] = part
    end
  end
  local text = root .. table.concat(parts, "/")
  return text == "" and "." or text
end

--- The shortest spelling. After a link, ".." is not the way back, so there it stays.
---@param path string
---@return string
function paths.tidy(path)
  path = paths.own(path)
  -- Most paths are tidy already, and a build with nothing to do spends much of its time here.
  if path:find("^[^.].*[^/.]$") and not path:find("/[/.]") then return path end
  local safe, short = simplified(path, false), simplified(path, true)
  return (short == safe or files.real_path(short) == files.real_path(safe)) and short or safe
end

---@param folder string
---@param path string stands alone if it is absolute
---@return string
function paths.join(folder, path)
  if folder == "." or paths.is_rooted(path) then return paths.tidy(path) end
  local is_root = select(2, paths.split(folder)) == "" and folder:find("[/\\:]$")
  return paths.tidy(folder .. (is_root and "" or "/") .. path)
end

---@param path string of a file
---@return string
function paths.folder(path)
  local root, rest = paths.split(path)
  local folder = root .. (rest:match("^(.*)/") or "")
  return folder == "" and "." or folder
end

--- The last part of a path.
---@param path string
---@return string
function paths.name(path)
  return select(2, paths.split(path)):match("[^/]*$")
end

--- With no "/" at its end, unless it is a root.
---@param path string
---@return string
function paths.trimmed(path)
  local root, rest = paths.split(path)
  return root .. rest:gsub("/+$", "")
end

--- The file's name without its folder and its last extension.
---@param path string
---@return string
function paths.stem(path)
  local name = paths.name(path)
  return name:match("^(.+)%.[^.]*$") or name
end

--- The way down from a folder to a path, by their text alone; nil if it is not inside.
---@param folder string
---@param path string
---@return string?
function paths.below(folder, path)
  folder, path = paths.own(folder), paths.own(path)
  if path == folder then return "." end
  local prefix = folder == "." and "" or folder:gsub("/*$", "/", 1)
  if path:sub(1, #prefix) ~= prefix then return nil end
  local rest = path:sub(#prefix + 1)
  if not (paths.is_rooted(rest) or (rest .. "/"):find("^%.%./")) then return rest end
end

--- The real path that a file has, or would have once it is written.
---@param path string
---@return string
function paths.destination(path)
  local real = files.real_path(path)
  if real then return real end
  path = paths.trimmed(files.follow_links(path) or path)
  local folder = paths.folder(path)
  if folder == path then return path end
  return simplified(paths.destination(folder):gsub("/*$", "/", 1) .. paths.name(path), true)
end

--- The way from a folder to a path, with links resolved. To another drive, it is absolute.
---@param folder string
---@param path string
---@return string
function paths.way(folder, path)
  local from, to, up = paths.destination(folder), paths.destination(path), ""
  while not paths.below(from, to) do
    if from == paths.folder(from) then return to end
    from, up = paths.folder(from), up .. "../"
  end
  return simplified(up .. paths.below(from, to), false)
end

--- The kind of the file that a project names, where letter case counts on every system. Otherwise a
--- project that builds on Windows could fail on Linux, or take another file.
---@param folder string
---@param path string from the folder
---@return ("file"|"folder")?
function paths.kind_in(folder, path)
  local joined = paths.join(folder, path)
  local kind = files.kind(joined)
  local real = kind and system.IGNORES_CASE and files.real_path(joined)
  return not (real and files.is_miscased(path, real)) and kind or nil
end

--- A path that a user has typed, in the letter case of its files.
---@param path string
---@return string
function paths.as_listed(path)
  local root, rest = paths.split(path)
  if not system.IGNORES_CASE or rest == "" or path == "." then return path end
  local real, name = files.real_path(path), paths.name(path)
  if real and files.is_miscased(name, real) then name = paths.name(real) end
  return rest:find("/") and paths.as_listed(paths.folder(path)) .. "/" .. name or root .. name
end

--- Follows `path` down from `folder`, and lets `pick` replace each part that is missing.
---@param folder string
---@param path string
---@param pick fun(part: string, names: string[]): string?
---@return string? corrected
local function follow(folder, path, pick)
  local root, rest = paths.split(path)
  local taken = root == "" and "." or root
  for part in rest:gmatch("[^/]+") do
    local here = paths.join(folder, taken)
    local name = paths.kind_in(here, part) and part or pick(part, files.list(here) or {})
    if not name then return nil end
    taken = simplified(taken:gsub("/*$", "/", 1) .. name, false)
  end
  return taken
end

---@param part string
---@param names string[]
---@return string?
local function in_other_case(part, names)
  for _, name in ipairs(names) do
    if files.lower_case(name) == files.lower_case(part) then return name end
  end
end

--- What to do about a path that is in none of the folders.
---@param path string
---@param folders string[]
---@return string
function paths.help(path, folders)
  local guesses = {
    { in_other_case, "letter case matters; the real name is '%s'" },
    { spelling.nearest, "did you mean '%s'?" },
  }
  for _, guess in ipairs(guesses) do
    for _, folder in ipairs(folders) do
      local corrected = follow(folder, path, guess[1])
      if corrected then return guess[2]:format(corrected) end
    end
  end
  local quoted, seen = {}, {}
  for _, folder in ipairs(paths.is_rooted(path) and { paths.folder(path) } or folders) do
    if not seen[folder] then table.insert(quoted, "'" .. folder .. "'") end
    seen[folder] = true
  end
  return "luafx looked in " .. spelling.list(quoted, "and")
end

--- Looks for a file in each folder in turn.
---@param path string
---@param folders string[]
---@return string? found
---@return string? help
function paths.find(path, folders)
  local folder_instead
  for _, folder in ipairs(folders) do
    local candidate = paths.join(folder, path)
    local kind = paths.kind_in(folder, path)
    if kind == "file" then return candidate end
    folder_instead = folder_instead or kind and ("'%s' is a folder"):format(candidate)
  end
  return nil, folder_instead or paths.help(path, folders)
end

return paths
