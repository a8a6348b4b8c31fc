local builts = require("spec.support.builts")
local dkjson = require("dkjson")
local folder = require("spec.support.folder")

describe("luafx show", function()
  local SPIRV = "\3\2\35\7\0\0\1\0\r\n\n\26"
  local project

  setup(function()
    local binary = builts.plain("a", { compute = builts.stage(builts.ONLY, { SPIRV }, { { 1 } }) })
    local bytes = builts.encode({ builts.lit() })
    project = folder.new({
      ["test.fxb"] = bytes,
      ["cut.fxb"] = bytes:sub(1, 500),
      ["vulkan.fxb"] = builts.encode({ binary }, { language = "spirv" }),
    })
  end)

  teardown(function()
    project:__close()
  end)

  local function show(...)
    return project:luafx("show", "test.fxb", "materials/lit", ...)
  end

  local function assert_error(status, text, run)
    assert.same({ status = status, out = "", err = text }, run)
  end

  it("prints the code for the keys, and takes defaults for the others", function()
    assert.same({ status = 0, out = ("light();\n"):rep(20) .. "4\n", err = "" }, show("fragment"))
    assert.matches("\n16\n$", show("fragment", "COUNT=16.0", 'MODE="MASK"').out)
    assert.equal("vertex\n", show("vertex").out)
  end)

  it("hits with an unbuilt value where the key is not read", function()
    assert.equal("unlit\n", show("fragment", "LIT=false", "COUNT=7", "FOG=true").out)
  end)

  it("names each kind of miss, with status 3", function()
    local miss = "luafx: error: miss: materials/lit "
    assert_error(
      3,
      miss
        .. "COUNT=7: a key is read, and its value was not built\n"
        .. "  help: COUNT was built as 16, 4 and 64\n",
      show("fragment", "COUNT=7")
    )
    assert_error(
      3,
      miss .. "LIT=false MODE=MASK: a constraint forbids this combination\n",
      show("vertex", "MODE=MASK", "LIT=false")
    )
    assert_error(
      3,
      miss .. "COUNT=64 MODE=MASK: this combination was not built\n",
      show("fragment", "MODE=MASK", "COUNT=64")
    )
  end)

  it("gives reflection and states as JSON", function()
    local shown = dkjson.decode(show("fragment", "MODE=MASK", "--json").out)
    local variant = builts.lit().techniques[1].passes[1].stages.fragment.variants[2]
    assert.same(variant.reflection, shown.reflection)
    assert.same(builts.states({ blend = true }), shown.states)
    assert.same({ ("%016x"):format(variant.hash), variant.size }, { shown.hash, shown.size })
  end)

  it("misses with --json where only the states read an unbuilt value", function()
    assert.equal(0, show("vertex", "MODE=BLEND").status)
    local run = show("vertex", "MODE=BLEND", "--json")
    assert.equal(3, run.status)
    assert.matches("MODE was built as OPAQUE and MASK", run.err)
  end)

  it("takes a technique and a pass", function()
    assert.equal("compute\n", show("compute", "--technique", "2", "--pass", "2").out)
    local absent = "luafx: error: effect 'materials/lit' has no "
    assert_error(1, absent .. "technique 3\n  help: it has 2\n", show("vertex", "--technique=3"))
    assert_error(1, absent .. "pass 2\n  help: technique 1 has 1\n", show("vertex", "--pass=2"))
    assert_error(
      1,
      absent .. "compute stage\n  help: it has fragment and vertex\n",
      show("compute")
    )
  end)

  it("gives the nearest name for a misspelt effect", function()
    local run = project:luafx("show", "test.fxb", "material/lit", "vertex")
    assert.equal(1, run.status)
    assert.matches("there is no effect 'material/lit'.*did you mean 'materials/lit'%?", run.err)
  end)

  it("reports every misspelt key and wrong value", function()
    local run = show("vertex", "CONT=4", "LIT=yes", "GAMMA=0,1")
    assert.equal(1, run.status)
    assert.matches("has no key 'CONT'\n  help: did you mean 'COUNT'?", run.err, 1, true)
    assert.matches("LIT is a flag, and cannot be 'yes'\n  help: use true or false", run.err)
    assert.matches(
      "GAMMA is a number, and cannot be '0,1'\n  help: GAMMA was built as 0.1 and",
      run.err
    )
  end)

  it("takes a malformed request as wrong usage", function()
    for _, words in ipairs({
      { "pixel" },
      { "vertex", "LIT" },
      { "vertex", "--pass=0" },
      { "vertex", "LIT=true", "LIT=false" },
    }) do
      assert.equal(2, show(table.unpack(words)).status, table.concat(words, " "))
    end
  end)

  it("says why it cannot open a bundle", function()
    local cut = project:luafx("show", "cut.fxb", "a", "vertex")
    local absent = project:luafx("show", "absent.fxb", "a", "vertex")
    assert.same({ 1, 1 }, { cut.status, absent.status })
    assert.matches("^cut.fxb: error: the file is cut short\n", cut.err)
    assert.matches("^absent.fxb: error: cannot read the bundle: ", absent.err)
  end)

  it("writes raw SPIR-V into a pipe", function()
    assert.equal(SPIRV, project:luafx("show", "vulkan.fxb", "a", "compute").out)
  end)

  it("gives a terminal a hint, not SPIR-V #posix", function()
    if project:shell("command -v script").status ~= 0 then return pending("no script(1)") end
    local run =
      project:shell([[script -qec '"$LUAFX" show vulkan.fxb a compute' /dev/null </dev/null]])
    assert.equal(0, run.status)
    assert.matches("^luafx: the code is 12 bytes of SPIR%-V; pipe it to spirv%-dis", run.out)
  end)
end)
