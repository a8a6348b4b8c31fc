/* lights.c: the two steps before a ticket: a mesh's effect, then its most important lights. */
#include <string.h>

#include "engine_format.h"

enum { MOST_LIGHTS = 0xFFFF, REMEMBERED = 64 };

static uint32_t fewer(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

uint64_t lfx_request_hash(const lfx_request *request) {
    uint64_t hash = request->effect.index;
    for (uint32_t key = 0; key < request->effect.key_count; key++) {
        hash = lfx_mix(hash, request->values[key]);
        if (request->unbuilt_count == 0 ||
            lfx_key_value(&request->effect, key, request->values[key]))
            continue;
        uint64_t bits;
        memcpy(&bits, &request->unlisted[key].number, sizeof bits);
        hash = lfx_mix_text(lfx_mix(hash, bits), request->unlisted[key].text);
    }
    return hash;
}

lfx_result lfx_choose(const lfx_request *material, const lfx_layer *layer, lfx_choice *choice) {
    const lfx_bundle *bundle = material->effect.bundle;
    choice->effect = material->effect;
    choice->material = material;
    choice->light_limit = choice->layer = 0;
    choice->keys = 0;
    if (lfx_is_stale(&material->effect) ||
        (layer && (layer->bundle != bundle || layer->stamp != bundle->stamp)))
        return LFX_STALE;
    if (layer && layer->effect != LFX_NONE)
        lfx_effect_at(bundle, layer->effect, &choice->effect);
    if (choice->effect.index == LFX_NONE)
        return LFX_NO_SUCH_EFFECT;
    choice->layer = layer ? layer->id : 0;
    choice->keys = lfx_request_hash(material);
    uint32_t lights = lfx_promised_lights(&choice->effect);
    if (lights > 0 && layer && layer->lights != LFX_NONE)
        lights = layer->lights;
    choice->light_limit = fewer(lights, MOST_LIGHTS);
    return LFX_OK;
}

/* Falls smoothly to 0 where the light's sphere stops touching the mesh's. */
static float importance(const lfx_light *light, const lfx_sphere *bounds) {
    float strength = light->intensity < 0 ? -light->intensity : light->intensity;
    if (light->range <= 0)
        return strength;
    float reach = light->range + bounds->radius, squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        float apart = light->position[axis] - bounds->center[axis];
        squared += apart * apart;
    }
    float closeness = 1 - squared / (reach * reach);
    return closeness > 0 ? strength * closeness * closeness : -1;
}

lfx_selection lfx_select_lights(const lfx_choice *choice, const lfx_sphere *bounds,
                                const lfx_light *lights, uint32_t count, const lfx_light **chosen,
                                uint32_t capacity) {
    static const lfx_light *const none[1] = {NULL};
    lfx_selection selection = {*choice, chosen ? chosen : none, 0};
    uint32_t limit = chosen ? fewer(choice->light_limit, capacity) : 0, kept = 0;
    float strengths[REMEMBERED]; /* of the first that are kept */
    for (uint32_t i = 0; i < count && limit > 0; i++) {
        float own = bounds ? importance(&lights[i], bounds) : 0;
        if (!(own >= 0))
            continue;
        uint32_t place = kept;
        for (; bounds && place > 0; place--) {
            float before =
                place <= REMEMBERED ? strengths[place - 1] : importance(chosen[place - 1], bounds);
            if (before >= own)
                break;
            if (place < limit)
                chosen[place] = chosen[place - 1];
            if (place < REMEMBERED)
                strengths[place] = before;
        }
        if (place < limit)
            chosen[place] = &lights[i];
        if (place < REMEMBERED)
            strengths[place] = own;
        kept += kept < limit;
    }
    if (kept > 2)
        lfx_group_lights(choice, chosen, kept);
    selection.light_count = kept;
    return selection;
}
