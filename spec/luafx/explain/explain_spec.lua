local diff = require("luafx.explain.diff")
local explain = require("luafx.explain")
local folder = require("spec.support.folder")
local json = require("dkjson")
local luafx = require("luafx")
local searching = require("spec.support.searching")

local FILES = {
  ["a.comp"] = [[
layout(local_size_x = 1) in;
layout(std430) buffer Out { float x; };
#include "b.h"
void main() {
#ifdef LIT
  x += float(SLOTS);
#  ifdef SOFT
  x *= 0.5;
#  endif
#endif
#if defined(LIT) || MODE == 2
  x += fog();
#endif
}
]],
  ["b.h"] = "float fog() {\n#ifdef FOG\nreturn 1.0;\n#endif\nreturn 0.0; }",
  ["luafx.lua"] = "return { keys = { SPARE = false }, domains = { N = { 1, 2, 3 } } }",
}
local FIELDS = [[Keys = { LIT = false, SOFT = false, FOG = true, N = 1, MODE = { 0, 1, 2 } },
  Defines = { SLOTS = function(k) return k.N + 1 end },]]

local function by_name(whole)
  local keys = {}
  for _, key in ipairs(whole.keys) do
    keys[key.name] = key
  end
  return keys
end

describe("an explanation", function()
  local whole, keys
  setup(function()
    whole = explain.search((searching.run(FILES, FIELDS)))
    keys = by_name(whole)
  end)

  it("has each key's lines, and the keys under which they are reached", function()
    local function places(name)
      local list = {}
      for i, at in ipairs(keys[name].readings) do
        list[i] = ("%s:%d %s|%s"):format(at.file:match("[^/]*$"), at.line, at.through, at.when)
      end
      return list
    end
    assert.same({ "a.comp:5 nil|", "a.comp:11 nil|" }, places("LIT"))
    assert.same({ "a.comp:7 nil|LIT=true" }, places("SOFT"))
    assert.same({ "a.comp:6 SLOTS|LIT=true" }, places("N"))
    assert.same({ "a.comp:11 nil|LIT=false" }, places("MODE"))
    assert.same({ "b.h:2 nil|" }, places("FOG"))
    assert.equal("LIT", keys.SOFT.guard)
    assert.is_nil(keys.LIT.guard)
  end)

  it("counts what a search with that key fixed counts", function()
    assert.equal("LIT", whole.keys[1].name)
    for _, key in ipairs(whole.keys) do
      for _, value in ipairs(key.values) do
        local domains = { [key.name] = { (json.decode(value.value)) } }
        local fixed = searching.run(FILES, FIELDS, { domains = domains }).shaders[1].count
        assert.equal(fixed, value.variants)
        if value.value == key.fixed_at then
          assert.equal(whole.variants - fixed, key.variants_saved)
        end
      end
    end
  end)

  it("lists unread keys, and values that make no difference", function()
    assert.same({ "SPARE" }, whole.unread)
    assert.same({ { "0", "1" } }, keys.MODE.alike)
    assert.same({}, keys.N.alike)
  end)

  it("does not call values alike if only the render states differ", function()
    local states = "RenderStates = function(k) return { DepthTesting = k.MODE == 1 } end"
    local mode = by_name(explain.search((searching.run(FILES, FIELDS .. states)))).MODE
    assert.same({}, mode.alike)
    assert.is_true(mode.sets_states)
  end)

  it("takes for a guard what makes a key matter, and not a rule", function()
    local source = "float f() {\n#ifdef B\nreturn 1.0;\n#endif\nreturn 0.0; }\n"
      .. "void main() {\n#ifdef A\nf();\n#endif\n#ifdef C\nint c;\n#endif\n}"
    local fields = 'Keys = { A = false, B = false, C = false }, Requires = { C = "A" }'
    local found = by_name(explain.search((searching.run(source, fields))))
    assert.same({ "", "A=true", "" }, { found.A.when, found.B.when, found.C.when })
    assert.equal("", found.B.readings[1].when)
  end)

  it("words alternatives, and most values of a choice", function()
    local source = "#if A && (B || M != 3)\n#if X\n#endif\n#endif\nvoid main() {}"
    local fields = "Keys = { A = false, B = false, X = false, M = { 0, 1, 2, 3 } }"
    local x = by_name(explain.search((searching.run(source, fields)))).X
    assert.equal("A=true and (B=true or M!=3)", x.when)
  end)
end)

