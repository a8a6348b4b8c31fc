local searching = require("spec.support.searching")

local KEYS = 'Keys = { FOG = false, LIT = false, COUNT = 4, MODE = { "LOW", "HIGH" } }'
local MAIN = "\nvoid main() {}\n"

describe("a source that defines a key again", function()
  it("is refused at that line", function()
    for _, source in ipairs({
      "\n#define COUNT 4",
      "\n#define COUNT 8",
      "\n#define FOG",
      "\n#define MODE(x) x",
      "#ifdef LIT\n#define MODE LOW\n#endif",
      "#ifdef LIT\n#define FOG 0\n#endif",
    }) do
      local search, said = searching.run(source .. MAIN, KEYS)
      assert.is_true(search.failed, source)
      assert.equal(2, said[1].line)
      assert.matches("^%u+ is a key.*#ifndef.*#undef", said[1].message)
    end
  end)

  it("may give a default, undefine it first, or turn a flag on under a condition", function()
    for _, source in ipairs({
      "#ifndef FOG\n#define FOG 0\n#endif",
      "#undef COUNT\n#define COUNT 8\n#define COUNT 9",
      "#ifdef LIT\n#define FOG\n#endif",
    }) do
      assert.is_nil(searching.run(source .. MAIN, KEYS).failed, source)
    end
  end)

  it("misses a value that is not built where it repeats the built one", function()
    local source = "#ifdef LIT\n#define COUNT 4\n#endif" .. MAIN
    local bundle = searching.bundle((searching.run(source, KEYS)))
    assert.is_table((bundle:lookup("a", "compute", { COUNT = 16 })))
    assert.is_nil((bundle:lookup("a", "compute", { COUNT = 16, LIT = true })))
  end)
end)

describe("a name that a choice does not list, in an operand that is skipped,", function()
  local function hits(macro, mode)
    local source = macro .. "\n#if defined(LIT) && MODE\nshared int lit;\n#endif" .. MAIN
    local search = searching.run("#define LOW 0\n#define HIGH 1\n" .. source, KEYS)
    return searching.bundle(search):lookup("a", "compute", { MODE = mode }) ~= nil
  end

  it("misses if the shader could define it as more than one operand", function()
    for _, macro in ipairs({
      "#define FANCY 0 || 1",
      "#define FANCY 0 ? 0 : 1",
      "#define EITHER(a, b) a || b\n#define FANCY EITHER(0, 1)",
    }) do
      assert.is_false(hits(macro, "FANCY"), macro)
      assert.is_true(hits(macro, "HIGH"), macro)
    end
  end)

  it("hits if it could not", function()
    assert.is_true(hits("#define FANCY (0 || 1) + 2", "FANCY"))
  end)
end)
