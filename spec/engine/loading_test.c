/* loading_test.c: prewarming, swapping, damaged tables, and several threads on one bundle. */
#include "scene.h"

#include <pthread.h>

#include "format.h"

static void the_stages_variants_are_all_the_bundles(void **state) {
    (void)state;
    bool seen[256] = {false};
    lfx_effect effect;
    lfx_variant variant;
    assert_in_range(lfx_variant_count(&vulkan.bundle), 1, COUNT(seen));
    for (uint32_t e = 0; lfx_effect_at(&vulkan.bundle, e, &effect) == LFX_OK; e++)
        for (uint32_t t = 0; t < effect.technique_count; t++)
            for (uint32_t p = 0; p < lfx_pass_count(&effect, t); p++)
                for (lfx_stage stage = LFX_VERTEX; stage <= LFX_STAGE_COUNT; stage++)
                    for (uint32_t i = 0; lfx_stage_variant_at(&effect, t, p, stage, i, &variant);
                         i++)
                        seen[variant.index] = true;
    for (uint32_t i = 0; i < lfx_variant_count(&vulkan.bundle); i++)
        assert_true(seen[i]);
}

static void the_usage_lists_programs_are_listed(void **state) {
    (void)state;
    lfx_effect effect;
    lfx_program program;
    uint32_t count = 0;
    lfx_effect_find(&gles2.bundle, "lit", &effect);
    assert_true(lfx_listed_program_at(&effect, 0, &program));
    assert_int_equal(program.hash, program_of(&gles2, "lit", "LIGHT_COUNT", "4").hash);
    assert_false(lfx_listed_program_at(&effect, 1, &program));
    lfx_effect_find(&vulkan.bundle, "lit", &effect);
    while (lfx_listed_program_at(&effect, count, &program))
        count++;
    assert_int_equal(count, 3); /* both requests in "full", and one in "four" */
    lfx_effect_find(&vulkan.bundle, "sparse", &effect);
    assert_true(lfx_listed_program_at(&effect, 0, &program));
    assert_int_equal(program.hash, program_of(&vulkan, "sparse", "A", "true").hash);
}

typedef struct changes {
    unsigned counts[2];
    uint64_t hashes[2];
} changes;

static void note_change(void *user, lfx_change change, const lfx_variant *variant) {
    changes *c = user;
    c->counts[change]++;
    c->hashes[change] = variant->hash;
}

static void a_swap_names_just_the_code_that_changed(void **state) {
    (void)state;
    uint64_t scratch[512];
    changes c = {0};
    lfx_bundle live = vulkan.bundle, empty = {0};
    lfx_swap swap = {note_change, &c, scratch, 1};
    assert_int_equal(lfx_swap_bundle(&live, &rebuilt.bundle, &swap), LFX_BUFFER_TOO_SMALL);
    swap.scratch_count = lfx_variant_count(&live) + lfx_variant_count(&rebuilt.bundle);
    assert_int_equal(lfx_swap_bundle(&live, &empty, &swap), LFX_NOT_A_BUNDLE);
    assert_int_equal(lfx_swap_bundle(&live, &vulkan.bundle, &swap), LFX_OK);
    assert_ptr_equal(live.bytes, vulkan.bytes);
    assert_int_equal(c.counts[LFX_CODE_ADDED] + c.counts[LFX_CODE_REMOVED], 0);

    assert_int_equal(lfx_swap_bundle(&live, &rebuilt.bundle, &swap), LFX_OK);
    assert_ptr_equal(live.bytes, rebuilt.bytes);
    assert_true(c.counts[LFX_CODE_ADDED] == 1 && c.counts[LFX_CODE_REMOVED] == 1);
    assert_int_equal(c.hashes[LFX_CODE_REMOVED],
                     program_of(&vulkan, "mirror", NULL, NULL).stages[LFX_FRAGMENT].hash);
    assert_int_equal(c.hashes[LFX_CODE_ADDED],
                     program_of(&rebuilt, "mirror", NULL, NULL).stages[LFX_FRAGMENT].hash);
}

static void ignore_target(void *user, lfx_targets *targets, const lfx_target *target) {
    (void)user, (void)targets, (void)target;
}

