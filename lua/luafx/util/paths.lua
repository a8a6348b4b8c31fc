--- Paths, always with "/", and finding the files that people name.
local files = require("luafx.core.files")
local spelling = require("luafx.util.spelling")

local paths = {}

---@param path string
---@return string
function paths.with_slashes(path)
  return (path:gsub("\\", "/"))
end

---@param path string
---@param collapse boolean whether "a/.." goes too
---@return string
local function simplified(path, collapse)
  local parts = {}
  for part in path:gmatch("[^/]+") do
    if collapse and part == ".." and #parts > 0 and parts[#parts] ~= ".." then
      parts[#parts] = nil
    elseif part ~= "." then
      parts[#parts + 1] = part
    end
  end
  local text = (path:find("^/") and "/" or "") .. table.concat(parts, "/")
  return text == "" and "." or text
end

--- The shortest spelling. After a link, ".." is not the way back, so there it stays.
---@param path string
---@return string
function paths.tidy(path)
  -- Most paths are tidy already, and a build with nothing to do spends much of its time here.
  if path:find("^[^.].*[^/.]$") and not path:find("/[/.]") then return path end
  local safe, short = simplified(path, false), simplified(path, true)
  return (short == safe or files.real_path(short) == files.real_path(safe)) and short or safe
end

---@param folder string
---@param path string stands alone if it is absolute
---@return string
function paths.join(folder, path)
  return paths.tidy((folder == "." or path:find("^/")) and path or folder .. "/" .. path)
end

---@param path string of a file
---@return string
function paths.folder(path)
  return path:match("^(.+)/[^/]*$") or path:match("^/") or "."
end

--- The file's name without its folder and its last extension.
---@param path string
---@return string
function paths.stem(path)
  local name = path:match("[^/]*$")
  return name:match("^(.+)%.[^.]*$") or name
end

--- The way down from a folder to a path, by their text alone; nil if it is not inside.
---@param folder string
---@param path string
---@return string?
function paths.below(folder, path)
  if path == folder then return "." end
  local prefix = folder == "." and "" or folder:gsub("/*$", "/", 1)
  if path:sub(1, #prefix) ~= prefix then return nil end
  local rest = path:sub(#prefix + 1)
  if not (rest:find("^/") or (rest .. "/"):find("^%.%./")) then return rest end
end

--- The real path that a file has, or would have once it is written.
---@param path string
---@return string
function paths.destination(path)
  local real = files.real_path(path)
  if real then return real end
  path = (files.follow_links(path) or path):gsub("(.)/+$", "%1")
  local folder = paths.folder(path)
  if folder == path then return path end
  return simplified(paths.destination(folder) .. "/" .. path:match("[^/]*$"), true)
end

--- The way from a folder to a path, with links resolved.
---@param folder string
---@param path string
---@return string
function paths.way(folder, path)
  local from, to, up = paths.destination(folder), paths.destination(path), ""
  while not paths.below(from, to) do
    from, up = paths.folder(from), up .. "../"
  end
  return simplified(up .. paths.below(from, to), false)
end

--- Follows `path` down from `folder`, and lets `pick` replace each part that is missing.
---@param folder string
---@param path string
---@param pick fun(part: string, names: string[]): string?
---@return string? corrected
local function follow(folder, path, pick)
  local taken = path:find("^/") and "/" or "."
  for part in path:gmatch("[^/]+") do
    local here = paths.join(folder, taken)
    local name = files.kind(here .. "/" .. part) and part or pick(part, files.list(here) or {})
    if not name then return nil end
    taken = simplified(taken .. "/" .. name, false)
  end
  return taken
end

---@param part string
---@param names string[]
---@return string?
local function in_other_case(part, names)
  for _, name in ipairs(names) do
    if name:lower() == part:lower() then return name end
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
  for _, folder in ipairs(path:find("^/") and { paths.folder(path) } or folders) do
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
    local kind = files.kind(candidate)
    if kind == "file" then return candidate end
    folder_instead = folder_instead or kind and ("'%s' is a folder"):format(candidate)
  end
  return nil, folder_instead or paths.help(path, folders)
end

return paths
