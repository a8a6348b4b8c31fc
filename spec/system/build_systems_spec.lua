local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local json = require("dkjson")
local runtime = require("luafx.core.runtime")
local studio = require("spec.support.studio")
local system = require("luafx.core.system")

local LUAFX, replace = studio.LUAFX, studio.replace

local function succeed(at, line)
  local result = at:shell(line)
  assert.equal(0, result.status, result.out .. result.err)
  return result.out
end

describe("--depfile", function()
  it("lists every input, the same whether or not the build is cached", function()
    local at <close> = studio.new({
      ["luafx.lua"] = [[return { include_dirs = { "first", "common" }, platforms = { "own.lua" },
        effects = { "a.effect", "more" }, usage = { "game.usage" },
        defines = { SCALE = require("luafx").read("data/scale.txt") } }]],
      ["own.lua"] = '{ extends = "base.lua" }',
      ["base.lua"] = '{ extends = "vulkan" }',
      ["data/scale.txt"] = "2.0",
      ["game.usage"] = "",
      ["lib/limit.lua"] = "return 99",
      ["more/deep/c.effect"] = '{ Extends = "a.effect", Limit = require("lib.limit") }',
      ["unused/readme.txt"] = "",
    })
    local expected = {
      "a.effect",
      "a.frag",
      "base.lua",
      "common/fog.glsl",
      "common/shared.vert",
      "common/tint.glsl",
      "data/scale.txt",
      "game.usage",
      "lib/limit.lua",
      "luafx.lua",
      "more/deep/c.effect",
      "own.lua",
      ".",
      "common",
      "first",
      "more",
      "more/deep",
    }
    for _, before in ipairs({ "true", "true", "rm made/own.fxb" }) do
      succeed(at, before .. " && rm -f d && " .. LUAFX .. " build -o ./made/ --depfile d")
      assert.equal(
        "./made/own.fxb: \\\n  " .. table.concat(expected, " \\\n  "),
        at:read("d"):match("^(.-[^\\])\n")
      )
    end
  end)

  it(
    "lets a second run of Ninja or Make do nothing, in a folder named 'my fx #1$a' #slow",
    function()
      local NAME = "my fx #1$a"
      local command = ("%s build '%s' -q -o out --depfile out/fx.d")
        :format(LUAFX, NAME)
        :gsub("%$", "$$")
      for tool, script in pairs({
        ninja = "rule fx\n  command = %s && echo ran\n  depfile = out/fx.d\n"
          .. "  deps = gcc\n  restat = 1\nbuild out/vulkan.fxb: fx\n",
        make = "out/vulkan.fxb:\n\t@%s && touch $@ && echo ran\n-include out/fx.d\n",
      }) do
        local contents =
          { [tool == "ninja" and "build.ninja" or "Makefile"] = script:format(command) }
        for path, text in pairs(studio.files(1)) do
          contents[NAME .. "/" .. path] = text
        end
        local at <close> = folder.new(contents)
        local function after(edit)
          at:shell("sleep 0.02") -- past the grain of the files' times
          edit()
          assert.matches("\nran\n", "\n" .. succeed(at, tool), tool)
          assert.not_matches("\nran\n", "\n" .. succeed(at, tool), tool)
          return at:read("out/vulkan.fxb")
        end
        local function writing(path, text)
          return function()
            at:write(NAME .. "/" .. path, text)
          end
        end
        local first = after(function() end)
        assert.is_true(
          first ~= after(writing("first/tint.glsl", "vec4 tint() { return vec4(2); }"))
        )
        assert.is_true(first == after(function()
          os.remove(at:path(NAME .. "/first/tint.glsl"))
        end))
        assert.is_true(
          first ~= after(writing("common/fog.glsl", "vec4 fog(vec4 c) { return -c; }"))
        )
        assert.same(
          { "a", "new/b" },
          runtime.open(after(writing("new/b.effect", '{ Extends = "a.effect" }'))):effects()
        )
      end
    end
  )

  it("lists what scripts read through Lua's own library, but not their own files", function()
    local at <close> = studio.new({
      ["luafx.lua"] = [[package.path = "lib/?.lua;" .. package.path
        dofile("config.lua") loadfile("later.lua") require("studio") io.lines("lines.txt")
        io.open(".own", "w"):close() io.open(".own"):close() io.open("absent/x")
        return { include_dirs = { "common" }, defines = { SCALE = function()
          return require("io").open("scale.txt"):read("a") end } }]],
      ["lib/studio.lua"] = 'require("deeper") _G.io.open("lib/data.txt"):close()',
      ["lib/deeper.lua"] = "",
      ["lib/data.txt"] = "",
      ["config.lua"] = "",
      ["later.lua"] = "",
      ["lines.txt"] = "",
      ["scale.txt"] = "2.0",
    }, 1)
    for _ = 1, 2 do
      succeed(at, LUAFX .. " build --depfile out/d")
      local names =
        "config.lua later.lua lines.txt scale.txt lib/studio.lua lib/deeper.lua lib/data.txt"
      for name in names:gmatch("%S+") do
        assert.matches("\n" .. name .. ":\n", at:read("out/d"), 1, true)
      end
      assert.not_matches(".own", at:read("out/d"), 1, true)
    end
  end)

  it("leaves out the folders that building changes, and those above a lone effect", function()
    local at <close> = studio.new({
      ["tree/build.ninja"] = "",
      ["tree/sub/x"] = "",
      ["made/x"] = "",
      ["kept/x"] = "",
    })
    succeed(at, LUAFX .. " build -o made --cache kept --depfile d")
    assert.is_nil(
      at:read("d"):find("tree") or at:read("d"):find("kept") or at:read("d"):find("\nmade:")
    )
    local lone <close> = folder.new({
      ["fx/a.effect"] = '{ ComputeShader = "a.comp" }',
      ["fx/a.comp"] = "void main() {}",
    })
    succeed(lone, LUAFX .. " build fx/a.effect -o out --depfile d")
    assert.matches(
      "out/vulkan.fxb: \\\n  fx/a.comp \\\n  fx/a.effect \\\n  fx\n",
      lone:read("d"),
      1,
      true
    )
  end)
end)

