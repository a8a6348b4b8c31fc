// Direct light, shadows, light from the sky, fog and the tone curve.
#include "common.hlsli"

Texture2DArray<float> shadow_map : register(t5);
SamplerComparisonState shadow_sampler : register(s5);
TextureCube reflection_map : register(t6);
SamplerState reflection_sampler : register(s6);

float distribution(float n_h, float alpha) {
    float a2 = square(alpha);
    return a2 / (PI * square(square(n_h) * (a2 - 1.0) + 1.0));
}

float visibility(float n_l, float n_v, float alpha) {
    float a2 = square(alpha);
    float along_view = n_l * sqrt(square(n_v) * (1.0 - a2) + a2);
    float along_light = n_v * sqrt(square(n_l) * (1.0 - a2) + a2);
    return 0.5 / max(along_view + along_light, 1e-5);
}

float3 fresnel(float3 head_on, float cosine) {
    return head_on + (1.0 - head_on) * pow(saturate(1.0 - cosine), 5.0);
}

float3 highlight(float3 normal, float3 view, float3 light, float3 head_on, float rough) {
    float3 halfway = normalize(view + light);
    float n_l = saturate(dot(normal, light));
    float n_v = abs(dot(normal, view)) + 1e-5;
    float alpha = max(square(rough), 0.002);
    float amount = distribution(saturate(dot(normal, halfway)), alpha) * visibility(n_l, n_v, alpha);
    return fresnel(head_on, dot(view, halfway)) * amount * n_l;
}

float3 reflected(Surface surface, float3 light) {
    float3 sum = surface.diffuse / PI * saturate(dot(surface.normal, light));
    sum += highlight(surface.normal, surface.view, light, surface.specular, surface.roughness);
#ifdef CLEARCOAT
    float3 loss = clearcoat * fresnel(0.04, dot(surface.smooth_normal, surface.view));
    float3 coat = highlight(surface.smooth_normal, surface.view, light, 0.04, clearcoat_roughness);
    sum = sum * (1.0 - loss) + coat * clearcoat;
#endif
    return sum;
}

float sun_shadow(Surface surface) {
    float distance_away = length(surface.position - camera_position);
    int cascade = (int)dot(step(cascade_ends, distance_away), 1.0);
    if (cascade >= CASCADES)
        return 1.0;
    float3 lifted = surface.position + surface.smooth_normal * shadow_bias.y * (cascade + 1);
    float4 projected = mul(shadow_matrices[cascade], float4(lifted, 1.0));
    float3 place = projected.xyz / projected.w;
    place.xy = place.xy * float2(0.5, -0.5) + 0.5;
    float lit = 0.0;
    [unroll] for (int y = -1; y <= 1; y++) {
        [unroll] for (int x = -1; x <= 1; x++) {
            float3 tap = float3(place.xy + float2(x, y) * shadow_texel, cascade);
            lit += shadow_map.SampleCmpLevelZero(shadow_sampler, tap, place.z - shadow_bias.x);
        }
    }
    return lit / 9.0;
}

void arrive(Light light, float3 position, out float3 direction, out float3 color) {
    float3 offset = light.position - position;
    float squared = max(dot(offset, offset), 1e-4);
    direction = offset * rsqrt(squared);
    float window = square(saturate(1.0 - square(squared / square(light.range))));
    float cone = square(saturate(dot(light.direction, -direction) * light.spot_scale + light.spot_offset));
    color = light.color * window * cone / squared;
}

float3 direct_light(Surface surface) {
    float3 sum = reflected(surface, -sun_direction) * sun_color;
#ifdef SHADOWS
    sum *= sun_shadow(surface);
#endif
    [loop] for (int i = 0; i < min(light_count, MAX_LIGHTS); i++) {
        float3 direction, color;
        arrive(lights[i], surface.position, direction, color);
        sum += reflected(surface, direction) * color;
    }
    return sum;
}

float3 sky_irradiance(float3 n) {
    float3 sum = irradiance[0].rgb;
    sum += irradiance[1].rgb * n.y + irradiance[2].rgb * n.z + irradiance[3].rgb * n.x;
    sum += irradiance[4].rgb * n.x * n.y + irradiance[5].rgb * n.y * n.z;
    sum += irradiance[6].rgb * (3.0 * square(n.z) - 1.0) + irradiance[7].rgb * n.x * n.z;
    sum += irradiance[8].rgb * (square(n.x) - square(n.y));
    return max(sum, 0.0);
}

float3 sky_reflection(float3 normal, float3 view, float3 head_on, float rough) {
    float3 mirrored = reflect(-view, normal);
    float3 sky = reflection_map.SampleLevel(reflection_sampler, mirrored, rough * reflection_levels).rgb;
    float grazing = pow(saturate(1.0 - dot(normal, view)), 5.0);
    return sky * (head_on + (max(1.0 - rough, head_on) - head_on) * grazing);
}

float3 sky_light(Surface surface) {
    float3 sum = surface.diffuse * sky_irradiance(surface.normal);
#ifdef REFLECTIONS
    sum += sky_reflection(surface.normal, surface.view, surface.specular, surface.roughness);
#ifdef CLEARCOAT
    sum += clearcoat * sky_reflection(surface.smooth_normal, surface.view, 0.04, clearcoat_roughness);
#endif
#endif
    return sum * surface.occlusion;
}

void add_fog(inout float3 color, float3 position) {
    float3 ray = position - camera_position;
    float climb = ray.y * fog_falloff;
    float thinning = abs(climb) > 1e-3 ? (1.0 - exp(-climb)) / climb : 1.0;
    float density = fog_density * exp((fog_height - camera_position.y) * fog_falloff);
    float glow = pow(saturate(dot(normalize(ray), -sun_direction)), 8.0);
    color = lerp(fog_color + sun_color * glow, color, exp(-density * thinning * length(ray)));
}

float3 tone_map(float3 color) {
    color *= exposure;
    float brightest = max(color.r, max(color.g, color.b));
    float3 faded = lerp(color, brightest, saturate(brightest * 0.125));
    return faded * (1.0 + faded / 16.0) / (1.0 + faded);
}
