--- Finds and runs luafx-viewer, the only program of ours that links a graphics API.
local files = require("luafx.core.files")
local programs = require("luafx.preview.programs")
local tables = require("luafx.util.tables")

local viewer = {}

---@param word string
---@return string
local function quoted(word)
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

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
  return programs.find("luafx-viewer", "the viewer", log)
end

--- A temporary folder, for a <close> variable.
---@param log lfx.Log
---@return { path: string }?
function viewer.scratch(log)
  local pipe <close> = assert(io.popen("mktemp -d 2>/dev/null"))
  local path = pipe:read("l")
  if not path then return log:error(nil, "cannot make a temporary folder", "check TMPDIR") end
  return setmetatable({ path = path }, {
    __close = function()
      os.execute("rm -rf " .. quoted(path))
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
  local script_file, errors_file = folder .. "/script.lua", folder .. "/errors.txt"
  local saved, problem = files.save(script_file, script)
  if not saved then
    return log:error({ file = script_file }, "cannot write this file: " .. problem)
  end
  local command = ("exec %s %s 2>%s"):format(
    quoted(executable),
    quoted(script_file),
    quoted(errors_file)
  )
  local pipe = assert(io.popen(command))
  local output = pipe:read("a")
  local succeeded, how, code = pipe:close()
  if succeeded then return output end
  local errors = "\n" .. (files.read_bytes(errors_file) or "")
  local before, reason = errors:match("^(.*)\nerror: (.*)$")
  reason = reason or ("the viewer ended with %s %d"):format(how == "exit" and "status" or how, code)
  return log:error(nil, (reason:gsub("%s+$", "") .. (before or errors)):gsub("%s+$", "") .. "")
end

return viewer
