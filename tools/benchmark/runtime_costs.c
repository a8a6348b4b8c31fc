/* runtime_costs.c: measures the runtime on a bundle's first effect, beside what engines do without
 * it.
 *
 *   runtime_costs (size | lookup | copy) BUNDLE
 *
 * prints luafx's figure and the peer's: bytes, or seconds for one operation. */
#include <lz4hc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "luafx.h"

enum { REQUESTS = 4096, BUCKETS = 4 * REQUESTS, ROUNDS = 31, MAX_DEFINES_SIZE = 1 << 14 };

typedef struct blob {
    lfx_variant variant;
    char *block; /* as "lz4 -9" packs it, without the frame */
    int size;
} blob;

typedef struct bucket {
    char *defines;
    uint32_t vertex, fragment;
} bucket;

static lfx_bundle bundle;
static lfx_effect effect;
static blob *blobs;
static uint32_t blob_count;
static char *code;
static lfx_key keys[LFX_MAX_KEYS];
static uint16_t *requests;        /* each request's position for each key */
static const char **define_texts; /* the same, as macro text; NULL is undefined */
static bucket buckets[BUCKETS];

static void require(bool holds, const char *problem) {
    if (!holds) {
        fprintf(stderr, "runtime_costs: %s\n", problem);
        exit(1);
    }
}

