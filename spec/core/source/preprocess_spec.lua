local cpp = require("spec.support.cpp")
local folder = require("spec.support.folder")
local scanning = require("spec.support.scanning")
local searching = require("spec.support.searching")

local body_of, expanded, holds = scanning.body_of, scanning.expanded, scanning.holds
local fault, summary = scanning.fault, scanning.summary

local MAIN = "\nvoid main() {}\n"

describe("macros", function()
  it("take arguments, with commas inside parentheses and over several lines", function()
    assert.equal("c - ( a , b )", expanded("#define SWAP(x, y) y - x", "SWAP((a, b),\n c)"))
    assert.equal("1 [ ]", expanded("#define NONE() 1\n#define ONE(x) [x]", "NONE() ONE()"))
  end)

  it("are not called without parentheses, and have none if a space comes first", function()
    assert.equal("F + ( x ) x ( 1 )", expanded("#define F(x) x\n#define G (x) x", "F + G(1)"))
  end)

  it("do not expand inside themselves", function()
    assert.equal("A + 1 + 2", expanded("#define A B + 2\n#define B A + 1", "A"))
    assert.equal("f ( f ( 1 ) )", expanded("#define f(x) f(x)", "f(f(1))"))
  end)

  it("may end in the name of one whose arguments follow", function()
    assert.equal("[ 1 ]", expanded("#define F(x) [x]\n#define G F", "G(1)"))
  end)

  it("paste tokens before expanding them, in ES too", function()
    local directives = "#version 100\n#define CAT(a, b) a ## b\n#define JOIN(a, b) CAT(a, b)"
    local body, keys = "CAT(vec, N) JOIN(vec, N) CAT(, x) CAT(+, =)", "Keys = { N = { 2, 3 } }"
    assert.equal("vecN vec3 x +=", expanded(directives, body, keys, { N = 3 }))
  end)

  it("take arguments that hold an #if", function()
    local body = "F(\n#ifdef A\n1, 2\n#else\n3, 4\n#endif\n)"
    local keys = "Keys = { A = false }"
    assert.equal("2 - 1", expanded("#define F(a, b) b - a", body, keys, { A = true }))
    assert.equal("4 - 3", expanded("#define F(a, b) b - a", body, keys, { A = false }))
  end)

  it("may be defined again, and the later one wins", function()
    assert.equal("2", expanded("#define X 1\n#define X 2", "X"))
  end)

  it("stand for keys as they are written", function()
    local keys =
      'Keys = { ON = true, OFF = false, ONE = 1.0, TENTH = 0.1, LOW = -2, M = { "a + b" } }'
    assert.equal("1 OFF 1 . 0 0 . 1 - 2 a + b", expanded("", "ON OFF ONE TENTH LOW M", keys))
    assert.equal("L", expanded("", "L", "Keys = { L = { false, 1 } }"))
  end)

  it("hide a key once it is undefined, so that it is not read", function()
    local source = "#undef A\nvoid main() {\n#ifdef A\nx;\n#endif\n}"
    local search = searching.run(source, "Keys = { A = true }")
    assert.same({ "A" }, search.unread)
    assert.equal(1, search.shaders[1].count)
  end)
end)

describe("a condition", function()
  it("has C's operators and precedence", function()
    assert.is_true(holds("1 + 2 * 3 == 7 && (7 - 2 - 1) % 3 == 1 && 1 << 2 + 1 == 8"))
    assert.is_true(holds("(6 & 3 | 8 ^ 1) == 11 && ~0 == -1 && -7 / 2 == -3 && -8 >> 1 == -4"))
    assert.is_true(holds("(0 ? 1 : 0 ? 2 : 3) == 3 && 010 == 8 && 0x1e+1 == 31"))
    assert.is_false(holds("2 > 1 > 1"))
  end)

  it("takes unsigned numbers as C does", function()
    assert.is_true(holds("N > 4u", "#define N 5"))
    assert.is_true(holds("-1 > 4u"))
  end)

  it("takes an undefined name as 0, in ES too", function()
    assert.is_true(holds("NOTHING == 0", "#version 300 es"))
  end)

  it("finds 'defined' inside a macro", function()
    assert.is_true(
      holds("HAS_X && !HAS_Y", "#define X\n#define HAS_X defined(X)\n#define HAS_Y defined Y")
    )
  end)

  it("takes a macro as text, not as one value", function()
    assert.is_true(holds("SUM * 2 == 5", "#define SUM 1 + 2"))
  end)

  it("skips what C skips", function()
    assert.is_true(holds("1 || 1 / 0"))
    assert.equal("a", expanded("", "#if 1\na\n#elif 1 / 0\n#nonsense\nit's $\n#endif"))
  end)
end)

