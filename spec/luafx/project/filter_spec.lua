local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local luafx = require("luafx")
local runtime = require("luafx.core.runtime")

local MANUAL = files.read_text("docs/projects.md"):match("own dialect\n.-```lua(.-)```")

local function project(body, fragment, more)
  local contents = more or {}
  contents["luafx.lua"] = body:find("source_filter") and body
    or ("local luafx = require('luafx')\nreturn { source_filter = function(text, path)\n%s\nend }"):format(
      body
    )
  contents["fx/a.frag"] = fragment
  contents["fx/a.effect"] = contents["fx/a.effect"] or 'return { FragmentShader = "a.frag" }'
  return folder.new(contents)
end

--- Where the errors are, as "line:column".
local function places(at)
  local found = {}
  for index, d in ipairs(select(2, luafx.build({ path = at.root, cache = false }))) do
    found[index] = ("%s:%s"):format(d.line, d.column)
  end
  return found
end

local function code(at)
  return assert(runtime.open(at:read("out/gl330.fxb"))):lookup("fx/a", "fragment", {}).code
end

describe("source_filter", function()
  it("sees each source once, by its path from the root, even behind a macro", function()
    local at <close> = project(
      'io.stderr:write("saw ", path, "\\n") return (text:gsub("@", "MW_"))',
      '#define NAME "../lib/b.glsl"\n#include NAME\nout vec4 c; void main() { c = f(); }',
      {
        ["lib/b.glsl"] = "vec4 f() {\n#if @red\nreturn vec4(1);\n#endif\nreturn vec4(0); }",
        ["fx/a.effect"] = 'return { FragmentShader = "a.frag", Keys = { MW_red = { 0, 1 } } }',
      }
    )
    local result = at:shell('cd fx && "$LUAFX" build a.effect -p vulkan -p gl330 -q')
    assert.equal(0, result.status, result.err)
    assert.same({ 1, 1 }, {
      select(2, result.err:gsub("saw fx/a.frag\n", "")),
      (select(2, result.err:gsub("saw lib/b.glsl\n", ""))),
    })
    assert.matches("2 variants", at:luafx("variants").out)
  end)

  it("leaves messages at the artist's line and column, in and after an unrolled loop", function()
    local source = [[
out vec4 c;
uniform vec4 shadow0, shadow1, tint0;
void main() {
  @foreach i @maps
    c += shadow@i;
    c *= %s;
  @endforeach
  c.x = float(@diffuseUV) + %s;
  c.y = %s;
}]]
    for expected, parts in pairs({
      ["6:10"] = { "tint@i", "1.0", "1.0" },
      ["8:29"] = { "1.0", "missing", "1.0" },
      ["9:9"] = { "1.0", "1.0", "missing" },
      ["8:15"] = { "1.0", "1.0", "1.0", "@nothing" },
    }) do
      local text = source:format(table.unpack(parts)):gsub("@diffuseUV", parts[4] or "%0")
      local at <close> = project(MANUAL, text)
      assert.same({ expected }, places(at))
    end
  end)

  it("points at the marker that made-up text replaces, and past a header", function()
    local body = 'return "uniform float a;\\nuniform float b;\\n"'
      .. ' .. text:gsub("%$HOOK", "c.z = a;\\nc.w = lost;")'
    local at <close> = project(body, "out vec4 c;\n\nvoid main() {\n  $HOOK\n  c.x = gone;\n}")
    assert.same({ "4:3", "5:9" }, places(at))
  end)

  it("keeps every line's place through seeded insertions and renamings", function()
    math.randomseed(16)
    local lines, expected = { "out vec4 c;", "void main() {" }, {}
    for line = 3, 120 do
      local is_faulty = math.random(8) == 1
      lines[line] = is_faulty and ("c.x += @lost%d;"):format(line)
        or ({ "c.y += 1.0;", "", "c.z = @one; // more", "{ }" })[math.random(4)]
      expected[#expected + 1] = is_faulty and line .. ":8" or nil
    end
    local body = 'return (text:gsub("@one; // more", "1.0;\\nc.w *= 2.0;\\n"):gsub("@", "MW_"))'
    local at <close> = project(body, table.concat(lines, "\n") .. "\n}")
    assert.same(expected, places(at))
  end)

  it("is cached by what it gives, and what it reads is in the depfile", function()
    local at <close> = project(
      'return (text:gsub("@gain", (assert(luafx.read("gain.txt")))))',
      "out vec4 c; void main() { c = vec4(@gain); }",
      { ["gain.txt"] = "0.25\r\n" }
    )
    local function compilations()
      return assert(luafx.build({ path = at.root, platforms = { "gl330" } })).compilations
    end
    assert.is_true(compilations() > 0)
    assert.equal(0, compilations())
    assert.matches("0.25", code(at), 1, true)
    at:write("gain.txt", "0.75")
    compilations()
    assert.matches("0.75", code(at), 1, true)
    at:write("luafx.lua", (at:read("luafx.lua"):gsub("%(assert", "'-' .. %0")))
    compilations()
    assert.matches("-0.75", code(at), 1, true)
    assert.equal(0, at:luafx("build", "-p", "gl330", "--depfile", "deps.d").status)
    assert.matches("gain.txt", at:read("deps.d"), 1, true)
    assert.matches("fx/a.frag", at:read("deps.d"), 1, true)
  end)

  it("keeps the text for nil, and has its faults named", function()
    for body, words in pairs({
      ["return nil"] = false,
      ["error('no')"] = "cannot read 'fx/a.frag': source_filter failed at luafx.lua:3: no",
      ["return nil, 'odd marker'"] = "source_filter says: odd marker",
      ["return {}"] = "source_filter gave a table, not text",
      ["return '\\0' .. text"] = "source_filter gave text with a zero byte",
    }) do
      local at <close> = project(body, "void main() {}")
      local result = at:luafx("build")
      assert.equal(words and 1 or 0, result.status)
      assert.matches(words or "", result.err, 1, true)
    end
  end)

  it("serves the other commands too", function()
    local at <close> = project(MANUAL, "out vec4 c; void main() { c = vec4(@mainUV); }")
    for _, command in ipairs({ "build", "verify", "variants", "report" }) do
      local result = at:luafx(command)
      assert.equal(0, result.status, result.err)
    end
    assert.equal(0, at:luafx("explain", "fx/a.effect").status)
  end)
end)
