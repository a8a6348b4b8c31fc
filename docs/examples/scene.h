/* scene.h: what any game has already: a mesh, a camera, lights and files. It uses nothing of luafx.
 * The scene is that of `luafx preview`. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SIZE = 256, RINGS = 48, LAMP_COUNT = 3, VALUE_COUNT = 5, FRAME_COUNT = 3 };
enum { VERTEX_COUNT = (2 * RINGS + 1) * (RINGS + 1), INDEX_COUNT = 2 * RINGS * RINGS * 6 };

typedef struct vertex {
    float position[3], normal[3], texcoord[2];
} vertex;

typedef struct setting {
    const char *name;
    const float *numbers;
    uint32_t count;
} setting;

typedef struct scene {
    vertex vertices[VERTEX_COUNT];
    uint16_t indices[INDEX_COUNT];
    float object_to_world[16], world_to_clip[16], eye[3], background[4];
    float lamp_positions[LAMP_COUNT][4], lamp_colors[LAMP_COUNT][3];
    setting values[VALUE_COUNT]; /* the above, by the names that the shaders know */
} scene;

const scene *make_scene(void);

typedef struct file {
    void *bytes;
    size_t size;
} file;

/* These end the program if they fail. */
file read_file(const char *path);
/* Writes frameN.ppm from RGBA texels, whose first row is the bottom one. */
void save_frame(int frame, const unsigned char *texels);
void fail(void *user, const char *message);
