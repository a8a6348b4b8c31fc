/* scenes.c: runs a render set-up. It knows none by name: the layers' settings say what to do. */
#include "luafx_scenes.h"

typedef struct running {
    lfx_planner *planner;
    const lfx_setup *setup;
    const lfx_scene *scene;
    lfx_result failure;
} running;

static bool has_setting(const lfx_layer *layer, const char *name) {
    lfx_value value;
    return lfx_layer_variable(layer, name, &value) && lfx_value_number(&value, 0) != 0;
}

static bool casts(const lfx_layer *layer) {
    return has_setting(layer, "draws shadow maps");
}

static bool succeeds(running *r, lfx_result result) {
    r->failure = r->failure == LFX_OK ? result : r->failure;
    return result == LFX_OK;
}

/* With no `light`, under all of them. */
static bool plan(running *r, uint32_t index, const lfx_layer *layer, const lfx_light *light) {
    lfx_mesh mesh = r->scene->meshes[index];
    mesh.lights = light ? light : r->scene->lights;
    mesh.light_count = light ? 1 : r->scene->light_count;
    mesh.layer = layer;
    mesh.ticket = NULL;
    return succeeds(r, lfx_plan_mesh(r->planner, &mesh));
}

static void draw_layer(running *r, const lfx_layer *layer, const lfx_light *light) {
    lfx_scene_draw one;
    one.layer = layer;
    one.selection = &r->planner->selection;
    one.is_volume = has_setting(layer, "draws shadow volumes");
    for (one.mesh = 0; one.mesh < r->scene->mesh_count; one.mesh++) {
        /* A layer that is drawn for one light has nothing to do where that light does not reach. */
        if (!plan(r, one.mesh, layer, light) ||
            (light && one.selection->light_count == 0 && one.selection->choice.light_limit > 0))
            continue;
        for (uint32_t i = 0; lfx_planned_draw(r->planner, i, &one.draw); i++)
            r->scene->draw(r->scene->user, &one);
    }
}

static void draw_shadow_map(void *user, lfx_targets *targets, const lfx_target *map) {
    running *r = (running *)user;
    lfx_layer layer;
    (void)targets;
    if (!map->light)
        return;
    r->scene->begin(r->scene->user, map);
    for (uint32_t i = 0; lfx_layer_at(r->setup, i, &layer); i++)
        if (casts(&layer))
            draw_layer(r, &layer, map->light);
    r->scene->end(r->scene->user, map);
}

/* Only the maps that are read: none, if the meshes have fallen back to software. */
static void draw_shadow_maps(running *r) {
    lfx_target_handler handler = {"light shadow map", draw_shadow_map, r, true};
    lfx_target queue[LFX_MAX_SHADOW_MAPS];
    lfx_targets targets = {&handler, 1, queue, LFX_MAX_SHADOW_MAPS, 0, 0, 0, 0, 0};
    const lfx_scene *scene = r->scene;
    lfx_layer layer;
    for (uint32_t i = 0; lfx_layer_at(r->setup, i, &layer); i++) {
        bool is_repeated = has_setting(&layer, "for each light");
        uint32_t rounds = casts(&layer) ? 0 : is_repeated ? scene->light_count : 1;
        for (uint32_t round = 0; round < rounds; round++)
            for (uint32_t mesh = 0; mesh < scene->mesh_count; mesh++)
                if (plan(r, mesh, &layer, is_repeated ? &scene->lights[round] : NULL))
                    succeeds(r, lfx_collect_targets(&targets, r->planner->ticket,
                                                    &r->planner->selection,
                                                    &scene->meshes[mesh].stack));
    }
    while (lfx_set_up_next_target(&targets))
        continue;
}

/* Neighbouring layers that are drawn for each light are repeated together. Gives the next layer. */
static uint32_t draw_for_each_light(running *r, uint32_t first) {
    lfx_layer layer;
    uint32_t end = first;
    while (lfx_layer_at(r->setup, end, &layer) &&
           (casts(&layer) || has_setting(&layer, "for each light")))
        end++;
    for (uint32_t light = 0; light < r->scene->light_count; light++)
        for (uint32_t i = first; i < end && lfx_layer_at(r->setup, i, &layer); i++)
            if (!casts(&layer))
                draw_layer(r, &layer, &r->scene->lights[light]);
    return end;
}

lfx_result lfx_run_setup(lfx_planner *planner, const lfx_setup *setup, const lfx_scene *scene) {
    running r = {planner, setup, scene, LFX_OK};
    lfx_layer layer;
    bool has_casters = false;
    if (setup->bundle != planner->bundle || setup->stamp != planner->bundle->stamp)
        return LFX_STALE;
    for (uint32_t i = 0; lfx_layer_at(setup, i, &layer); i++)
        has_casters = has_casters || casts(&layer);
    if (has_casters)
        draw_shadow_maps(&r);
    scene->begin(scene->user, NULL);
    for (uint32_t i = draw_for_each_light(&r, 0); lfx_layer_at(setup, i, &layer);
         i = draw_for_each_light(&r, i + 1))
        draw_layer(&r, &layer, NULL);
    scene->end(scene->user, NULL);
    return r.failure;
}
