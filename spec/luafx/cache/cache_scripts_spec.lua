local runtime = require("luafx.core.runtime")
local studio = require("spec.support.studio")

local assert_like_clean, build, replace = studio.assert_like_clean, studio.build, studio.replace

describe("the cache, with trusted scripts,", function()
  local function with_recipe(text)
    return studio.new({
      ["luafx.lua"] = '{ platforms = { "own.lua" }, include_dirs = { "common" } }',
      ["own.lua"] = text,
    }, 1)
  end
  local DEFINES = 'extends = "vulkan", defines = { SCALE = "1.0" }'

  it("sees the environment, whether it is read at once or inside a function", function()
    for _, scale in ipairs({ 'os.getenv("S")', 'function() return os.getenv("S") end' }) do
      local at <close> =
        with_recipe(('{ extends = "vulkan", defines = { SCALE = %s } }'):format(scale))
      local seen = {}
      for _, value in ipairs({ "1.5", "2.5" }) do
        assert.equal(0, at:shell(("S=%s %s build"):format(value, studio.LUAFX)).status)
        seen[value] = at:read("out/own.fxb")
      end
      assert.is_true(seen["1.5"] ~= seen["2.5"], scale)
    end
  end)

  it("sees a changed upvalue of finish, and compiles nothing for it", function()
    local at <close> = with_recipe(
      ("local tail = 'aaaa'\nreturn { %s, finish = function(c) return c .. tail end }"):format(
        DEFINES
      )
    )
    build(at)
    replace(at, "own.lua", "aaaa", "bbbb")
    assert.equal(0, assert_like_clean(at).compilations)
  end)

  --- Its `finish` adds what `tail` gives, and counts its calls in a file that no build reads.
  local function finishing(at, tail, fields)
    local text = [[return { %s, %s finish = function(code, info)
      local calls <close> = io.open(%q, "a")
      calls:write(info.effect, " ")
      return code .. %s
    end }]]
    at:write("own.lua", text:format(DEFINES, fields or "", at:path(".calls"), tail))
  end
  local function runs_finish(at)
    os.remove(at:path(".calls"))
    build(at)
    return at:read(".calls") ~= nil
  end

  it("runs a finish every time, unless it has a version", function()
    local at <close> = with_recipe("")
    finishing(at, '"aaaa"')
    assert.is_true(runs_finish(at) and runs_finish(at))
    finishing(at, '"aaaa"', 'finish_version = "3",')
    assert.is_true(runs_finish(at))
    replace(at, "a.frag", "out", "/**/ out")
    assert.is_false(runs_finish(at))
    replace(at, "own.lua", '"3"', '"4"')
    assert.is_true(runs_finish(at))
    replace(at, "own.lua", "aaaa", "bbbb")
    assert.equal(0, assert_like_clean(at).compilations)
  end)

  it("sees a file that a finish with a version reads, and places its failure", function()
    local at <close> = with_recipe("")
    local tail = ('assert(io.open(%q)):read("a")'):format(at:path("banner"))
    finishing(at, tail, 'finish_version = "1",')
    for _, text in ipairs({ "1111", "2222" }) do
      at:write("banner", text)
      assert.equal(0, assert_like_clean(at) and build(at).compilations)
    end
    os.remove(at:path("banner"))
    assert.matches("^common/shared.vert.*finish failed.*banner", (select(2, assert_like_clean(at))))
  end)

  it("does not hold a new finish to the version of the one that it replaces", function()
    local at <close> = with_recipe("")
    local base = "return { %s, finish_version = '1', finish = function(c) return c end }"
    at:write("base.lua", base:format(DEFINES))
    finishing(at, '"aaaa"')
    replace(at, "own.lua", '"vulkan"', '"base.lua"')
    assert.is_true(runs_finish(at) and runs_finish(at))
  end)

  it("gives a finish that keeps state every effect, in a clean build's order", function()
    local at <close> = studio.new({
      ["luafx.lua"] = '{ platforms = { "own.lua" }, include_dirs = { "common" } }',
      ["own.lua"] = ([[local seen = {}
        return { %s, finish = function(_, info) seen[#seen + 1] = info.effect end,
          write = function(_, info) info.save("seen", table.concat(seen)) end }]]):format(
        DEFINES
      ),
    }, 3)
    build(at)
    replace(at, "a.frag", "1.5", "7.5")
    assert_like_clean(at)
    assert.matches("^a+b+c+$", at:read("out/seen"))
  end)

  it("sees a helper in a standard table or a module, and leaves none behind", function()
    local at <close> = with_recipe("")
    local recipe = [[package.path = %q .. ";" .. package.path
      require("helper")
      return { %s, finish = function(code) return code:signed() end }]]
    at:write("own.lua", recipe:format(at:path("tools/?.lua"), DEFINES))
    local path = package.path
    for _, tail in ipairs({ "aaaa", "bbbb" }) do
      local helper = "string.signed = string.signed or function(code) return code .. %q end"
      at:write("tools/helper.lua", helper:format(tail))
      assert_like_clean(at)
      local bundle = runtime.open(at:read("out/own.fxb"))
      assert.equal(tail, bundle:lookup("a", "vertex", {}).code:sub(-4))
    end
    assert.same({ path }, { package.path, rawget(string, "signed"), package.loaded.helper })
  end)

  it(
    "asks a domain's function again, once for each effect, and runs no effect file for that #posix",
    function()
      local at <close> = studio.new({
        ["loud.effect"] = 'print("ran") return {}',
        ["luafx.lua"] = [[local calls = 0
        return { include_dirs = { "common" }, defines = { SCALE = 1 }, domains = { LIGHTS = function()
          calls = calls + 1
          return { 2, calls + (calls == 2 and io.popen("echo $MOST"):read("n") or 5) }
        end } }]],
      }, 3)
      for _, step in ipairs({ { 7, "ran\n" }, { 7, "" }, { 9, "ran\n" }, { 9, "" } }) do
        local setting = ("export MOST=%d; "):format(step[1])
        assert.equal(step[2], at:shell(setting .. '"$LUAFX" build').err)
        local line = '"$LUAFX" build --no-cache -o .clean && cmp out/vulkan.fxb .clean/vulkan.fxb'
        assert.equal(0, at:shell(setting .. line).status)
      end
    end
  )

  it("runs a write that looks outside every time", function()
    local at <close> = with_recipe(([[return { %s, write = function(_, info)
      info.save("copy", require("luafx").read("note")) end }]]):format(DEFINES))
    for _, text in ipairs({ "one", "two" }) do
      at:write("note", text)
      build(at)
      assert.equal(text, at:read("out/copy"))
    end
  end)
end)
