/* ties.c: keys that are tied to variables, and what tells a ticket that those have changed. */
#include <float.h>
#include <string.h>

#include "engine_format.h"

#define NOT_SET (-DBL_MAX)

bool lfx_tie_at(const lfx_scope *scope, uint32_t index, lfx_tie *tie) {
    const lfx_bundle *bundle = scope->effect.bundle;
    lfx_record record =
        lfx_item(bundle, lfx_info_record(&scope->effect), LFX_INFO_TIES, LFX_TIES, index);
    if (!record)
        return false;
    tie->key = lfx_word(record, LFX_TIE_KEY);
    tie->is_flag = tie->key < scope->effect.key_count &&
                   lfx_word(lfx_key_record(&scope->effect, tie->key), LFX_KEY_KIND) == LFX_FLAG;
    lfx_resolve(scope, lfx_string_at(bundle, record, LFX_TIE_VARIABLE), &tie->names);
    return true;
}

/* All that a value means to the key. An effect's own texture means nothing. */
static double meaning(const lfx_tie *tie, const lfx_value *value) {
    if (!value || value->kind == LFX_UNSET || value->texture_name)
        return NOT_SET;
    if (value->kind == LFX_TEXTURE_VALUE)
        return value->texture != NULL;
    return tie->is_flag ? lfx_value_double(value, 0) != 0 : lfx_value_double(value, 0);
}

lfx_result lfx_set_light_count(lfx_request *request, uint32_t key, double count) {
    double bucket = count;
    lfx_key about;
    if (lfx_key_at(&request->effect, key, &about) != LFX_OK)
        return LFX_NO_SUCH_KEY;
    if (count == 0 && lfx_set_flag_at(request, key, false) == LFX_OK &&
        request->values[key] < about.built_count)
        return LFX_OK;
    bool fits = lfx_round_up(&request->effect, key, count, &bucket) == LFX_OK;
    return lfx_set_number_at(request, key, fits ? bucket : count);
}

static lfx_result apply_tie(const lfx_scope *scope, lfx_request *request, const lfx_tie *tie) {
    lfx_value value;
    lfx_find_resolved(scope, &tie->names, LFX_NONE, &value);
    double number = meaning(tie, &value);
    for (uint32_t light = 0; number == 0 && scope->lights && light < scope->light_count; light++) {
        const lfx_value *own = lfx_value_of_light(scope->lights[light], &tie->names);
        number = own && meaning(tie, own) != NOT_SET ? meaning(tie, own) : 0;
    }
    if (number == NOT_SET)
        return LFX_OK;
    if (tie->names.given == LFX_LIGHT_COUNT)
        return lfx_set_light_count(request, tie->key, lfx_value_double(&value, 0));
    if (number == 0 && lfx_set_flag_at(request, tie->key, false) == LFX_OK)
        return LFX_OK;
    return lfx_set_number_at(request, tie->key, number);
}

lfx_result lfx_apply_ties(const lfx_scope *scope, lfx_request *request) {
    lfx_result result = lfx_is_stale(&request->effect) ? LFX_STALE : LFX_OK;
    lfx_scope own = *scope;
    lfx_tie tie;
    own.effect = request->effect;
    for (uint32_t i = 0; result == LFX_OK && lfx_tie_at(&own, i, &tie); i++)
        result = apply_tie(&own, request, &tie);
    return result;
}

static bool layer_sets(const lfx_scope *scope, uint32_t key) {
    const lfx_bundle *bundle = scope->effect.bundle;
    lfx_record layer = lfx_layer_record(bundle, scope->layer);
    for (uint32_t i = 0; layer && i < lfx_range_count(layer, LFX_LAYER_KEYS); i += 2)
        if (lfx_key_find(&scope->effect, lfx_listed_string(bundle, layer, LFX_LAYER_KEYS, i)) ==
            key)
            return true;
    return false;
}

static bool follows_lights(const lfx_scope *scope, const lfx_tie *tie) {
    return !tie->names.given && lfx_lights_supply(scope, &tie->names) &&
           !layer_sets(scope, tie->key);
}

uint32_t lfx_count_alike(const lfx_scope *scope, const lfx_request *request, bool mixes_textures) {
    uint32_t count = scope->light_count;
    lfx_tie tie;
    for (uint32_t i = 0; count > 1 && lfx_tie_at(scope, i, &tie); i++) {
        if (!follows_lights(scope, &tie))
            continue;
        const char *kept =
            tie.is_flag ? lfx_key_value(&scope->effect, tie.key, request->values[tie.key]) : NULL;
        double first = 0;
        for (uint32_t light = 0; light < count; light++) {
            lfx_value value;
            lfx_find_resolved(scope, &tie.names, light, &value);
            double own = meaning(&tie, &value);
            if (own == NOT_SET && kept)
                own = strcmp(kept, "true") == 0;
            if (mixes_textures && value.kind != LFX_NUMBERS_VALUE)
                own = 0;
            first = light == 0 ? own : first;
            count = light > 0 && own != first ? light : count;
        }
    }
    return count;
}

static double own_meaning(const lfx_tie *tie, const lfx_light *light) {
    double own = meaning(tie, lfx_value_of_light(light, &tie->names));
    return own == NOT_SET ? 0 : own;
}

/* Each light moves up behind the last one that is like it, so a group keeps its order, and stands
 * where its first light did. Doing so for one tie after another groups the lights by all. */
static void group_by(const lfx_tie *tie, const lfx_light **lights, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        const lfx_light *light = lights[i];
        double own = own_meaning(tie, light);
        uint32_t place = i;
        while (place > 0 && own_meaning(tie, lights[place - 1]) != own)
            place--;
        for (uint32_t at = i; place > 0 && at > place; at--)
            lights[at] = lights[at - 1];
        lights[place > 0 ? place : i] = light;
    }
}

static bool step_to_fallback(lfx_scope *scope, uint32_t *steps) {
    const lfx_effect effect = scope->effect;
    return ++*steps < lfx_effect_count(effect.bundle) &&
           lfx_effect_fallback(&effect, &scope->effect);
}

void lfx_group_lights(const lfx_choice *choice, const lfx_light **lights, uint32_t count) {
    lfx_scope scope = {choice->effect, NULL, lights, count, false, choice->layer};
    uint32_t steps = 0;
    lfx_tie tie;
    do {
        for (uint32_t i = 0; lfx_tie_at(&scope, i, &tie); i++)
            if (follows_lights(&scope, &tie))
                group_by(&tie, lights, count);
    } while (step_to_fallback(&scope, &steps));
}

static uint64_t add_meaning(uint64_t hash, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return lfx_mix(hash, bits);
}

void lfx_sign_ties(const lfx_scope *chosen, uint32_t last, lfx_tie_signature *signature) {
    lfx_scope scope = *chosen;
    uint32_t steps = 0;
    lfx_tie tie;
    do {
        for (uint32_t i = 0; lfx_tie_at(&scope, i, &tie); i++) {
            if (tie.names.given)
                continue;
            for (uint32_t light = 0; light < scope.light_count; light++) {
                const lfx_value *own = lfx_value_of_light(scope.lights[light], &tie.names);
                if (own)
                    signature->lights =
                        add_meaning(lfx_mix(signature->lights, i + ((uint64_t)light << 32)),
                                    meaning(&tie, own));
            }
            lfx_value value;
            lfx_find_resolved(&scope, &tie.names, scope.light_count, &value);
            signature->stack = add_meaning(signature->stack, meaning(&tie, &value));
            signature->reads_stack = true;
        }
    } while (scope.effect.index != last && step_to_fallback(&scope, &steps));
}
