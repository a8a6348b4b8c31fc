/* pipeline_costs.c: finds cached pipelines of the effect "lit" from compact keys.
 *
 *   pipeline_costs BUNDLE
 *
 * prints the seconds that one lfx_pipeline_of takes, and one probe of a plain hash table with as
 * many entries: open addressing, 64-bit keys and a multiplicative hash. Both meet the materials in
 * the same random order. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "luafx_renderer.h"

enum { MATERIALS = 1024, SLOT_BITS = 12, ORDER = 1 << 16, PASSES = 50, ROUNDS = 15 };

typedef struct material {
    lfx_keys keys;
    uint64_t id;
} material;

static unsigned char file_bytes[1 << 24], memory[4 << 20];
static lfx_renderer renderer;
static material materials[MATERIALS];
static uint16_t order[ORDER];
static lfx_cache_slot plain[1 << SLOT_BITS];

static void require(bool holds, const char *problem) {
    if (!holds) {
        (void)fprintf(stderr, "pipeline_costs: %s\n", problem);
        exit(1);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static uint64_t random_bits(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return state ^ state >> 32;
}

static size_t object_size(const lfx_program *program) {
    return sizeof program->hash;
}

static bool create(lfx_renderer *owner, const lfx_program *program, void *object) {
    *(uint64_t *)object = program->hash;
    return owner;
}

static lfx_cache_slot *plain_slot(uint64_t key) {
    for (size_t at = key * 0x9E3779B97F4A7C15U >> (64 - SLOT_BITS);; at++) {
        lfx_cache_slot *slot = &plain[at % (1 << SLOT_BITS)];
        if (!slot->value || slot->key == key)
            return slot;
    }
}

static void make_materials(void) {
    static lfx_request request;
    lfx_effect effect;
    lfx_program program;
    require(lfx_effect_find(&renderer.bundle, "lit", &effect) == LFX_OK, "no effect");
    for (material *m = materials; m < materials + MATERIALS; m++) {
        do {
            lfx_request_init(&request, &effect);
            for (uint32_t key = 0; key < effect.key_count; key++)
                lfx_set_flag_at(&request, key, random_bits() & 1);
        } while (lfx_program_find(&request, &program) != LFX_OK);
        require(lfx_pack_keys(&request, &m->keys) == LFX_OK, "the keys do not fit");
        require(lfx_pipeline_of(&renderer, &m->keys), renderer.error.message);
        m->id = random_bits();
        *plain_slot(m->id) = (lfx_cache_slot){m->id, m};
    }
    for (int i = 0; i < ORDER; i++)
        order[i] = (uint16_t)(random_bits() % MATERIALS);
}

static double cost(bool is_plain) {
    static volatile uintptr_t kept;
    double started = now();
    for (int pass = 0; pass < PASSES; pass++) {
        uintptr_t sum = kept;
        for (int i = 0; is_plain && i < ORDER; i++)
            sum += (uintptr_t)plain_slot(materials[order[i]].id)->value;
        for (int i = 0; !is_plain && i < ORDER; i++)
            sum += (uintptr_t)lfx_pipeline_of(&renderer, &materials[order[i]].keys);
        kept = sum;
    }
    return (now() - started) / PASSES / ORDER;
}

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    require(file, "usage: pipeline_costs BUNDLE");
    size_t size = fread(file_bytes, 1, sizeof file_bytes, file);
    const lfx_renderer_desc desc = {.memory = memory, .memory_size = sizeof memory};
    const lfx_driver driver = {" spirv ", true, object_size, .create = create};
    require(fclose(file) == 0 && lfx_open_renderer(&renderer, &desc, &driver) &&
                lfx_load(&renderer, file_bytes, size),
            renderer.error.message);
    make_materials();
    double least[2] = {1, 1};
    for (int round = 0; round < 2 * ROUNDS; round++) {
        double own = cost(round % 2);
        least[round % 2] = own < least[round % 2] ? own : least[round % 2];
    }
    return printf("%g %g\n", least[0], least[1]) < 0;
}