describe("#version", function()
  local function version_of(files, fields, values)
    local search, diagnostics = searching.run(files, fields)
    assert.same({}, diagnostics)
    return searching.source(search, values):match("^#version ([^\n]*)")
  end

  it("comes from the effect when the source has none", function()
    assert.equal("450", version_of(MAIN))
    assert.equal("310 es", version_of(MAIN, 'Version = "310 es"'))
    assert.equal("1 310", expanded("", "GL_ES __VERSION__", 'Version = "310 es"'))
  end)

  it("may follow a comment, be included, or be repeated", function()
    assert.equal("330", version_of("// Hello\n\n/* there */\n#version 330" .. MAIN))
    local files =
      { ["a.comp"] = '#include "v.h"\n#version 300 es' .. MAIN, ["v.h"] = "#version 300 es" }
    assert.equal("300 es", version_of(files))
  end)

  it("may depend on a key", function()
    local source = "#ifdef ES\n#version 100\n#else\n#version 120\n#endif" .. MAIN
    assert.equal("100", version_of(source, "Keys = { ES = false }", { ES = true }))
    assert.equal("120", version_of(source, "Keys = { ES = false }", { ES = false }))
  end)
end)

describe("#line", function()
  it("moves __LINE__ to the end of its own file", function()
    local files = {
      ["a.comp"] = 'void main() { __LINE__\n#include "b.h"\n__LINE__\n#line 50\n__LINE__ }',
      ["b.h"] = "__LINE__\n#define AT 20\n#line AT 7\n__LINE__ __FILE__",
    }
    assert.equal("1 1 20 7 3 50", body_of(files))
  end)

  it("does not move diagnostics off the line that was written", function()
    assert.equal("a.comp:2: #error here", summary(fault("#line 90\n#error here" .. MAIN)))
  end)
end)

describe("#extension and #pragma", function()
  it("stay in the text, on their own lines", function()
    local source = "#extension GL_EXT_x : enable\n#  pragma optimize(off)" .. MAIN
    assert.equal(
      "#version 450\n#extension GL_EXT_x : enable\n#pragma optimize ( off )\nvoid main() {\n}\n",
      searching.source((searching.run(source)))
    )
  end)
end)

describe("#include", function()
  local function around(lines)
    return "void main() {\n" .. lines .. "\n}"
  end

  it("looks beside the file, then in include_dirs, then in the root", function()
    local files = {
      ["luafx.lua"] = 'return { include_dirs = { "lib" } }',
      ["a.comp"] = around('#include "d/first.h"'),
      ["d/first.h"] = '#include "x.h"\n#include <y.h>\n#include "z.h"',
      ["d/x.h"] = "near",
      ["lib/x.h"] = "wrong",
      ["lib/y.h"] = "lib",
      ["y.h"] = "wrong",
      ["z.h"] = "root",
    }
    assert.equal("near lib root", body_of(files))
  end)

  it("takes backslashes, spaces and accents", function()
    local files = { ["a.comp"] = around('#include "Été FX\\new.h"'), ["Été FX/new.h"] = "x" }
    assert.equal("x", body_of(files))
  end)

  it("takes a macro, which may be a key", function()
    local files = { ["a.comp"] = around("#include PART"), ["x.h"] = "x", ["y.h"] = "y" }
    files["a.comp"] = '#if Y\n#define PART "y.h"\n#else\n#define PART <x.h>\n#endif\n'
      .. files["a.comp"]
    assert.equal("x", body_of(files, "Keys = { Y = false }"))
    assert.equal("y", body_of(files, "Keys = { Y = false }", { Y = true }))
  end)

  it("takes a name from Compose", function()
    local files = { ["a.comp"] = around("#include Surface"), ["s/marble.glsl"] = "marble" }
    assert.equal("marble", body_of(files, 'Compose = { Surface = "s/marble.glsl" }'))
  end)

  it("reads a file with #pragma once a single time, by whatever path", function()
    local files = { ["x.h"] = "#pragma once\nx", ["d/other.h"] = "" }
    files["a.comp"] = around('#include "x.h"\n#include "./d/../x.h"')
    assert.equal("x", body_of(files))
  end)

  it("keeps #pragma once apart for each assignment", function()
    local files = { ["x.h"] = "#pragma once\nx" }
    files["a.comp"] = around('#ifdef A\n#include "x.h"\n#endif\nmiddle\n#include "x.h"')
    assert.equal("x middle", body_of(files, "Keys = { A = true }"))
    assert.equal("middle x", body_of(files, "Keys = { A = true }", { A = false }))
  end)

  it("accepts a guarded cycle", function()
    local files = {
      ["a.comp"] = around('#include "x.h"'),
      ["x.h"] = '#ifndef X\n#define X\n#include "y.h"\nx\n#endif',
      ["y.h"] = '#pragma once\n#include "x.h"\ny',
    }
    assert.equal("y x", body_of(files))
  end)

  it("gives the chain of an unguarded cycle, once round", function()
    local d = fault({
      ["a.comp"] = '#include "x.h"' .. MAIN,
      ["x.h"] = '\n#include "y.h"',
      ["y.h"] = '\n\n#include "x.h"',
    })
    assert.matches(
      "includes nest past the limit of 64; if 'x.h' includes itself",
      d.message,
      1,
      true
    )
    local chain = {}
    for i, place in ipairs(d.included_from) do
      chain[i] = place.file .. ":" .. place.line
    end
    assert.same({ "y.h:3", "x.h:2", "a.comp:1" }, chain)
  end)

  it("names the real file when the letter case is wrong", function()
    local d = fault({ ["a.comp"] = '#include "lib/fog.H"' .. MAIN, ["Lib/Fog.h"] = "" })
    assert.equal(
      "cannot find 'lib/fog.H'; letter case counts, and the file is 'Lib/Fog.h'",
      d.message
    )
  end)

  it("does not look for a file that no allowed assignment includes", function()
    local source = around('#if N == 3\n#include "absent.h"\n#endif')
    assert.equal("", body_of(source, "Keys = { N = { 1, 2 } }"))
  end)
end)

