/* luafx_meshes.h: from a mesh to its draws in one call, with a substitute for what was not built.
 */
#ifndef LUAFX_MESHES_H
#define LUAFX_MESHES_H

#include "luafx_keys.h"
#include "luafx_programs.h"
#include "luafx_tickets.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Only `keys` is needed. */
typedef struct lfx_mesh {
    lfx_keys keys; /* its material */
    lfx_stack stack;
    const lfx_vertex_layout *layout; /* for lfx_start_mesh; NULL keeps the one in use */
    const lfx_light *lights;
    uint32_t light_count;
    lfx_sphere bounds;      /* with no radius, the first lights are taken, not the strongest */
    const lfx_layer *layer; /* of a render set-up */
    lfx_ticket *ticket;     /* zeroed room to keep one between frames */
} lfx_mesh;

#define LFX_MAX_MESH_LIGHTS 256u

typedef struct lfx_planner_desc {
    const char *const *capabilities; /* of the device; ends in NULL */
    /* The effect that draws a mesh whose own was not built, and has no fallback that was. It takes
     * the mesh's keys by name if it can, and otherwise its defaults. */
    const char *substitute;
    /* Hears once of each request that was not built, as a line for a usage list, even if another
     * bucket, technique or fallback draws the mesh. It remembers the last few thousand. */
    void (*on_miss)(void *user, const char *line, lfx_result why);
    void *user;
} lfx_planner_desc;

/* Zero it, and set the first two. It takes about 50 KB: keep one for each thread that plans. */
typedef struct lfx_planner {
    const lfx_bundle *bundle;
    lfx_planner_desc desc;
    /* Of the mesh that was planned last. */
    lfx_selection selection;
    const lfx_ticket *ticket;
    bool is_substituted;
    /* The rest is private. */
    lfx_stack stack;
    lfx_ticket own_ticket;
    lfx_request request;
    uint64_t unpacked;
    const lfx_light *chosen[LFX_MAX_MESH_LIGHTS];
    struct {
        uint64_t keys;
        uint32_t effect, stamp;
    } effects[256];
    uint64_t heard[4096];
    uint32_t heard_count;
} lfx_planner;

/* Chooses, selects the lights, and takes a ticket unless the mesh's still holds. */
lfx_result lfx_plan_mesh(lfx_planner *planner, const lfx_mesh *mesh);

/* One of the draws of the mesh that was planned last. False past the last. */
bool lfx_planned_draw(const lfx_planner *planner, uint32_t index, lfx_draw *draw);

/* The program of exactly these keys, with no ties, lights or fallbacks; or on a miss the first of
 * the substitute. */
lfx_result lfx_plan_program(lfx_planner *planner, const lfx_keys *keys, uint32_t technique,
                            uint32_t pass, lfx_program *program);

#ifdef __cplusplus
}
#endif
#endif
