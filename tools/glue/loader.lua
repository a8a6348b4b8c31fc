--- Installed as share/lua/5.4/luafx.lua. Lua looks for Lua files before C modules, so without this
--- `require "luafx"` in a project's folder would run the project file.
local here = select(2, ...):match("^(.*)[/\\]")
local library = package.searchpath("luafx", here .. "/../../../lib/lua/5.4/?.so;" .. package.cpath)
assert(library, "luafx.so is neither in this installation nor on package.cpath")
return assert(package.loadlib(library, "luaopen_luafx"))("luafx", library)
