/* lights.c: the two steps before a ticket: a mesh's effect, then its most important lights. */
#include "engine_format.h"

enum { MOST_LIGHTS = 0xFFFF };

static uint32_t fewer(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

lfx_result lfx_choose(const lfx_request *material, const lfx_layer *layer, lfx_choice *choice) {
    const lfx_bundle *bundle = material->effect.bundle;
    choice->effect = material->effect;
    choice->material = material;
    choice->light_limit = choice->layer = 0;
    if (layer && layer->bundle != bundle)
        return LFX_STALE;
    if (layer && layer->effect != LFX_NONE)
        lfx_effect_at(bundle, layer->effect, &choice->effect);
    if (choice->effect.index == LFX_NONE)
        return LFX_NO_SUCH_EFFECT;
    choice->layer = layer ? layer->id : 0;
    choice->light_limit = fewer(lfx_promised_lights(&choice->effect), MOST_LIGHTS);
    if (layer)
        choice->light_limit = fewer(choice->light_limit, layer->lights);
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
    for (uint32_t i = 0; i < count && limit > 0; i++) {
        float own = bounds ? importance(&lights[i], bounds) : 0;
        if (!(own >= 0))
            continue;
        uint32_t place = kept;
        for (; bounds && place > 0 && importance(chosen[place - 1], bounds) < own; place--)
            if (place < limit)
                chosen[place] = chosen[place - 1];
        if (place < limit)
            chosen[place] = &lights[i];
        kept += kept < limit;
    }
    selection.light_count = kept;
    return selection;
}
