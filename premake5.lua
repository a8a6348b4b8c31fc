--- The build description. `tools/make` generates makefiles from it and runs them; it first
--- writes build/generated/embedded.c with tools/lib/embed.lua. `tools/package --windows` uses
--- it with MinGW, and docs/installing.md has the commands for Visual Studio and Xcode.

--- The libraries that tools/lib/windows_libraries.sh has built, when cross-compiling.
local MINGW_PREFIX = os.getenv("LUAFX_MINGW_PREFIX")
--- "mingw", "vs" or "xcode"; nil for Linux.
local PORT = MINGW_PREFIX and "mingw"
  or (_ACTION or ""):match("^vs")
  or (_ACTION or ""):match("^xcode")
local BUILD = PORT and "build/" .. PORT .. "/" or "build/"

local CONFIGURATIONS = PORT and { "release" } or { "release", "debug", "sanitize" }
local WARNINGS = { "-Wall", "-Wextra", "-Wshadow", "-Wvla" }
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
  and (not PORT or PORT == "mingw")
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
    targetdir(BUILD .. config)
    objdir(BUILD .. "obj/" .. config .. "/" .. name)
  end
  filter({})
end

--- Sends all calls of a function to another, those of libraries too. Only GNU's linker can.
local function redirect(name, other)
  linkoptions({ ("-Wl,-u,%s,--wrap=%s,--defsym=__wrap_%s=%s"):format(other, name, name, other) })
end

local function redirect_calls()
  if WRAPS_BUILT_INS then linkoptions({ "-Wl,--wrap=_ZN7glslang9TBuiltInsC1Ev" }) end
  for name in io.open("core/base/exact_math.h"):read("*a"):gmatch("\ndouble lfx_(%w+)") do
    redirect(name, "lfx_" .. name)
  end
end

local function core_project()
  new_project("luafx_core", "StaticLib")
  files({ "core/**.c", "core/**.cpp" })
  removefiles({ "core/bind/main.c", "core/bind/luaopen.c", "core/backends/*.c" })
end

local function executable_project()
  new_project("luafx", "ConsoleApp")
  files({ "core/bind/main.c", "build/generated/embedded.c" })
end

--- Reads the meshes of previews.
local function mesh_project()
  new_project("luafx_mesh", "ConsoleApp")
  targetname("luafx-mesh")
  files({ "tools/mesh/*.c" })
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
  redirect_calls()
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
location(BUILD .. "make")
cdialect("C11")
cppdialect("C++17")
rtti("Off") -- as glslang is built
includedirs({ "core" })
symbols("On")
if WRAPS_BUILT_INS then defines({ "LFX_WRAPS_BUILT_INS" }) end
-- A fused multiply and add would round in another way on some processors. MSVC does not fuse.
if PORT ~= "vs" then buildoptions({ "-ffp-contract=off" }) end

filter("configurations:release")
optimize("On")
filter({})

-- Other systems get all but the viewer and the module for a stock Lua. Their previews are pages.
local ports = {}

local WINDOWS_LIBRARIES =
  { "advapi32", "dbghelp", "iphlpapi", "ole32", "psapi", "shell32", "user32", "userenv", "ws2_32" }
--- Every thread gets this, which core/base/workers.c asks for elsewhere.
local WINDOWS_STACK = 64 * 1024 * 1024

--- The build's first step, for tools that tools/make does not drive.
local function embed_with(lua)
  local output = "build/generated/embedded.c"
  os.mkdir(path.getdirectory(output))
  if not os.isfile(output) then io.writefile(output, "") end
  local command = '{CHDIR} "%s" && "%s" tools/lib/embed.lua %s'
  prebuildcommands({ command:format(os.getcwd(), lua, output) })
end

