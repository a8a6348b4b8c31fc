layout(local_size_x = TILE, local_size_y = TILE) in;

layout(rgba8) uniform writeonly image2D u_image;
uniform vec2 u_seed = vec2(-0.79, 0.15); // picks the Julia set
uniform float u_zoom = 1.0;

const int STEPS = 96;

// How many steps a point takes to fly off, with a fraction so that colours do not band.
float escape_time(vec2 z, vec2 c) {
    for (int i = 0; i < STEPS; i++) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        if (dot(z, z) > 256.0) return max(float(i) + 4.0 - log2(log2(dot(z, z))), 0.0);
    }
    return float(STEPS);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(u_image);
    if (pixel.x >= size.x || pixel.y >= size.y) return; // the last tiles may hang over the edge

    vec2 point = (2.0 * vec2(pixel) + 1.0 - vec2(size)) / (float(size.y) * u_zoom);
#ifdef JULIA
    float time = escape_time(1.6 * point, u_seed);
#else
    float time = escape_time(vec2(0.0), 1.3 * point - vec2(0.7, 0.0));
#endif

    float heat = min(time / float(STEPS), 1.0);
    vec3 color = mix(vec3(0.02, 0.03, 0.10), vec3(0.10, 0.45, 0.75), smoothstep(0.03, 0.22, heat));
    color = mix(color, vec3(1.0, 0.72, 0.30), smoothstep(0.18, 0.55, heat));
    color = mix(color, vec3(0.16, 0.03, 0.10), smoothstep(0.55, 1.0, heat));
    imageStore(u_image, pixel, vec4(color, 1.0));
}
