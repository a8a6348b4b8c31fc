// The game's lights, and a photographer's studio to mirror. The world's up is +Y.
#pragma once

cbuffer Lights : register(b2) {
    float4 LightPositions[LIGHT_COUNT]; // w = 1: a lamp at xyz. w = 0: xyz points towards a sun.
    float3 LightColors[LIGHT_COUNT];    // unused ones are black
    float BasePass;                     // 0 in the extra draws that add more lights
};

struct Layer {
    float3 color;
    float3 normal;
    float roughness;
};

// A dark floor, a pale wall and a long lamp overhead. `blur` runs from 0 to 1.
float3 studio(float3 direction, float blur) {
    float wall = smoothstep(-blur, blur, direction.y) * lerp(1.1, 0.35, saturate(direction.y));
    float2 from_lamp = abs(direction.xy - float2(0.1, 0.86)) - float2(0.42, 0.07);
    float lamp = 1 - smoothstep(-blur, blur, max(from_lamp.x, from_lamp.y));
    return BasePass * (0.05 + wall * float3(0.9, 0.95, 1) + lamp * 0.3 / (0.02 + blur));
}

// What arrives of a light, times the cosine with the normal.
float3 arriving(float4 position, float3 color, float3 at, float3 normal, out float3 to_light) {
    float3 offset = position.xyz - at * position.w;
    float squared = max(dot(offset, offset), 0.0001);
    to_light = offset * rsqrt(squared);
    return color * saturate(dot(normal, to_light)) / (1 + squared * position.w);
}

float3 diffused(float3 normal, float3 at) {
    float3 sum = 0.6 * studio(normal, 1);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        float3 to_light;
        sum += arriving(LightPositions[i], LightColors[i], at, normal, to_light) / PI;
    }
    return sum;
}

float3 reflected(Layer layer, float3 at, float3 to_eye) {
    float blur = layer.roughness * layer.roughness;
    float3 sum = studio(reflect(-to_eye, layer.normal), blur) * (1 - layer.roughness);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        float3 to_light;
        float3 light = arriving(LightPositions[i], LightColors[i], at, layer.normal, to_light);
        float facing = dot(layer.normal, normalize(to_light + to_eye));
        float lobe = blur / (facing * facing * (blur * blur - 1) + 1); // GGX
        sum += light * lobe * lobe / (4 * PI);
    }
    return layer.color * sum;
}

// Rolls the highlights off, and encodes for the screen.
float3 to_screen(float3 light) {
    return pow(1 - exp(-1.3 * max(light, 0)), 1 / 2.2);
}
