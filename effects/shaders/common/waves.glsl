// Waves that fill space, so that they suit a mesh of any shape.
#pragma once
#include "common/camera.glsl"

uniform float u_wave_length = 0.8; // of the longest
uniform float u_wave_height = 0.04;

// The sum of `count` waves, each shorter than the last: the slope in xyz, the height (0 to 1) in w.
vec4 waves(vec3 point, const int count) {
    vec4 sum = vec4(0.0);
    float frequency = 2.0 * PI / u_wave_length;
    float weight = 0.24;
    for (int i = 0; i < WAVE_COUNT; i++) {
        if (i >= count) break;
        float turn = 2.4 * float(i);
        vec3 heading = normalize(vec3(cos(turn), sin(1.7 * turn + 1.0), sin(turn)));
        float phase = frequency * dot(heading, point) + 0.6 * sqrt(frequency) * u_time + turn;
        float crest = weight * exp(sin(phase) - 1.0); // sharp tops and wide troughs
        sum += vec4(heading * (frequency * cos(phase)), 1.0) * crest;
        point -= heading * (0.3 * crest * cos(phase)); // each wave drags the next along
        frequency *= 1.27;
        weight *= 0.8;
    }
    return sum;
}
