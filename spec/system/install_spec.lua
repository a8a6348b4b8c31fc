local files = require("luafx.core.files")
local folder = require("spec.support.folder")

local ROOT = files.real_path(".")
local quote = folder.quote

--- Runs a line of shell that must succeed, and returns its output.
local function succeed(scratch, line)
  local result = scratch:shell(line)
  assert(
    result.status == 0,
    ("%s\nstatus %d\n%s%s"):format(line, result.status, result.out, result.err)
  )
  return result.out
end

--- Copies the working tree, so that edits which are not committed are tested too.
local function copy_sources(scratch, name)
  local skipped = "--exclude=./build --exclude=./.git --exclude=out --exclude=.luafx-cache"
  succeed(
    scratch,
    ("mkdir %s && tar -C %s -c %s . | tar -x -C %s"):format(name, quote(ROOT), skipped, name)
  )
end

describe("--completion", function()
  it("completes commands and their options in bash", function()
    local scratch <close> = folder.new()
    scratch:write("luafx.bash", scratch:luafx("--completion", "bash").out)
    local function complete(words, position)
      local script = ". ./luafx.bash; COMP_WORDS=(%s); COMP_CWORD=%d; _luafx; echo ${COMPREPLY[*]}"
      return succeed(scratch, "bash -c " .. quote(script:format(words, position)))
    end
    assert.equal("verify\n", complete("luafx veri", 1))
    assert.equal("--platform\n", complete("luafx build --plat", 2))
  end)
end)

describe("tools/install", function()
  it("refuses a prefix that is no folder, before it builds anything", function()
    local scratch <close> = folder.new({ file = "" })
    local result = scratch:shell(quote(ROOT .. "/tools/install") .. " file/below")
    assert.equal(1, result.status)
    assert.equal(
      "install: cannot write to the folder file/below; name another, or use sudo\n",
      result.err
    )
    assert.equal(2, scratch:shell(quote(ROOT .. "/tools/install")).status)
  end)
end)

