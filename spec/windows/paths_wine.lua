--- Paths as people write them on Windows.
local folder = require("spec.support.folder")
local studio = require("spec.support.studio")
local wine = require("spec.support.wine")

local succeeds = wine.succeeds

--- The studio's files in a subfolder.
local function project_in(subfolder, more)
  local at = folder.new(more)
  for path, text in pairs(studio.files(1)) do
    if not (more and more[subfolder .. "/" .. path]) then
      at:write(subfolder .. "/" .. path, text)
    end
  end
  return at
end

describe("on Windows, a project", function()
  local wanted

  setup(function()
    local at <close> = studio.new({}, 1)
    succeeds(at:shell(wine.LINUX .. " build"))
    wanted = at:read("out/vulkan.fxb")
  end)

  local function assert_builds(at, project, output, written)
    succeeds(at:luafx("build", project, "-o", output, "--cache", output .. "\\cache"))
    assert(wanted == at:read(written .. "/vulkan.fxb"), project .. " gives other bytes")
    assert.matches(
      "\n0 compilations",
      succeeds(at:luafx("build", project, "-o", output, "--cache", output .. "\\cache"))
    )
  end

  it("may be named with backslashes, a drive, or in another letter case", function()
    local at <close> = project_in("we/Игра")
    for index, path in ipairs({
      "we\\Игра",
      ".\\we\\Игра\\",
      "we\\Игра\\a.effect",
      "WE\\иГРА\\A.Effect",
      "we/Игра\\common\\..\\luafx.lua",
      "z:we\\Игра",
      wine.spelled(at:path("we/Игра/a.effect")),
      wine.spelled(at:path("we/Игра")):sub(3),
      "\\\\?\\" .. wine.spelled(at:path("we/Игра/a.effect")),
    }) do
      assert_builds(at, path, "made\\" .. index, "made/" .. index)
    end
  end)

  it("may be the root of a drive or of a share, with its outputs on another", function()
    local at <close> = project_in("p", { ["q/.keep"] = "" })
    local _ <close> = wine.mount(at, "p", "x:")
    local _ <close> = wine.mount(at, "q", "y:")
    local _ <close> = wine.mount(at, "p", "unc/nas/art")
    local _ <close> = wine.mount(at, "q", "unc/nas/made")
    assert_builds(at, "X:\\", "y:\\1", "q/1")
    assert_builds(at, "x:\\a.effect", "\\\\nas\\made\\2\\deep", "q/2/deep")
    assert_builds(at, "\\\\nas\\art", "Y:\\3", "q/3")
    assert_builds(at, "\\\\nas\\art\\a.effect", "Y:\\", "q")
    succeeds(at:luafx("build", "X:\\", "-p", "descriptor", "-o", "Y:\\", "--depfile", "Y:\\d"))
    assert.matches(" Y:/./descriptor/a.fxd:.*\n  X:/a.frag", at:read("q/d"))
  end)

  it("need not have a project file, on any drive", function()
    local at <close> = folder.new({
      ["p/we/a.comp"] = "void main() {}",
      ["p/we/a.effect"] = '{ ComputeShader = "a.comp" }',
    })
    local _ <close> = wine.mount(at, "p", "unc/nas/lone")
    succeeds(at:luafx("build", "p\\we\\a.effect"))
    succeeds(at:luafx("build", "\\\\nas\\lone\\we\\a.effect", "-o", "o"))
    assert(assert(at:read("p/we/out/a/vulkan.fxb")) == at:read("o/vulkan.fxb"))
  end)

  it("may lie deeper than 260 letters, and so may what its scripts read and write", function()
    local deep = ("長い名前 " .. ("x"):rep(60) .. "/"):rep(5) .. "p"
    local at <close> = project_in(deep, {
      ["script.lua"] = [[
        local path = ... .. "\\né.lua"
        assert(assert(io.open(path, "w")):write("return 'é'\n")):close()
        assert(os.rename(path, path .. "2") and not io.open(path))
        local temporary = os.tmpname()
        print(dofile(path .. "2"), io.lines(temporary)(), os.getenv("WORD"), io.open(path .. "2"):seek("end"))
        collectgarbage()
        assert(os.remove(path .. "2") and os.remove(temporary))
      ]],
    })
    assert_builds(at, deep:gsub("/", "\\"), deep .. "/made", deep .. "/made")
    local line = 'WORD=日本語 "$LUAFX" run script.lua ' .. folder.quote(deep)
    assert.equal("é\tnil\t日本語\t12\n", succeeds(at:shell(line)))
  end)

  it("cannot read or write outside itself by way of a drive or a backslash", function()
    local at <close> = project_in("p", {
      ["secret.glsl"] = "",
      ["r.lua"] = [[return { extends = "vulkan", write = function(_, info)
        for _, path in ipairs({ "..\\x", "C:x", "C:\\x", "\\x" }) do
          print(select(2, pcall(info.save, path, "")))
        end end }]],
    })
    local out = succeeds(at:luafx("build", "p", "-p", "../r.lua", "-q"))
    assert.equal(4, select(2, out:gsub("leads out of the output folder", "")), out)
    studio.replace(at, "p/a.frag", "tint.glsl", wine.spelled(at:path("secret.glsl")))
    assert.matches("it is outside the project", at:luafx("build", "p").err)
  end)
end)

