in vec2 screen_uv;
out vec4 result;

uniform sampler2D scene, scene_depth, glow;
uniform sampler3D grading_table;
uniform vec2 texel, near_far;
uniform vec3 fog_color, eye;
uniform mat4 clip_to_world;
uniform float time, exposure, barrel, fringe, sharpness, glow_strength;
uniform float fog_density, fog_falloff, vignette, grain;

float luminance(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

float noise(vec2 p) {
    vec3 q = fract(p.xyx * vec3(0.1131, 0.1173, 0.0979));
    q += dot(q, q.yzx + 19.7);
    return fract((q.x + q.y) * q.z);
}

void main() {
    vec2 uv = screen_uv;
    vec2 from_centre = uv - 0.5;
    float radius_squared = dot(from_centre, from_centre);
#ifdef BARREL
    float stretch = 1.0 + barrel * radius_squared * (1.0 + 0.5 * radius_squared);
    uv = 0.5 + from_centre * stretch / (1.0 + 0.25 * barrel);
    if (any(lessThan(uv, vec2(0.0))) || any(greaterThan(uv, vec2(1.0)))) {
        result = vec4(0.0, 0.0, 0.0, 1.0);
        return;
    }
#endif

    vec3 color = texture(scene, uv).rgb;
#ifdef FRINGES
    vec3 sum = vec3(0.0), weights = vec3(0.0);
    for (int i = 0; i < 7; i++) {
        float t = float(i) / 6.0;
        vec3 weight = max(1.0 - abs(vec3(0.0, 0.5, 1.0) - t) * 2.0, 0.0);
        sum += weight * texture(scene, uv + from_centre * (t - 0.5) * fringe * radius_squared).rgb;
        weights += weight;
    }
    color = sum / weights;
#endif

#ifdef SHARPEN
    vec3 north = texture(scene, uv + vec2(0.0, texel.y)).rgb;
    vec3 south = texture(scene, uv - vec2(0.0, texel.y)).rgb;
    vec3 east = texture(scene, uv + vec2(texel.x, 0.0)).rgb;
    vec3 west = texture(scene, uv - vec2(texel.x, 0.0)).rgb;
    vec3 darkest = min(color, min(min(north, south), min(east, west)));
    vec3 brightest = max(color, max(max(north, south), max(east, west)));
    vec3 edge = 4.0 * color - north - south - east - west;
    color = clamp(color + edge * sharpness, darkest, brightest);
#endif

#ifdef FOG
    vec4 world = clip_to_world * vec4(uv * 2.0 - 1.0, texture(scene_depth, uv).x * 2.0 - 1.0, 1.0);
    vec3 ray = world.xyz / world.w - eye;
    float rise = fog_falloff * ray.y;
    float thinning = abs(rise) > 0.001 ? (1.0 - exp(-rise)) / rise : 1.0;
    float thickness = fog_density * exp(-fog_falloff * eye.y) * thinning;
    color = mix(fog_color, color, exp(-thickness * clamp(length(ray), near_far.x, near_far.y)));
#endif

#ifdef BLOOM
    vec3 halo = vec3(0.0);
    for (int level = 0; level < 5; level++) {
        vec2 reach = texel * exp2(float(level));
        halo += textureLod(glow, uv + reach, float(level)).rgb;
        halo += textureLod(glow, uv - reach, float(level)).rgb;
        halo += textureLod(glow, uv + vec2(reach.x, -reach.y), float(level)).rgb;
        halo += textureLod(glow, uv - vec2(reach.x, -reach.y), float(level)).rgb;
    }
    color += halo * glow_strength / 20.0;
#endif

    color *= exposure;
#ifdef VIGNETTE
    float falloff = 1.0 / (1.0 + vignette * radius_squared * 4.0);
    color *= falloff * falloff;
#endif

#ifdef FILMIC
    float peak = max(color.r, max(color.g, color.b));
    float mapped = peak * (1.0 + peak / 16.0) / (1.0 + peak);
    color = mix(color / max(peak, 0.0001), vec3(1.0), smoothstep(0.7, 1.0, mapped)) * mapped;
#else
    color /= 1.0 + luminance(color);
#endif

    color = clamp(color, 0.0, 1.0);
    color = mix(color * 12.92, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color));
#ifdef GRADING
    float cells = float(textureSize(grading_table, 0).x);
    color = texture(grading_table, (color * (cells - 1.0) + 0.5) / cells).rgb;
#endif

#ifdef GRAIN
    float speck = noise(gl_FragCoord.xy + fract(time) * 913.0) - 0.5;
    color += speck * grain * (1.0 - sqrt(luminance(color)));
#endif
    result = vec4(color + (noise(gl_FragCoord.xy) - 0.5) / 255.0, 1.0);
}
