local folder = require("spec.support.folder")
local studio = require("spec.support.studio")

local build, replace = studio.build, studio.replace

local DESCRIPTOR = { platforms = { "descriptor" } }

local function assert_same_tree(at, options)
  build(at, { platforms = options.platforms, cache = false, output = at:path(".clean") })
  local run = at:shell("diff -r out .clean && rm -r .clean")
  assert.equal(0, run.status, run.out)
end

describe("the output folder", function()
  it("loses the files and folders of an effect that is gone", function()
    local at <close> = studio.new({ ["more/c\n%41.effect"] = '{ Extends = "a.effect" }' })
    build(at, DESCRIPTOR)
    assert.is_string(at:read("out/descriptor/more/c\n%41.fxd"))
    at:shell("rm -r more b.effect")
    build(at, { platforms = { "descriptor" }, cache = false })
    assert_same_tree(at, DESCRIPTOR)
  end)

  it("follows a recipe that gains a write, and loses it again", function()
    local at <close> = studio.new({}, 1)
    local options = { platforms = { at:path("own.lua") } }
    local write = 'write = function(_, info) info.save("x/y", "z") end'
    for _, fields in ipairs({ "", write, "" }) do
      at:write("own.lua", ('return { extends = "vulkan", %s }'):format(fields))
      build(at, options)
      assert_same_tree(at, options)
    end
  end)

  it("keeps what luafx did not write, what was changed, and another build's files", function()
    local OWN = { "notes.2024-01.tmp", "vulkan.fxb.12-ab.tmp", "descriptor/mine.fxd" }
    local at <close> = studio.new({}, 3)
    for _, name in ipairs(OWN) do
      at:write("out/" .. name, "mine")
    end
    at:shell("touch -d yesterday out/*.tmp out/.luafx-1-a-0.tmp")
    build(at, { platforms = { "descriptor", "vulkan" } })
    build(at, { path = at:path("c.effect"), platforms = { "descriptor" }, output = at:path("out") })
    at:write("out/descriptor/b.fxd", "mine")
    at:shell("rm b.effect c.effect")
    build(at, DESCRIPTOR)
    for _, name in ipairs({ "descriptor/b.fxd", table.unpack(OWN) }) do
      assert.equal("mine", at:read("out/" .. name), name)
    end
    assert.is_string(at:read("out/vulkan.fxb") and at:read("out/descriptor/c.fxd"))
    assert.is_nil(at:read("out/descriptor/data/b.frag") or at:read("out/.luafx-1-a-0.tmp"))
  end)
end)

describe("an output that is a link", function()
  it("is written through, even if nothing is there yet", function()
    local at <close> = studio.new({}, 1)
    at:shell("mkdir out && ln -s ../step.fxb out/vulkan.fxb && ln -s game/v.fxb step.fxb")
    at:shell("ln -s game/fx.h fx.h")
    for _, factor in ipairs({ "1.5", "2.5" }) do
      replace(at, "a.frag", "1.5", factor)
      studio.assert_like_clean(at, { header = at:path("fx.h") })
      assert.equal(0, at:shell("test -L out/vulkan.fxb -a -L fx.h -a -f game/fx.h").status)
      assert.is_true(at:read("game/v.fxb") == at:read(".clean/vulkan.fxb"))
    end
  end)

  it("is refused if it leads to a file of another kind, or in a circle", function()
    local at <close> = studio.new({ ["notes.txt"] = "mine" }, 1)
    at:shell("mkdir out && ln -s ../notes.txt out/vulkan.fxb")
    assert.matches("link to 'notes.txt', which is not a bundle", (select(2, studio.attempt(at))))
    assert.equal("mine", at:read("notes.txt"))
    at:shell("ln -sf vulkan.fxb out/vulkan.fxb")
    assert.matches("leads in a circle", (select(2, studio.attempt(at))))
  end)
end)

describe("an output that is a pipe", function()
  it("gets the bytes, and stays a pipe #posix", function()
    local at <close> = studio.new({}, 1)
    local line =
      'mkfifo .p && { timeout 20 cat .p & "$LUAFX" build -q --depfile .p; wait; test -p .p; }'
    local run = at:shell(line)
    assert.equal(0, run.status, run.err)
    assert.matches("^out/vulkan.fxb:", run.out)
  end)
end)

describe("an option's output", function()
  local function refuses(words, message)
    local at <close> = studio.new({ ["config.lua"] = "" }, 1)
    replace(at, "luafx.lua", "return", 'dofile("config.lua") return')
    at:shell('ln -s common alias && "$LUAFX" build -q')
    local listing = "find . -name .luafx-cache -prune -o -type f -print | sort | xargs cksum"
    local before, run = at:shell(listing).out, at:shell(folder.quote(os.getenv("LUAFX")) .. words)
    assert.equal(1, run.status, words)
    assert.matches(message, run.err, 1, true)
    assert.equal(before, at:shell(listing).out)
  end

  it("may not be an input, however it is spelled", function()
    refuses(
      " build --header a.frag",
      "a.frag: error: this file is an input, so it cannot be the header"
    )
    refuses(" build --depfile ./first/../a.effect", "cannot be the depfile")
    refuses(" build --depfile alias/fog.glsl", "cannot be the depfile")
    refuses(" build --stamp config.lua", "cannot be the stamp")
    refuses(" report --no-previews -o common/tint.glsl", "cannot be the report")
    refuses(
      " report --no-previews --against out/vulkan.fxb -o out/vulkan.fxb",
      "cannot be the report"
    )
  end)

  it("may not be another output", function()
    refuses(" build --header out/vulkan.fxb", "would be both an output of vulkan and the header")
    refuses(" build --depfile out/vulkan.fxb", "would be both an output of vulkan and the depfile")
    refuses(" build --header new/x --depfile new/y/../x", "both the header and the depfile")
  end)
end)
