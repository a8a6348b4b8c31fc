/* meshes.c: the three steps to a ticket in one, and what happens on a miss. */
#include "luafx_meshes.h"

#include <string.h>

#include "engine_format.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { LONGEST_LINE = 8192 };

static void hear_once(void *user, const lfx_request *request, lfx_result why) {
    lfx_planner *planner = (lfx_planner *)user;
    char line[LONGEST_LINE];
    if (!planner->desc.on_miss || lfx_request_name(request, line, sizeof line) >= sizeof line)
        return;
    /* By name, because that outlasts a reload. */
    uint64_t hash = lfx_mix_text(0, line) | 1;
    size_t at = (size_t)(hash >> 32) % COUNT(planner->heard);
    for (; planner->heard[at]; at = (at + 1) % COUNT(planner->heard))
        if (planner->heard[at] == hash)
            return;
    if (++planner->heard_count < COUNT(planner->heard) / 8 * 7) {
        planner->heard[at] = hash;
    } else {
        memset(planner->heard, 0, sizeof planner->heard);
        planner->heard_count = 0;
    }
    planner->desc.on_miss(planner->desc.user, line, why);
}

/* Meshes come sorted by material, and the search for an effect is worth remembering. */
static lfx_result unpack(lfx_planner *planner, const lfx_keys *keys) {
    const lfx_bundle *bundle = planner->bundle;
    const lfx_effect *last = &planner->request.effect;
    if (keys->hash == 0)
        return LFX_NO_SUCH_EFFECT;
    if (planner->unpacked == keys->hash && last->bundle == bundle && !lfx_is_stale(last))
        return LFX_OK;
    size_t at = (size_t)(keys->hash % COUNT(planner->effects));
    lfx_effect effect;
    lfx_result result =
        planner->effects[at].keys == keys->hash && planner->effects[at].stamp == bundle->stamp
            ? lfx_effect_at(bundle, planner->effects[at].effect, &effect)
            : lfx_effect_of_keys(bundle, keys, &effect);
    if (result != LFX_OK)
        return result;
    planner->effects[at].keys = keys->hash;
    planner->effects[at].effect = effect.index;
    planner->effects[at].stamp = bundle->stamp;
    result = lfx_unpack_for(&effect, keys, &planner->request);
    planner->unpacked = result == LFX_OK ? keys->hash : 0;
    return result;
}

/* The first attempt has the mesh's keys, and the second the substitute's defaults. */
static bool ask_substitute(const lfx_planner *planner, lfx_result failure, int attempt,
                           lfx_request *request) {
    lfx_effect effect;
    if (attempt > 1 || !planner->desc.substitute ||
        !(lfx_is_miss(failure) || failure == LFX_NO_TECHNIQUE) ||
        lfx_effect_find(planner->bundle, planner->desc.substitute, &effect) != LFX_OK)
        return false;
    if (attempt == 0)
        lfx_pass_keys_on(request, &effect, &planner->request);
    else
        lfx_request_init(request, &effect);
    return true;
}

static lfx_result take_ticket(lfx_planner *planner, lfx_ticket *ticket) {
    lfx_device device = {planner->desc.capabilities, hear_once, planner};
    lfx_result result = lfx_take_ticket(&device, &planner->selection, &planner->stack, ticket);
    lfx_request request;
    device.on_miss = NULL;
    for (int attempt = 0; ask_substitute(planner, result, attempt, &request); attempt++)
        if (lfx_take_ticket_for(&device, &planner->selection, &planner->stack, &request.effect,
                                &request, ticket) == LFX_OK) {
            ticket->flags |= LFX_TICKET_IS_SUBSTITUTED;
            return LFX_OK;
        }
    return result;
}

lfx_result lfx_plan_mesh(lfx_planner *planner, const lfx_mesh *mesh) {
    lfx_choice choice;
    lfx_ticket *ticket = mesh->ticket ? mesh->ticket : &planner->own_ticket;
    planner->ticket = NULL;
    planner->is_substituted = false;
    lfx_result result = unpack(planner, &mesh->keys);
    if (result == LFX_OK)
        result = lfx_choose(&planner->request, mesh->layer, &choice);
    if (result != LFX_OK)
        return result;
    planner->stack = mesh->stack;
    planner->selection =
        lfx_select_lights(&choice, mesh->bounds.radius > 0 ? &mesh->bounds : NULL, mesh->lights,
                          mesh->light_count, planner->chosen, LFX_MAX_MESH_LIGHTS);
    if (!mesh->ticket || !lfx_ticket_holds(ticket, &planner->selection, &planner->stack))
        result = take_ticket(planner, ticket);
    planner->ticket = result == LFX_OK ? ticket : NULL;
    planner->is_substituted = (ticket->flags & LFX_TICKET_IS_SUBSTITUTED) != 0;
    return result;
}

bool lfx_planned_draw(const lfx_planner *planner, uint32_t index, lfx_draw *draw) {
    return planner->ticket && index < planner->ticket->draw_count &&
           lfx_ticket_draw(planner->ticket, index, &planner->selection, &planner->stack, draw) ==
               LFX_OK;
}

lfx_result lfx_plan_program(lfx_planner *planner, const lfx_keys *keys, uint32_t technique,
                            uint32_t pass, lfx_program *program) {
    lfx_result result = unpack(planner, keys);
    if (result != LFX_OK)
        return result;
    planner->request.technique = technique;
    planner->request.pass = pass;
    result = lfx_program_find(&planner->request, program);
    if (lfx_is_miss(result))
        hear_once(planner, &planner->request, result);
    lfx_request request;
    for (int attempt = 0; ask_substitute(planner, result, attempt, &request); attempt++)
        if (lfx_program_find(&request, program) == LFX_OK)
            return LFX_OK;
    return result;
}
