local building = require("spec.support.building")

local function only_error(parts, options)
  local outcome = building.run(parts, options)
  assert.is_nil(outcome.bundle)
  assert(#outcome.items == 1, outcome.messages)
  return outcome.items[1], outcome.messages
end

describe("a fault in a shader", function()
  local WATER = {
    fragment = [[
out vec4 color;
#if FOAM
uniform float foam_mask;
#endif
void main() {
  color = vec4(DEPTH);
  color.rgb += foam_mask * vec3(1.0);
}
]],
    fields = "Keys = { FOAM = true, DEPTH = { 1, 2, 3 } }",
  }

  it("is reported once, at the artist's line, with the keys under which it happens", function()
    local _, messages = only_error(WATER)
    assert.equal(
      [[
e.frag:7:16: error: 'foam_mask' is not declared
    7 |   color.rgb += foam_mask * vec3(1.0);
      |                ^~~~~~~~~
  note: in effect "e", for vulkan, when FOAM=false (3 of 6 variants)
  help: line 3 declares it inside '#if FOAM'; guard this line the same way
]],
      messages
    )
  end)

  it("reads the same with and without sharing, on one thread or two", function()
    local parts = {
      fragment = [[
out vec4 color;
#ifdef A
float twice(float x) { return twice(x); }
#else
float twice(float x);
#endif
void main() {
  color = vec4(1.0);
#ifdef B
  color.x = twice(1.0);
#endif
#ifdef C
  float same;
#endif
#ifdef D
  int same;
  color.y = nothing;
#endif
}
]],
      fields = "Keys = { A = false, B = false, C = false, D = false }",
    }
    local shared = building.run(parts, { jobs = 2 })
    assert.equal(4, #shared.items, shared.messages)
    assert.equal(building.run(parts, { share = false, jobs = 1 }).messages, shared.messages)
  end)

  it(
    "in hundreds of variants reads the same too, although few of them are compiled #slow",
    function()
      local keys, lines = {}, { "out vec4 c;\nvoid main() {\n#ifdef F1\nfloat late;\n#endif" }
      for i = 1, 10 do
        keys[i] = ("F%d = false"):format(i)
        table.insert(
          lines,
          ("#ifdef F%d\nc.x += %s;\n#endif"):format(i, i == 7 and "late" or i .. ".0")
        )
      end
      table.insert(lines, "#if defined(F2) || defined(F3)\nc = c.xy;\n#endif\n}")
      local parts = {
        fragment = table.concat(lines, "\n"),
        fields = ("Keys = { %s }, Limit = 2000"):format(table.concat(keys, ", ")),
      }
      local shared, direct = building.run(parts).items, building.run(parts, { share = false }).items
      local function facts(items)
        local by_line = {}
        for _, item in ipairs(items) do
          by_line[item.line] = { item.message, item.when, item.variants }
        end
        return by_line
      end
      assert.same({ "'late' is not declared", "F1=false F7=true", 256 }, facts(shared)[25])
      assert.same(facts(direct), facts(shared))
    end
  )

  it("in an include, after a macro of several lines, names the chain", function()
    local fault = only_error({
      fragment = '#define LONG(x) \\\n  (x + \\\n  1.0)\nout vec4 c;\n#include "fog.h"\nvoid main() { c = vec4(fog()); }',
      files = {
        ["fog.h"] = "float fog() {\n#if FOG\n  return LONG(dencity);\n#endif\n  return 0.0; }",
      },
      fields = "Keys = { FOG = false }",
    })
    assert.matches("fog%.h$", fault.file)
    assert.same({ 3, "FOG=true", 5 }, { fault.line, fault.when, fault.included_from[1].line })
  end)

  it("does not hide those of other statements, stages and effects", function()
    local outcome = building.run({
      vertex = "void main() { gl_Position = first; }",
      fragment = "out vec4 c;\nvoid main() {\n  c = second + vec4(second.x);\n  c = vec3(1.0);\n}",
      files = {
        ["f.effect"] = '{ ComputeShader = "f.comp" }',
        ["f.comp"] = "void main() { third(); }",
      },
    })
    local lines = {}
    for i, item in ipairs(outcome.items) do
      lines[i] = item.file:match("[^/]*$") .. ":" .. item.line
    end
    assert.same({ "e.vert:1", "e.frag:3", "e.frag:4", "f.comp:1" }, lines)
  end)

  it("of syntax says what is likely missing", function()
    local fault =
      only_error({ fragment = "out vec4 c;\nvoid main() {\n  c = vec4(1.0)\n  c.x = 0.0;\n}" })
    assert.same(
      { 4, "'c' cannot come here", "a ';' may be missing before it" },
      { fault.line, fault.message, fault.help }
    )
  end)

  it("includes using what OpenGL has and Vulkan lacks", function()
    local fault = only_error({
      fragment = "uniform sampler2DRect s; out vec4 c; void main() { c = vec4(1.0);\n#ifdef RECT\nc = texture(s, c.xy);\n#endif\n}",
      fields = "Keys = { RECT = false }",
    })
    assert.matches(
      "^vulkan cannot run this shader: Capability SampledRect is not allowed",
      fault.message
    )
    assert.equal("RECT=true", fault.when)
  end)

  it("names a pasted character as the cause", function()
    local fault = only_error({ fragment = "out vec4 c;\nvoid main() { c = vec4(\u{2212}1.0); }" })
    assert.same({ 2, "GLSL has no use for this character" }, { fault.line, fault.message })
  end)
end)

describe("the two stages", function()
  it("must agree on which varyings there are", function()
    local fault = only_error({
      vertex = "#ifndef FAST\nout float fog;\n#endif\nvoid main() { gl_Position = vec4(0.0); }",
      fragment = "in float fog; out vec4 c; void main() { c = vec4(1.0);\n#ifdef FOG\nc.x = fog;\n#endif\n}",
      fields = "Keys = { FOG = false, FAST = false }",
    })
    assert.equal(
      "the fragment shader reads 'fog', which the vertex shader does not supply",
      fault.message
    )
    assert.same({ 1, "FAST=true FOG=true" }, { fault.line, fault.when })
  end)

  it("must agree on their types", function()
    local fault = only_error({
      vertex = "#ifdef FAST\nout vec2 uv;\n#else\nout vec3 uv;\n#endif\nvoid main() { gl_Position = vec4(0.0); }",
      fragment = "in vec3 uv; out vec4 c; void main() { c = uv.xyzz; }",
      fields = "Keys = { FAST = false }",
    })
    assert.same(
      { "'uv' is vec3 here, but vec2 in the vertex shader", "FAST=true" },
      { fault.message, fault.when }
    )
  end)

  it("need not agree where a constraint forbids it, or on an input that is not read", function()
    building.ok({
      vertex = "#ifndef FAST\nout float fog;\n#endif\nvoid main() { gl_Position = vec4(0.0); }",
      fragment = "in float fog, idle; out vec4 c; void main() { c = vec4(1.0);\n#ifdef FOG\nc.x = fog;\n#endif\n}",
      fields = 'Keys = { FOG = false, FAST = false }, Exclusive = { { "FOG", "FAST" } }',
    })
  end)
end)

describe("a shader past a limit of the compiler", function()
  local series = building.series
  local function body(text, globals)
    return ("out vec4 c; uniform float u;\n%s\nvoid main() {\n%s\n}"):format(globals or "", text)
  end
  local CASES = {
    ["20000 tokens in one expression"] = body("c.x = u" .. (" + u"):rep(20000) .. ";"),
    ["64 nested brackets and blocks"] = body(("if (u > 0.0) {"):rep(1000) .. ("}"):rep(1000)),
    ["256 ifs and loops in one chain"] = body(("if (u > 0.0) { c.x = u; } else "):rep(300) .. ";"),
    ["256 operators in a row"] = body("c.x = " .. ("- "):rep(5000) .. "u;"),
    ["4096 items in one list"] = body("c.x = float[](" .. ("u, "):rep(70000) .. "u)[0];"),
    ["1048576 bytes of live code"] = body(
      ("c.x += 1.000000000000000000000000000000 * u;\n"):rep(30000)
    ),
    ["2000 functions"] = body(series("f@();\n", 2001), series("void f@() {}\n", 2001)),
    ["4096 uniforms"] = body(series("c.x = u@;\n", 4097), series("uniform float u@;\n", 4097)),
    ["65536 elements"] = body("c = big[0][0];", "uniform Big { mat4 big[75000000]; };"),
    ["67108864 elements"] = body("c = big[0][0];", "buffer Big { mat4 big[75000000]; };"),
  }
  for limit, source in require("luafx.util.tables").sorted(CASES) do
    it("is refused: " .. limit, function()
      local fault = only_error({ fragment = source })
      assert.matches("passes the limit of " .. limit, fault.message, 1, true)
      assert.is_number(fault.line)
    end)
  end

  it("builds just below them", function()
    local chain = ("if (u > 0.0) { c.x = u; } else "):rep(255) .. ";"
    local nest = ("if (u > 0.0) {"):rep(60) .. "c.y = u;" .. ("}"):rep(60)
    building.ok(
      { fragment = body("c.x = u" .. (" + u"):rep(9000) .. ";" .. chain .. nest) },
      { verify = false }
    )
  end)
end)
