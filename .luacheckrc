std = "lua54"
max_line_length = 100

-- A spec often has a whole shader in one string, which the formatter cannot break.
files["spec/**/*.lua"] = { std = "+busted", max_line_length = 140 }
files[".luacheckrc"] = { std = "+luacheckrc" }
-- These only describe the C modules, so their functions have no bodies.
files["lua/luafx/core/*.lua"] = { ignore = { "212", "241" } }
files["tools/viewer/lua/viewer/core.lua"] = files["lua/luafx/core/*.lua"]

-- stylua: ignore
local premake = {
  "buildoptions", "cdialect", "configuration", "configurations", "cppdialect", "defines",
  "excludes", "files", "filter", "flags", "includedirs", "kind", "language", "linkoptions",
  "links", "location", "objdir", "optimize", "os.matchfiles", "os.mkdir", "path",
  "prebuildcommands", "project", "removefiles", "rtti", "solution", "symbols", "targetdir",
  "targetname", "targetprefix", "workspace",
  -- For Windows and macOS.
  "_ACTION", "architecture", "externalincludedirs", "fastuptodate", "io.writefile", "libdirs",
  "os.getcwd", "os.isfile", "staticruntime", "system", "targetextension",
}
files["premake5.lua"] = { read_globals = premake }
files["tools/lib/premake4.lua"] = { globals = premake }
files["tools/glue/premake.lua"] = { read_globals = premake }
