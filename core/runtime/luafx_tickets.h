/* luafx_tickets.h: from a mesh, its material and the lights to the draws that it takes.
 *
 * Each step takes what the one before it gave:
 *
 *     lfx_choose -> lfx_choice -> lfx_select_lights -> lfx_selection -> lfx_take_ticket
 *
 * Then, in each frame: lfx_ticket_draw and lfx_fill for each of the ticket's draws. */
#ifndef LUAFX_TICKETS_H
#define LUAFX_TICKETS_H

#include "luafx_layers.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lfx_technique {
    const char *name;
    int32_t priority;
    uint32_t pass_count;
    uint32_t lights; /* the most that it handles at once */
} lfx_technique;

/* A bundle has the techniques that its platform can run, the highest priority first. */
bool lfx_technique_at(const lfx_effect *effect, uint32_t index, lfx_technique *technique);
uint32_t lfx_promised_lights(const lfx_effect *effect);
bool lfx_effect_fallback(const lfx_effect *effect, lfx_effect *fallback);

/* The same for every mesh. Zero is a device with no capabilities, which says nothing of misses. */
typedef struct lfx_device {
    const char *const *capabilities; /* ends in NULL */
    /* Hears of each miss, even one that a fallback covers. lfx_request_name gives its name. */
    void (*on_miss)(void *user, const lfx_request *request, lfx_result why);
    void *user;
} lfx_device;

/* Step 1. The fields are for reading. */
typedef struct lfx_choice {
    lfx_effect effect;           /* the layer's, or else the material's */
    uint32_t light_limit;        /* the layer's Lights, or else the effect's promise */
    const lfx_request *material; /* borrowed until the ticket is taken */
    uint32_t layer;
    uint64_t keys; /* a hash of the material's keys, as they were */
} lfx_choice;

/* `material` names the mesh's effect and its keys, which pass by name to a layer's effect and to
 * fallbacks. `layer` may be NULL. */
lfx_result lfx_choose(const lfx_request *material, const lfx_layer *layer, lfx_choice *choice);

/* Step 2. */
typedef struct lfx_selection {
    lfx_choice choice;
    const lfx_light *const *lights; /* the most important first, each with those like it */
    uint32_t light_count;
} lfx_selection;

typedef struct lfx_sphere {
    float center[3], radius;
} lfx_sphere;

/* Keeps the lights that are strongest at `bounds`, up to the choice's limit and `capacity`, in
 * `chosen`. Lights that do not reach it are left out, and equal ones stay in order. With no
 * `bounds`, the first ones are kept, for a renderer that ranks them itself. Where a key is tied to
 * a light's variable, the lights that agree on it are then put side by side, to share draws.
 * A light's strength is intensity * (1 - d^2 / (range + radius)^2)^2 at the distance d. */
lfx_selection lfx_select_lights(const lfx_choice *choice, const lfx_sphere *bounds,
                                const lfx_light *lights, uint32_t count, const lfx_light **chosen,
                                uint32_t capacity);

/* Private: some equal draws of one pass. */
typedef struct lfx_run {
    uint32_t variants[5], states;
    uint16_t stages; /* a bit for each of `variants` */
    uint16_t repeats, lights;
    uint8_t pass, flags;
} lfx_run;

#define LFX_MAX_RUNS 24u

/* Step 3. Plain data with no pointers. Keep it while lfx_ticket_holds. Lights may move, and others
 * may take their places. */
typedef struct lfx_ticket {
    uint32_t effect; /* an index: the chosen effect, or the fallback that took over */
    uint16_t technique;
    uint16_t draw_count;
    uint16_t light_count; /* how many of the selection it draws; MaxPasses can make it fewer */
    /* The rest is private. */
    uint16_t selected;
    uint32_t chosen, layer, flags;
    uint64_t checksum, keys, lights, stack;
    lfx_run runs[LFX_MAX_RUNS];
} lfx_ticket;

/* Takes the first technique whose needs are met and whose variants were built, then tries the
 * fallbacks. Fails with a miss, or with LFX_NO_TECHNIQUE. `device` and `stack` may be NULL. */
lfx_result lfx_take_ticket(const lfx_device *device, const lfx_selection *selection,
                           const lfx_stack *stack, lfx_ticket *ticket);

/* Whether the bundle, the effect, its keys, the layer, the number of lights and the tied variables
 * are still those that it was taken for. */
bool lfx_ticket_holds(const lfx_ticket *ticket, const lfx_selection *selection,
                      const lfx_stack *stack);
/* The same without the stack. So it is false for any ticket whose keys a stack could have set. */
bool lfx_ticket_fits(const lfx_ticket *ticket, const lfx_selection *selection);

typedef struct lfx_draw {
    lfx_program program; /* its states are already additive where they must be */
    lfx_scope scope;     /* with this draw's share of the lights */
} lfx_draw;

/* LFX_STALE unless the ticket holds. LFX_NO_SUCH_PASS past the last draw. */
lfx_result lfx_ticket_draw(const lfx_ticket *ticket, uint32_t index, const lfx_selection *selection,
                           const lfx_stack *stack, lfx_draw *draw);

#ifdef __cplusplus
}
#endif
#endif