static uint64_t use_ticket(const scene *s) {
    static const lfx_target_handler handler = {"light shadow map", ignore_target, NULL, true};
    const lfx_member members[] = {{"fog.color", s->colors[0], 3}, {"tint", s->colors[0], 4}};
    lfx_target queue[MOST_LIGHTS];
    lfx_targets targets = {
        .handlers = &handler, .handler_count = 1, .queue = queue, .capacity = MOST_LIGHTS};
    uint64_t sum = lfx_collect_targets(&targets, &s->ticket, &s->selection, &s->stack);
    recorder r;
    lfx_draw draw;
    start_recorder(&r);
    for (uint32_t i = 0; lfx_ticket_draw(&s->ticket, i, &s->selection, &s->stack, &draw) == LFX_OK;
         i++) {
        sum = sum * 31 + draw.program.hash + lfx_fill(&r.binder, &draw.program, &draw.scope, NULL);
        sum += lfx_bind_block(&r.binder, &draw.program, "Globals", members, 2);
    }
    return sum + r.uploads + targets.count;
}

/* Goes through every layer of the runtime, and sums up what it was told. */
static uint64_t use_bundle(const lfx_bundle *bundle) {
    static const char *const effects[] = {"lit", "blocks", "simple", "desktop"};
    static const char *const layers[] = {NULL, "added", "capped"};
    uint64_t sum = lfx_largest_block(bundle);
    for (uint32_t e = 0; e < COUNT(effects); e++) {
        scene s;
        lfx_program program;
        start_scene(&s, bundle, effects[e]);
        for (uint32_t i = 0; lfx_listed_program_at(&s.material.effect, i, &program); i++)
            sum += program.hash;
        for (uint32_t l = 0; l < (e == 0 ? COUNT(layers) : 1); l++)
            sum = sum * 31 + (plan(&s, layers[l], 5) == LFX_OK ? use_ticket(&s) : 0);
    }
    return sum;
}

/* The checking is the sanitizers'. */
static void no_changed_word_leads_out_of_bounds(void **state) {
    (void)state;
    unsigned char *bytes = malloc(gles2.size);
    uint32_t opened = 0, refused = 0;
    assert_non_null(bytes);
    size_t start = (size_t)(gles2.bundle.tables[LFX_REFLECTIONS].start - gles2.bytes);
    for (size_t at = start; at + 4 <= gles2.size; at += 4) {
        uint32_t word = lfx_word(gles2.bytes + at, 0);
        const uint32_t others[] = {0, word + 1, word - 1, 0x7FFFFFFF};
        for (uint32_t i = 0; i < COUNT(others); i++) {
            lfx_bundle bundle;
            memcpy(bytes, gles2.bytes, gles2.size);
            memcpy(bytes + at, &others[i], 4);
            uint64_t checksum = lfx_bundle_checksum(bytes, gles2.size);
            memcpy(bytes + 4 * LFX_HEADER_CHECKSUM, &checksum, sizeof checksum);
            bool opens = lfx_bundle_open(&bundle, bytes, gles2.size) == LFX_OK;
            if (opens)
                use_bundle(&bundle);
            opened += opens;
            refused += !opens;
        }
    }
    free(bytes);
    assert_true(opened > 500 && refused > 500);
}

int test_loading(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stages_variants_are_all_the_bundles),
        cmocka_unit_test(the_usage_lists_programs_are_listed),
        cmocka_unit_test(a_swap_names_just_the_code_that_changed),
        cmocka_unit_test(no_changed_word_leads_out_of_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

static void *read_bundle(void *result) {
    char code[1 << 14];
    lfx_variant variant;
    for (int round = 0; round < 20; round++)
        *(uint64_t *)result += use_bundle(&vulkan.bundle);
    for (uint32_t i = 0; lfx_variant_at(&vulkan.bundle, i, &variant); i++)
        *(uint64_t *)result += lfx_variant_code(&variant, code, sizeof code) == LFX_OK;
    return NULL;
}

static void threads_that_share_a_bundle_get_what_one_does(void **state) {
    (void)state;
    pthread_t threads[4];
    uint64_t alone = 0, results[4] = {0};
    for (uint32_t i = 0; i < COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, read_bundle, &results[i]), 0);
    read_bundle(&alone);
    for (uint32_t i = 0; i < COUNT(threads); i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(results[i], alone);
    }
}

int test_threads(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_that_share_a_bundle_get_what_one_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
