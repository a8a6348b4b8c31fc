--- What an engine sees of HLSL. spec/system/hlsl_spec.lua holds the pictures to DXC's.
local building = require("spec.support.building")
local folder = require("spec.support.folder")
local judges = require("spec.support.judges")
local luafx = require("luafx")
local random_hlsl_program = require("spec.support.random_hlsl_program")
local random_program = require("spec.support.random_program")
local support = require("spec.support.platforms")
local tables = require("luafx.util.tables")

local NATIVE = 'clip_space = "native"'

local function built(source, platform, fields)
  return building.ok({ hlsl = source, fields = fields, project = NATIVE }, { platform = platform })
end

local function listed(outcome, stage, kind, field)
  local found = {}
  for _, it in ipairs(outcome:hit(stage).reflection.resources) do
    if it.kind == kind then found[it.name] = it[field] end
  end
  return found
end

local PAIR = [[
struct Vertex { float3 place : position; float2 uv : TEXCOORD1; float4 unread : COLOR; };
struct Passed { float4 position : SV_Position; float4 uv : TEXCOORD1_centroid; uint id : Id2; };
Passed VS(Vertex v, float4x4 world : WORLD, uint id : SV_InstanceID) {
  Passed o = { mul(world, float4(v.place, 1)), v.uv.xyxy, id };
  return o;
}
float4 PS(uint id : ID2, centroid float2 uv : texcoord1) : SV_Target1 { return uv.xyxy * id; }
]]

describe("HLSL's inputs and outputs", function()
  it("go by their semantics, and an unread one is left out", function()
    local outcome = built(PAIR)
    local inputs = { POSITION0 = 1, TEXCOORD1 = 1, WORLD0 = 4 }
    assert.same(inputs, listed(outcome, "vertex", "input", "slot_count"))
    assert.same({ SV_Target1 = 1 }, listed(outcome, "fragment", "output", "slot"))
    assert.same(
      listed(outcome, "vertex", "output", "slot"),
      listed(outcome, "fragment", "input", "slot")
    )
    assert.same(
      { ID2 = "uint", TEXCOORD1 = "float2" },
      listed(outcome, "fragment", "input", "note")
    )
  end)

  it("keep an attribute's semantic on Direct3D, but not for SDL", function()
    local outcome = built(PAIR, "d3d11")
    assert.equal("WORLD0", outcome:resource("vertex", "input", "WORLD0").api_name)
    assert.matches(": WORLD3;", outcome:hit("vertex").code)
    local for_sdl = built(PAIR, "sdl3_d3d12"):resource("vertex", "input", "POSITION0")
    assert.equal("TEXCOORD" .. for_sdl.slot, for_sdl.api_name)
  end)

  for _, platform in ipairs({ "gl330", "gles3", "d3d11", "metal" }) do
    it(
      ("link on %s, though one stage reads less than the other writes"):format(platform),
      function()
        local program = support.program(built(PAIR, platform).bundle, "e")
        support.expect_valid(judges.of(platform, { program }), pending)
      end
    )
  end

  it("may be those of Direct3D 9, with its samplers and its effect files", function()
    local outcome = built(
      [[texture paint < string UIName = "Paint"; >;
      sampler2D map : register(s2) = sampler_state { Texture = <paint>; MinFilter = LINEAR; };
      float4x4 wvp : WORLDVIEWPROJECTION;
      float4 VS(float4 p : POSITION, out float size : PSIZE) : POSITION { size = 2; return mul(p, wvp); }
      float4 PS(float2 p : VPOS, float face : VFACE, uniform float gain = 2) : COLOR {
        return tex2D(map, p) * face * gain;
      }
      technique Main { pass { PixelShader = compile ps_3_0 PS(3); ZEnable = true; } }]],
      "gles2"
    )
    assert.same({ map = 2 }, listed(outcome, "fragment", "sampler", "slot"))
    assert.same({ 2 }, outcome:member("fragment", "Globals", "gain").default)
    assert.matches("gl_PointSize", outcome:hit("vertex").code)
    support.expect_valid(judges.of("gles2", { (support.program(outcome.bundle, "e")) }), pending)
  end)

  it("become built-ins, with the modes and capabilities that those need", function()
    local outcome = built([[
    struct Out { float4 p : SV_Position; float2 a : SV_ClipDistance0; float b : SV_ClipDistance1; };
    Out VS() { return (Out)1; }
    [earlydepthstencil] float4 PS(uint s : SV_SampleIndex, out uint mask : SV_Coverage,
                                  out float z : SV_DepthGreaterEqual) : SV_Target {
      mask = 1; z = 1; return s;
    }]])
    local vertex = building.disassembly(outcome:hit("vertex"))
    assert.matches("%%gl_ClipDistance = OpVariable %%_ptr_Output__arr_float_uint_3", vertex)
    local fragment = building.disassembly(outcome:hit("fragment"))
    for _, word in ipairs({ "EarlyFragmentTests", "DepthGreater", "SampleId", "SampleMask" }) do
      assert.matches(word, fragment)
    end
  end)

  it("have the clip space converted", function()
    local parts = { hlsl = "float4 VS(float4 p : P) : SV_Position { return p; }" }
    parts.project = 'clip_space = "direct3d"'
    assert.matches("OpFNegate", building.disassembly(building.ok(parts):hit("vertex")))
    assert.not_matches("OpFNegate", building.disassembly(built(parts.hlsl):hit("vertex")))
  end)
end)

