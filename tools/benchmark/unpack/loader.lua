--- Runs an engine's own loader, for the engines that are written in JavaScript.
local json = require("dkjson")
local shell = require("tools.benchmark.shell")

local loader = {}

---@param name string of the script beside this file
---@param folder string the engine's package
---@return table printed
function loader.run(name, folder)
  local command = ("node tools/benchmark/unpack/%s.mjs %s"):format(name, shell.quote(folder))

  return assert(json.decode(shell.output(command))) --[[@as table]]
end

return loader
