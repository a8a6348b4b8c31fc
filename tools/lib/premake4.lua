--- Lets premake4, which is what Debian 12 packages, read premake5.lua.
--- It defines the few premake5 calls that the build description uses, in premake4's terms.

workspace = solution
removefiles = excludes

function filter(terms)
  configuration(type(terms) == "string" and terms:match("^configurations:(.*)") or terms)
end

function symbols()
  flags({ "Symbols" })
end

function optimize()
  flags({ "Optimize" })
end

--- premake4 has one list of options for both languages, so make picks by the file's extension.
local function dialect_for(extension)
  return function(dialect)
    buildoptions({ ("$(if $(filter %%.%s,$<),-std=%s)"):format(extension, dialect:lower()) })
  end
end
cdialect = dialect_for("c")
cppdialect = dialect_for("cpp")

function rtti()
  buildoptions({ "$(if $(filter %.cpp,$<),-fno-rtti)" })
end

-- Its makefiles create this folder too, but in a race with the compilers under `make -j`.
local set_objdir = objdir
function objdir(folder)
  os.mkdir(folder)
  set_objdir(folder)
end

-- It names an object after its source's base name, so a/text.c and b/text.c would collide.
local getbasename = path.getbasename
function path.getbasename(file)
  if not path.iscppfile(file) then return getbasename(file) end
  return (file:gsub("%.%./", ""):gsub("[/.]", "_"))
end

dofile("../../premake5.lua")