describe("what a build says", function()
  local WARNING = { ["common/tint.glsl"] = "#warning careful\nvec4 tint() { return vec4(1); }" }

  it("is only the diagnostics with --quiet, and --werror fails even a cached build", function()
    local at <close> = studio.new(WARNING, 1)
    local hard = at:luafx("build", "--werror")
    assert.equal(1, hard.status)
    assert.matches("^common/tint.glsl:1:%d+: error: .*careful", hard.err)
    assert.is_nil(files.kind(at:path("out")))
    assert.same(
      { status = 0, out = "", err = (hard.err:gsub("error:", "warning:")) },
      at:luafx("build", "--quiet")
    )
    assert.same(hard, at:luafx("build", "--werror"))
  end)

  it("can be lines of JSON, or in MSVC's form", function()
    local at <close> =
      studio.new({ ["common/fog.glsl"] = "vec4 fog(vec4 c) {\n  return mist;\n}" }, 1)
    local result = at:luafx("build", "--diagnostics", "json")
    assert.equal(1, result.status)
    local d = json.decode(result.err:match("^[^\n]*"))
    assert.matches("mist", d.message)
    d.message, d.help = nil, nil
    assert.same({
      severity = "error",
      file = "common/fog.glsl",
      line = 2,
      column = 10,
      length = 4,
      included_from = {
        { file = "a.frag", line = 3, column = 1, length = d.included_from[1].length },
      },
      effect = "a",
      platform = "vulkan",
      when = "FOG=true",
      variants = 3,
      of = 6,
    }, d)
    assert.matches(
      "^common/fog.glsl%(2,10%): error: [^\n]*mist[^\n]*; "
        .. "included from a.frag%(3,1%); [^\n]*FOG=true[^\n]*\n$",
      at:luafx("build", "--diagnostics=msvc").err
    )
    assert.matches(
      "^luafx: error: there is no",
      at:luafx("variants", "nowhere", "--diagnostics=msvc").err
    )
  end)
end)

