// How a surface reflects light: Lambert's diffuse term, and GGX highlights. A light of colour 1
// makes a white, matt surface that faces it 1.
#pragma once

// Everything is a mirror at a grazing angle. `head_on` is the reflectance from straight above.
vec3 fresnel(vec3 head_on, float cosine) {
    return mix(head_on, vec3(1.0), pow(clamp(1.0 - cosine, 0.0001, 1.0), 5.0));
}

vec3 highlight(vec3 normal, vec3 view, vec3 light, vec3 head_on, float roughness) {
    vec3 halfway = normalize(view + light);
    float n_h = max(dot(normal, halfway), 0.0);
    float n_l = max(dot(normal, light), 0.0);
    float n_v = max(dot(normal, view), 0.001);
    float slope = max(roughness * roughness, 0.01);

    float spread = slope / (n_h * n_h * (slope * slope - 1.0) + 1.0);
    float facing = spread * spread; // how many microscopic facets mirror the light to the eye
    float visible = 0.5 / mix(2.0 * n_l * n_v, n_l + n_v, slope); // and are not hidden by others
    return fresnel(head_on, dot(view, halfway)) * (facing * visible * n_l);
}