static void *allocate(size_t size) {
    void *memory = calloc(size + 1, 1);
    require(memory, "out of memory");
    return memory;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The two take turns, so that a busy machine slows both. Each returns a sum of its answers. */
static void race(size_t (*ours)(void), size_t (*peer)(void), uint32_t operations) {
    double times[2][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double start = now();
        size_t our_sum = ours();
        double middle = now();
        require(peer() == our_sum, "the peer gives other answers");
        times[0][round] = middle - start;
        times[1][round] = now() - middle;
    }
    qsort(times[0], ROUNDS, sizeof(double), by_value);
    qsort(times[1], ROUNDS, sizeof(double), by_value);
    printf("%g %g\n", times[0][ROUNDS / 2] / operations, times[1][ROUNDS / 2] / operations);
}

/* Packs each distinct variant whole. Returns the bytes that they take. */
static size_t pack_blobs(void) {
    size_t total = 0, largest = 0;
    lfx_variant variant;
    for (uint32_t i = 0; lfx_variant_at(&bundle, i, &variant); i++)
        largest = variant.size > largest ? variant.size : largest;
    code = allocate(largest);
    blobs = allocate(lfx_variant_count(&bundle) * sizeof *blobs);
    for (uint32_t i = 0; lfx_variant_at(&bundle, i, &variant); i++) {
        bool seen = false;
        for (uint32_t earlier = 0; earlier < blob_count; earlier++)
            seen = seen || blobs[earlier].variant.hash == variant.hash;
        if (seen)
            continue;
        int bound = LZ4_compressBound((int)variant.size);
        char *block = allocate(bound);
        require(lfx_variant_code(&variant, code, variant.size) == LFX_OK, "cannot copy out code");
        int size = LZ4_compress_HC(code, block, (int)variant.size, bound, 9);
        blobs[blob_count++] = (blob){variant, block, size};
        total += size;
    }
    return total;
}

static size_t copy_out_all(void) {
    size_t sum = 0;
    for (const blob *b = blobs; b < blobs + blob_count; b++)
        if (lfx_variant_code(&b->variant, code, b->variant.size) == LFX_OK)
            sum += b->variant.size + code[b->variant.size / 2];
    return sum;
}

static size_t decompress_all(void) {
    size_t sum = 0;
    for (const blob *b = blobs; b < blobs + blob_count; b++) {
        sum += LZ4_decompress_safe(b->block, code, b->size, (int)b->variant.size);
        sum += code[b->variant.size / 2];
    }
    return sum;
}

/* Like the peer, this starts from nothing and is given every key. */
static bool look_up(uint32_t index, lfx_variant *vertex, lfx_variant *fragment) {
    lfx_request request;
    lfx_request_init(&request, &effect);
    for (uint32_t key = 0; key < effect.key_count; key++)
        lfx_set_value_at(&request, key, requests[index * effect.key_count + key]);
    return lfx_lookup(&request, LFX_VERTEX, vertex) == LFX_OK &&
           lfx_lookup(&request, LFX_FRAGMENT, fragment) == LFX_OK;
}

/* The peer formats only the keys that are defined, and probes once for both stages. */
static bucket *probe(uint32_t index, char *defines) {
    size_t length = 0;
    *defines = 0;
    for (uint32_t key = 0; key < effect.key_count; key++) {
        const char *text = define_texts[index * effect.key_count + key];
        if (text && length < MAX_DEFINES_SIZE)
            length += snprintf(defines + length, MAX_DEFINES_SIZE - length, "%s=%s;",
                               keys[key].name, text);
    }
    require(length < MAX_DEFINES_SIZE, "the defines are too long");
    size_t at = XXH3_64bits(defines, length) % BUCKETS;
    while (buckets[at].defines && strcmp(buckets[at].defines, defines) != 0)
        at = (at + 1) % BUCKETS;
    return &buckets[at];
}

static void draw_request(uint32_t index, uint64_t seed) {
    for (uint32_t key = 0; key < effect.key_count; key++) {
        uint32_t position = XXH3_64bits_withSeed(&key, sizeof key, seed) % keys[key].built_count;
        const char *text = lfx_key_value(&effect, key, position);
        bool is_off = strcmp(text, "false") == 0, is_on = strcmp(text, "true") == 0;
        requests[index * effect.key_count + key] = position;
        define_texts[index * effect.key_count + key] = is_off ? NULL : is_on ? "1" : text;
    }
}

/* Random requests that hit. */
static void draw_requests(void) {
    requests = allocate(sizeof *requests * REQUESTS * effect.key_count);
    define_texts = allocate(sizeof *define_texts * REQUESTS * effect.key_count);
    for (uint32_t key = 0; key < effect.key_count; key++)
        lfx_key_at(&effect, key, &keys[key]);
    for (uint32_t index = 0, seed = 0; index < REQUESTS; seed++) {
        char defines[MAX_DEFINES_SIZE];
        lfx_variant vertex, fragment;
        require(seed < 10000 * REQUESTS, "too few requests hit");
        draw_request(index, seed);
        if (!look_up(index, &vertex, &fragment))
            continue;
        bucket *found = probe(index++, defines);
        if (!found->defines)
            *found = (bucket){strdup(defines), vertex.index, fragment.index};
    }
}

static size_t look_up_all(void) {
    size_t sum = 0;
    lfx_variant vertex, fragment;
    for (uint32_t index = 0; index < REQUESTS; index++)
        if (look_up(index, &vertex, &fragment))
            sum += vertex.index + fragment.index;
    return sum;
}

static size_t probe_all(void) {
    size_t sum = 0;
    char defines[MAX_DEFINES_SIZE];
    for (uint32_t index = 0; index < REQUESTS; index++) {
        const bucket *found = probe(index, defines);
        sum += found->vertex + found->fragment;
    }
    return sum;
}

static size_t open_bundle(const char *path) {
    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, "cannot open the bundle");
    size_t size = ftell(file);
    char *bytes = allocate(size);
    require(fseek(file, 0, SEEK_SET) == 0 && fread(bytes, 1, size, file) == size, "cannot read it");
    fclose(file);
    lfx_result result = lfx_bundle_open(&bundle, bytes, size);
    require(result == LFX_OK, lfx_result_text(result));
    require(lfx_effect_at(&bundle, 0, &effect) == LFX_OK, "the bundle is empty");
    return size;
}

int main(int argc, char **argv) {
    require(argc == 3, "usage: runtime_costs (size | lookup | copy) BUNDLE");
    size_t size = open_bundle(argv[2]);
    if (strcmp(argv[1], "size") == 0) {
        printf("%zu %zu\n", size, pack_blobs());
    } else if (strcmp(argv[1], "copy") == 0) {
        pack_blobs();
        race(copy_out_all, decompress_all, blob_count);
    } else {
        require(strcmp(argv[1], "lookup") == 0, "there is no such measure");
        draw_requests();
        race(look_up_all, probe_all, REQUESTS);
    }
    return 0;
}
