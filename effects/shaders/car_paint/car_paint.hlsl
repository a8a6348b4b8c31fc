#include "studio.hlsli"

cbuffer View : register(b0) {
    float4x4 World; // with the same scale on all three axes
    float4x4 ViewProjection;
    float3 CameraPosition;
};

// HLSL packs this into 64 bytes, where GLSL would take 96. Every platform gets the 64.
cbuffer Paint : register(b1) {
    float Roughness;
    float3 FaceColor;     // shares 16 bytes with Roughness
    float3 EdgeColors[2]; // halfway to the edge, and at the edge
    float FlakeScale;     // lies in the array's last element
    float StripeWidth;
    float3 StripeColor;
};

Texture2D DecalMap : register(t0);
SamplerState DecalSampler : register(s0);

struct Vertex {
    float3 position : POSITION;
    float3 normal : NORMAL;
#ifdef DECAL
    float2 uv : TEXCOORD0;
#endif
#ifdef DUST
    float4 color : COLOR;
#endif
};

struct Pixel {
    float4 position : SV_Position;
    float3 world : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float3 to_eye : TEXCOORD2;
#if defined(FLAKES) || defined(STRIPES)
    float3 local : TEXCOORD3; // on the mesh, so that the pattern moves with it
#endif
#ifdef DECAL
    float2 uv : TEXCOORD4;
#endif
#ifdef DUST
    float dust : TEXCOORD5;
#endif
};

Pixel VS(Vertex vertex) {
    Pixel pixel;
    float4 world = mul(World, float4(vertex.position, 1));
    pixel.position = mul(ViewProjection, world);
    pixel.world = world.xyz;
    pixel.to_eye = CameraPosition - world.xyz;
    pixel.normal = mul((float3x3)World, vertex.normal);
#if defined(FLAKES) || defined(STRIPES)
    pixel.local = vertex.position;
#endif
#ifdef DECAL
    pixel.uv = vertex.uv;
#endif
#ifdef DUST
    pixel.dust = vertex.color.r;
#endif
    return pixel;
}

// Three numbers from -1 to 1 for each cell of a grid. Whole numbers give every device the same.
float3 scatter(float3 cell) {
    float3 mixed = float3(3, 41, 97);
    for (int axis = 0; axis < 3; axis++) {
        mixed += cell.x;
        mixed -= 251 * floor((mixed + 0.5) / 251);
        mixed = mixed * mixed + 7 * mixed.yzx;
        cell = cell.yzx;
    }
    return frac((mixed + 0.5) / 251) * 2 - 1;
}

float4 PS(Pixel pixel) : SV_Target {
    float3 normal = normalize(pixel.normal);
    float3 to_eye = normalize(pixel.to_eye);
    float edge = 1 - saturate(dot(normal, to_eye));

    Layer base = { FaceColor, normal, Roughness };
    float metal = 0.8;
    float coat = 1;
#ifdef PEARL
    base.color = lerp(base.color, EdgeColors[0], smoothstep(0.05, 0.45, edge));
    base.color = lerp(base.color, EdgeColors[1], smoothstep(0.4, 0.85, edge));
#endif
#ifdef STRIPES
    float from_middle = abs(abs(pixel.local.x) - 0.8 * StripeWidth) / StripeWidth;
    float stripe = 1 - smoothstep(0.47, 0.53, from_middle);
    base.color = lerp(base.color, StripeColor, stripe);
    metal *= 1 - stripe;
#endif
#ifdef DECAL
    float4 decal = DecalMap.Sample(DecalSampler, pixel.uv);
    base.color = lerp(base.color, decal.rgb * decal.rgb, decal.a);
    metal *= 1 - decal.a;
#endif
#ifdef DUST
    base.color = lerp(base.color, float3(0.16, 0.11, 0.07), pixel.dust);
    metal *= 1 - pixel.dust;
    coat = 1 - pixel.dust;
#endif
#ifdef FLAKES
    base.normal = normalize(normal + 0.14 * metal * scatter(floor(pixel.local * FlakeScale + 0.3)));
#endif

    float fresnel = coat * (0.04 + 0.96 * pow(edge, 5));
    Layer clear = { fresnel.xxx, normal, 0.16 };
    float3 under = metal * reflected(base, pixel.world, to_eye);
    under += (1 - 0.8 * metal) * base.color * diffused(normal, pixel.world);
    return float4(to_screen(under * (1 - fresnel) + reflected(clear, pixel.world, to_eye)), 1);
}
