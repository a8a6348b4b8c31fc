local scanning = require("spec.support.scanning")
local searching = require("spec.support.searching")

local body_of, expanded, holds = scanning.body_of, scanning.expanded, scanning.holds
local fault, summary = scanning.fault, scanning.summary

local MAIN = "\nvoid main() {}\n"

describe("a fault", function()
  local FAULTS = {
    { "#error don't do this", "#error don't do this" },
    { "#inclde <x>", "'#inclde' is not a directive" },
    { "#endif", "this #endif has no #if before it in this file" },
    { "#if 1", "this conditional has no #endif in this file" },
    { "#if 1\n#else\n#elif 1\n#endif", "this #elif comes after the #else of the #if on line 2", 3 },
    { "#if 1\n#else if 2\n#endif", "'#else if' is not a directive; write #elif", 2 },
    {
      "#ifdef A && B\n#endif",
      "#ifdef tests one name; for more, write #if defined(A) && defined(B)",
    },
    { "#ifdef\n#endif", "#ifdef needs a macro's name" },
    { "#if\n#endif", "this condition ends where it needs a number or a name" },
    { "#if 1 = 1\n#endif", "this condition needs an operator, not '='" },
    { "#if (1\n#endif", "this condition ends where it needs ')'" },
    { "#if 0.5\n#endif", "#if works on whole numbers, and '0.5' is not one" },
    { "#if 1 % 0\n#endif", "this condition divides by zero" },
    { "#define 1", "#define needs a macro's name" },
    { "#define F(a, a)", "the parameters of macro 'F' must be different names, as in F(a, b)" },
    { "#define F ## a", "'##' cannot start or end macro 'F'" },
    { "#define F(..., a)", "'...' must end the parameters of macro 'F', as in F(a, ...)" },
    { "#define F(a, b, ...) a\nF(1)", "macro 'F' takes at least 2 arguments, not 1", 2 },
    { "#define F(a) a\nF(1, 2)", "macro 'F' takes 1 argument, not 2", 2 },
    { "#define F(a) a\nF(1", "the arguments of macro 'F' have no closing ')'", 2 },
    {
      "#define F a ## +\nF",
      "'##' in macro 'F' joins 'a' and '+', which do not make one token",
      2,
    },
    { "#version 305", "GLSL has no version '305'; try 450, 330, 300 es or 100" },
    { "#version 330\n#version 450", "'#version 450' disagrees with the earlier '#version 330'", 2 },
    { "#line here", "#line needs a line number, and then at most a file" },
    { "#include x.h", '#include needs "file", <file> or a name from Compose' },
    {
      "#include <x.h>",
      "cannot find 'x.h' beside this file, in include_dirs or in the project's root",
    },
    {
      "#include Skin",
      [[nothing fills '#include Skin'; give the effect Compose = { Skin = "file" }]],
    },
    { "/* note", "this comment never ends" },
    { "void f() { {\n}", "this '{' is never closed" },
    { "float x", "the shader ends before this declaration's ';'" },
  }
  for _, row in ipairs(FAULTS) do
    it("says: " .. row[2], function()
      local d = fault("void main() {}\n" .. row[1])
      assert.equal(("a.comp:%d: %s"):format(1 + (row[3] or 1), row[2]), summary(d))
      assert.is_nil(d.when)
    end)
  end

  it("has its own file and line, the chain of includes, and the keys that matter", function()
    local d = fault({
      ["a.comp"] = '#define LONG \\\n  1\n#ifdef FOG\n#include "fog.h"\n#endif' .. MAIN,
      ["fog.h"] = "\n\n  #defin X",
    }, "Keys = { FOG = false, OTHER = false }")
    assert.same({ "fog.h", 3, 3, 8, "FOG=true" }, { d.file, d.line, d.column, d.length, d.when })
    assert.same({ { file = "a.comp", line = 4, column = 1, length = 16 } }, d.included_from)
  end)

  it("is a warning for #warning, and the variant stays", function()
    local search, diagnostics = searching.run("#warning slow" .. MAIN)
    assert.same({ "warning", "#warning slow" }, { diagnostics[1].severity, diagnostics[1].message })
    assert.is_nil(search.failed)
    assert.equal(1, search.shaders[1].count)
  end)

  it("does not hide the others, or the variants that are sound", function()
    local source = "#ifdef A\n#error a\n#endif\n#if N == 2\n#error n\n#endif\nvoid main() { N; }"
    local search, diagnostics = searching.run(source, "Keys = { A = false, N = { 1, 2, 3 } }")
    assert.same({ "A=true", "N=2" }, { diagnostics[1].when, diagnostics[2].when })
    assert.is_true(search.failed)
    assert.equal(2, search.shaders[1].count)
  end)

  it("is none where the constraints forbid it", function()
    local source = "#if A && !B\n#error a\n#endif" .. MAIN
    assert.equal("", body_of(source, 'Keys = { A = false, B = false }, Requires = { A = "B" }'))
  end)

  it("names the keys for which there is no entry point", function()
    local d = fault("#ifndef A" .. MAIN .. "#endif", "Keys = { A = false }")
    assert.same(
      { "the shader has no function 'main' to start at", "A=true" },
      { d.message, d.when }
    )
  end)
end)

