// The simple technique's lighting, which is worked out once for each vertex.
#pragma once
#include "common/camera.glsl"
#include "common/lights.glsl"
#include "common/sky.glsl"

uniform float u_shininess = 40.0;

// `diffuse` is tinted by the surface's colour, and `gloss` is not.
void simple_light(vec3 world, vec3 normal, vec3 ambient, out vec3 diffuse, out vec3 gloss) {
    vec3 view = normalize(u_camera_position - world);
    float grazing = pow(clamp(1.0 - dot(normal, view), 0.0001, 1.0), 5.0);
    diffuse = u_base_pass * ambient;
    gloss = u_base_pass * (0.04 + 0.5 * grazing) * sky(reflect(-view, normal), 0.2);
#ifdef LIGHTING
    for (int i = 0; i < LIGHT_COUNT; i++) {
        Light light = light_at(world, u_light_position[i], u_light_color[i]);
        vec3 arriving = light.color * max(dot(normal, light.direction), 0.0);
        float mirrored = max(dot(normal, normalize(view + light.direction)), 0.0001);
        diffuse += arriving;
        gloss += arriving * (0.008 * u_shininess * pow(mirrored, u_shininess));
    }
#endif
}
