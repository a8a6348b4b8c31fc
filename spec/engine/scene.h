/* scene.h: what the tests of the layers for engines share. spec/core/runtime/engine_spec.lua builds
 * spec/fixtures/engine/, then compiles these and runs them in the output folder. */
#pragma once
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "luafx_conformance.h"
#include "luafx_loading.h"
#include "luafx_renderer.h"
#include "luafx_scenes.h"

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof *(array)))

enum { MOST_LIGHTS = 24, BLOCK_SIZE = 1024 };

typedef struct file {
    lfx_bundle bundle;
    unsigned char *bytes;
    size_t size;
} file;

/* `rebuilt` is vulkan after one shader was edited, and `gained` has only "kinds", with one key
 * more. */
extern file vulkan, gles2, rebuilt, gained;

/* A backend that keeps what it was last given. */
typedef struct recorder {
    lfx_binder binder;
    unsigned char scratch[BLOCK_SIZE], bytes[LFX_STAGE_COUNT][BLOCK_SIZE];
    lfx_resource blocks[LFX_STAGE_COUNT];
    unsigned uploads, texture_count;
    void *textures[MOST_LIGHTS];
} recorder;

void start_recorder(recorder *r);
/* The first float of a member of the fragment stage's last block. */
float recorded(const recorder *r, const char *member);
float float_at(const unsigned char *bytes, size_t offset);

/* One mesh with its lights. Light i has the colour (i + 1, 0, 0), and its own address for a shadow
 * map. */
typedef struct scene {
    lfx_request material;
    lfx_variable storage[LFX_LEVEL_COUNT][4], light_storage[MOST_LIGHTS][3];
    lfx_context contexts[LFX_LEVEL_COUNT];
    lfx_stack stack;
    float colors[MOST_LIGHTS][3];
    lfx_light lights[MOST_LIGHTS];
    const lfx_light *chosen[MOST_LIGHTS];
    lfx_device device;
    lfx_selection selection;
    lfx_ticket ticket;
} scene;

void start_scene(scene *s, const lfx_bundle *bundle, const char *effect);
/* The three steps. `layer` names one of the set-up "scene", or is NULL. */
lfx_result plan(scene *s, const char *layer, uint32_t lights);
lfx_draw draw_at(const scene *s, uint32_t index);
/* `key` may be NULL. */
lfx_program program_of(const file *f, const char *effect, const char *key, const char *value);

int test_blocks(void), test_variables(void), test_tickets(void), test_targets(void),
    test_loading(void), test_changes(void), test_keys(void), test_programs(void),
    test_renderer(void), test_threads(void);
