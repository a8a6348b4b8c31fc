local files = require("luafx.core.files")
local folder = require("spec.support.folder")
local guess = require("luafx.scaffold.guess")
local luafx = require("luafx")
local survey = require("luafx.scaffold.survey")
local text = require("luafx.scaffold.text")

--- The table that the draft for one source gives.
local function drafted(source, given)
  local at <close> = folder.new({ ["a.frag"] = source })
  local draft = guess.from(survey.of({ at:path("a.frag") }, {}), given or {})
  draft.stages = {}
  return assert(load(text.effect(draft)))(), draft
end

local function keys_of(source)
  return drafted(source).Keys or {}
end

describe("a draft", function()
  it("makes flags of what is only tested, in any branch", function()
    local source = "#ifdef A\n#ifndef b\n#elif defined C && !defined(end)\n#endif\n#endif"
    assert.same({ A = false, b = false, C = false, ["end"] = false }, keys_of(source))
    assert.same({ A = { 0, 1 }, B = { 0, 1 } }, keys_of("#if (A) && !B\n#endif"))
  end)

  it("leaves out what the source, the compiler, luafx or the project defines", function()
    local effect = drafted(
      [[
#ifndef GUARD_H
#define GUARD_H
#define MIX(A, B) (A + B)
#if defined(GL_ES) || defined(LUAFX_VERTEX) || __VERSION__ > 100 || defined(FOG)
#endif
const float PI = 3.0, TAU = 6.0;
struct LIGHT { vec3 L, N; } SUN;
uniform BLOCK { float[2] K; };
vec3 F0(vec3 V, LIGHT LL) { return V * SUN.L * PI * TAU * MIX(K[0], 1.0) + F0(V, LL); }
// #ifdef IN_COMMENT
#endif]],
      { FOG = true }
    )
    assert.is_nil(effect.Keys)
  end)

  it("tells whole numbers from fractions, and those that may be absent", function()
    local keys = keys_of([[
uniform vec4 bones[BONES];
#define HALF (STRENGTH * 0.5)
#ifdef CUTOFF
float c = CUTOFF;
#endif
void main() { for (int i = 0; i < TAPS; i++) x += LIGHT_COUNT; }]])
    assert.same({ BONES = 1, TAPS = 1, LIGHT_COUNT = 1, STRENGTH = 1, CUTOFF = { false, 1 } }, keys)
    assert.same({ "integer", "integer", "float" }, {
      math.type(keys.TAPS),
      math.type(keys.LIGHT_COUNT),
      math.type(keys.STRENGTH),
    })
  end)

  it("gives a compared key a value on each side of every condition", function()
    assert.same({ Q = { 0, 1, 2 } }, keys_of("#if Q == 2\n#elif 1 == Q\n#endif"))
    assert.same({ Q = { -1, 0 } }, keys_of("#if Q == -1\n#endif"))
    local effect, draft = drafted("#if N > 0\n#endif\n#if 4u <= N\n#endif")
    assert.same({ N = 4 }, effect.Keys)
    assert.same({ { name = "N", value = { 0, 1, 3, 4 } } }, draft.domains)
  end)

  it("makes a choice of a name that is compared with names, and numbers those", function()
    local effect = drafted("#if MODE_MASK == MODE\n#elif MODE != MODE_NONE\n#endif")
    assert.same({ MODE = { "MODE_NONE", "MODE_MASK", "MODE_OTHER" } }, effect.Keys)
    assert.same({ MODE_NONE = 0, MODE_MASK = 1, MODE_OTHER = 2 }, effect.Defines)
    effect = drafted("#define LOW 0\n#define HIGH 1\n#if Q == LOW\n#elif Q == HIGH\n#endif")
    assert.same({ Keys = { Q = { "LOW", "HIGH" } } }, effect)
  end)

  it("gives the constants that code tells apart different values, of the right type", function()
    local effect = drafted([[
#define OWN 2
struct Light { uint kind; }; uniform Light lights[2]; uniform int mode; uniform float id;
void main() {
  if (mode == RED || BLUE != mode || mode == 1 || mode == OWN) {}
  if (lights[0].kind == SPOT) {}
  if (id == SKY) {}
  switch (mode) { case GREEN: break; }
  if (NEAR < FAR) {}
}]])
    assert.same({ BLUE = 3, GREEN = 4, RED = 5, SKY = 6, SPOT = "7u" }, effect.Defines)
    assert.equal("float", math.type(effect.Defines.SKY))
    assert.same({ NEAR = 1, FAR = 2 }, effect.Keys)
    assert.same({ "BLUE", "FAR", "GREEN", "NEAR", "RED", "SKY", "SPOT" }, effect.Guesses)
  end)

  it("makes a choice of a macro that code compares with other macros", function()
    local effect = drafted("void main() { if (MODE == MODE_A) {} else if (MODE_B == MODE) {} }")
    assert.same({ MODE = { "MODE_OTHER", "MODE_A", "MODE_B" } }, effect.Keys)
    assert.same({ MODE_OTHER = 0, MODE_A = 1, MODE_B = 2 }, effect.Defines)
  end)

  it("knows the constants of mathematics", function()
    local effect = drafted("float a = M_PI * M_SQRT2;")
    assert.same({ Defines = { M_PI = math.pi, M_SQRT2 = math.sqrt(2) } }, effect)
  end)

  it("is made of any jumble of directives", function()
    math.randomseed(8)
    local words = {}
    for word in ("A B C defined ( ) == < ! && - 1 2u , ; { } [ ] ## float"):gmatch("%S+") do
      table.insert(words, word)
    end
    local starts = { "#if", "#if", "#elif", "#ifdef", "#endif", "#define", "#include", "#", "" }
    for _ = 1, 40 do
      local source = ""
      for _ = 1, 25 do
        source = source .. "\n" .. starts[math.random(#starts)]
        for _ = 1, math.random(0, 6) do
          source = source .. " " .. words[math.random(#words)]
        end
      end
      assert.is_table((drafted((source:gsub("#define [ABC]", "#define D")))))
    end
  end)

  it("does not guess at a macro that is a function or a type", function()
    local effect, draft = drafted("MEDIUMP float a; COLOR_TYPE b = DECODE(a);")
    assert.same({ Defines = { MEDIUMP = "mediump" } }, effect)
    assert.same({ "COLOR_TYPE", "DECODE" }, draft.unknown)
  end)
end)

describe("luafx init", function()
  local VERTEX = "in vec4 p;\nvoid main() { gl_Position = p; }"
  local FRAGMENT = '#include "lib/fog.h"\nout vec4 c;\nvoid main() { c = vec4(fog()); }'
  local FOG = "float fog() {\n#if LAYERS > 1\nreturn DENSITY;\n#endif\nreturn 0.0; }"

  local function builds(at)
    local summary, said = luafx.build({ path = at.root })
    for _, diagnostic in ipairs(said) do
      assert.equal("guessed-value", diagnostic.name, diagnostic.message)
    end
    return summary
  end

  it("makes a project that builds, and then replaces nothing", function()
    local at <close> = folder.new({ [".luarc.json"] = "{}" })
    local result = at:luafx("init")
    assert.matches(
      'kept .luarc.json; for editor support, add to it:\n  "files',
      result.out,
      1,
      true
    )
    assert.equal("{}", at:read(".luarc.json"))
    assert.equal(18, builds(at).variants)
    at:write("simple.frag", "mine")
    assert.equal(1, at:luafx("init").status)
    assert.equal("mine", at:read("simple.frag"))
  end)

  it("drafts an effect that builds, finding the stages and the includes' folder #posix", function()
    local at <close> = folder.new({
      ['my "fx"/water_ps.glsl'] = FRAGMENT,
      ['my "fx"/shared.glsl'] = VERTEX,
      ["engine/lib/fog.h"] = FOG,
    })
    local result = at:luafx("init", 'my "fx"/water_ps.glsl', at:path('my "fx"/shared.glsl'))
    assert.matches("water.effect: 0 flags, 2 numbers, 0 choices; 3 variants", result.out, 1, true)
    assert.matches('VertexShader = "my \\"fx\\"/shared.glsl"', at:read("water.effect"), 1, true)
    assert.equal(3, builds(at).variants)
  end)

  it("drafts both stages from one file, however it tells them apart", function()
    local both = "#if %s\n" .. VERTEX .. "\n#%s\nout vec4 c;\nvoid main() { c = vec4(1); }\n#endif"
    for _, conditions in ipairs({
      { "defined(VERTEX_SHADER)", "endif\n#ifdef GEOMETRY_SHADER\n#endif\n#ifdef FRAGMENT_SHADER" },
      { "defined(COMPILEVS)", "else" },
      { "!defined(PIXEL)", "else" },
      { "STAGE == STAGE_VERTEX", "elif STAGE == STAGE_FRAGMENT" },
      { "defined(LUAFX_VERTEX)", "else" },
    }) do
      local at <close> = folder.new({ ["a.glsl"] = both:format(table.unpack(conditions)) })
      assert.matches("0 flags, 0 numbers, 0 choices; 2 variants", at:luafx("init", "a.glsl").out)
      assert.equal(2, builds(at).variants)
    end
  end)

  it("keeps a flag that only has a stage's word in its name", function()
    local source = "#ifdef USE_VERTEX_COLOR\nout vec4 d;\n#endif\n" .. VERTEX
    local at <close> = folder.new({ ["a.vert"] = source })
    assert.matches("1 flag", at:luafx("init", "a.vert").out)
  end)

  it("has every build warn of its guesses, until they are taken off the list", function()
    local source = "uniform vec4 bones[BonesPerMesh];\nout vec4 c;\n"
      .. "void main() { c = bones[0] * r_scale * M_PI; }"
    local at <close> = folder.new({ ["a.frag"] = source })
    assert.matches("check the 2 values under Guesses", at:luafx("init", "a.frag").out)
    for _ = 1, 2 do
      local result = at:luafx("build")
      assert.equal(0, result.status)
      assert.matches("warning: the values of BonesPerMesh and r_scale are guesses", result.err)
    end
    assert.equal(1, at:luafx("build", "--werror").status)
    at:write("a.effect", (at:read("a.effect"):gsub("Guesses = %b{},", "")))
    assert.equal(0, at:luafx("build", "--werror").status)
  end)

  it("says so when its draft does not build", function()
    local at <close> = folder.new({ ["a.frag"] = "void main() { missing(); }" })
    assert.matches("to do: the draft does not build yet: ", at:luafx("init", "a.frag").out)
  end)

  it("adds to the project above, and says what its project file needs", function()
    local at <close> = folder.new({
      ["luafx.lua"] = "return { defines = { DENSITY = 0.5 } }",
      ["fx/a.vert"] = VERTEX,
      ["fx/a.frag"] = FRAGMENT,
      ["engine/lib/fog.h"] = FOG,
    })
    local result = at:shell('cd fx && "$LUAFX" init a.vert a.frag --name mist')
    assert.matches('to do: in ../luafx.lua, add "engine" to include_dirs', result.out, 1, true)
    assert.equal("return { defines = { DENSITY = 0.5 } }", at:read("luafx.lua"))
    assert.not_matches("DENSITY", at:read("fx/mist.effect"))
    assert.truthy(at:read(".luarc.json"))
  end)

  it("finds the version of a source that names none", function()
    local source = "precision highp float;\nout vec4 c;\n"
      .. "#ifndef GL_ES\n#error for phones\n#endif\nvoid main() { c = vec4(1); }"
    local at <close> = folder.new({ ["a.frag"] = source })
    at:luafx("init", "a.frag")
    assert.matches('Version = "310 es"', at:read("a.effect"))
    builds(at)
  end)

  it("says what is wrong with its arguments, and writes nothing", function()
    local at <close> = folder.new({ ["a.vert"] = "", ["b.vert"] = "", x = "", ["d/a.effect"] = "" })
    for words, arguments in pairs({
      ["cannot find the shader 'A.vert'"] = { "A.vert" },
      ["'a.vert' and 'b.vert' are both vertex shaders"] = { "a.vert", "b.vert" },
      ["cannot tell which stage"] = { "x" },
      ["'d' is a folder"] = { "d" },
      ["an effect cannot be named '../a'"] = { "a.vert", "--name", "../a" },
    }) do
      local result = at:luafx("init", table.unpack(arguments))
      assert.equal(1, result.status)
      assert.matches(words, result.err, 1, true)
    end
    assert.equal(4, #files.list(at.root))
    assert.matches("here already", at:shell('cd d && "$LUAFX" init ../a.vert').err)
  end)

  it("makes a draft that is too large OnDemand, with a usage list that works", function()
    local source = "out vec4 c;\nvoid main() {\n"
    for i = 1, 11 do
      source = source .. ("#ifdef K%d\nc.x += %d.0;\n#endif\n"):format(i, i)
    end
    local at <close> = folder.new({ ["a.frag"] = source .. "}" })
    assert.matches("it is OnDemand: list what you need in a.usage", at:luafx("init", "a.frag").out)
    assert.equal(1, builds(at).variants)
    at:write("a.usage", at:read("a.usage") .. "a K3=true\n")
    assert.equal(2, builds(at).variants)
  end)

  it("drafts the glTF viewer's shaders so that they build unedited #workloads #slow", function()
    local from = os.getenv("LUAFX_WORKLOADS") .. "/gltf/"
    local at <close> = folder.new()
    assert.equal(0, at:luafx("init", from .. "primitive.vert", from .. "pbr.frag").status)
    assert.equal(2, builds(at).variants)
    at:write(
      "pbr.usage",
      "pbr USE_PUNCTUAL=true LIGHT_COUNT=4 ALPHAMODE=ALPHAMODE_MASK USE_MORPHING=true"
    )
    assert.equal(4, builds(at).variants)
  end)

  for engine, shaders in pairs({
    babylon = { "default.vert", "default.frag" },
    cesium = { "globe.vert", "globe.frag" },
    darkplaces = { "default.glsl" },
    ioquake3 = { "lightall.vert", "lightall.frag" },
    playcanvas = { "lit.vert", "lit.frag" },
  }) do
    it(("drafts an effect that builds for %s #workloads #heavy"):format(engine), function()
      local from = ("%s/%s/src/"):format(os.getenv("LUAFX_WORKLOADS"), engine)
      local at <close> = folder.new()
      local result = at:luafx("init", from .. shaders[1], shaders[2] and from .. shaders[2])
      assert.not_matches("does not build yet", result.out)
      assert.equal(2, assert(luafx.build({ path = at.root })).variants)
    end)
  end

  it("finds the 112 variants of Minetest's node shaders #workloads", function()
    local from = os.getenv("LUAFX_WORKLOADS") .. "/minetest/nodes."
    local at <close> = folder.new()
    assert.equal(0, at:luafx("init", from .. "vert", from .. "frag").status)
    assert.equal(112, builds(at).variants)
  end)
end)
