--- Follows what trusted scripts read through Lua's own library, and undoes what they leave in it.
---
--- The library's functions are replaced in their real tables, and only while a build runs. A script
--- can reach those tables in many ways, such as `require "io"` or a module from `package.path`.
local core = require("luafx.core.journal")
local journal = require("luafx.files.journal")
local tables = require("luafx.util.tables")

local tracking = {}

local BYTES, VARIABLE = "b", "e"

--- The later answer stands, since a script may run a tool that writes one file again and again.
---@param name any
---@param letter string
local function note(name, letter)
  local answers = type(name) == "string" and journal.current()
  if answers then answers[name .. letter] = core.ask(name .. letter) end
end

--- Notes the installed file that `require` would load, or else each place where one could appear.
---@param name string
---@return boolean is_found
function tracking.note_module(name)
  local missing = {}
  for _, search in ipairs({
    { name, package.path },
    { name, package.cpath },
    { name:match("^[^.]*"), package.cpath },
  }) do
    local file, tried = package.searchpath(search[1], search[2])
    if file then
      note(file, BYTES)
      return true
    end
    table.insert(missing, tried)
  end
  for file in table.concat(missing, "\n"):gmatch("no file '([^\n]*)'") do
    note(file, BYTES)
  end
  return false
end

--- A function that puts the globals, the standard tables and the loaded modules back as now.
---@return fun()
local function snapshot()
  local copies = {}
  local strings = getmetatable("")
  for _, shared in ipairs({ _G, io, math, os, package, string, strings, table, utf8 }) do
    copies[shared] = tables.merged(shared)
  end
  copies[package.searchers] = tables.merged(package.searchers)
  local loaded, preload = tables.merged(package.loaded), package.preload
  return function()
    for shared, copy in pairs(copies) do
      for name in next, shared do
        if copy[name] == nil then rawset(shared, name, nil) end
      end
      for name, value in next, copy do
        rawset(shared, name, value)
      end
    end
    for name in pairs(package.loaded) do
      if loaded[name] == nil and not preload[name] then package.loaded[name] = nil end
    end
  end
end

---@param library table
---@param name string
---@param first fun(...: any) hears of each call
local function listen(library, name, first)
  local original = library[name]
  library[name] = function(...)
    first(...)
    return original(...)
  end
end

--- A file that a script writes, removes or gets from `os.tmpname` is its own, and no input.
local function listen_to_files()
  local own, temporary_name = {}, os.tmpname
  local function read(path)
    if type(path) ~= "string" or own[path] or own[path:match("^.*/[^./]*")] then return end
    note(path, BYTES)
  end
  local function disown(path)
    if type(path) ~= "string" then return end
    local answers = journal.current() or {}
    own[path], answers[path .. BYTES] = true, nil
  end
  listen(io, "open", function(path, mode)
    (tostring(mode or "r"):find("^rb?$") and read or disown)(path)
  end)
  listen(io, "lines", read)
  listen(io, "input", read)
  listen(io, "output", disown)
  listen(os, "remove", disown)
  listen(os, "rename", disown)
  listen(_G, "dofile", read)
  listen(_G, "loadfile", read)
  listen(package, "loadlib", read)
  rawset(os, "tmpname", function()
    local path = temporary_name()
    disown(path)
    return path
  end)
end

--- Until the result is closed, what scripts read goes to the journal. After that, the next build
--- loads their modules afresh, and finds none of their helpers in `string` or among the globals.
---@return table
function tracking.start()
  local restore = snapshot()
  listen_to_files()
  listen(os, "getenv", function(name)
    note(name, VARIABLE)
  end)
  table.insert(package.searchers, 2, function(name)
    tracking.note_module(name)
  end)
  return setmetatable({}, { __close = restore })
end

return tracking
