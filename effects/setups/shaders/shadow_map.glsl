// A shadow map holds distances from its light, as parts of the light's range. They are packed into
// red and green, since ES 2 need not have depth textures. Sample it without filtering.
#pragma once

vec4 pack_distance(float part) {
    float steps = 255.0 * min(part, 1.0);
    return vec4(floor(steps) / 255.0, fract(steps), 0.0, 1.0);
}

float unpack_distance(vec4 texel) {
    return texel.r + texel.g / 255.0;
}
