--- The shaders of spec.support.random_program in HLSL, with what tempts a linker there: stage structs,
--- parameters and cbuffers whose members change by key, and structs that are filled by a cast.
local random_program = require("spec.support.random_program")
local tables = require("luafx.util.tables")

local random_hlsl_program = {}

local COMMON = [[
struct Thing {
#ifdef B
  float3 before;
#endif
  float x;
  bool is_lit;
};
struct Loose { float x; bool is_lit; } thing;
float u = 1.5;
float weights[N];
bool is_on;
Texture2D<float4> image : register(t1);
SamplerState state : register(s1);
#ifdef C
static const float K = 2.0;
#else
static const float K = 3.0;
#endif
cbuffer Plain : register(b0) {
#ifdef D
  row_major float4x4 extra;
#endif
  float2 member;
#ifdef A
  float other;
#endif
  float4x4 turn;
  float3 last;
}
cbuffer Packed : register(b1) {
#ifdef C
  float shift;
#endif
  float3 tight;
  float2x3 oblong;
  Thing things[2];
};
static float a = 1.0, b, c;
static float g = u * 0.5;
static float g2;
static const float TABLE[2] = { 1.5, K };
float bump(float by) { g += by; return g; }
float fetch(Texture2D<float4> from, float2 at) { return from.SampleLevel(state, at, 0).x; }
struct Inner {
#ifdef A
  float2 first;
#endif
  float y;
};
struct Mix {
#ifdef C
  float optional;
#endif
  Inner inner;
  float z;
};
Mix changed(Mix m, const float by, out float was) {
  was = m.z;
  m.inner.y += by;
  return m;
}
]]

local CHORES = {
  "{ Mix m = (Mix)0; m.z = %s; total += changed(m, 1, g2).inner.y; }",
  "{ Mix m; m = (Mix)1; m.inner.y += %s; total += m.inner.y; }",
  "{ Thing copy = things[1]; total += copy.x + %s; }",
  "{ float copy[2] = TABLE; copy[0] = %s; total += copy[1]; }",
  "{ vector<float, 3> v = %s; unsigned int n = 3; total += v.y * n; }",
  "[branch] if (u > 2) { total += %s;\n#ifdef B\ntotal *= 2;\n#endif\n}",
  "\n#pragma warning(disable : 3571)\ntotal += %s;",
}

local RARITIES = {
  "member.y",
  "last.z",
  "tight.y",
  "things[1].x",
  "mul(turn, u.xxxx).y",
  "turn[1].z",
  "(turn * turn)._21",
  "mul(oblong, tight).x",
  "oblong._12_21.y",
  "fetch(image, u)",
  "saturate(dot(member, member))",
  "(thing.is_lit ? 1.0 : 0.0)",
  "(u % 2)",
}

local STAGES = {
  vertex = {
    head = [[
struct Result {
  float4 position : SV_Position;
#ifdef D
  nointerpolation int2 idle : IDLE;
#endif
  float passed : PASSED;
};
Result VS(float4 position : POSITION,
#ifdef B
  float3x2 rows : ROWS,
#endif
  uint id : SV_VertexID) {
Result result = (Result)0;
float total = position.x + id;
#ifdef B
total += rows[1].x;
#endif]],
    effects = { "result.passed = %s;" },
    leave = "return result;",
    tail = "result.position = total; return result;",
  },
  fragment = {
    head = [[
struct Input {
  float4 position : SV_Position;
#ifdef A
  centroid float2 uv : TEXCOORD0;
#endif
#ifdef B
  uint id : ID;
#endif
};
float read(Input input) {
#ifdef A
  return input.uv.y;
#else
  return input.position.w;
#endif
}
void PS(Input input, out float4 color : SV_Target
#ifdef C
  , out float depth : SV_Depth
#endif
) {
float total = read(input);
color = 0;
#ifdef C
depth = 0.5;
#endif]],
    effects = { "color.y = %s;", "clip(%s);" },
    leave = "return;",
    tail = "color.x = total;",
  },
  compute = {
    head = [[
struct Item { float3 place; float3 speed; int count; };
RWStructuredBuffer<Item> items : register(u0);
groupshared float common_store[N];
[numthreads(N, 1, 1)]
void CS(uint2 thread : SV_DispatchThreadID) {
float total = items[thread.x].speed.y;]],
    effects = { "common_store[0] = %s;", "InterlockedAdd(items[1].count, (int)%s);" },
    leave = "return;",
    tail = "items[thread.x].place = total + common_store[1];",
  },
}

local WORDS = { vec2 = "float2", mediump = "half", highp = "float" }

--- As random_program.effect.
function random_hlsl_program.effect(seed, platform)
  local stage = ({ "fragment", "vertex", "fragment", "compute" })[seed % 4 + 1]
  if stage == "compute" and platform == "gles3" then stage = "vertex" end
  local w, own, helpers = random_program.writer(seed, stage), STAGES[stage], {}
  w.callees, w.rarities, w.chores = { "bump(%s)" }, RARITIES, CHORES
  w.effects = { "g2 = %s;" }
  for number = 1, w:number(4) do
    table.insert(helpers, w:helper(number))
  end
  w.effects = tables.joined(w.effects, own.effects)
  local body = w:statements({ declared = {}, leave = own.leave }, 3, 4 + w:number(6))
  local code = ("%s\n%s\n%s\n%s\n}\n"):format(table.concat(helpers, "\n"), own.head, body, own.tail)
  code = code:gsub("(%l+p) float", WORDS):gsub("vec2%(1.0%)", "(float2)1"):gsub("vec2", WORDS)
  local fields = "Keys = { A = false, B = false, C = false, D = false, N = { 2, 3 } }"
  return { hlsl = COMMON .. code, fields = fields }, stage
end

return random_hlsl_program
