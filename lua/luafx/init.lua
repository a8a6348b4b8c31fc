--- The Lua API. Each call lives in luafx.api.NAME, and is loaded when it is first used.
local CALLS = {
  "build",
  "compile",
  "expand",
  "glob",
  "read",
  "writer",
}

---@type table<string, any>
local luafx = { version = "0.1.0" }

for _, name in ipairs(CALLS) do
  luafx[name] = function(...)
    return require("luafx.api." .. name)(...)
  end
end

return luafx
