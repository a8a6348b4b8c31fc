/* layers.c: render set-ups, and what a layer does to a pass's states. */
#include "engine_format.h"

uint32_t lfx_setup_count(const lfx_bundle *bundle) {
    return bundle->tables[LFX_SETUPS].count;
}

bool lfx_setup_at(const lfx_bundle *bundle, uint32_t index, lfx_setup *setup) {
    bool exists = index < lfx_setup_count(bundle);
    lfx_record record = exists ? lfx_record_at(bundle, LFX_SETUPS, index) : NULL;
    setup->bundle = bundle;
    setup->stamp = bundle->stamp;
    setup->name = exists ? lfx_string_at(bundle, record, LFX_SETUP_NAME) : "";
    setup->index = exists ? index : LFX_NONE;
    setup->layer_count = exists ? lfx_range_count(record, LFX_SETUP_LAYERS) : 0;
    return exists;
}

bool lfx_setup_find(const lfx_bundle *bundle, const char *name, lfx_setup *setup) {
    uint32_t index = lfx_find_name(bundle, LFX_SETUPS, 0, lfx_setup_count(bundle), name);
    return lfx_setup_at(bundle, index, setup);
}

bool lfx_layer_at(const lfx_setup *setup, uint32_t index, lfx_layer *layer) {
    const lfx_bundle *bundle = setup->bundle;
    if (index >= setup->layer_count || setup->stamp != bundle->stamp)
        return false;
    index += lfx_word(lfx_record_at(bundle, LFX_SETUPS, setup->index), LFX_SETUP_LAYERS);
    lfx_record record = lfx_record_at(bundle, LFX_LAYERS, index);
    layer->bundle = bundle;
    layer->stamp = bundle->stamp;
    layer->name = lfx_string_at(bundle, record, LFX_LAYER_NAME);
    layer->id = index + 1;
    layer->effect = lfx_word(record, LFX_LAYER_EFFECT);
    layer->lights = lfx_word(record, LFX_LAYER_LIGHTS);
    layer->max_passes = lfx_word(record, LFX_LAYER_MAX_PASSES);
    layer->additive = lfx_word(record, LFX_LAYER_ADDITIVE) != 0;
    return true;
}

bool lfx_layer_variable(const lfx_layer *layer, const char *name, lfx_value *value) {
    lfx_scope scope = {
        {layer->bundle, "", LFX_NONE, 0, 0, layer->stamp}, NULL, NULL, 0, false, layer->id};
    if (lfx_is_stale(&scope.effect))
        scope.layer = 0;
    return lfx_scope_find(&scope, name, LFX_NONE, value);
}

void lfx_replace_states(const lfx_bundle *bundle, uint32_t layer, lfx_states *states) {
    lfx_record record = lfx_layer_record(bundle, layer);
    uint32_t replaces = lfx_word_or(record, LFX_LAYER_REPLACES, 0);
    if (replaces == 0)
        return;
    lfx_states own;
    lfx_read_states(lfx_follow(bundle, record, LFX_LAYER_STATES, LFX_STATES, 0), &own);
    if (replaces & LFX_REPLACES_BLEND) {
        states->blend = own.blend;
        states->color_blend = own.color_blend;
        states->alpha_blend = own.alpha_blend;
    }
    if (replaces & LFX_REPLACES_COLOR_MASK)
        states->color_mask = own.color_mask;
    if (replaces & LFX_REPLACES_CULL)
        states->cull = own.cull;
    if (replaces & LFX_REPLACES_DEPTH_TEST)
        states->depth_test = own.depth_test;
    if (replaces & LFX_REPLACES_DEPTH_WRITE)
        states->depth_write = own.depth_write;
    if (replaces & LFX_REPLACES_DEPTH_COMPARE)
        states->depth_compare = own.depth_compare;
    if (replaces & LFX_REPLACES_STENCIL) {
        states->stencil = own.stencil;
        states->stencil_reference = own.stencil_reference;
        states->stencil_read_mask = own.stencil_read_mask;
        states->stencil_write_mask = own.stencil_write_mask;
        states->stencil_front = own.stencil_front;
        states->stencil_back = own.stencil_back;
    }
}
