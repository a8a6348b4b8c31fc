local searching = require("spec.support.searching")

--- Checks which declarations stay beside a main with this body. Those marked "-" must go.
local function check(body, declarations)
  local main = ("void main() { %s }"):format(body)
  local all = declarations:gsub("%f[%S]%- ", "")
  local kept = declarations:gsub("%f[%S]%- [^\n]*", "")
  local search, diagnostics = searching.run(all .. main)
  assert.same({}, diagnostics)
  assert.equal(searching.tokens(kept .. main), searching.tokens(searching.source(search)))
end

describe("dead code", function()
  it("is whatever main does not reach", function()
    check(
      "outer();",
      [[
      const int SIZE = 2;
      struct Light { float power[SIZE]; };
      uniform Light light;
      - uniform float unused;
      - float spare();
      float inner();
      float outer() { return inner(); }
      float inner() { return light.power[0]; }
      - float spare() { return outer() + unused; }
    ]]
    )
  end)

  it("leaves every overload of a function that is called", function()
    check("f(1);", "int f(int x) { return x; }\nfloat f(float x) { return x; }\n")
  end)

  it("is not kept by a member, or by a local that is only declared", function()
    check("float level; s.gain;", "- uniform float gain;\n- uniform float level;\n")
  end)

  it("knows each form of declarator", function()
    check(
      "b; s; list; member; named.x;",
      [[
      float a = max(1.0, 2.0), b;
      struct S { int x; } s;
      float[2] list;
      uniform Open { int other; int member[2]; };
      layout(std140) uniform Closed { int x; } named;
      - float c, d[2];
      - struct T { int x; } t;
      - uniform Unused { int nothing; };
      - buffer Hidden { int member; } hidden;
    ]]
    )
  end)

  it("leaves a block whose name is used as a type", function()
    check("Node n; n.next;", "layout(buffer_reference) buffer Node { int next; };\n")
  end)

  it("leaves what acts without being named", function()
    check(
      "",
      [[
      precision highp float;
      const int WIDTH = 8;
      layout(local_size_x = WIDTH) in;
      out vec4 color;
      - in vec4 unread;
      in vec4 gl_FragCoord;
      invariant color;
      int count;
      int bump() { return ++count; }
      int first = bump();
      int second = count++;
      - int third = max(1, 2);
      not a declaration at all;
    ]]
    )
  end)

  it("takes names that later versions reserve", function()
    check(
      "sample(buffer);",
      [[
      uniform float buffer;
      - uniform float patch;
      float sample(float x) { return x; }
    ]]
    )
  end)

  it("depends on the keys", function()
    local source = "uniform float fog;\nvoid main() {\n#ifdef FOG\nfog;\n#endif\n}"
    local search = searching.run(source, "Keys = { FOG = false }")
    assert.matches("uniform float fog", searching.source(search, { FOG = true }))
    assert.not_matches("fog", searching.source(search, { FOG = false }))
  end)

  it("starts from the stage's Entry", function()
    local project <close> = require("spec.support.folder").new({
      ["a.effect"] = [[return {
        VertexShader = { File = "a.glsl", Entry = "VS" },
        FragmentShader = { File = "a.glsl", Entry = "PS" },
      }]],
      ["a.glsl"] = "varying vec2 uv;\nvoid VS() {}\nvoid PS() {}\n",
    })
    local search = searching.file(project:path("a.effect"))
    assert.equal(
      "#version 450\nvarying vec2 uv;\nvoid VS() {\n}\n",
      search:source(search.shaders[1], 1)
    )
    assert.equal("#version 450\nvoid PS() {\n}\n", search:source(search.shaders[2], 1))
  end)
end)