describe("from a fresh clone, with the checkout gone, #heavy #slow", function()
  local scratch, expected
  local PREFIXES = { install = "moved prefix", deb = "root/usr", tarball = "un packed" }

  lazy_setup(function()
    scratch = folder.new({
      ["prefix/share/luafx/installed.txt"] = "share/luafx/runtime/old.c\n",
      ["prefix/share/luafx/runtime/old.c"] = "#error from an earlier version\n",
      ["prefix/bin/other"] = "another program",
    })
    copy_sources(scratch, "origin")
    local git = "git -C origin -c user.name=spec -c user.email=spec@localhost"
    succeed(scratch, ("%s init -q && %s add -A && %s commit -qm all"):format(git, git, git))
    succeed(scratch, 'git clone -q "file://$PWD/origin" clone')
    succeed(scratch, "clone/tools/install prefix && clone/tools/package -o packages")
    succeed(scratch, "rm -rf origin clone && mv prefix 'moved prefix'")
    succeed(scratch, "dpkg-deb -x packages/*.deb root")
    succeed(
      scratch,
      "mkdir 'un packed' && tar -xf packages/*.tar.gz -C 'un packed' --strip-components=1"
    )

    local build = ("%s build %s/effects"):format(quote(os.getenv("LUAFX")), quote(ROOT))
    succeed(scratch, build .. " -p vulkan -p gles3 -o expected --no-cache")
    expected = {}
    for _, platform in ipairs({ "vulkan", "gles3" }) do
      local bundle = ("expected/%s.fxb"):format(platform)
      expected[platform] = scratch:luafx("show", bundle, "lit", "fragment", "LIGHT_COUNT=16").out
      assert(#expected[platform] > 1000)
    end
  end)

  lazy_teardown(function()
    scratch:__close()
  end)

  --- A folder with the game's source, and the starter library of a prefix as "my effects".
  local function new_game(prefix)
    local game = folder.new()
    succeed(game, ("cp -r %s/spec/fixtures/game/. ."):format(quote(ROOT)))
    succeed(game, ("cp -r %s/share/luafx/effects 'my effects'"):format(quote(prefix)))
    return game
  end

  local function configure(game, prefix, options)
    succeed(game, ("cmake -S . -B b -DCMAKE_PREFIX_PATH=%s %s"):format(quote(prefix), options))
  end

  for _, kind in ipairs({ "install", "deb", "tarball" }) do
    describe(kind, function()
      local prefix
      lazy_setup(function()
        prefix = scratch:path(PREFIXES[kind])
      end)

      it(
        "builds the starter library to the same bytes, through a link to the executable",
        function()
          local game <close> = new_game(prefix)
          succeed(
            game,
            ("ln -s %s/bin/luafx fx && ./fx build 'my effects' -p vulkan -p gles3 -o out"):format(
              quote(prefix)
            )
          )
          succeed(game, "diff -r out " .. quote(scratch:path("expected")))
        end
      )

      it("draws a preview", function()
        local game <close> = new_game(prefix)
        succeed(game, ("ln -s %s/bin/luafx fx"):format(quote(prefix)))
        for _, platform in ipairs({ "vulkan", "gles3" }) do
          local arguments = (" preview 'my effects/unlit.effect' --size 32 -p %s -o "):format(
            platform
          )
          succeed(game, "./fx" .. arguments .. "installed.png")
          succeed(game, quote(os.getenv("LUAFX")) .. arguments .. "expected.png")
          succeed(game, "cmp installed.png expected.png")
        end
      end)

      it("has the annotations and the completion scripts", function()
        succeed(scratch, ("cd %s/share && grep -rq @meta luafx/annotations"):format(quote(prefix)))
        local scripts = "bash-completion/*/luafx zsh/*/_luafx fish/*/luafx.fish"
        local found =
          succeed(scratch, ("cd %s/share && grep -l preview %s"):format(quote(prefix), scripts))
        assert.equal(3, select(2, found:gsub("\n", "")))
      end)

      it("lets a CMake project build bundles, link the runtime and load them", function()
        local game <close> = new_game(prefix)
        configure(game, prefix, "-G Ninja")
        succeed(game, "ninja -C b")
        assert.equal(expected.vulkan, succeed(game, "b/game b/data/vulkan.fxb"))
        assert.equal(expected.gles3, succeed(game, "b/game b/data/gles3.fxb"))
        assert.matches("no work to do", succeed(game, "ninja -C b"))
      end)

      it("lets a stock Lua require luafx", function()
        local game <close> = new_game(prefix)
        game:write(
          "script.lua",
          [[assert(require("luafx").build({ path = "my effects", platforms = { "gles3" } }))]]
        )
        succeed(
          game,
          ("LUA_CPATH=%s lua5.4 script.lua"):format(quote(prefix .. "/lib/lua/5.4/?.so"))
        )
        succeed(
          game,
          "cmp 'my effects/out/gles3.fxb' " .. quote(scratch:path("expected/gles3.fxb"))
        )
        local search = "LUA_PATH=" .. quote(prefix .. "/share/lua/5.4/?.lua;;")
        succeed(game, ([[cd my* && %s lua5.4 -e 'assert(require("luafx").build)']]):format(search))
      end)
    end)
  end

  for _, generator in ipairs({ "Ninja", "Unix Makefiles" }) do
    it(
      ("CMake with %s follows an include, and builds the runtime's source"):format(generator),
      function()
        local prefix = scratch:path(PREFIXES.install)
        local game <close> = new_game(prefix)
        configure(game, prefix, "-DLUAFX_RUNTIME_FROM_SOURCE=ON -G " .. quote(generator))
        succeed(game, "cmake --build b")
        assert.equal(expected.gles3, succeed(game, "b/game b/data/gles3.fxb"))
        assert.not_matches("Building the effects", succeed(game, "cmake --build b"))
        succeed(
          game,
          "sed -i 's/1.25/1.375/' 'my effects/shaders/common/color.glsl' && cmake --build b"
        )
        assert.matches("1.375", succeed(game, "b/game b/data/gles3.fxb"), 1, true)
        succeed(game, "test ! -e 'my effects/.luafx-cache'")
      end
    )
  end

  it("pkg-config links the runtime", function()
    local prefix = scratch:path(PREFIXES.deb)
    local game <close> = new_game(prefix)
    local search = "PKG_CONFIG_PATH=" .. quote(prefix .. "/lib/pkgconfig")
    succeed(game, ("cc game.c $(%s pkg-config --cflags --libs luafx) -o game"):format(search))
    assert.equal(
      expected.vulkan,
      succeed(game, "./game " .. quote(scratch:path("expected/vulkan.fxb")))
    )
  end)

  it("the premake script builds bundles and compiles the runtime", function()
    local prefix = scratch:path(PREFIXES.deb)
    local game <close> = new_game(prefix)
    game:write(
      "premake.lua",
      ([[
      local luafx = dofile(%q)
      solution("game")
      configurations({ "release" })
      project("game")
      kind("ConsoleApp")
      language("C")
      targetdir("bin")
      files({ "game.c" })
      luafx.runtime()
      luafx.bundle({ project = "my effects", platforms = { "vulkan" }, output = "game data" })
      ]]):format(prefix .. "/share/luafx/premake.lua")
    )
    succeed(game, "$(command -v premake5 || echo premake4) --file=premake.lua gmake && make")
    assert.equal(expected.vulkan, succeed(game, "bin/game 'game data/vulkan.fxb'"))
  end)

  it("an upgrade removes the earlier version's files, and no others", function()
    assert.is_nil(scratch:read("moved prefix/share/luafx/runtime/old.c"))
    assert.equal("another program", scratch:read("moved prefix/bin/other"))
  end)

  --- Calls `visit(name, path)` for each shared library that a prefix's binaries name.
  local function each_library(prefix, visit)
    local count = 0
    for binary in
      succeed(scratch, ("ls -d %s/bin/* %s/lib/lua/*/*"):format(prefix, prefix)):gmatch("[^\n]+")
    do
      local found = succeed(scratch, "ldd " .. quote(binary))
      for name in succeed(scratch, "objdump -p " .. quote(binary)):gmatch("NEEDED%s+(%S+)") do
        visit(name, found:match(name:gsub("%p", "%%%0") .. " => ([^\n]-) %(0x"))
        count = count + 1
      end
    end
    assert.is_true(count > 0)
  end

  it("the .deb depends on the package of each library that it links", function()
    local depends = " " .. succeed(scratch, "dpkg-deb -f packages/*.deb Depends")
    each_library(PREFIXES.deb, function(name)
      local owners = succeed(scratch, "dpkg-query -S " .. quote("*-linux-gnu/" .. name))
      assert.matches(" " .. owners:match("^[^:]+") .. " ", depends, 1, true)
    end)
  end)

  it("the tarball takes only the C and C++ libraries from the system", function()
    local SYSTEM = { libc = true, libm = true, libgcc_s = true, ["libstdc++"] = true }
    each_library(quote(PREFIXES.tarball), function(name, path)
      if SYSTEM[name:match("^[^.]+")] or name:find("^ld%-linux") then return end
      assert.equal(scratch:path(PREFIXES.tarball .. "/lib/luafx/" .. name), files.real_path(path))
    end)
  end)
end)

describe("against glslang 16 from conda-forge #heavy #slow", function()
  it("the source builds the starter library, and refuses what that version gets wrong", function()
    local scratch <close> = folder.new()
    local prefix = ROOT .. "/build/glslang-16"
    local create = "micromamba create -q -y --override-channels -c conda-forge glslang=16 -p "
    if not files.real_path(prefix .. "/lib/libglslang.so.16") then
      local created = scratch:shell(create .. quote(prefix))
      if created.status ~= 0 then return pending("micromamba could not install glslang 16") end
    end
    copy_sources(scratch, "source")
    local luafx = ("LUAFX_GLSLANG_PREFIX=%s source/tools/luafx "):format(quote(prefix))
    succeed(scratch, luafx .. "build source/effects -p vulkan -p gles3")
    assert.matches(
      prefix .. "/lib/libglslang.so.16",
      succeed(scratch, "ldd source/build/release/luafx"),
      1,
      true
    )
    assert.matches("no difference", succeed(scratch, luafx .. "verify source/effects -p vulkan"))

    scratch:write("array.effect", '{ FragmentShader = "array.frag" }')
    scratch:write(
      "array.frag",
      [[
      uniform sampler2D maps[2];
      out vec4 color;
      vec4 second(sampler2D all[2]) { return texture(all[1], vec2(0.0)); }
      void main() { color = second(maps); }
      ]]
    )
    assert.matches(
      "glslang miscompiles a parameter",
      scratch:shell(luafx .. "build array.effect").err
    )
  end)
end)