describe("a file as people save it", function()
  local CLEAN = {
    ["a.comp"] = "#version 450\n#define TWO(x) \\\n  x x\n"
      .. 'void main() {\n#include "b.h"\n__LINE__ }\n',
    ["b.h"] = "// note\nTWO(__LINE__)\n#if 1\n#endif\n",
  }
  local CHANGES = {
    { "a byte-order mark", "^", "\u{FEFF}" },
    { "CRLF", "\n", "\r\n" },
    { "CR", "\n", "\r" },
    { "no last newline", "\n$", "" },
    { "comments in any script", "note", "影 тень" },
    { "comments in Latin-1", "note", "\xE9t\xE9 \xFF" },
  }
  for _, change in ipairs(CHANGES) do
    it("may have " .. change[1], function()
      local files = {}
      for path, text in pairs(CLEAN) do
        files[path] = text:gsub(change[2], change[3])
      end
      assert.equal("2 2 6", body_of(files))
    end)
  end

  it("may continue a line inside a name or a comment", function()
    assert.equal("name", expanded("", "na\\\nme // gone \\\ngone too"))
  end)

  it("is refused if it is UTF-16", function()
    local d = fault({ ["a.comp"] = '#include "b.h"' .. MAIN, ["b.h"] = "\xFF\xFEx\0\n\0" })
    assert.matches("^a.comp:1: cannot read 'b.h': .*UTF%-16", summary(d))
  end)
end)

describe("variadic macros", function()
  local DIRECTIVES = [[
#define ALL(...) [__VA_ARGS__]
#define REST(a, ...) a : ALL(__VA_ARGS__)
#define NAMED(a, rest...) rest - a
#define CALL(f, ...) f(0, ## __VA_ARGS__)
#define ONLY(...) g(0, ## __VA_ARGS__)
#define GLUE(a, ...) a ## __VA_ARGS__ ## a
#define THIRD(a, b, c, ...) c
#define COUNT(...) THIRD(__VA_ARGS__, 2, 1)
#ifdef A
#define PAIR 1, 2
#define EITHER(a...) <a>
#else
#define PAIR 3
#define EITHER(a) (a)
#endif]]

  for _, body in ipairs({
    "ALL() ALL(a) ALL(a, (b, c), d) ALL(,) ALL(ALL(1, 2), 3)",
    "REST(a) REST(a,) REST(a, b, c) REST() NAMED(1, 2, 3) NAMED(1)",
    "CALL(f) CALL(f,) CALL(f, PAIR, 4) ONLY() ONLY(1) CALL(REST, 1)",
    "GLUE(x) GLUE(x, y, z) COUNT(a) COUNT(a, b) COUNT(PAIR) EITHER(PAIR)",
    "CALL(f\n#ifdef A\n, 1, 2\n#endif\n) ONLY(\n#ifdef A\n1\n#endif\n) REST(a\n#ifdef A\n, b\n#endif\n, c)",
    "#if COUNT(PAIR) == 2\ntwo\n#else\none\n#endif",
  }) do
    it("expand as cpp's do: " .. body:gsub("\n", " "), function()
      local at <close> = folder.new({ ["a.h"] = DIRECTIVES .. "\n" .. body .. "\n" })
      local assignments = { { A = true }, { A = false } }
      for index, text in ipairs(cpp.texts(at:path("a.h"), assignments)) do
        local own = expanded(DIRECTIVES, body, "Keys = { A = false }", assignments[index])
        assert.equal(searching.tokens(text), own)
      end
    end)
  end
end)
