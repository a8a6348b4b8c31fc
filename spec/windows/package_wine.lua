--- The zip for Windows, and the bytes that it makes.
local folder = require("spec.support.folder")
local wine = require("spec.support.wine")

local quote, succeeds = folder.quote, wine.succeeds

describe("the zip for Windows", function()
  it("needs only what Windows has", function()
    local at <close> = folder.new()
    local line = "x86_64-w64-mingw32-objdump -p %s/bin/*"
    local imports = succeeds(at:shell(line:format(quote(wine.PREFIX))))
    local known = " advapi32 bcrypt iphlpapi kernel32 msvcrt psapi user32 userenv ws2_32 "
    for name in imports:gmatch("DLL Name: (%S+)%.%a+") do
      assert.matches(" " .. name:lower() .. " ", known, 1, true)
    end
    -- mimalloc would be asked to free what these return.
    local own = imports:match("luafx%.exe:.*DLL Name: msvcrt%.dll(.-)\n\n")
    for name in own:gmatch("(%S+)\n") do
      assert.is_nil(
        name:match("alloc$") or name:match("dup$") or name:match("cwd$") or name:match("fullpath$"),
        name
      )
    end
  end)

  it("has the licences of what is in it", function()
    local at <close> = folder.new()
    local names = succeeds(at:shell("ls " .. quote(wine.PREFIX .. "/share/doc/luafx/licenses")))
    for name in
      ("glslang spirv-tools spirv-cross lua5.4 lz4 libuv mimalloc mingw Apache"):gmatch("%S+")
    do
      assert.matches(name, names, 1, true)
    end
  end)

  it("builds a game with CMake, from the runtime's source and from the DLL", function()
    local at <close> = folder.new({
      ["CMakeLists.txt"] = [[cmake_minimum_required(VERSION 3.21)
project(game C)
find_package(luafx 0.1 REQUIRED COMPONENTS runtime shared)
foreach(kind runtime shared)
  add_executable(${kind} pick.c)
  target_link_libraries(${kind} PRIVATE luafx::${kind})
endforeach()
file(GENERATE OUTPUT tool CONTENT "$<TARGET_FILE:luafx::luafx>")]],
      ["luafx.lua"] = "return { domains = { LIGHT_COUNT = { 4, 16 } } }",
      ["lit.effect"] = [[{ VertexShader = "lit.vert", FragmentShader = "lit.frag",
        Keys = { FOG = false, LIGHT_COUNT = 4 } }]],
      ["lit.vert"] = "void main() { gl_Position = vec4(1); }",
      ["lit.frag"] = "out vec4 c; void main() { c = vec4(LIGHT_COUNT * 1000);\n#ifdef FOG\nc.a = 0.0;\n#endif\n}",
    })
    at:write("pick.c", io.open("docs/runtime.md"):read("a"):match("```c\n(.-)```"))
    local cmake = "cmake -B .b -G Ninja -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_PREFIX_PATH=%s"
      .. " -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix && ninja -C .b"
    succeeds(at:shell(cmake:format(quote(wine.PREFIX))))
    succeeds(
      at:shell('wine "$(cat .b/tool)" build -p gles3 && cp "$LUAFX_WINDOWS/bin/luafx.dll" .b')
    )
    for _, game in ipairs({ "runtime", "shared" }) do
      assert.matches("16000", succeeds(at:shell(("wine .b/%s.exe out/gles3.fxb 13"):format(game))))
    end
  end)
end)

describe("the first step of a build with Visual Studio", function()
  it("embeds the same sources on Windows", function()
    local at <close> = folder.new({ ["run.lua"] = 'arg = { "a.c" } dofile("tools/lib/embed.lua")' })
    local copy = "tar -C %s -c core lua platforms tools/lib | tar -x && mkdir -p build/rocks/share/lua"
      .. " && cp -rL /usr/share/lua/5.4 build/rocks/share/lua"
    succeeds(at:shell(copy:format(quote(wine.ROOT))))
    succeeds(at:shell('"$LUAFX" run run.lua && lua5.4 tools/lib/embed.lua b.c && cmp a.c b.c'))
  end)
end)

