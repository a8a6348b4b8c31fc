/* targets_test.c: the queue of render targets. */
#include "scene.h"

/* Two mirrors that face each other, and a mesh with shadows that both of them see. */
typedef struct room {
    scene mirrors[2], mesh;
    lfx_target_handler handlers[2];
    lfx_target queue[16];
    lfx_targets targets;
    unsigned shadow_maps, reflections;
} room;

static lfx_result collect(lfx_targets *targets, const scene *s) {
    return lfx_collect_targets(targets, &s->ticket, &s->selection, &s->stack);
}

static void set_up_shadow_map(void *user, lfx_targets *targets, const lfx_target *target) {
    (void)targets;
    assert_ptr_equal(target->light, target->texture);
    ((room *)user)->shadow_maps++;
}

static void set_up_mirror(void *user, lfx_targets *targets, const lfx_target *target) {
    room *r = user;
    r->reflections++;
    assert_int_equal(collect(targets, &r->mirrors[target->texture == &r->mirrors[0]]), LFX_OK);
    assert_int_equal(collect(targets, &r->mesh), LFX_OK);
}

static void furnish(room *r) {
    for (int i = 0; i < 2; i++) {
        start_scene(&r->mirrors[i], &vulkan.bundle, "mirror");
        lfx_put_texture(&r->mirrors[i].contexts[LFX_MESH_OBJECT], "reflection", &r->mirrors[i]);
        assert_int_equal(plan(&r->mirrors[i], NULL, 0), LFX_OK);
    }
    start_scene(&r->mesh, &vulkan.bundle, "lit");
    lfx_set_flag(&r->mesh.material, "SHADOWS", true);
    assert_int_equal(plan(&r->mesh, NULL, 6), LFX_OK);
    r->handlers[0] = (lfx_target_handler){"light shadow map", set_up_shadow_map, r, true};
    r->handlers[1] = (lfx_target_handler){"reflection", set_up_mirror, r, false};
    r->targets = (lfx_targets){
        .handlers = r->handlers, .handler_count = 2, .queue = r->queue, .capacity = 16};
    r->shadow_maps = r->reflections = 0;
}

static void each_target_that_is_read_is_queued_once(void **state) {
    (void)state;
    room r;
    furnish(&r);
    assert_int_equal(collect(&r.targets, &r.mesh), LFX_OK);
    assert_int_equal(collect(&r.targets, &r.mesh), LFX_OK);
    assert_int_equal(r.targets.count, 6);
    assert_int_equal(r.shadow_maps, 0);
    assert_true(lfx_set_up_next_target(&r.targets));
    assert_int_equal(r.shadow_maps, 1);

    lfx_reset_targets(&r.targets);
    lfx_set_flag(&r.mesh.material, "SHADOWS", false);
    assert_int_equal(plan(&r.mesh, NULL, 6), LFX_OK);
    assert_int_equal(collect(&r.targets, &r.mesh), LFX_OK);
    assert_false(lfx_set_up_next_target(&r.targets));
}

static void facing_mirrors_end_at_the_stated_depth(void **state) {
    (void)state;
    for (uint32_t depth = 2; depth <= 5; depth++) {
        room r;
        furnish(&r);
        r.targets.max_depth = depth;
        assert_int_equal(collect(&r.targets, &r.mirrors[0]), LFX_OK);
        assert_int_equal(collect(&r.targets, &r.mirrors[0]), LFX_OK);
        while (lfx_set_up_next_target(&r.targets))
            continue;
        assert_int_equal(r.reflections, depth);
        assert_int_equal(r.shadow_maps, 6);
        assert_int_equal(r.targets.too_deep, 1);
        assert_int_equal(r.queue[0].parent, LFX_NONE);
        assert_int_equal(r.queue[1].parent, 0);
        assert_int_equal(r.queue[1].depth, 2);
        assert_ptr_equal(r.queue[1].texture, &r.mirrors[1]);
    }
}

static void a_full_queue_says_so(void **state) {
    (void)state;
    room r;
    furnish(&r);
    r.targets.capacity = 5;
    assert_int_equal(collect(&r.targets, &r.mesh), LFX_BUFFER_TOO_SMALL);
    assert_int_equal(r.targets.count, 5);
}

int test_targets(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_target_that_is_read_is_queued_once),
        cmocka_unit_test(facing_mirrors_end_at_the_stated_depth),
        cmocka_unit_test(a_full_queue_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
