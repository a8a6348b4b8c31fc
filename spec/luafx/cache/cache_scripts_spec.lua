local scripts = require("luafx.cache.scripts")
local studio = require("spec.support.studio")

local assert_like_clean, build, replace = studio.assert_like_clean, studio.build, studio.replace

describe("a script's identity", function()
  local function identify(text)
    return scripts.identify(
      assert(load(text, "=script", "t", setmetatable({}, { __index = _G })))()
    )
  end

  it("follows its upvalues and globals", function()
    local BODY = "return function(c) return c .. tostring(math.max(n[1], 0)) end"
    local hash, is_contained = identify("local n = { 1 } " .. BODY)
    assert.is_true(is_contained)
    assert.equal(hash, (identify("local n = { 1 } " .. BODY)))
    assert.not_equal(hash, (identify("local n = { 2 } " .. BODY)))
    assert.not_equal((identify("n = { 1 } " .. BODY)), (identify("n = { 2 } " .. BODY)))
  end)

  it("promises nothing for a function that can look outside", function()
    for _, text in ipairs({
      "return function() return os.getenv('X') end",
      "local get = os.getenv return function() return get('X') end",
      "function f() io.open('x') end return function() return function() f() end end",
      "return function() return math.random() end",
      "return function() return require('x') end",
      "return function() return _G['o' .. 's'] end",
      "local luafx = require('luafx') return function() return luafx.read('x') end",
    }) do
      assert.is_false((select(2, identify(text))), text)
    end
  end)
end)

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

  it("runs a finish that looks outside every time, unless it has a version", function()
    local at <close> = with_recipe("")
    at:write(
      "own.lua",
      ([[return { %s, finish = function(code)
      local tool <close> = io.open(%q)
      local said = tool:read("a")
      return said ~= "broken" and code .. said or nil, said == "broken" and said or nil
    end }]]):format(DEFINES, at:path("tool"))
    )
    at:write("tool", "1111")
    build(at)
    at:write("tool", "2222")
    assert.equal(0, assert_like_clean(at).compilations)
    at:write("tool", "broken")
    assert.matches("finish failed: broken", (select(2, assert_like_clean(at))))

    at:write("tool", "3333")
    replace(at, "own.lua", "finish =", 'finish_version = "3", finish =')
    assert.equal(0, assert_like_clean(at).compilations)
    at:write("tool", "broken")
    replace(at, "a.frag", "out", "/**/ out")
    build(at)
    at:write("tool", "4444")
    replace(at, "own.lua", '"3"', '"4"')
    assert.equal(0, assert_like_clean(at).compilations)
  end)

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
