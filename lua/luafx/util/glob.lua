--- Patterns for paths: "*" and "?" match within one name, and "**" any number of folders.
local files = require("luafx.core.files")
local paths = require("luafx.util.paths")
local tables = require("luafx.util.tables")

local glob = {}

local WILDCARDS = { ["*"] = "[^/]*", ["?"] = "[^/\128-\191][\128-\191]*" }

---@param pattern string
---@return string[]
local function parts_of(pattern)
  local parts = {}
  for part in pattern:gmatch("[^/]+") do
    if part:find("^%*%*.") then table.insert(parts, "**") end -- "**.png" is "**/*.png"
    if part ~= "." then table.insert(parts, part) end
  end
  if parts[#parts] == "**" then table.insert(parts, "*") end
  return parts
end

---@type table<string, string>
local lua_patterns = {}

--- As in a shell, a wildcard does not match the dot that starts a name.
---@param part string
---@param name string
---@return boolean
local function name_matches(part, name)
  if name:find("^%.") and not part:find("^%.") then return false end
  if not lua_patterns[part] then
    local pattern = part:gsub("%*+", "*"):gsub("%p", function(mark)
      return WILDCARDS[mark] or ("%" .. mark)
    end)
    lua_patterns[part] = "^" .. pattern .. "$"
  end
  return name:find(lua_patterns[part]) ~= nil
end

---@param text string
---@return boolean
function glob.is_pattern(text)
  return text:find("[*?]") ~= nil
end

--- Whether the pattern matches the path, or a folder that holds it.
---@param pattern string
---@param path string
---@return boolean
function glob.covers(pattern, path)
  local parts, names = parts_of(pattern), {}
  for name in path:gmatch("[^/]+") do
    table.insert(names, name)
  end
  local function from(p, n)
    if p > #parts then return true end
    if n > #names then return false end
    if parts[p] == "**" then return from(p + 1, n) or from(p, n + 1) end
    return name_matches(parts[p], names[n]) and from(p + 1, n + 1)
  end
  return from(1, 1)
end

--- The files that match, as sorted paths from `root`.
---@param root string
---@param pattern string
---@param enter (fun(folder: string): boolean)? hears of each folder to be listed, and may refuse it
---@return string[]
function glob.find(root, pattern, enter)
  local start, rest = paths.split(pattern)
  local parts, found, inside = parts_of(rest), {}, {}
  local function descend(way, index)
    local path, part = paths.join(root, way == "" and "." or way), parts[index]
    local kind = files.kind(path)
    if not part and kind == "file" then found[way] = true end
    if not part or kind ~= "folder" or (enter and not enter(path)) then return end
    local prefix = way == start and way or way .. "/"
    if not glob.is_pattern(part) then
      return paths.kind_in(path, part) and descend(prefix .. part, index + 1)
    end
    local visit = index .. (files.real_path(path) or path)
    if inside[visit] then return end -- a link back up
    inside[visit] = true
    if part == "**" then descend(way, index + 1) end
    for _, name in ipairs(files.list(path) or {}) do
      if name_matches(part, name) then
        descend(prefix .. name, index + (part == "**" and 0 or 1))
      end
    end
    inside[visit] = nil
  end
  descend(start, 1)
  return tables.sorted_keys(found)
end

return glob
