#pragma pack_matrix(row_major)
typedef row_major float2x3 Rows;
typedef struct { vector<float, 2> v : TEXCOORD3_centroid; } Pair;
struct Base { [[vk::location(1)]] nointerpolation uint id : ID; };
struct Data : Base {
  float4 position : SV_Position;
#ifdef A
  Pair pair : INNER; float2 list[2] : TEXCOORD0, clip : SV_ClipDistance;
#endif
  float twice() { return position.x * 2; }
};
cbuffer C : register(b0, space1) {
  Rows rows : packoffset(c1.y);
#if N > 1
  bool is_on = true;
#endif
}
[[vk::binding(1, 2)]] ConstantBuffer<Base> base : register(b[1]);
const float2 TABLE[2][1] < string UIName = "x"; > = { 1, -2, 3, +4 };
sampler2D old : register(s0) = sampler_state { Texture = <paint>; };
SamplerState state { Filter = LINEAR; };
template <typename T> T same(T x) { return x; }
namespace N { static int calls; }
[numthreads(8, 1, 1)] [earlydepthstencil]
Data main(Data input, uniform float gain = 1, inout matrix<float, 2, 2> m : M) : OUT {
  static const float K = 2;
  Data output = (Data)0;
  output = (Data)1;
  [unroll] for (int i = 0; i < N; i++) output.position += sqrt(max(i, 2)) * tex2D(old, m._11_22);
  same(base);
  return output;
}
technique T { pass P { PixelShader = compile ps_3_0 main(); } }
