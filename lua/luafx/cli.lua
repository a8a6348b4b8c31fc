--- The command line.
local cli = {}

---@param arguments string[] with the program's name at 0
---@return integer status
function cli.main(arguments)
  assert(arguments[1] == "run", "usage: luafx run SCRIPT [ARG]...")
  arg = table.move(arguments, 2, #arguments, 0, {}) -- luacheck: ignore 121
  assert(loadfile(arg[0]))(table.unpack(arg))
  return 0
end

return cli
