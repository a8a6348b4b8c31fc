--- For a game's premake5.lua. Load the installed copy, and call these inside a project:
---
---   local luafx = dofile("/usr/share/luafx/premake.lua")
---   luafx.runtime()
---   luafx.bundle({ project = "effects", platforms = { "vulkan" }, output = "data/effects" })

-- premake runs a script from the script's own folder, which is PREFIX/share/luafx.
local prefix = path.getabsolute("../..")
local is_for_windows = os.isfile(prefix .. "/bin/luafx.exe")

local luafx = {}

--- A word for Windows's command line, or for the shell inside a makefile.
---@param word string
---@return string
local function quote(word)
  if is_for_windows then return '"' .. word:gsub("%%", "%%%%") .. '"' end
  return "'" .. word:gsub("'", [['\'']]):gsub("%$", "$$") .. "'"
end

--- Compiles the runtime into the project, so it suits whatever machine the project is for.
---@param ... "gl"|"vulkan"|"sdl3" the backends to compile with it
function luafx.runtime(...)
  for _, api in ipairs({ ... }) do
    files({ prefix .. "/share/luafx/backends/luafx_" .. api .. ".c" })
    includedirs({ prefix .. "/share/luafx/backends" })
  end
  files({ prefix .. "/share/luafx/runtime/*.c" })
  includedirs({ prefix .. "/share/luafx/runtime" })
  if not is_for_windows then return links({ "lz4" }) end
  files({ prefix .. "/share/luafx/lz4/lz4.c" })
  includedirs({ prefix .. "/share/luafx/lz4" })
end

--- Runs `luafx build` before each build of the project. With nothing to do, it changes no file.
---@param bundle { project: string, output: string, platforms: string[]?, options: string[]? }
function luafx.bundle(bundle)
  assert(bundle.project and bundle.output, "luafx.bundle needs `project` and `output`")
  local words = { prefix .. "/bin/luafx", "build", path.getabsolute(bundle.project), "--quiet" }
  table.insert(words, "--output=" .. path.getabsolute(bundle.output))
  for _, platform in ipairs(bundle.platforms or {}) do
    table.insert(words, "--platform=" .. platform)
  end
  for _, option in ipairs(bundle.options or {}) do
    table.insert(words, option)
  end
  for index, word in ipairs(words) do
    words[index] = quote(word)
  end
  prebuildcommands({ table.concat(words, " ") })
end

return luafx
