--- Finds and runs the programs that stand beside luafx: luafx-viewer and luafx-mesh.
local files = require("luafx.core.files")
local journal = require("luafx.files.journal")
local paths = require("luafx.util.paths")
local system = require("luafx.core.system")

local programs = {}

---@param name string
---@param what string for the message
---@param log lfx.Log
---@return string? path
function programs.find(name, what, log)
  local folder = paths.folder(system.executable() or ".")
  local path = paths.join(folder, name .. (system.IS_WINDOWS and ".exe" or ""))
  if files.kind(path) == "file" then return path end
  local help = "in a checkout, 'tools/luafx preview' builds it, and tools/install installs it"
  return log:error(nil, ("%s is missing: there is no '%s'"):format(what, path), help)
end

--- Runs a program to its end.
---@param children lfx.Children
---@param words string[]
---@return { out: string, errors: string, failure: string? } failure such as "status 1"
function programs.run(children, words)
  local _ <close> = journal.keep(nil)
  local out, errors = children:folder() .. "/out.txt", children:folder() .. "/errors.txt"
  local started, problem = children:start(1, words, out, errors)
  if not started then return { out = "", errors = "", failure = "the error: " .. problem } end
  local seat, status, signal
  repeat
    seat, status, signal = children:wait(1)
  until seat
  local failure = signal ~= 0 and "signal " .. signal or status ~= 0 and "status " .. status or nil
  return {
    out = files.read_bytes(out) or "",
    errors = files.read_bytes(errors) or "",
    failure = failure,
  }
end

return programs