describe("past a limit, the scan stops and names it:", function()
  local function series(count, template)
    local lines = {}
    for i = 1, count do
      lines[i] = template:gsub("@%-", i - 1):gsub("@", i)
    end
    return table.concat(lines)
  end

  it("macros that nest", function()
    local d = fault(series(300, "#define M@ M@-\n") .. "void main() { M300; }")
    assert.equal("a.comp:301: macros nest past the limit of 256", summary(d))
  end)

  it("parentheses that nest", function()
    local d = fault("#if " .. ("("):rep(100000) .. "\n#endif" .. MAIN)
    assert.equal("a.comp:1: macro arguments or parentheses nest past the limit of 256", summary(d))
  end)

  it("macros that double #slow", function()
    local d = fault(series(40, "#define M@ M@- M@-\n") .. "void main() { M40; }")
    assert.equal(
      "a.comp:41: includes and macros expand past the limit of 4194304 tokens",
      summary(d)
    )
  end)

  it("includes that double #slow", function()
    local files = { ["a.comp"] = '#include "40.h"' .. MAIN, ["0.h"] = "" }
    for i = 1, 40 do
      files[i .. ".h"] = ('#include "%d.h"\n'):format(i - 1):rep(2)
    end
    assert.equal(
      "includes and macros expand past the limit of 4194304 tokens",
      fault(files).message
    )
  end)

  it("a declaration that forks #slow", function()
    local keys = "Keys = {" .. series(20, "K@ = false, ") .. "}"
    local d = fault("float a\n" .. series(20, "#ifdef K@\n, a@\n#endif\n") .. ";" .. MAIN, keys)
    assert.equal(
      "one declaration's qualifiers, type and names vary in more than 4096 ways",
      d.message
    )
  end)

  it("conditions that no order of the keys untangles #slow", function()
    local keys = "Keys = {" .. series(30, "A@ = false, B@ = false, ") .. "}"
    local apart = ("#if %s %s 0\n#endif\n"):format(series(30, "A@ || "), series(30, "B@ || "))
    local d = fault(apart .. "#if " .. series(30, "A@ && B@ || ") .. "0\n#endif" .. MAIN, keys)
    assert.matches(
      "^a.comp:3: the keys' conditions are too entangled.* limit of 64 MB$",
      summary(d)
    )
  end)

  it("faults", function()
    local _, diagnostics = searching.run(series(200, "#oops@\n") .. MAIN)
    assert.equal("too many faults; the rest of this shader was not read", diagnostics[101].message)
  end)

  it("but long conditions and deep #ifs are within them", function()
    assert.is_true(holds(("1 + "):rep(20000) .. "0 == 20000"))
    assert.equal("x", expanded("", ("#if 1\n"):rep(5000) .. "x\n" .. ("#endif\n"):rep(5000)))
  end)
end)
