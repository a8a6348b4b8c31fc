--- Opens a bundle that the command line names.
local files = require("luafx.core.files")
local runtime = require("luafx.core.runtime")

local file = {}

local REBUILD = "build it again, or copy it again in binary mode"
local HELP = {
  not_a_bundle = "name a PLATFORM.fxb file that 'luafx build' wrote",
  newer_format = "use the luafx that built it, or build it again with this one",
}

---@param path string
---@param log lfx.Log
---@return lfx.Bundle?
function file.open(path, log)
  local bytes, problem = files.read_bytes(path)
  if not bytes then
    log:error({ file = path }, "cannot read the bundle: " .. problem, HELP.not_a_bundle)
    return nil
  end
  local bundle, reason, result = runtime.open(bytes)
  if not bundle then log:error({ file = path }, tostring(reason), HELP[result] or REBUILD) end
  return bundle
end

return file
