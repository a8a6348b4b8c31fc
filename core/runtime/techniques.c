/* techniques.c: what an effect says of its techniques, and the states of an added pass. */
#include <string.h>

#include "engine_format.h"

bool lfx_technique_at(const lfx_effect *effect, uint32_t index, lfx_technique *technique) {
    if (index >= effect->technique_count || lfx_is_stale(effect))
        return false;
    lfx_record about = lfx_about_record(effect, index);
    uint32_t priority = lfx_word_or(about, LFX_ABOUT_PRIORITY, 0);
    technique->name = about ? lfx_string_at(effect->bundle, about, LFX_ABOUT_NAME) : "";
    memcpy(&technique->priority, &priority, sizeof priority);
    technique->pass_count = lfx_pass_count(effect, index);
    technique->lights = lfx_word_or(about, LFX_ABOUT_LIGHTS, 0);
    return true;
}

uint32_t lfx_promised_lights(const lfx_effect *effect) {
    return lfx_word_or(lfx_info_record(effect), LFX_INFO_LIGHTS, 0);
}

bool lfx_effect_fallback(const lfx_effect *effect, lfx_effect *fallback) {
    uint32_t index = lfx_word_or(lfx_info_record(effect), LFX_INFO_FALLBACK, LFX_NONE);
    return index != LFX_NONE && lfx_effect_at(effect->bundle, index, fallback) == LFX_OK;
}

static bool device_has(const lfx_device *device, const char *capability) {
    for (size_t i = 0; device && device->capabilities && device->capabilities[i]; i++)
        if (strcmp(device->capabilities[i], capability) == 0)
            return true;
    return false;
}

bool lfx_has_capabilities(const lfx_device *device, const lfx_effect *effect, uint32_t technique) {
    lfx_record about = lfx_about_record(effect, technique);
    for (uint32_t i = 0; about && i < lfx_range_count(about, LFX_ABOUT_CAPABILITIES); i++)
        if (!device_has(device,
                        lfx_listed_string(effect->bundle, about, LFX_ABOUT_CAPABILITIES, i)))
            return false;
    return true;
}

/* A sum of draws equals one draw of the sum only if neither factor depends on a colour.
 * lua/luafx/search/lights.lua has the same rule. */
static bool is_colorless(lfx_blend_factor factor) {
    return factor <= LFX_ONE || factor == LFX_SOURCE_ALPHA || factor == LFX_ONE_MINUS_SOURCE_ALPHA;
}

bool lfx_can_add_to(const lfx_states *states) {
    const lfx_blend *blend = &states->color_blend;
    return !states->blend || (blend->op == LFX_ADD && is_colorless(blend->source) &&
                              is_colorless(blend->destination));
}

static void keep_stencil(lfx_stencil_face *face) {
    face->fail = face->depth_fail = face->pass = LFX_KEEP;
}

void lfx_make_additive(lfx_states *states) {
    lfx_blend color = {states->blend ? states->color_blend.source : LFX_ONE, LFX_ONE, LFX_ADD};
    lfx_blend alpha = {LFX_ZERO, LFX_ONE, LFX_ADD};
    states->blend = true;
    states->color_blend = color;
    states->alpha_blend = alpha;
    /* The first draw left its own depth in the buffer. */
    if (states->depth_write && states->depth_compare == LFX_LESS)
        states->depth_compare = LFX_LESS_EQUAL;
    if (states->depth_write && states->depth_compare == LFX_GREATER)
        states->depth_compare = LFX_GREATER_EQUAL;
    states->depth_write = false;
    keep_stencil(&states->stencil_front);
    keep_stencil(&states->stencil_back);
}
