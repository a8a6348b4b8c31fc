/* luafx_targets.h: finds the render targets that a view needs, and sets each up once.
 *
 * Register a handler under the name of a texture variable, such as a mirror's "reflection". In each
 * frame, call lfx_collect_targets for each visible mesh, and lfx_set_up_next_target until it is
 * false. Then draw the queue's shared entries, the others from last to first, and the main view. */
#ifndef LUAFX_TARGETS_H
#define LUAFX_TARGETS_H

#include "luafx_tickets.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lfx_targets lfx_targets;

typedef struct lfx_target {
    const char *name;       /* of the variable */
    void *texture;          /* its value, which tells one target of that name from another */
    const lfx_light *light; /* whose variable it is, or NULL */
    uint32_t depth;         /* 1 if the main view needs it, 2 if one of those does, ... */
    uint32_t parent;        /* the entry whose set-up queued it, or LFX_NONE */
    uint32_t handler;
} lfx_target;

typedef struct lfx_target_handler {
    const char *name; /* of a texture variable: "light shadow map" */
    /* May call lfx_collect_targets for the meshes that the target sees. */
    void (*set_up)(void *user, lfx_targets *targets, const lfx_target *target);
    void *user;
    /* It looks the same from every view, as a shadow map does, so it is queued once a frame.
     * Otherwise it is queued once for each view that sees it, as a mirror must be. */
    bool shared;
} lfx_target_handler;

/* Zero it, and set the first five. */
struct lfx_targets {
    const lfx_target_handler *handlers;
    uint32_t handler_count;
    lfx_target *queue;
    uint32_t capacity;
    uint32_t max_depth; /* deeper targets are not queued; 0 means 4 */

    uint32_t count, taken; /* entries stay in the queue until it is reset */
    uint32_t too_deep;     /* how often max_depth ended a chain */
    uint32_t current;      /* private */
};

/* Empties the queue, for a new frame. */
void lfx_reset_targets(lfx_targets *targets);

/* Queues the textures that the ticket's variants read and that have a handler.
 * LFX_BUFFER_TOO_SMALL if the queue is full. */
lfx_result lfx_collect_targets(lfx_targets *targets, const lfx_ticket *ticket,
                               const lfx_selection *selection, const lfx_stack *stack);

/* Takes the oldest entry that is waiting and calls its handler. False if none is. */
bool lfx_set_up_next_target(lfx_targets *targets);

#ifdef __cplusplus
}
#endif
#endif
