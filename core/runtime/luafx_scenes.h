/* luafx_scenes.h: draws a scene by a render set-up, and lights vertices in software. */
#ifndef LUAFX_SCENES_H
#define LUAFX_SCENES_H

#include "luafx_meshes.h"
#include "luafx_targets.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lfx_scene_draw {
    lfx_draw draw;
    uint32_t mesh; /* its index in the scene */
    const lfx_layer *layer;
    const lfx_selection *selection; /* all the mesh's lights, for lfx_light_vertices */
    bool is_volume;                 /* draw the mesh's shadow volume, if it has one */
} lfx_scene_draw;

typedef struct lfx_scene {
    const lfx_mesh *meshes; /* their own lights, layers and tickets are not used */
    uint32_t mesh_count;
    const lfx_light *lights;
    uint32_t light_count;
    /* Clears and starts drawing into `shadow_map->texture`, or with NULL into the picture. */
    void (*begin)(void *user, const lfx_target *shadow_map);
    void (*draw)(void *user, const lfx_scene_draw *draw);
    void (*end)(void *user, const lfx_target *shadow_map);
    void *user;
} lfx_scene;

#define LFX_MAX_SHADOW_MAPS 256u

/* Draws each shadow map that a mesh reads, and then the picture. It acts on three of the layers'
 * Variables: "draws shadow maps", "for each light" and "draws shadow volumes". A mesh that cannot
 * be drawn is left out, and the first such failure is returned. */
lfx_result lfx_run_setup(lfx_planner *planner, const lfx_setup *setup, const lfx_scene *scene);

/* Three floats for each vertex, `stride` bytes apart; 0 means 12. */
typedef struct lfx_vertices {
    const float *positions, *normals;
    size_t stride;
    float *colors; /* written */
    size_t color_stride;
    uint32_t count;
} lfx_vertices;

/* Sums the diffuse light of the selected lights at each vertex, from the variables "object to
 * world", "light position", "light color" and "light range". A light fades in a straight line to
 * nothing at its range, unless its position's w is 0. False, with a message, if one is not set. */
bool lfx_light_vertices(const lfx_selection *selection, const lfx_stack *stack,
                        const lfx_vertices *vertices, lfx_error *error);

/* The stage that does it is a backend with no reflection: it keeps the members that it knows, of
 * any block, and always answers LFX_BOUND. */
typedef struct lfx_software {
    float object_to_world[16], light_position[4], light_color[3], light_range;
    uint64_t writes;
} lfx_software;

lfx_binder lfx_software_binder(lfx_software *software);
/* Adds the bound light to the colours. */
void lfx_add_software_light(const lfx_software *software, const lfx_vertices *vertices);

#ifdef __cplusplus
}
#endif
#endif
