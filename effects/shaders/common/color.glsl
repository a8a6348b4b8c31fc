// Light is added up in linear values. Textures and screens hold gamma-encoded ones.
#pragma once

vec3 to_linear(vec3 encoded) {
    return pow(encoded, vec3(2.2));
}

vec3 to_screen(vec3 light) {
    return pow(max(light, 0.0), vec3(1.0 / 2.2));
}

// A film-like curve: deep shadows, and highlights that roll off towards 1 and never clip.
vec3 tone_map(vec3 light) {
    vec3 contrasted = pow(max(light, 0.0), vec3(1.25));
    return contrasted / (contrasted + 0.8);
}

float luminance(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}
