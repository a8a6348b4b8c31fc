--- The build description. `tools/make` generates makefiles from it and runs them; it first
--- writes build/generated/embedded.c with tools/lib/embed.lua.

local CONFIGURATIONS = { "release", "debug", "sanitize" }
local SANITIZERS = { "-fsanitize=address,undefined", "-fno-sanitize-recover=all" }

--- A folder with include/ and lib/ of a shared glslang and SPIRV-Tools, in place of the system's.
local GLSLANG_PREFIX = os.getenv("LUAFX_GLSLANG_PREFIX")
if GLSLANG_PREFIX == "" then GLSLANG_PREFIX = nil end

local function output_of(command)
  local pipe = assert(io.popen(command))
  local text = pipe:read("*a")
  pipe:close()
  return text
end

--- core/compile/libraries.cpp shortens glslang's start through a class that is private to it, and
--- so only in the version that this was tested with.
local WRAPS_BUILT_INS = not GLSLANG_PREFIX
  and output_of("cpp -dM -include glslang/build_info.h /dev/null"):find("VERSION_MAJOR 12\n")

--- The values of one kind of flag ("I" or "l") that pkg-config gives for some packages.
local function pkg_config(flag, packages)
  local text = " " .. output_of("pkg-config --cflags --libs " .. packages)
  assert(text:find("%S"), "pkg-config does not know " .. packages)
  local values = {}
  for value in text:gmatch("%s%-" .. flag .. "(%S+)") do
    values[#values + 1] = value
  end
  return values
end

local function new_project(name, project_kind)
  project(name)
  kind(project_kind)
  language("C++") -- picks the linker; each file is still compiled as its own language
  for _, config in ipairs(CONFIGURATIONS) do
    filter("configurations:" .. config)
    targetdir("build/" .. config)
    objdir("build/obj/" .. config .. "/" .. name)
  end
  filter({})
end

--- Archives wherever Debian has them: every shared library adds to the time of every run.
local function link_core_without_lua_and_uv()
  links({ "luafx_core", "glslang-default-resource-limits" })
  if GLSLANG_PREFIX then
    links({ "glslang", "SPIRV-Tools-opt", "SPIRV-Tools" })
    linkoptions({ ("'-L%s/lib' '-Wl,-rpath,%s/lib'"):format(GLSLANG_PREFIX, GLSLANG_PREFIX) })
  else
    links(pkg_config("l", "spirv glslang"))
  end
  if WRAPS_BUILT_INS then linkoptions({ "-Wl,--wrap=_ZN7glslang9TBuiltInsC1Ev" }) end
  for _, part in ipairs({ "c", "cpp", "reflect", "hlsl", "msl", "glsl", "core" }) do
    links({ "spirv-cross-" .. part })
  end
  links({ ":liblz4.a", "m" })
end

local function link_core()
  link_core_without_lua_and_uv()
  links({ ":liblua5.4.a" })
  links(pkg_config("l", "libuv-static"))
end

workspace("luafx")
configurations(CONFIGURATIONS)
location("build/make")
cdialect("C11")
cppdialect("C++17")
rtti("Off") -- as glslang is built
defines({ "_GNU_SOURCE" })
includedirs({ "core" })
symbols("On")
buildoptions({ "-Wall", "-Wextra", "-Wshadow", "-Wvla", "-Werror", "-pthread" })
for _, folder in ipairs(pkg_config("I", "lua5.4 spirv-cross-c-shared")) do
  buildoptions({ "-isystem" .. folder })
end
if GLSLANG_PREFIX then buildoptions({ ("'-isystem%s/include'"):format(GLSLANG_PREFIX) }) end
if WRAPS_BUILT_INS then defines({ "LFX_WRAPS_BUILT_INS" }) end
linkoptions({ "-pthread" })

filter("configurations:release")
optimize("On")

filter("configurations:sanitize")
buildoptions({ "-O1", "-fno-omit-frame-pointer" })
buildoptions(SANITIZERS)
linkoptions(SANITIZERS)

new_project("luafx_core", "StaticLib")
files({ "core/**.c", "core/**.cpp" })
removefiles({ "core/bind/main.c", "core/bind/luaopen.c", "core/backends/*.c" })
buildoptions({ "-fPIC", "-fvisibility=hidden" }) -- luafx.so holds it too

new_project("luafx", "ConsoleApp")
files({ "core/bind/main.c", "build/generated/embedded.c" })
link_core()
-- Scripts may load C modules, which expect their host to provide Lua's API.
linkoptions({ "'-Wl,--export-dynamic-symbol=lua*'" })

filter("configurations:release")
-- In this order `new` is libstdc++'s, on top of mimalloc's malloc. Debian's mimalloc is built as
-- C, so its own `new` would end the process where we need bad_alloc.
if GLSLANG_PREFIX then
  links({ "stdc++", "mimalloc" })
else
  linkoptions({ "-static-libstdc++", "-static-libgcc" })
  links({ ":libstdc++.a", "mimalloc" })
end

-- luafx.so, for a stock Lua, which provides Lua's API itself. Debian's archive of libuv cannot
-- go into a shared library.
new_project("luafx_module", "SharedLib")
targetname("luafx")
targetprefix("")
files({ "core/bind/luaopen.c", "build/generated/embedded.c" })
link_core_without_lua_and_uv()
links({ "uv" })
linkoptions({ "-Wl,--exclude-libs,ALL", "-Wl,-z,nodelete" })

-- What a game links.
new_project("luafx_runtime", "StaticLib")
files({ "core/runtime/*.c" })
buildoptions({ "-fPIC" })

-- The same, for other languages to bind. These two backends link nothing of their APIs.
new_project("luafx_runtime_shared", "SharedLib")
targetname("luafx")
files({ "core/runtime/*.c", "core/backends/luafx_gl.c", "core/backends/luafx_vulkan.c" })
includedirs({ "core/runtime" })
buildoptions({ "-fPIC" })
links({ "lz4" })
linkoptions({ "-Wl,-soname,libluafx.so", "-Wl,--as-needed", "-Wl,-Bsymbolic-functions" })

-- The only project that links a graphics API. Of the core it has the runtime alone, as a game does.
new_project("luafx_viewer", "ConsoleApp")
targetname("luafx-viewer")
files({ "tools/viewer/*.c", "build/generated/viewer.c" })
files({ "core/backends/luafx_gl.c", "core/backends/luafx_vulkan.c" })
includedirs({ "core/runtime" })
links({ "luafx_runtime", ":liblua5.4.a", ":liblz4.a", ":libstb.a", "epoxy", "vulkan", "m" })

if #os.matchfiles("spec/c/*.c") > 0 then
  new_project("core_tests", "ConsoleApp")
  files({ "spec/c/*.c" })
  link_core()
  links({ "cmocka" })
end