describe("on Windows, letter case", function()
  for name, change in pairs({
    ["an include"] = { "a.frag", "tint.glsl", "Tint.glsl" },
    ["an include's folder"] = { "a.frag", "tint.glsl", "Common/tint.glsl" },
    ["a shader"] = { "a.effect", "a.frag", "A.frag" },
    ["an include folder"] = { "luafx.lua", '"common"', '"COMMON"' },
  }) do
    it("counts in the name of " .. name .. ", with the words that Linux has", function()
      local at <close> = studio.new({}, 1)
      studio.replace(at, table.unpack(change))
      local run = at:luafx("build")
      assert.matches("letter case", run.err)
      assert.same(at:shell(wine.LINUX .. " build"), run)
    end)
  end

  it("does not let one include hide another", function()
    local at <close> = studio.new({ ["first/TINT.glsl"] = "#error the wrong file\n" }, 1)
    succeeds(at:luafx("build"))
  end)

  it("does not tell two outputs apart, so they are refused", function()
    local at <close> = studio.new({}, 1)
    local run = at:luafx("build", "--header", "É.h", "--depfile", "é.H")
    assert.matches("differ only in letter case", run.err)
    assert.is_nil(at:read("out/vulkan.fxb"))
  end)

  it("may change in an effect's name, and its outputs follow", function()
    local at <close> = studio.new({}, 1)
    succeeds(
      at:shell(
        '"$LUAFX" build -p descriptor && mv a.effect A.effect && "$LUAFX" build -p descriptor'
      )
    )
    assert.equal("A.fxd\n", at:shell("ls out/descriptor | grep fxd").out)
  end)
end)

describe("on Windows, a depfile", function()
  it("has slashes, and drives as Ninja reads them", function()
    local at <close> = project_in("my p")
    local _ <close> = wine.mount(at, "my p", "x:")
    succeeds(at:luafx("build", "x:\\", "-I", "my p\\first", "-o", "o\\1", "--depfile", "d"))
    at:write(
      "build.ninja",
      "rule fx\n  command = cp d e\n  depfile = e\n  deps = gcc\nbuild o/1/vulkan.fxb: fx\n"
    )
    local read = succeeds(at:shell("rm o/1/vulkan.fxb && ninja >&2 && ninja -t deps"))
    assert.matches("\n +X:/common/tint.glsl\n", read)
    assert.matches("\n +my p/first\n", read)
    assert.not_matches("\\", read)
  end)

  it("lists whole paths for MSBuild", function()
    local at <close> = project_in("it's; $(p)")
    succeeds(at:luafx("build", "it's; $(p)", "--depfile", "d", "--depfile-format", "msbuild"))
    assert.matches("\nZ:" .. at:path("it's; $(p)/common/tint.glsl\n"), at:read("d"), 1, true)
  end)

  it("warns where it would need a link, and none can be made", function()
    local at <close> = studio.new({ ["it's.effect"] = '{ Extends = "a.effect" }' }, 1)
    local run = at:luafx("build", "--depfile", "d")
    assert.matches("it's.effect: warning: a depfile can name this only through a link", run.err)
    assert.equal(0, run.status)
  end)
end)
