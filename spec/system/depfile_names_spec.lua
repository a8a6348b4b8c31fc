--- Odd names in depfiles, judged by the real Make, Ninja and CMake.
local folder = require("spec.support.folder")
local studio = require("spec.support.studio")

local function succeed(at, line)
  local result = at:shell(line)
  assert.equal(0, result.status, line .. "\n" .. result.out .. result.err)
  return result.out
end

--- Every byte of ASCII that is no letter or digit, at the start, in the middle and at the end.
local function odd_names()
  local names = { "x!=date>MARK;true", "a(b)", "old (1)", ".IGNORE", ".c", "-lm", "~", "include" }
  for _, name in ipairs({ "$(shell date>MARK)", "`date>MARK`", "a\\ b", "a\\#", "a: b", "é世" }) do
    table.insert(names, name)
  end
  for byte = 1, 127 do
    local mark = string.char(byte)
    if mark:find("[^%w/.]") and (byte >= 32 or mark:find("[\1\t\n\r]")) then
      table.move({ mark .. "s", "m" .. mark .. "m", "e" .. mark }, 1, 3, #names + 1, names)
    end
  end
  return names
end

--- The project reads each name, both as a file and as a folder.
local function project_of(names)
  local files, reads = studio.files(1), {}
  for index, name in ipairs(names) do
    files[name], files["in/" .. name .. "/f"] = "", ""
    reads[index] = ("io.open(root .. %q):close() io.open(root .. %q):close()"):format(
      name,
      "in/" .. name .. "/f"
    )
  end
  local head = 'local root = debug.getinfo(1).source:match("^@(.-)luafx.lua")\n'
  files["luafx.lua"] = head .. table.concat(reads, "\n") .. files["luafx.lua"]
  return files
end

local COMMAND = '"$$LUAFX" build -q --depfile out/fx.d'

describe("a depfile with every kind of name #heavy", function()
  local names = odd_names()
  for tool, setup in pairs({
    make = {
      "Makefile",
      ("out/vulkan.fxb:\n\t@%s && touch $@\n-include out/fx.d\n"):format(COMMAND),
      is_dirty = "! make -q",
    },
    ninja = {
      "build.ninja",
      ("builddir = out\nrule fx\n  command = %s && touch $out\n"):format(COMMAND)
        .. "  depfile = out/fx.d\nbuild out/vulkan.fxb: fx\n",
      is_dirty = "ninja -n | grep -q build",
    },
  }) do
    it(("lets %s rest, and see a change to each"):format(tool), function()
      local at <close> = folder.new(project_of(names))
      at:write(setup[1], setup[2])
      succeed(at, ("%s && %s && ! (%s)"):format(tool, tool, setup.is_dirty))
      local lines = {}
      for _, name in ipairs(names) do
        for _, path in ipairs({ folder.quote("./" .. name), folder.quote("in/" .. name .. "/f") }) do
          local line = "touch -d tomorrow %s; (%s) || echo %s; touch -d yesterday %s"
          table.insert(lines, line:format(path, setup.is_dirty, path, path))
        end
      end
      at:write("out/each", table.concat(lines, "\n"))
      assert.equal("", succeed(at, "sh out/each"), "these changes went unseen")
      assert.is_nil(at:read("MARK"))
    end)
  end
end)

describe("a depfile", function()
  it("keeps Make's built-in rules from handing a name to the shell", function()
    local NAME = "x$(touch MARK) y"
    local at <close> = folder.new(project_of({ NAME }))
    at:write(NAME .. ".sh", "")
    at:write("Makefile", ("out/vulkan.fxb:\n\t@%s\n-include out/fx.d\n"):format(COMMAND))
    succeed(at, "make && touch -d tomorrow *.sh && make")
    assert.is_nil(at:read("MARK"))
  end)

  it("refuses, by name, an output that Make would misread", function()
    local at <close> = studio.new({ ["x!=y.effect"] = '{ Extends = "a.effect" }' }, 1)
    local run = at:luafx("build", "-p", "descriptor", "--depfile", "d")
    assert.matches("^out/descriptor/x!=y.fxd: error: Make and Ninja cannot", run.err)
    assert.is_nil(at:read("d"))
    succeed(at, '"$LUAFX" build -p descriptor --depfile d --stamp done')
    assert.matches("^done:", at:read("d"))
  end)
end)

for _, generator in ipairs({ "Ninja", "Unix Makefiles" }) do
  describe("CMake's helper with " .. generator .. " #slow", function()
    it("runs luafx once for each change, and knows the header", function()
      local at <close> = folder.new({
        ["CMakeLists.txt"] = [[cmake_minimum_required(VERSION 3.21)
          project(game NONE)
          find_package(luafx REQUIRED)
          luafx_add_bundle(fx PROJECT "Tom's (R&D) = fx" PLATFORMS vulkan descriptor HEADER fx.h)
          add_custom_command(OUTPUT copy.h DEPENDS ${fx_HEADER} COMMAND cp fx.h copy.h COMMENT Copying)
          add_custom_target(game ALL DEPENDS copy.h)
          add_dependencies(game fx)]],
      })
      for path, text in pairs(project_of({ "a#b$c:d", "a b" })) do
        at:write("Tom's (R&D) = fx/" .. path, text)
      end
      at:write(
        "p/lib/cmake/luafx/luafxConfig.cmake",
        io.open("tools/glue/luafxConfig.cmake"):read("a")
      )
      succeed(at, 'mkdir p/bin && ln -s "$LUAFX" p/bin/luafx')
      succeed(at, ('cmake -B "my build" -G "%s" -DCMAKE_PREFIX_PATH="$PWD/p"'):format(generator))
      local function after(edit)
        succeed(at, "sleep 0.02 && cd Tom* && " .. edit)
        local said = succeed(at, 'cmake --build "my build"')
        assert.matches("Building the effects", said, nil, nil, edit)
        assert.not_matches(
          "Building the effects",
          succeed(at, 'cmake --build "my build"'),
          nil,
          nil,
          edit
        )
        assert.equal(at:read("my build/fx.h"), at:read("my build/copy.h"))
        return said
      end
      after("true")
      assert.not_matches("Copying", after("echo // >>a.frag"))
      after("echo x >'a#b$c:d'")
      after("echo x >'a b'")
      assert.matches("Copying", after("cp a.effect b.effect"))
      after("rm b.effect")
      assert.is_nil(at:read("my build/fx_bundles/descriptor/b.fxd"))
      after("rm ../my*/fx_bundles/vulkan.fxb")
      assert.is_string(at:read("my build/fx_bundles/vulkan.fxb"))
    end)
  end)
end
