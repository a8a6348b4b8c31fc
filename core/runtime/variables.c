/* variables.c: contexts, the search through their stack, and keys that are tied to variables. */
#include <stdio.h>
#include <string.h>

#include "engine_format.h"

static unsigned char folded(char c) {
    return (unsigned char)(c == ' ' || c == '.' ? '_' : c);
}

/* FNV-1a. lua/luafx/bundle/engine.lua has the same. */
static uint32_t hash_of(const char *name) {
    uint32_t hash = 2166136261u;
    for (; *name; name++)
        hash = (hash ^ folded(*name)) * 16777619u;
    return hash;
}

bool lfx_same_name(const char *a, const char *b) {
    for (; folded(*a) == folded(*b); a++, b++)
        if (*a == 0)
            return true;
    return false;
}

bool lfx_is_per_light(const char *name) {
    return name[0] == 'l' && strncmp(name, "light", 5) == 0 && folded(name[5]) == '_' &&
           strcmp(name + 6, "count") != 0;
}

float lfx_value_number(const lfx_value *value, uint32_t index) {
    return (float)lfx_value_at(value, index);
}

static lfx_variable *in_context(const lfx_context *context, const char *name, uint32_t hash) {
    for (uint32_t i = 0; context && i < context->count; i++)
        if (context->variables[i].hash == hash && lfx_same_name(context->variables[i].name, name))
            return &context->variables[i];
    return NULL;
}

static bool put_value(lfx_context *context, const char *name, const lfx_value *value) {
    uint32_t hash = hash_of(name);
    lfx_variable *variable = in_context(context, name, hash);
    if (!variable && context->count >= context->capacity)
        return false;
    if (!variable)
        variable = &context->variables[context->count++];
    variable->name = name;
    variable->hash = hash;
    variable->value = *value;
    return true;
}

static lfx_value single_value(float number) {
    lfx_value value = lfx_numbers_value(NULL, 1);
    value.number = number;
    return value;
}

bool lfx_put_number(lfx_context *context, const char *name, float number) {
    lfx_value value = single_value(number);
    return put_value(context, name, &value);
}

bool lfx_put_numbers(lfx_context *context, const char *name, const float *numbers, uint32_t count) {
    lfx_value value = lfx_numbers_value(numbers, count);
    return put_value(context, name, &value);
}

bool lfx_put_texture(lfx_context *context, const char *name, void *texture) {
    lfx_value value = {LFX_TEXTURE_VALUE, 0, NULL, 0, texture, NULL, NULL, 0};
    return put_value(context, name, &value);
}

static lfx_record in_record(const lfx_bundle *bundle, lfx_record owner, size_t range,
                            const char *name, uint32_t hash) {
    uint32_t count = owner ? lfx_range_count(owner, range) : 0, low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (lfx_word(lfx_follow(bundle, owner, range, LFX_VARIABLES, middle), LFX_VARIABLE_HASH) <
            hash)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < count; low++) {
        lfx_record variable = lfx_follow(bundle, owner, range, LFX_VARIABLES, low);
        if (lfx_word(variable, LFX_VARIABLE_HASH) != hash)
            break;
        if (lfx_same_name(name, lfx_string_at(bundle, variable, LFX_VARIABLE_NAME)))
            return variable;
    }
    return NULL;
}

static void stored_value(const lfx_bundle *bundle, lfx_record variable, lfx_value *value) {
    *value = lfx_numbers_value(NULL, lfx_range_count(variable, LFX_VARIABLE_NUMBERS));
    value->bundle = bundle;
    value->first = lfx_word(variable, LFX_VARIABLE_NUMBERS);
    if (lfx_word(variable, LFX_VARIABLE_KIND) == LFX_HOLDS_TEXTURE) {
        value->kind = LFX_TEXTURE_VALUE;
        value->texture_name = lfx_string_at(bundle, variable, LFX_VARIABLE_TEXT);
    }
}

/* The layer's, or else the effect's. */
static lfx_record in_bundle(const lfx_scope *scope, const char *name, uint32_t hash) {
    const lfx_bundle *bundle = scope->effect.bundle;
    lfx_record found =
        in_record(bundle, lfx_layer_record(bundle, scope->layer), LFX_LAYER_VARIABLES, name, hash);
    return found
               ? found
               : in_record(bundle, lfx_info_record(&scope->effect), LFX_INFO_VARIABLES, name, hash);
}

static bool is_alias(lfx_record variable) {
    return variable && lfx_word(variable, LFX_VARIABLE_KIND) == LFX_HOLDS_ALIAS;
}