function ports.mingw()
  defines({ "_WIN32_WINNT=0x0A00", "__USE_MINGW_ANSI_STDIO=1" })
  buildoptions(WARNINGS)
  -- GCC takes `printf` to mean msvcrt.dll's, which is not the one in use.
  buildoptions({ "-Werror", "-Wno-format", "-g0", ("'-isystem%s/include'"):format(MINGW_PREFIX) })
  linkoptions({ "-static", "-Wl,--no-insert-timestamp", ("'-L%s/lib'"):format(MINGW_PREFIX) })
  core_project()

  executable_project()
  targetextension(".exe")
  links({ "luafx_core", "glslang-default-resource-limits", "SPIRV", "MachineIndependent" })
  links({ "GenericCodeGen", "OGLCompiler", "OSDependent", "SPIRV-Tools" })
  for _, part in ipairs({ "c", "hlsl", "msl", "glsl", "core" }) do
    links({ "spirv-cross-" .. part })
  end
  links({ "lua", "lz4", "uv_a", "mimalloc", "bcrypt" })
  links(WINDOWS_LIBRARIES)
  redirect_calls()
  for _, name in ipairs({ "malloc", "calloc", "realloc", "free", "strdup", "wcsdup" }) do
    redirect(name, "mi_" .. name)
  end
  linkoptions({ "../manifest.o", "-Wl,--stack," .. WINDOWS_STACK })

  mesh_project()
  targetextension(".exe")
  links({ "assimp" })
  linkoptions({ "../manifest.o" })

  new_project("luafx_runtime_shared", "SharedLib")
  targetname("luafx")
  targetprefix("")
  targetextension(".dll")
  files({ "core/runtime/*.c", "core/backends/luafx_gl.c", "core/backends/luafx_vulkan.c" })
  includedirs({ "core/runtime" })
  links({ "lz4" })
  linkoptions({ "-Wl,--exclude-libs,ALL,--out-implib,../release/libluafx.dll.a" })
end

function ports.vs()
  local prefix = path.getabsolute("build/vcpkg/x64-windows-static")
  system("windows")
  architecture("x86_64")
  staticruntime("On")
  defines({ "_CRT_SECURE_NO_WARNINGS", "_CRT_NONSTDC_NO_WARNINGS", "NOMINMAX" })
  buildoptions({ "/utf-8", "/experimental:c11atomics" })
  externalincludedirs({ prefix .. "/include", prefix .. "/include/spirv_cross" })
  core_project()

  executable_project()
  files({ "tools/windows/luafx.manifest" })
  embed_with(prefix .. "/tools/lua/lua.exe")
  fastuptodate("Off") -- it does not know that the Lua files are inputs
  links({ "luafx_core" })
  links(WINDOWS_LIBRARIES)
  -- All that the manifest has installed, as vcpkg's own integration links it.
  local libraries = os.matchfiles(prefix .. "/lib/*.lib")
  assert(libraries[1], "run vcpkg first, as docs/installing.md says")
  links(libraries)
  linkoptions({ "/STACK:" .. WINDOWS_STACK })

  mesh_project()
  files({ "tools/windows/luafx.manifest" })
  links(libraries)

  new_project("luafx_runtime", "StaticLib")
  files({ "core/runtime/*.c" })
end

function ports.xcode()
  local prefix = assert(os.getenv("HOMEBREW_PREFIX"), 'first run: eval "$(brew shellenv)"')
  local lua = prefix .. "/opt/lua@5.4"
  system("macosx")
  externalincludedirs({
    lua .. "/include/lua",
    prefix .. "/include",
    prefix .. "/include/spirv_cross",
  })
  libdirs({ lua .. "/lib", prefix .. "/lib" })
  core_project()

  executable_project()
  embed_with(lua .. "/bin/lua")
  links({ "luafx_core", "glslang", "glslang-default-resource-limits", "SPIRV-Tools" })
  links({ "spirv-cross-c", "spirv-cross-cpp", "spirv-cross-reflect", "spirv-cross-hlsl" })
  links({ "spirv-cross-msl", "spirv-cross-glsl", "spirv-cross-core", "lua", "uv" })
  linkoptions({ prefix .. "/lib/liblz4.a" }) -- the shared one lacks calls that the packer makes
  links({ "c++" }) -- Xcode adds it only for a project's own C++ files

  mesh_project()
  links({ "assimp" })

  new_project("luafx_runtime", "StaticLib")
  files({ "core/runtime/*.c" })
end

if PORT then return ports[PORT]() end

defines({ "_GNU_SOURCE" })
buildoptions(WARNINGS)
buildoptions({ "-Werror", "-pthread" })
for _, folder in ipairs(pkg_config("I", "lua5.4 spirv-cross-c-shared")) do
  buildoptions({ "-isystem" .. folder })
end
if GLSLANG_PREFIX then buildoptions({ ("'-isystem%s/include'"):format(GLSLANG_PREFIX) }) end
linkoptions({ "-pthread" })

filter("configurations:sanitize")
buildoptions({ "-O1", "-fno-omit-frame-pointer" })
buildoptions(SANITIZERS)
linkoptions(SANITIZERS)

core_project()
buildoptions({ "-fPIC", "-fvisibility=hidden" }) -- luafx.so holds it too

executable_project()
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

mesh_project()
links({ "assimp", "m" })

if #os.matchfiles("spec/c/*.c") > 0 then
  new_project("core_tests", "ConsoleApp")
  files({ "spec/c/*.c" })
  link_core()
  links({ "cmocka" })
end
