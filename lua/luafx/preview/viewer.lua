--- Finds and runs luafx-viewer, the only program of ours that links a graphics API.
local children = require("luafx.core.children")
local files = require("luafx.core.files")
local journal = require("luafx.files.journal")
local programs = require("luafx.preview.programs")
local system = require("luafx.core.system")
local tables = require("luafx.util.tables")

local viewer = {}

--- Plain data as Lua source.
---@param value any
---@return string
function viewer.source_of(value)
  if type(value) ~= "table" then return ("%q"):format(value) end
  local parts = {}
  for key, item in tables.sorted(value) do
    table.insert(parts, ("[%q]=%s"):format(key, viewer.source_of(item)))
  end
  return "{" .. table.concat(parts, ",") .. "}"
end

---@param log lfx.Log
---@return string? path
function viewer.find(log)
  if system.IS_WINDOWS then
    return log:error(nil, "on Windows a preview is a page, not a picture", "pass -o preview.html")
  end
  return programs.find("luafx-viewer", "the viewer", log)
end

---@param path string
local function remove_tree(path)
  local _ <close> = journal.keep(nil)
  if files.remove(path) then return end
  for _, name in ipairs(files.list(path) or {}) do
    remove_tree(path .. "/" .. name)
  end
  files.remove(path)
end

--- A temporary folder, for a <close> variable.
---@param log lfx.Log
---@return { path: string }?
function viewer.scratch(log)
  local path = files.temporary_folder()
  if not path then return log:error(nil, "cannot make a temporary folder", "check TMPDIR") end
  return setmetatable({ path = path }, {
    __close = function()
      remove_tree(path)
    end,
  })
end

--- Runs a script in the viewer. What drivers print is shown only if it fails.
---@param executable string
---@param script string its text
---@param folder string a temporary one
---@param log lfx.Log
---@return string? output
function viewer.run(executable, script, folder, log)
  local script_file = folder .. "/script.lua"
  local saved, problem = files.save(script_file, script)
  if not saved then
    return log:error({ file = script_file }, "cannot write this file: " .. problem)
  end
  local running <close>, obstacle = children.open()
  if not running then return log:error(nil, "cannot make a temporary folder: " .. obstacle) end
  local ran = programs.run(running, { executable, script_file })
  if not ran.failure then return ran.out end
  local errors = "\n" .. ran.errors
  local before, reason = errors:match("^(.*)\nerror: (.*)$")
  reason = reason or ("the viewer ended with " .. ran.failure)
  return log:error(nil, (reason:gsub("%s+$", "") .. (before or errors)):gsub("%s+$", "") .. "")
end

return viewer