const char *lfx_final_name(const lfx_scope *scope, const char *name) {
    for (int step = 0; step < LFX_MAX_ALIASES; step++) {
        lfx_record variable = in_bundle(scope, name, hash_of(name));
        if (!is_alias(variable))
            break;
        name = lfx_string_at(scope->effect.bundle, variable, LFX_VARIABLE_TEXT);
    }
    return name;
}

static const lfx_variable *in_stack(const lfx_scope *scope, const char *name, uint32_t hash,
                                    uint32_t light) {
    const lfx_variable *found = NULL;
    if (scope->lights && light < scope->light_count)
        found = in_context(&scope->lights[light]->variables, name, hash);
    for (uint32_t i = 0; scope->lights && light == LFX_NONE && !found && i < scope->light_count;
         i++)
        found = in_context(&scope->lights[i]->variables, name, hash);
    for (int level = LFX_LEVEL_COUNT - 1; scope->stack && !found && level >= 0; level--)
        found = in_context(scope->stack->contexts[level], name, hash);
    return found;
}

bool lfx_scope_find(const lfx_scope *scope, const char *name, uint32_t light, lfx_value *value) {
    for (int step = 0; step <= LFX_MAX_ALIASES; step++) {
        uint32_t hash = hash_of(name);
        /* With no list of lights, a renderer that binds its own may count them in its stack. */
        const lfx_variable *variable = in_stack(scope, name, hash, light);
        if (lfx_same_name(name, "light count") && (scope->lights || !variable)) {
            *value = single_value((float)scope->light_count);
            return true;
        }
        if (lfx_same_name(name, "base pass")) {
            *value = single_value(scope->additive ? 0.0f : 1.0f);
            return true;
        }
        if (variable) {
            *value = variable->value;
            return true;
        }
        lfx_record stored = in_bundle(scope, name, hash);
        if (!stored)
            break;
        if (!is_alias(stored)) {
            stored_value(scope->effect.bundle, stored, value);
            return true;
        }
        name = lfx_string_at(scope->effect.bundle, stored, LFX_VARIABLE_TEXT);
    }
    memset(value, 0, sizeof *value);
    return false;
}

void lfx_name_texture(const lfx_scope *scope, const lfx_resource *resource, uint32_t element,
                      lfx_texture_use *use) {
    /* A sampler in a struct is a resource of its own, "material.albedo", whose struct may have
     * another name. */
    const char *member = resource->name + strcspn(resource->name, ".");
    size_t length = (size_t)(member - resource->name);
    use->name[0] = 0;
    strncat(use->name, resource->name, length < sizeof use->name ? length : sizeof use->name - 1);
    if (*member) {
        char owner[LFX_MAX_NAME];
        memcpy(owner, use->name, sizeof owner);
        const char *variable = lfx_final_name(scope, owner);
        (void)snprintf(use->name, sizeof use->name, "%s%s",
                       strcmp(variable, "lights") == 0 ? "light" : variable, member);
    }
    bool is_per_light = lfx_is_per_light(lfx_final_name(scope, use->name));
    use->light = is_per_light ? element : LFX_NONE;
    length = strlen(use->name);
    if (resource->field.array_length && !is_per_light)
        (void)snprintf(use->name + length, sizeof use->name - length, "[%lu]",
                       (unsigned long)element);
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

static lfx_result apply_tie(const lfx_scope *scope, lfx_request *request, uint32_t key,
                            const char *name) {
    lfx_value value;
    if (!lfx_scope_find(scope, name, LFX_NONE, &value) || value.texture_name)
        return LFX_OK;
    if (value.kind == LFX_TEXTURE_VALUE)
        return lfx_set_number_at(request, key, value.texture != NULL);
    double number = lfx_value_at(&value, 0);
    if (lfx_same_name(name, "light count"))
        return lfx_set_light_count(request, key, number);
    if (number == 0 && lfx_set_flag_at(request, key, false) == LFX_OK)
        return LFX_OK;
    return lfx_set_number_at(request, key, number);
}

lfx_result lfx_apply_ties(const lfx_scope *scope, lfx_request *request) {
    const lfx_bundle *bundle = request->effect.bundle;
    lfx_record info = lfx_info_record(&request->effect);
    for (uint32_t i = 0; info && i < lfx_range_count(info, LFX_INFO_TIES); i++) {
        lfx_record tie = lfx_follow(bundle, info, LFX_INFO_TIES, LFX_TIES, i);
        lfx_result result = apply_tie(scope, request, lfx_word(tie, LFX_TIE_KEY),
                                      lfx_string_at(bundle, tie, LFX_TIE_VARIABLE));
        if (result != LFX_OK)
            return result;
    }
    return LFX_OK;
}