describe("luafx watch", function()
  it(
    "follows saves of every kind, and keeps the last good bundle through an error #slow",
    function()
      local at <close> = folder.new()
      for path, text in pairs(studio.files(1)) do
        at:write("fx/" .. path, text)
      end
      local pid = succeed(at, LUAFX .. " watch fx --json >said 2>errors </dev/null & echo $!")
      local _ <close> = setmetatable({}, {
        __close = function()
          at:shell("kill " .. pid)
        end,
      })
      local builds = 0
      --- The bundle after the next report, as a game would reload it.
      local function after(line, fails)
        succeed(at, line)
        builds = builds + 1
        local deadline, reports = system.clock() + 30, {}
        while #reports < builds do
          assert(
            system.clock() < deadline,
            "no build after: " .. line .. "\n" .. (at:read("errors") or "")
          )
          at:shell("sleep 0.05")
          reports = {}
          for report in (at:read("said") or ""):gmatch("([^\n]*)\n") do
            table.insert(reports, (json.decode(report)))
          end
        end
        assert.same({ builds, fails }, { #reports, reports[builds].failed }, line)
        local bundle = assert(runtime.open(at:read("fx/out/vulkan.fxb")))
        return bundle:lookup("a", "fragment", { FOG = true }).hash, bundle
      end
      local first = after("true")
      local renamed = after("cd fx/common && sed s/375/5/ fog.glsl >.swap && mv .swap fog.glsl")
      assert.not_equal(first, renamed)
      assert.equal(renamed, (after("echo oops >>fx/common/fog.glsl", true)))
      assert.matches("fx/common/fog.glsl:2:%d+: error", at:read("errors"))
      assert.equal(first, (after("sed -i '/oops/d; s/0.5/0.375/' fx/common/fog.glsl")))
      assert.equal(first, (after("mv fx/common/tint.glsl tint.glsl", true)))
      assert.not_equal(first, (after("sed -i s/125/25/ tint.glsl && mv tint.glsl fx/first/")))
      after("echo 'return {' >broken && cp fx/luafx.lua good && mv broken fx/luafx.lua", true)
      after("mv good fx/luafx.lua")
      local _, bundle =
        after([[mkdir -p new/er && echo '{ Extends = "a.effect" }' >new/er/b.effect && mv new fx/]])
      assert.same({ "a", "new/er/b" }, bundle:effects())
    end
  )

  it("refuses a path that is not there", function()
    local at <close> = folder.new()
    assert.equal(1, at:luafx("watch", "nowhere").status)
  end)
end)

describe("a build under stress", function()
  local BOTH = " build -q -p vulkan -p gles3 "

  local function outputs(at, path)
    return {
      system.hash(at:read(path .. "/vulkan.fxb") or ""),
      system.hash(at:read(path .. "/gles3.fxb") or ""),
    }
  end

  local function clean(at)
    studio.build(
      at,
      { platforms = { "vulkan", "gles3" }, cache = false, output = at:path(".clean") }
    )
    return outputs(at, ".clean")
  end

  local function assert_no_litter(at)
    assert.equal("", at:shell("find . -name '*.tmp'").out)
  end

  it("shares one cache with seven others at once #slow", function()
    local at <close> = studio.new({}, 6)
    local expected = clean(at)
    -- The second time, they also drop each other's entries.
    for _, options in ipairs({ "", "--cache small --cache-limit 20K" }) do
      local line = [[rm -rf out?
        for i in $(seq 8); do (%s -o out$((i %% 4)) || echo failed) & done; wait]]
      assert.same(
        { status = 0, out = "", err = "" },
        at:shell(line:format(LUAFX .. BOTH .. options))
      )
      for index = 0, 3 do
        assert.same(expected, outputs(at, "out" .. index))
      end
    end
    assert_no_litter(at)
    assert.equal(0, studio.build(at, { platforms = { "vulkan", "gles3" } }).compilations)
  end)

  it(
    "leaves whole outputs and a sound cache when it is killed at any moment #slow #posix",
    function()
      local at <close> = studio.new({}, 6)
      local started = system.clock()
      succeed(at, LUAFX .. BOTH)
      local seconds = system.clock() - started
      math.randomseed(9)
      for round = 1, 12 do
        local old = outputs(at, "out")
        at:write("common/tint.glsl", ("vec4 tint() { return vec4(%d); }"):format(round))
        local new = clean(at)
        at:shell(
          ("timeout -s KILL %.3f %s; true"):format(
            seconds * (0.3 + 0.8 * math.random()),
            LUAFX .. BOTH
          )
        )
        for index, hash in ipairs(outputs(at, "out")) do
          assert.is_true(hash == old[index] or hash == new[index])
        end
        studio.build(at, { platforms = { "vulkan", "gles3" } })
        assert.same(new, outputs(at, "out"))
      end
    end
  )

  it("stops at Ctrl-C, and leaves the old outputs #posix", function()
    local at <close> = studio.new({}, 1)
    succeed(at, LUAFX .. BOTH)
    local old = outputs(at, "out")
    replace(at, "a.frag", "1.5", "7.5")
    -- By the time of the second platform's `finish`, the first is built.
    at:write(
      "gles3.lua",
      [[{ extends = "gles3", finish = function()
      io.popen("kill -INT $PPID"):close() os.execute("sleep 5; touch survived") end }]]
    )
    local result = at:shell("env --default-signal=INT " .. LUAFX .. " build -p vulkan -p gles3.lua")
    assert.equal(130, result.status)
    assert.is_nil(at:read("survived"))
    assert.same(old, outputs(at, "out"))
    assert_no_litter(at)
  end)

  it("replaces no output unless it can write them all #posix", function()
    local at <close> = studio.new({
      ["big.lua"] = [[{ extends = "vulkan",
        write = function(_, info) info.save("big", ("x"):rep(1e6)) end }]],
    }, 1)
    succeed(at, LUAFX .. BOTH)
    local old = outputs(at, "out")
    replace(at, "a.frag", "1.5", "7.5")
    local result = at:shell("ulimit -f 200; " .. LUAFX .. BOTH .. "-p big.lua")
    assert.same(
      { status = 1, out = "", err = "out/big: error: cannot write this file: file too large\n" },
      result
    )
    assert.same(old, outputs(at, "out"))
    assert_no_litter(at)
    result = at:luafx("build", "-o", "a.frag/out")
    assert.equal(
      "a.frag/out/vulkan.fxb: error: cannot write this file: not a directory\n",
      result.err
    )
  end)

  it("does without a cache that it cannot write", function()
    local at <close> = studio.new({}, 1)
    local result = at:shell(LUAFX .. BOTH .. "--werror --cache a.frag/cache")
    assert.equal(0, result.status)
    assert.matches(
      "a.frag/cache: warning: cannot write to the cache: not a directory",
      result.err,
      1,
      true
    )
    assert.same(clean(at), outputs(at, "out"))
  end)

  it("says so when the disk is full or read-only, and loses nothing #posix", function()
    local at <close> = studio.new({}, 1)
    local PRIVATE_DISK =
      "mkdir -p .disk && unshare -rm sh -ec 'mount -t tmpfs -o size=256k none .disk; sh steps'"
    at:write("steps", "")
    if at:shell(PRIVATE_DISK).status ~= 0 then
      return pending("no small private disk can be mounted here")
    end
    at:write(
      "steps",
      ([[
      build() { @ -o .disk/out --cache .disk/cache 2>>said; echo $?; }
      build; cp -r .disk/out .old
      sed -i s/1.5/7.5/ a.frag
      cat /dev/zero >.disk/filler
      build; diff -r .old .disk/out
      rm .disk/filler; mount -o remount,ro .disk
      build; diff -r .old .disk/out
      mount -o remount,rw .disk
      build; cp -r .disk/out .new; find .disk -name '*.tmp'
    ]]):gsub("@", { ["@"] = LUAFX .. BOTH })
    )
    assert.equal("0\n1\n1\n0\n", succeed(at, PRIVATE_DISK))
    for _, reason in ipairs({ "no space left on device", "read-only file system" }) do
      assert.matches(
        "vulkan.fxb: error: cannot write this file: " .. reason,
        at:read("said"),
        1,
        true
      )
    end
    assert.same(clean(at), outputs(at, ".new"))
  end)
end)
