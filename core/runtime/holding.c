/* holding.c: how many lights a pass holds.
 *
 * The name light_wrap does not say whether that uniform is a light's or the material's. So the
 * build lists each uniform that may be a light's, with its room, and the lights of the mesh decide.
 */
#include "engine_format.h"

static lfx_record use_at(const lfx_bundle *bundle, lfx_record about, uint32_t index) {
    if (!lfx_has_word(bundle, LFX_TECHNIQUE_INFOS, LFX_ABOUT_LIGHT_USES + 1))
        return NULL;
    return lfx_item(bundle, about, LFX_ABOUT_LIGHT_USES, LFX_LIGHT_USES, index);
}

static bool is_supplied(const lfx_scope *scope, lfx_record use, lfx_aliases *names) {
    uint32_t kind = lfx_word(use, LFX_USE_KIND);
    if (kind == LFX_USE_LIGHTS || kind == LFX_USE_KEY)
        return kind == LFX_USE_LIGHTS;
    lfx_resolve(scope, lfx_string_at(scope->effect.bundle, use, LFX_USE_NAME), names);
    return kind == LFX_USE_STRUCT ? lfx_lights_supply_members(scope, lfx_final_of(names))
                                  : lfx_lights_supply(scope, names);
}

static bool is_set(const lfx_scope *scope, lfx_record use, const lfx_aliases *names) {
    lfx_value value;
    return lfx_word(use, LFX_USE_KIND) == LFX_USE_INITIALISED ||
           lfx_find_resolved(scope, names, LFX_NONE, &value);
}

uint32_t lfx_lights_held(const lfx_scope *scope, const lfx_request *request, lfx_record about) {
    const lfx_bundle *bundle = request->effect.bundle;
    uint32_t supplied = LFX_NONE, by_key = 0;
    bool is_listed = false, is_unexplained = false;
    lfx_record use;
    for (uint32_t i = 0; (use = use_at(bundle, about, i)) != NULL; i++) {
        if (lfx_word(use, LFX_USE_PASS) != request->pass)
            continue;
        uint32_t room = lfx_leaf_of(request, lfx_word(use, LFX_USE_ROOM));
        lfx_aliases names;
        is_listed = true;
        if (room == 0 || room >= supplied)
            continue;
        if (is_supplied(scope, use, &names))
            supplied = room;
        else if (lfx_word(use, LFX_USE_KIND) == LFX_USE_KEY)
            by_key = room;
        else
            is_unexplained = is_unexplained || !is_set(scope, use, &names);
    }
    if (supplied != LFX_NONE)
        return supplied;
    if (is_listed && !is_unexplained)
        return by_key;
    /* The game binds the lights itself, so the build's estimate is all there is. */
    lfx_record estimate =
        lfx_item(bundle, about, LFX_ABOUT_PASS_LIGHTS, LFX_DIAGRAM_LISTS, request->pass);
    return estimate ? lfx_leaf_of(request, lfx_word(estimate, 0)) : 0;
}

uint64_t lfx_sign_supplies(const lfx_scope *scope, uint32_t technique) {
    lfx_record about = lfx_about_record(&scope->effect, technique), use;
    uint64_t hash = 0;
    lfx_aliases names;
    for (uint32_t i = 0; (use = use_at(scope->effect.bundle, about, i)) != NULL; i++)
        hash = lfx_mix(hash, is_supplied(scope, use, &names));
    return hash;
}
