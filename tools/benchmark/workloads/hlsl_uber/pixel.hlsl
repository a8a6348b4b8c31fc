// Reads a surface's maps, and lights it.
#include "common.hlsli"
#include "lighting.hlsli"

Texture2D color_map : register(t0);
Texture2D normal_map : register(t1);
Texture2D material_map : register(t2);
Texture2D emissive_map : register(t3);
Texture2D<float> height_map : register(t4);
SamplerState color_sampler : register(s0);
SamplerState normal_sampler : register(s1);
SamplerState material_sampler : register(s2);
SamplerState emissive_sampler : register(s3);
SamplerState height_sampler : register(s4);

float2 displaced(float2 uv, float3 view) {
    float2 dx = ddx(uv), dy = ddy(uv);
    float steps = lerp(24.0, 8.0, abs(view.z));
    float2 stride = view.xy / max(view.z, 0.1) * parallax_depth / steps;
    float level = 1.0, gap = 0.0, last_gap = 0.0;
    [loop] for (int i = 0; i < 24; i++) {
        gap = level - height_map.SampleGrad(height_sampler, uv, dx, dy);
        if (gap <= 0.0)
            break;
        last_gap = gap;
        level -= 1.0 / steps;
        uv -= stride;
    }
    return uv + stride * gap / min(gap - last_gap, -1e-5);
}

Surface read_surface(Interpolants input, bool is_front) {
    Surface surface;
    surface.position = input.position;
    surface.view = normalize(camera_position - input.position);
    surface.smooth_normal = normalize(is_front ? input.normal : -input.normal);
    surface.normal = surface.smooth_normal;
    float2 uv = input.uv;
#if defined(NORMAL_MAP) || defined(PARALLAX)
    float3 tangent = normalize(input.tangent.xyz - surface.normal * dot(input.tangent.xyz, surface.normal));
    float3x3 frame = float3x3(tangent, cross(surface.normal, tangent) * input.tangent.w, surface.normal);
#endif
#ifdef PARALLAX
    uv = displaced(uv, mul(frame, surface.view));
#endif

    float4 color = base_color * color_map.Sample(color_sampler, uv);
#ifdef VERTEX_COLOR
    color *= input.color;
#endif
#ifdef ALPHA_TEST
    clip(color.a - alpha_cutoff);
#endif
    surface.alpha = color.a;

#ifdef NORMAL_MAP
    float2 slope = (normal_map.Sample(normal_sampler, uv).xy * 2.0 - 1.0) * normal_scale;
    surface.normal = normalize(mul(float3(slope, sqrt(saturate(1.0 - dot(slope, slope)))), frame));
#endif

    float3 material = material_map.Sample(material_sampler, uv).rgb;
    float metal = metallic * material.b;
    surface.occlusion = lerp(1.0, material.r, occlusion_strength);
    surface.roughness = clamp(roughness * material.g, 0.04, 1.0);
    surface.diffuse = color.rgb * (1.0 - metal);
    surface.specular = lerp(0.04, color.rgb, metal);
    surface.emission = emissive_color;
#ifdef EMISSIVE_MAP
    surface.emission *= emissive_map.Sample(emissive_sampler, uv).rgb;
#endif
    return surface;
}

float4 PixelMain(Interpolants input, bool is_front : SV_IsFrontFace) : SV_Target {
    Surface surface = read_surface(input, is_front);
    float3 color = surface.emission + direct_light(surface) + sky_light(surface);
#ifdef FOG
    add_fog(color, surface.position);
#endif
    return float4(to_screen(tone_map(color)), surface.alpha);
}