describe("luafx explain", function()
  it("gives sizes near those of a build with the key fixed", function()
    local project <close> = searching.project(FILES, FIELDS)
    local whole = json.decode(project:luafx("explain", "a.effect", "--json").out)
    local bytes = luafx.build({ path = project.root }).bytes
    project:write("luafx.lua", FILES["luafx.lua"]:gsub("N =", "LIT = { false }, N ="))
    local saved = bytes - luafx.build({ path = project.root }).bytes
    assert.near(bytes, whole.bytes, bytes * 0.05)
    assert.near(saved, whole.keys[1].bytes_saved, saved * 0.2)
  end)

  it("explains an effect that is past its Limit, or too large to count", function()
    local project <close> = searching.project(FILES, FIELDS .. "Limit = 2")
    local result = project:luafx("explain", "a.effect", "LIT")
    assert.equal(0, result.status)
    assert.matches("past its Limit of 2", result.out)
    assert.matches("LIT: fixed at false, 12 variants (80%) would go", result.out, 1, true)
    assert.matches("SOFT  when LIT=true", result.out)

    local source, keys = "void main() { int x = 0;\n", ""
    for i = 1, 20 do
      source = source .. ("#ifdef K%d\nx += %d;\n#endif\n"):format(i, i)
      keys = keys .. ("K%d = false, "):format(i)
    end
    local large <close> =
      searching.project({ ["a.comp"] = source .. "}" }, "Keys = {" .. keys .. "}")
    result = large:luafx("explain", "a.effect")
    assert.matches("more than 131,072 variants", result.out)
    assert.matches("K20: multiplies the variants by about 2\n    a.comp:59", result.out)
  end)

  it("shows the difference between two assignments, built or not", function()
    local project <close> = searching.project(FILES, FIELDS)
    local out =
      project:luafx("explain", "a.effect", "--from", "LIT=true", "--to", "LIT=true", "N=40").out
    assert.matches("--- compute, LIT=true\n+++ compute, LIT=true N=40\n", out, 1, true)
    assert.matches("\n-    x += float(2);\n+    x += float(41);\n", out, 1, true)
    assert.matches(
      "compute: no difference",
      project:luafx("explain", "a.effect", "--to", "SOFT=true").out
    )
  end)

  it("says what is wrong with a key, a value or a combination", function()
    local project <close> = searching.project(FILES, FIELDS .. 'Requires = { SOFT = "LIT" }')
    for words, arguments in pairs({
      ["did you mean 'SOFT'?"] = { "SOTF" },
      ["put --to before it"] = { "SOFT=true" },
      ["use false or true"] = { "--to", "LIT=yes" },
      ["it takes whole numbers"] = { "--to", "N=1.5" },
      ["a.effect:2:69: error: this rule forbids SOFT=true"] = { "--to", "SOFT=true" },
    }) do
      local result = project:luafx("explain", "a.effect", table.unpack(arguments))
      assert.equal(1, result.status)
      assert.matches(words, result.err, 1, true)
    end
  end)
end)

describe("a diff", function()
  it("is one that patch applies, and as short as diff's", function()
    math.randomseed(8)
    local function text()
      local lines = { "#version\n" }
      for i = 2, math.random(1, 40) do
        lines[i] = math.random(1, 4) .. "\n"
      end
      return table.concat(lines)
    end
    local at <close> = folder.new()
    for _ = 1, 25 do
      local old = text()
      local new = math.random(2) == 1 and text() or old:gsub("1\n2\n", "5\n")
      local hunks = diff.unified(old, new)
      at:write("old", old)
      at:write("new", new)
      at:write("hunks", hunks ~= "" and "--- old\n+++ new\n" .. hunks or "")
      local theirs = at:shell("diff --minimal old new | grep -c '^[<>]'").out
      assert.equal(tonumber(theirs), select(2, hunks:gsub("\n[+-]", "")))
      assert.equal(0, at:shell("patch -s -F0 old hunks && cmp old new").status)
    end
  end)
end)
