// Places a vertex. Each stage has a file of its own, so that no text differs only in the other's keys.
#include "common.hlsli"

struct Vertex {
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
#if defined(NORMAL_MAP) || defined(PARALLAX)
    float4 tangent : TANGENT;
#endif
#ifdef VERTEX_COLOR
    float4 color : COLOR0;
#endif
#ifdef SKINNED
    uint4 joints : BLENDINDICES;
    float4 weights : BLENDWEIGHT;
#endif
};

float3 sway(float3 position, float height) {
    float phase = dot(position.xz, float2(0.13, 0.17)) + time * wind.w;
    return wind.xyz * square(height) * (sin(phase) + 0.3 * sin(phase * 2.7));
}

Interpolants VertexMain(Vertex vertex) {
    float4x4 placement = world;
#ifdef SKINNED
    float4x4 skin = bones[vertex.joints.x] * vertex.weights.x;
    skin += bones[vertex.joints.y] * vertex.weights.y;
    skin += bones[vertex.joints.z] * vertex.weights.z;
    skin += bones[vertex.joints.w] * vertex.weights.w;
    placement = mul(placement, skin);
#endif
    Interpolants result;
    result.position = mul(placement, float4(vertex.position, 1.0)).xyz;
#ifdef WIND
    result.position += sway(result.position, vertex.position.y);
#endif
    result.clip_position = mul(view_projection, float4(result.position, 1.0));
    result.normal = normalize(mul((float3x3)placement, vertex.normal));
    result.uv = vertex.uv * texture_transform.xy + texture_transform.zw;
#if defined(NORMAL_MAP) || defined(PARALLAX)
    result.tangent = float4(normalize(mul((float3x3)placement, vertex.tangent.xyz)), vertex.tangent.w);
#endif
#ifdef VERTEX_COLOR
    result.color = float4(to_linear(vertex.color.rgb), vertex.color.a);
#endif
    return result;
}