describe("HLSL's resources", function()
  local REGISTERS = [[
  cbuffer Object : register(b0) { float4 shift; }
  cbuffer Material : register(b0) { float4 tint; }
  Texture2D paint : register(t20); SamplerState state : register(s0);
  StructuredBuffer<float4> colors : register(t0); RWStructuredBuffer<float4> log;
  [[vk::binding(7, 1)]] .. "]]" .. [[ Texture2D other : register(t1);
  float4 VS() : SV_Position { return shift; }
  float4 PS() : SV_Target {
    log[0] = 1;
    return tint * paint.Sample(state, 0) * colors[0] * other.Sample(state, 0);
  }]]

  local function slots(outcome)
    local found = {}
    for _, stage in ipairs({ "vertex", "fragment" }) do
      for _, it in ipairs(outcome:hit(stage).reflection.resources) do
        if it.kind ~= "output" then found[it.name] = it.set * 100 + it.slot end
      end
    end
    return found
  end

  it("keep their registers on Direct3D", function()
    local expected = { Object = 0, Material = 0, paint = 20, state = 0, colors = 0, other = 1 }
    assert.same(tables.merged(expected, { log = 1 }), slots(built(REGISTERS, "d3d11")))
    assert.same(tables.merged(expected, { log = 0 }), slots(built(REGISTERS, "d3d12")))
  end)

  it("each get a binding of their own on Vulkan, where vk::binding and the project win", function()
    local project = NATIVE .. ", slots = { blocks = { Material = 9 } }"
    local found, taken = slots(building.ok({ hlsl = REGISTERS, project = project })), {}
    assert.same({ 107, 9, 20 }, { found.other, found.Material, found.paint })
    for name, slot in pairs(found) do
      assert.is_nil(taken[slot], name)
      taken[slot] = true
    end
  end)

  it("have HLSL's offsets, rows and columns on every platform", function()
    local source = [[
    cbuffer C { float a; float3 b; float c[2]; bool d; float3x4 m; row_major float2x3 r; float e; }
    float4 PS() : SV_Target { return m[1] * (a + b.y + c[1] + d + r[1].z + e); }]]
    for _, platform in ipairs({ "vulkan", "gles3", "d3d11", "d3d12", "metal", "webgpu" }) do
      local outcome, offsets = built(source, platform), {}
      for _, member in ipairs(outcome:resource("fragment", "uniform_block", "C").field.members) do
        offsets[member.name] = member.offset
      end
      assert.same({ a = 0, b = 4, c = 16, d = 36, m = 48, r = 112, e = 140 }, offsets, platform)
      local m, r = outcome:member("fragment", "C", "m"), outcome:member("fragment", "C", "r")
      assert.same({ 3, 4, false, true }, { m.rows, m.columns, m.row_major, r.row_major })
      assert.equal("bool", outcome:member("fragment", "C", "d").scalar)
    end
  end)

  it("tell two layouts apart where both are read as the same words", function()
    local source = "cbuffer C { float a;\n#ifdef A\nfloat3 b;\n#else\nint3 c;\n#endif\n}\n"
      .. "float4 PS() : SV_Target { return a; }"
    local outcome = built(source, "vulkan", "Keys = { A = false }")
    assert.truthy(outcome:member("fragment", "C", "b", { A = true }))
    assert.truthy(outcome:member("fragment", "C", "c", { A = false }))
  end)

  it("pack a structured buffer tightly", function()
    local source = [[struct Item { float3 a; float3 b; int n; }; RWStructuredBuffer<Item> items;
    [numthreads(4, 2, 1)] void CS(uint i : SV_GroupIndex) {
      uint count, stride; items.GetDimensions(count, stride);
      items[i] = items[count - 1]; InterlockedMax(items[0].n, -1);
    }]]
    for _, platform in ipairs({ "vulkan", "d3d12" }) do
      local outcome = built(source, platform)
      local data = outcome:resource("compute", "storage_block", "items").field.members[1]
      assert.same({ 28, 12 }, { data.array_stride, data.members[2].offset })
      assert.same({ 4, 2, 1 }, outcome:hit("compute").reflection.workgroup)
      support.expect_valid(judges.of(platform, { (support.program(outcome.bundle, "e")) }), pending)
    end
  end)

  it("are uniforms unless they are static, and start by columns as any matrix does", function()
    local outcome = built(
      [[const float2x2 m = { 1, 2, 3, 4 }; static const float k = 2;
    int2 t[2][1] = { 1, -2, 3, 4 }; float4 PS() : SV_Target { return m[0].y * k * t[1][0].x; }]]
    )
    assert.same({ 1, -2, 3, 4 }, outcome:member("fragment", "Globals", "t").default)
    assert.same({ 1, 3, 2, 4 }, outcome:member("fragment", "Globals", "m").default)
    assert.is_nil(outcome:member("fragment", "Globals", "k"))
  end)

  it("may pass through parameters, variables and structs", function()
    local source = [[Texture2D a, b; SamplerState s; SamplerComparisonState c;
    struct Map { Texture2D t; SamplerState s; float gain; }; struct Pair { Map first, second; };
    float4 read(Map m) { return m.t.Sample(m.s, 0) * m.gain; }
    float shade(Texture2D t) { return t.SampleCmp(c, 0, 1); }
    Texture2D depth;
    float4 VS() : SV_Position { return 0; }
    float4 PS() : SV_Target {
      Texture2D copy = b; Map m = { a, s, 2 }; Pair p;
      p.first = m; p.second.t = copy; p.second.s = s; p.second.gain = 3;
      return read(p.first) + read(p.second) + shade(depth) + depth.SampleCmp(c, 1, 1);
    }]]
    for _, platform in ipairs({ "vulkan", "gles3", "d3d11", "metal" }) do
      local outcome = built(source, platform)
      assert.same({ a = 1, b = 1, depth = 1 }, listed(outcome, "fragment", "texture", "slot_count"))
      support.expect_valid(judges.of(platform, { (support.program(outcome.bundle, "e")) }), pending)
    end
  end)
end)

describe("HLSL's variants", function()
  local FLAGS = "Keys = { F1 = false, F2 = false, F3 = false, F4 = false, F5 = false, F6 = false }"

  local function each(template)
    return building.series("\n#ifdef F@\n" .. template .. "\n#endif\n", 6)
  end

  it("share one compilation a stage, though their structs, cbuffers and parameters vary", function()
    local source = ([[
    cbuffer C { float4 base; %s }
    struct Passed { float4 position : SV_Position; %s };
    Passed VS(float4 p : POSITION %s) { Passed o = (Passed)0; o.position = p; %s return o; }
    float4 PS(Passed i) : SV_Target { float4 c = base; %s return c; }]]):format(
      each("row_major float4x4 m@;"),
      each("float2 v@ : TEXCOORD@;"),
      each(", float2 a@ : TEXCOORD@"),
      each("o.v@ = a@;"),
      each("[branch] if (c.x > 0) c.xy += mul(m@, i.v@.xyxy).xy;")
    )
    for _, platform in ipairs({ "vulkan", "gles3", "d3d12" }) do
      local summary = built(source, platform, FLAGS).summary
      local stage = summary.platforms[platform].effects.e.stages.fragment
      assert.same(
        { 64, 64, 2 },
        { stage.variants, stage.spliced or stage.linked, summary.compilations }
      )
    end
  end)

  it("leave out the other stage, and the keys that only it reads", function()
    local source = "#ifdef F1\nstatic float k = 2;\n#else\nstatic float k = 3;\n#endif\n"
      .. "float4 VS() : SV_Position { return 1; }\nfloat4 PS() : SV_Target { return k; }"
    local stages =
      built(source, "vulkan", "Keys = { F1 = false }").summary.platforms.vulkan.effects.e.stages
    assert.same({ 1, 2 }, { stages.vertex.variants, stages.fragment.variants })
  end)

  it("do not share where a variable's texture or a static local would be lost", function()
    local bodies = {
      ["it keeps a texture or a sampler in a variable"] = "Texture2D t =\n#ifdef F1\na\n#else\nb\n#endif\n;\nreturn t.Load(0);",
      ["it uses static"] = "static float n =\n#ifdef F1\n1\n#else\n2\n#endif\n;\nreturn n++;",
    }
    for reason, body in pairs(bodies) do
      local source = ("Texture2D a, b; float4 PS() : SV_Target { %s }"):format(body)
      local outcome = built(source, "vulkan", "Keys = { F1 = false }")
      assert.same({ [reason] = 2 }, outcome:direct_reasons("fragment"))
    end
  end)

  it("agree with a direct compile on random shaders", function()
    random_program.check(1, 4, "vulkan", random_hlsl_program.effect)
  end)

  for _, platform in ipairs({ "vulkan", "d3d12", "metal", "webgpu" }) do
    it(
      ("agree with whole translations for %s on more random shaders #slow"):format(platform),
      function()
        random_program.check(5, 10, platform, random_hlsl_program.effect)
      end
    )
  end
end)

describe("a source's language", function()
  local HLSL = "float4 main() : SV_Target { return 1; }"

  it("follows the file's ending, unless the effect or the stage names one", function()
    local project <close> = folder.new({
      ["a.FX"] = HLSL,
      ["b.shader"] = HLSL,
      ["c.fx"] = building.FRAGMENT,
      ["a.effect"] = 'return { FragmentShader = "a.FX" }',
      ["b.effect"] = 'return { FragmentShader = "b.shader", Language = "hlsl" }',
      ["c.effect"] = 'return { FragmentShader = { File = "c.fx", Language = "glsl" }, Language = "hlsl" }',
      ["luafx.lua"] = "return {}",
    })
    local result = project:luafx("build", "-p", "vulkan")
    assert(result.status == 0, result.err)
    local call = { file = project:path("b.shader"), stage = "fragment" }
    assert.is_nil((luafx.compile(call)))
    assert.truthy((luafx.compile(tables.merged(call, { language = "hlsl" }))))
  end)

  it("is read the same with a byte order mark and CRLF", function()
    local marked = "\xEF\xBB\xBF" .. PAIR:gsub("\n", "\r\n")
    assert.is_true(built(PAIR).bytes == built(marked).bytes)
  end)
end)
