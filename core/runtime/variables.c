/* variables.c: contexts, and the search through their stack. */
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

bool lfx_is_light_name(const char *name) {
    return name[0] == 'l' && strncmp(name, "light", 5) == 0 && folded(name[5]) == '_' &&
           strcmp(name + 6, "count") != 0;
}

float lfx_value_number(const lfx_value *value, uint32_t index) {
    return (float)lfx_value_double(value, index);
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

static bool put_exact(lfx_context *context, const char *name, uint32_t storage, const void *source,
                      uint32_t count, uint32_t bits) {
    lfx_value value = {LFX_NUMBERS_VALUE, count, NULL, 0, NULL, NULL, source, bits, storage};
    value.number = lfx_value_number(&value, 0);
    return put_value(context, name, &value);
}

bool lfx_put_int(lfx_context *context, const char *name, int32_t number) {
    return put_exact(context, name, LFX_AS_INTS, NULL, 1, (uint32_t)number);
}

bool lfx_put_ints(lfx_context *context, const char *name, const int32_t *numbers, uint32_t count) {
    return put_exact(context, name, LFX_AS_INTS, numbers, count, 0);
}

bool lfx_put_uint(lfx_context *context, const char *name, uint32_t number) {
    return put_exact(context, name, LFX_AS_UINTS, NULL, 1, number);
}

bool lfx_put_uints(lfx_context *context, const char *name, const uint32_t *numbers,
                   uint32_t count) {
    return put_exact(context, name, LFX_AS_UINTS, numbers, count, 0);
}

bool lfx_put_bool(lfx_context *context, const char *name, bool on) {
    return lfx_put_uint(context, name, on);
}

bool lfx_put_bools(lfx_context *context, const char *name, const bool *values, uint32_t count) {
    return put_exact(context, name, LFX_AS_BOOLS, values, count, 0);
}

bool lfx_put_texture(lfx_context *context, const char *name, void *texture) {
    lfx_value value = {LFX_TEXTURE_VALUE, 0, NULL, 0, texture, NULL, NULL, 0, 0};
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
    *value = lfx_stored_value(bundle, lfx_word(variable, LFX_VARIABLE_NUMBERS),
                              lfx_range_count(variable, LFX_VARIABLE_NUMBERS));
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

static lfx_given given_by_runtime(const char *name) {
    if (name[0] == 'l' && lfx_same_name(name, "light count"))
        return LFX_LIGHT_COUNT;
    return name[0] == 'b' && lfx_same_name(name, "base pass") ? LFX_BASE_PASS : LFX_NOT_GIVEN;
}

void lfx_resolve(const lfx_scope *scope, const char *name, lfx_aliases *names) {
    names->count = 0;
    do {
        uint32_t hash = hash_of(name);
        names->names[names->count] = name;
        names->hashes[names->count++] = hash;
        names->given = given_by_runtime(name);
        names->stored = names->given ? NULL : in_bundle(scope, name, hash);
        if (!is_alias(names->stored))
            return;
        name = lfx_string_at(scope->effect.bundle, names->stored, LFX_VARIABLE_TEXT);
    } while (names->count <= LFX_MAX_ALIASES);
    names->stored = NULL;
}

const char *lfx_final_name(const lfx_scope *scope, const char *name) {
    lfx_aliases names;
    lfx_resolve(scope, name, &names);
    return lfx_final_of(&names);
}

const lfx_value *lfx_value_of_light(const lfx_light *light, const lfx_aliases *names) {
    for (uint32_t i = 0; i < names->count; i++) {
        const lfx_variable *found =
            in_context(&light->variables, names->names[i], names->hashes[i]);
        if (found)
            return &found->value;
    }
    return NULL;
}

bool lfx_lights_supply(const lfx_scope *scope, const lfx_aliases *names) {
    for (uint32_t i = 0; scope->lights && i < scope->light_count; i++)
        if (lfx_value_of_light(scope->lights[i], names))
            return true;
    return false;
}

static bool is_member_of(const char *name, const char *owner) {
    for (; *owner; name++, owner++)
        if (folded(*name) != folded(*owner))
            return false;
    return folded(*name) == '_';
}

bool lfx_lights_supply_members(const lfx_scope *scope, const char *name) {
    for (uint32_t i = 0; scope->lights && i < scope->light_count; i++)
        for (uint32_t v = 0; v < scope->lights[i]->variables.count; v++)
            if (is_member_of(scope->lights[i]->variables.variables[v].name, name))
                return true;
    return false;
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

bool lfx_find_resolved(const lfx_scope *scope, const lfx_aliases *names, uint32_t light,
                       lfx_value *value) {
    /* With no list of lights, a renderer that binds its own may count them in its stack. */
    bool is_fixed = names->given == LFX_BASE_PASS || (names->given && scope->lights);
    for (uint32_t i = 0; i < names->count - is_fixed; i++) {
        const lfx_variable *variable = in_stack(scope, names->names[i], names->hashes[i], light);
        if (variable) {
            *value = variable->value;
            return true;
        }
    }
    if (names->given == LFX_LIGHT_COUNT)
        *value = single_value((float)scope->light_count);
    else if (names->given == LFX_BASE_PASS)
        *value = single_value(scope->additive ? 0.0f : 1.0f);
    else if (names->stored)
        stored_value(scope->effect.bundle, names->stored, value);
    else
        memset(value, 0, sizeof *value);
    return value->kind != LFX_UNSET;
}

bool lfx_scope_find(const lfx_scope *scope, const char *name, uint32_t light, lfx_value *value) {
    lfx_aliases names;
    lfx_resolve(scope, name, &names);
    return lfx_find_resolved(scope, &names, light, value);
}

/* A texture with a light's name is the lights' unless they lack it and something else sets it. */
static bool is_of_the_lights(const lfx_scope *scope, const char *name, bool is_array) {
    char first[LFX_MAX_NAME + 3];
    lfx_aliases names;
    lfx_value value;
    lfx_resolve(scope, name, &names);
    if (!lfx_is_light_name(lfx_final_of(&names)))
        return false;
    if (lfx_lights_supply(scope, &names))
        return true;
    (void)snprintf(first, sizeof first, "%s%s", name, is_array ? "[0]" : "");
    return !lfx_scope_find(scope, first, LFX_NONE, &value);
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
    bool is_per_light = is_of_the_lights(scope, use->name, resource->field.array_length != 0);
    use->light = is_per_light ? element : LFX_NONE;
    length = strlen(use->name);
    if (resource->field.array_length && !is_per_light)
        (void)snprintf(use->name + length, sizeof use->name - length, "[%lu]",
                       (unsigned long)element);
}
