local folder = require("spec.support.folder")

local VS = "float4 %s(float4 p : POSITION) : SV_Position { return p; }\n"
local PS = "float4 %s() : SV_Target { return 1; }\n"

--- The draft's fields and what `init` said. The draft must build, with nothing guessed.
local function drafted(files, ...)
  local at <close> = folder.new(files)
  local result = at:luafx("init", "--name", "a", ...)
  assert.equal("", result.err)
  assert.not_matches("to do", result.out)
  assert.matches('clip_space = "direct3d"', at:read("luafx.lua"))
  return assert(load(at:read("a.effect")))(), result.out
end

local function entries_of(...)
  local effect, names = drafted(...), {}
  for _, field in ipairs({ "VertexShader", "FragmentShader", "ComputeShader" }) do
    names[#names + 1] = effect[field] and (effect[field].Entry or "main")
  end
  return table.concat(names, " ")
end

local function refusal(files, ...)
  local at <close> = folder.new(files)
  local result = at:luafx("init", ...)
  assert.not_equal(0, result.status)
  return result.err
end

describe("luafx init on HLSL", function()
  it("finds both stages of a file by their semantics, and no macro among HLSL's words", function()
    local effect = drafted({
      ["lib/io.hlsli"] = [[
#define OUTCOLOR SV_TARGET
#define UV_SLOT TEXCOORD0
#define SCALED(...) (2 * float2(__VA_ARGS__))
struct Corner { float4 p : SV_POSITION; };
struct IO { Corner corner; float2 uv : UV_SLOT; };
Texture2D<float4> MAP : register(t0);
SamplerState S { Filter = MIN_MAG_MIP_LINEAR; AddressU = WRAP; };
cbuffer VIEW : register(b0) { float4x4 WVP : packoffset(c0); };]],
      ["a.hlsl"] = [[
#include "lib/io.hlsli"
float4 helper(float4 c : COLOR) : COLOR { return c; }
void second(IO io, out float4 c : OUTCOLOR) {
  c = helper(MAP.Sample(S, io.uv));
#ifdef FOG
  c = c.a > 0 ? c : QUALITY;
#endif
#if QUALITY == 1 && __HLSL_VERSION < 2021
#endif
}
IO first(float4 p : POSITION) { IO io; io.corner.p = mul(p, WVP); io.uv = SCALED(p.x, p.y); return io; }]],
    }, "a.hlsl")
    assert.same({
      VertexShader = { File = "a.hlsl", Entry = "first" },
      FragmentShader = { File = "a.hlsl", Entry = "second" },
      Keys = { FOG = false, QUALITY = { 0, 1 } },
    }, effect)
  end)

  it("gives each stage the macro that selects it", function()
    for _, names in ipairs({ { "COMPILEVS", "COMPILEPS" }, { "VERTEX", "PIXEL" } }) do
      local source = "#ifdef %s\n" .. VS:format("VS") .. "#endif\n#ifdef %s\n" .. PS:format("PS")
      assert.same({
        VertexShader = { File = "a.hlsl", Entry = "VS", Defines = { [names[1]] = 1 } },
        FragmentShader = { File = "a.hlsl", Entry = "PS", Defines = { [names[2]] = 1 } },
      }, (drafted({ ["a.hlsl"] = source:format(table.unpack(names)) .. "#endif" }, "a.hlsl")))
    end
  end)

  it("takes two files in any order, and a compute shader by its attribute", function()
    local files = { ["x.hlsl"] = PS:format("main"), ["y.hlsl"] = VS:format("main") }
    local effect = drafted(files, "x.hlsl", "y.hlsl")
    assert.same({ VertexShader = "y.hlsl", FragmentShader = "x.hlsl" }, effect)
    local compute = "RWStructuredBuffer<uint> N;\n[numthreads(8, 1, 1)] void go() { N[0] = 1; }"
    effect = drafted({ ["a.hlsl"] = compute }, "a.hlsl")
    assert.same({ ComputeShader = { File = "a.hlsl", Entry = "go" } }, effect)
  end)

  it("takes the first pass of an .fx file, in Direct3D 9's form or 11's", function()
    local old = [[
float4 Tint < string UIName = "Tint"; int Order = FIRST; >;
texture T; sampler S = sampler_state { Texture = <T>; MinFilter = LINEAR; };
float4 unused(float4 p : POSITION) : POSITION { return p; }
float4 v(float4 p : POSITION) : POSITION { return p; }
float4 dark() : COLOR { return 0; }
float4 p() : COLOR0 { return Tint * tex2D(S, 0); }
technique T0 { pass P0 { CullMode = NONE; VertexShader = compile vs_2_0 v(); PixelShader = compile ps_2_0 p(); }
  pass P1 { PixelShader = compile ps_2_0 dark(); } }]]
    local effect = drafted({ ["a.fx"] = old }, "a.fx")
    assert.same({
      VertexShader = { File = "a.fx", Entry = "v" },
      FragmentShader = { File = "a.fx", Entry = "p" },
    }, effect)
    local new = VS:format("v")
      .. PS:format("q")
      .. PS:format("p")
      .. [[
technique11 T { pass P { SetVertexShader(CompileShader(vs_5_0, v())); SetGeometryShader(NULL);
  SetPixelShader(CompileShader(ps_5_0, p())); } }]]
    assert.equal("v p", entries_of({ ["a.fx"] = new }, "a.fx"))
  end)

  it("takes the first entry points that fit, or those that --entry names", function()
    local files = {
      ["a.hlsl"] = VS:format("bare")
        .. [[
void mapped(float4 p : POSITION, out float2 uv : TEXCOORD, out float4 o : SV_Position) { uv = o = p; }
float4 textured(float2 uv : TEXCOORD0) : SV_Target { return uv.xyxy; }
float4 tinted(float2 uv : TEXCOORD0) : SV_Target { return uv.x; }
RWStructuredBuffer<uint> N; [numthreads(1, 1, 1)] void count() { N[0] = 1; }]],
    }
    assert.matches("%-%-entry: bare, tinted or count%.", (select(2, drafted(files, "a.hlsl"))))
    assert.equal("mapped textured", entries_of(files, "a.hlsl"))
    assert.equal("mapped tinted", entries_of(files, "a.hlsl", "--entry", "tinted"))
    assert.equal("count", entries_of(files, "a.hlsl", "--entry", "count"))
    assert.matches("did you mean 'tinted'", refusal(files, "a.hlsl", "--entry", "tintd"))
    local both = refusal(files, "a.hlsl", "--entry", "bare", "--entry", "mapped")
    assert.matches("'bare' and 'mapped' are both vertex shaders", both)
  end)

  it("names the language where the file's ending does not", function()
    local effect = drafted({ ["a.shader"] = VS:format("v") .. PS:format("main") }, "a.shader")
    assert.same({ File = "a.shader", Language = "hlsl" }, effect.FragmentShader)
  end)

  it("says why it cannot draft", function()
    local files = {
      ["a.hlsli"] = "float f() { return 1; }",
      ["g.hlsl"] = "[maxvertexcount(3)] void main(inout TriangleStream<V> s) {}",
      ["p.hlsl"] = PS:format("main"),
      ["q.hlsl"] = PS:format("main"),
      ["a.frag"] = "void main() {}",
    }
    assert.matches("a.hlsli: error: cannot find an entry point", refusal(files, "a.hlsli"))
    assert.matches("but no geometry shader", refusal(files, "g.hlsl"))
    assert.matches("are both fragment shaders", refusal(files, "p.hlsl", "q.hlsl"))
    assert.matches("%-%-entry is for HLSL", refusal(files, "a.frag", "--entry", "main"))
  end)
end)