describe("Windows and Linux", function()
  --- Builds on both, and then on Windows from Linux's cache.
  local function assert_same(at, arguments)
    local line = "%s build " .. arguments .. " -o .%s --cache .%s-cache --header .%s/h.h"
    local function build(program, name, cache)
      return succeeds(at:shell(line:format(program, name, cache, name)))
    end
    build(wine.LINUX, "linux", "linux")
    assert.matches("\n[1-9][%d,]* compilations", build('"$LUAFX"', "windows", "windows"))
    assert.matches("\n0 compilations", build('"$LUAFX"', "shared", "linux"))
    for _, name in ipairs({ "windows", "shared" }) do
      succeeds(at:shell("diff -r .linux ." .. name))
    end
  end

  it("give the same bytes for the zip's starter library, and share a cache", function()
    local at <close> = folder.new()
    succeeds(at:shell('cp -r "$LUAFX_WINDOWS/share/luafx/effects/." .'))
    assert_same(at, ".")
    assert.matches("descriptor.*vulkan.fxb", at:shell("ls .windows").out)
    succeeds(at:luafx("verify", "-p", "vulkan", "-p", "metal", "-o", ".linux"))
  end)

  for _, options in ipairs({ "-p vulkan -p gles3 -p d3d11 -p metal", "-p vulkan -O" }) do
    it("give the same bytes for gltf_medium with " .. options .. " #workloads", function()
      local at <close> = folder.new()
      succeeds(at:shell('w=$LUAFX_WORKLOADS; cp -r "$w"/gltf* "$w"/luafx.lua .'))
      assert_same(at, "gltf_medium.effect " .. options)
    end)
  end

  it("give the same live page, with a mesh from a file, and the same report", function()
    local at <close> = folder.new({ ["é 世/a.obj"] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n" })
    succeeds(at:luafx("init"))
    for _, command in ipairs({ "preview simple.effect --mesh 'é 世/a.obj'", "report" }) do
      succeeds(at:shell(('cp %s .alone && "$LUAFX" %s -o .a.html'):format(wine.LINUX, command)))
      -- A copy has no viewer beside it, which would add pictures to the report.
      local linux = command == "report" and "./.alone" or wine.LINUX
      succeeds(at:shell(("%s %s -o .b.html && cmp .a.html .b.html"):format(linux, command)))
    end
    assert.matches("pass %-o preview.html", at:luafx("preview", "simple.effect", "-o", "a.png").err)
  end)

  it("give the same bytes from HLSL", function()
    local at <close> = folder.new({
      ["a.effect"] = '{ VertexShader = "a.hlsl", FragmentShader = "b.hlsl", Keys = { FOG = false } }',
      ["a.hlsl"] = "float4 main(float4 p : POSITION) : SV_Position { return p * sin(2.5); }",
      ["b.hlsl"] = [[cbuffer C { float a; float3 b; };
        float4 main() : SV_Target {
        #ifdef FOG
          return a;
        #endif
          return float4(b, 1e-7);
        }]],
      ["luafx.lua"] = 'return { clip_space = "native" }',
    })
    assert_same(at, ". -p vulkan -p gles3 -p d3d12 -p webgpu")
  end)

  it("give the same numbers, and write them alike", function()
    local at <close> = folder.new({
      ["a.lua"] = [[for i = 1, 2000 do
        local x = i * 0.37
        print(("%a %a %a %a %a %a %.17g %g"):format(math.sin(x), math.cos(x * math.pi), math.tan(x),
          math.atan(x, 3), math.log(x, 2), math.sqrt(x) % 0.1, x ^ 2.2, math.exp(-x)),
          math.asin(1 / i), math.acos(1 / i), math.log(x, 10), tonumber(x .. "e-7"))
      end]],
    })
    assert(succeeds(at:luafx("run", "a.lua")) == succeeds(at:shell(wine.LINUX .. " run a.lua")))
  end)
end)
