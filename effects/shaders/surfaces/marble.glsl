// Stone with veins of metal. The pattern fills space, so it needs no texture and has no seams.

uniform vec3 u_stone_dark = vec3(0.004, 0.035, 0.030);
uniform vec3 u_stone_light = vec3(0.06, 0.30, 0.20);
uniform vec3 u_vein_color = vec3(1.0, 0.58, 0.14);
uniform float u_pattern_scale = 1.6;

// Stirs space with ever finer waves.
vec3 stir(vec3 point) {
    float frequency = 1.3;
    for (int i = 0; i < 6; i++) {
        point += 0.62 * sin(frequency * point.yzx + float(i) * vec3(1.7, 4.1, 2.9)) / frequency;
        frequency *= 1.9;
    }
    return point;
}

Material surface(vec3 mesh_position, vec2 texcoord) {
    vec3 point = stir(mesh_position * u_pattern_scale);
    float layer = dot(point, vec3(1.1, 1.7, 0.6));
    float cloud = 0.5 + 0.5 * sin(4.0 * layer + 2.0 * sin(3.0 * point.z));
    float vein = 1.0 - smoothstep(0.04, 0.12, abs(sin(1.3 * layer)));

    vec3 stone = mix(u_stone_dark, u_stone_light, cloud * cloud * cloud);
    return Material(mix(stone, u_vein_color, vein), 1.0, 0.35, 0.7 * vein, 1.0, vec3(0.0));
}
