#include "scene.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double pi = 3.14159265358979323846;

static void make_sphere(scene *s) {
    uint16_t *index = s->indices;
    for (int row = 0, at = 0; row <= RINGS; row++) {
        for (int column = 0; column <= 2 * RINGS; column++, at++) {
            double u = column / (2.0 * RINGS), v = row / (double)RINGS;
            double turn = 2 * pi * (u - 0.5), tilt = pi * (v - 0.5);
            float x = (float)(cos(tilt) * sin(turn)), y = (float)sin(tilt);
            float z = (float)(cos(tilt) * cos(turn));
            s->vertices[at] = (vertex){{x, y, z}, {x, y, z}, {(float)(2 * u), (float)v}};
            int above = at + 2 * RINGS + 1;
            const int corners[] = {at, at + 1, above + 1, at, above + 1, above};
            for (int i = 0; i < 6 && row < RINGS && column < 2 * RINGS; i++)
                *index++ = (uint16_t)corners[i];
        }
    }
}

/* It looks down at the origin. Depth runs from 0 to w, which every API accepts. */
static void make_camera(scene *s) {
    const double height = 1.1, back = 4.3, near = 0.1, far = 100;
    double distance = hypot(height, back), sine = height / distance, cosine = back / distance;
    double zoom = 1 / tan(16 * pi / 180), depth = far / (near - far);
    const double columns[4][4] = {{zoom, 0, 0, 0},
                                  {0, zoom * cosine, depth * sine, -sine},
                                  {0, -zoom * sine, depth * cosine, -cosine},
                                  {0, 0, depth * (near - distance), distance}};
    for (int i = 0; i < 16; i++) {
        s->world_to_clip[i] = (float)columns[i / 4][i % 4];
        s->object_to_world[i] = i % 5 == 0 ? 1 : 0;
    }
    s->eye[1] = (float)height;
    s->eye[2] = (float)back;
}

static void make_lamps(scene *s) {
    static const float towards[][3] = {
        {-0.5f, 0.7f, 0.6f}, {0.9f, 0.1f, 0.4f}, {0.4f, 0.5f, -0.8f}};
    static const float colors[][3] = {
        {2.2f, 2.112f, 1.98f}, {0.275f, 0.35f, 0.5f}, {1.2f, 0.96f, 0.72f}};
    for (int i = 0; i < LAMP_COUNT; i++)
        for (int axis = 0; axis < 3; axis++)
            s->lamp_positions[i][axis] =
                towards[i][axis] / hypotf(towards[i][0], hypotf(towards[i][1], towards[i][2]));
    memcpy(s->lamp_colors, colors, sizeof colors);
}

const scene *make_scene(void) {
    static scene s = {.background = {0.16f, 0.16f, 0.18f, 1},
                      .values = {{"object to world", s.object_to_world, 16},
                                 {"world to clip", s.world_to_clip, 16},
                                 {"u_camera_position", s.eye, 3},
                                 {"light position", s.lamp_positions[0], 4 * LAMP_COUNT},
                                 {"light color", s.lamp_colors[0], 3 * LAMP_COUNT}}};
    make_sphere(&s);
    make_camera(&s);
    make_lamps(&s);
    return &s;
}

void fail(void *user, const char *message) {
    (void)user;
    (void)fprintf(stderr, "error: %s\n", message);
    _Exit(1);
}

file read_file(const char *path) {
    FILE *in = path ? fopen(path, "rb") : NULL;
    long size = in && fseek(in, 0, SEEK_END) == 0 ? ftell(in) : -1;
    file whole = {size > 0 ? malloc((size_t)size) : NULL, (size_t)size};
    if (!whole.bytes || fseek(in, 0, SEEK_SET) != 0 ||
        fread(whole.bytes, 1, whole.size, in) != whole.size || fclose(in) != 0)
        fail(NULL, "cannot read the bundle; the arguments are BUNDLE [REBUILT_BUNDLE]");
    return whole;
}

void save_frame(int frame, const unsigned char *texels) {
    char path[32];
    (void)snprintf(path, sizeof path, "frame%d.ppm", frame);
    FILE *out = fopen(path, "wb");
    bool is_written = out && fprintf(out, "P6\n%d %d\n255\n", SIZE, SIZE) > 0;
    for (size_t i = 0; is_written && i < (size_t)SIZE * SIZE; i++) {
        size_t row = SIZE - 1 - i / SIZE;
        is_written = fwrite(texels + 4 * (row * SIZE + i % SIZE), 3, 1, out) == 1;
    }
    if (!is_written || fclose(out) != 0)
        fail(NULL, "cannot write the picture");
}
