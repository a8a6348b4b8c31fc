/* mesh_costs.c: plans and fills whole frames with the effect "lit" of spec/fixtures/engine/.
 *
 *   mesh_costs MESHES BUNDLE
 *
 * prints the seconds that one mesh costs in a frame of that many, and in a frame of 1,000. Every
 * mesh selects from 32 lights, takes a new ticket, and fills the uniforms of all its draws. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "luafx_tickets.h"

enum { LIGHTS = 32, SMALLEST_FRAME = 1000, ROUNDS = 5, WORLD_SIZE = 100 };

typedef struct mesh {
    float matrix[16], tint[4];
    lfx_variable storage[2];
    lfx_context variables;
    lfx_sphere bounds;
    lfx_ticket ticket;
} mesh;

static unsigned char file_bytes[1 << 20], scratch[1 << 12];
static lfx_light lights[LIGHTS];
static lfx_request material;
static size_t uploaded;

static void require(bool holds, const char *problem) {
    if (!holds) {
        (void)fprintf(stderr, "mesh_costs: %s\n", problem);
        exit(1);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static float random_place(void) {
    static uint32_t state = 1;
    state = state * 1664525U + 1013904223U;
    return (float)(state >> 16) / 65536 * WORLD_SIZE;
}

static bool upload(void *user, const lfx_program *program, lfx_stage stage,
                   const lfx_resource *block, const void *bytes) {
    (void)user, (void)program, (void)stage, (void)bytes;
    uploaded += block->field.size;
    return true;
}

static void draw_mesh(mesh *m, lfx_binder *binder) {
    static const char *const capabilities[] = {"many lights", NULL};
    const lfx_device device = {capabilities, NULL, NULL};
    const lfx_stack stack = {{[LFX_MESH_OBJECT] = &m->variables}};
    const lfx_light *chosen[LIGHTS];
    lfx_choice choice;
    lfx_choose(&material, NULL, &choice);
    lfx_selection selection =
        lfx_select_lights(&choice, &m->bounds, lights, LIGHTS, chosen, LIGHTS);
    require(lfx_take_ticket(&device, &selection, &stack, &m->ticket) == LFX_OK, "no ticket");
    for (uint32_t i = 0; i < m->ticket.draw_count; i++) {
        lfx_draw draw;
        lfx_ticket_draw(&m->ticket, i, &selection, &stack, &draw);
        require(lfx_fill(binder, &draw.program, &draw.scope, NULL), binder->error.message);
    }
}

/* Draws `total` meshes, in frames of `count`. */
static double cost_of_a_mesh(mesh *meshes, size_t count, size_t total) {
    lfx_binder binder = {{.upload_block = upload}, scratch, sizeof scratch, {""}};
    double started = now();
    for (size_t i = 0; i < total; i++)
        draw_mesh(&meshes[i % count], &binder);
    return (now() - started) / (double)total;
}

int main(int argc, char **argv) {
    require(argc == 3, "usage: mesh_costs MESHES BUNDLE");
    size_t count = strtoul(argv[1], NULL, 10);
    FILE *file = fopen(argv[2], "rb");
    mesh *meshes = calloc(count, sizeof *meshes);
    require(file && meshes && count >= SMALLEST_FRAME, "cannot start");
    static lfx_bundle bundle;
    lfx_effect effect;
    lfx_bundle_open(&bundle, file_bytes, fread(file_bytes, 1, sizeof file_bytes, file));
    require(fclose(file) == 0 && lfx_effect_find(&bundle, "lit", &effect) == LFX_OK, "no effect");
    lfx_request_init(&material, &effect);

    static lfx_variable light_storage[LIGHTS];
    for (int i = 0; i < LIGHTS; i++) {
        lights[i] = (lfx_light){{&light_storage[i], 1, 0}, {random_place()}, 35, 1};
        lights[i].position[2] = random_place();
        lfx_put_numbers(&lights[i].variables, "light color", lights[i].position, 3);
    }
    for (mesh *m = meshes; m < meshes + count; m++) {
        m->bounds = (lfx_sphere){{random_place()}, 1};
        m->bounds.center[2] = random_place();
        m->variables = (lfx_context){m->storage, 2, 0};
        lfx_put_numbers(&m->variables, "object to world", m->matrix, 16);
        lfx_put_numbers(&m->variables, "tint", m->tint, 4);
    }

    double least[2] = {1, 1};
    for (int round = 0; round < 2 * ROUNDS; round++) {
        double cost = cost_of_a_mesh(meshes, round % 2 ? SMALLEST_FRAME : count, count);
        least[round % 2] = cost < least[round % 2] ? cost : least[round % 2];
    }
    free(meshes);
    require(uploaded > 0, "nothing was uploaded");
    return printf("%g %g\n", least[0], least[1]) < 0;
}
