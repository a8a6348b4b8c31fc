// A sky made of three colours, so that there is something to reflect without a cube map.
#pragma once

uniform vec3 u_sky_zenith = vec3(0.10, 0.22, 0.52);
uniform vec3 u_sky_horizon = vec3(0.80, 0.72, 0.66);
uniform vec3 u_sky_ground = vec3(0.07, 0.055, 0.045);

// The light that comes from a direction. `blur` runs from 0, a mirror, to 1, a matt surface.
vec3 sky(vec3 direction, float blur) {
    float width = 0.02 + blur;
    float height = max(direction.y, 0.0);
    vec3 above = mix(u_sky_zenith, u_sky_horizon, mix(exp(-3.5 * height), 0.35, blur));
    return mix(u_sky_ground, above, smoothstep(-width, width, direction.y));
}
