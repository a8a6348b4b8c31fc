/* lookup.c: from a request to a variant or to render states, by walking decision diagrams. */
#include "format.h"

/* Effects share nodes, so only a walk can check that a node fits its effect. One that does not
 * gives leaf 0, which never selects anything. */
static uint32_t leaf_of(const lfx_request *request, uint32_t diagram) {
    lfx_record words = request->effect.bundle->tables[LFX_NODES].start;
    while ((diagram & LFX_TAG_MASK) == LFX_TAG_LINK) {
        lfx_record node = words + (diagram - LFX_TAG_LINK); /* the tag's two bits multiply by 4 */
        uint32_t head = lfx_word(node, 0), key = head >> LFX_TAG_BITS & LFX_HEAD_KEY_MASK;
        if (key >= request->effect.key_count ||
            request->values[key] >= head >> LFX_HEAD_WIDTH_SHIFT)
            return 0;
        diagram = lfx_word(node + 4, request->values[key]);
    }
    return diagram >> LFX_TAG_BITS;
}

static bool is_allowed(const lfx_request *request) {
    return leaf_of(request, lfx_word(lfx_effect_record(&request->effect), LFX_EFFECT_ALLOWED)) != 0;
}

static uint32_t unbuilt_key_read(const lfx_request *request, lfx_record selector) {
    const lfx_effect *effect = &request->effect;
    for (uint32_t i = 0; i < lfx_range_count(selector, LFX_SELECTOR_READS); i++) {
        lfx_record read = lfx_follow(effect->bundle, selector, LFX_SELECTOR_READS, LFX_READS, i);
        uint32_t key = lfx_word(read, LFX_READ_KEY);
        if (key < effect->key_count &&
            request->values[key] >= lfx_word(lfx_key_record(effect, key), LFX_KEY_BUILT) &&
            leaf_of(request, lfx_word(read, LFX_READ_WHERE)) != 0)
            return key;
    }
    return LFX_NONE;
}

uint32_t lfx_leaf_of(const lfx_request *request, uint32_t diagram) {
    return leaf_of(request, diagram);
}

static lfx_result choose(const lfx_request *request, lfx_record selector, uint32_t *index) {
    if (!is_allowed(request))
        return LFX_MISS_FORBIDDEN;
    if (request->unbuilt_count > 0 && unbuilt_key_read(request, selector) != LFX_NONE)
        return LFX_MISS_VALUE;
    uint32_t leaf = leaf_of(request, lfx_word(selector, LFX_SELECTOR_ROOT));
    if (leaf == 0)
        return LFX_MISS_VARIANT;
    if (leaf > lfx_range_count(selector, LFX_SELECTOR_CHOICES))
        return LFX_MALFORMED;
    *index = lfx_word(selector, LFX_SELECTOR_CHOICES) + leaf - 1;
    return LFX_OK;
}

static lfx_record technique_record(const lfx_effect *effect, uint32_t technique) {
    return lfx_follow(effect->bundle, lfx_effect_record(effect), LFX_EFFECT_TECHNIQUES,
                      LFX_TECHNIQUES, technique);
}

uint32_t lfx_pass_count(const lfx_effect *effect, uint32_t technique) {
    if (technique >= effect->technique_count || lfx_is_stale(effect))
        return 0;
    return lfx_range_count(technique_record(effect, technique), LFX_TECHNIQUE_PASSES);
}

lfx_record lfx_pass_record(const lfx_effect *effect, uint32_t technique, uint32_t pass) {
    if (pass >= lfx_pass_count(effect, technique))
        return NULL;
    return lfx_follow(effect->bundle, technique_record(effect, technique), LFX_TECHNIQUE_PASSES,
                      LFX_PASSES, pass);
}

static lfx_result find_pass(const lfx_request *request, lfx_record *pass) {
    *pass = lfx_pass_record(&request->effect, request->technique, request->pass);
    if (*pass)
        return LFX_OK;
    if (lfx_is_stale(&request->effect))
        return LFX_STALE;
    return request->effect.index == LFX_NONE ? LFX_NO_SUCH_EFFECT : LFX_NO_SUCH_PASS;
}

const char *lfx_stage_name(lfx_stage stage) {
    static const char names[LFX_STAGE_COUNT][16] = {
        "vertex",   "fragment",    "compute", "tess_control",   "tess_evaluation",
        "geometry", "task",        "mesh",    "ray_generation", "intersection",
        "any_hit",  "closest_hit", "miss",    "callable"};
    return (unsigned)stage < LFX_STAGE_COUNT ? names[stage] : NULL;
}

static lfx_result find_stage(const lfx_request *request, lfx_stage stage, lfx_record *selector) {
    lfx_record pass;
    lfx_result result = find_pass(request, &pass);
    if (result != LFX_OK)
        return result;
    size_t word = LFX_PASS_STAGES + (size_t)stage;
    if ((unsigned)stage >= lfx_stages_in(request->effect.bundle, LFX_PASSES) ||
        lfx_word(pass, word) == LFX_NONE)
        return LFX_NO_SUCH_STAGE;
    *selector = lfx_follow(request->effect.bundle, pass, word, LFX_STAGES, 0);
    return LFX_OK;
}

lfx_result lfx_lookup(const lfx_request *request, lfx_stage stage, lfx_variant *variant) {
    lfx_record selector = NULL;
    uint32_t index = LFX_NONE;
    lfx_result result = find_stage(request, stage, &selector);
    if (result == LFX_OK)
        result = choose(request, selector, &index);
    lfx_variant_at(request->effect.bundle, index, variant);
    return result;
}

uint32_t lfx_missed_key(const lfx_request *request, lfx_stage stage) {
    lfx_record selector = NULL;
    lfx_result result = stage == LFX_STAGE_COUNT ? find_pass(request, &selector)
                                                 : find_stage(request, stage, &selector);
    return result == LFX_OK && is_allowed(request) ? unbuilt_key_read(request, selector) : LFX_NONE;
}

static lfx_blend read_blend(lfx_record record, size_t at) {
    lfx_blend blend = {(lfx_blend_factor)lfx_word(record, at),
                       (lfx_blend_factor)lfx_word(record, at + 1),
                       (lfx_blend_op)lfx_word(record, at + 2)};
    return blend;
}

static lfx_stencil_face read_face(lfx_record record, size_t at) {
    lfx_stencil_face face = {
        (lfx_compare)lfx_word(record, at), (lfx_stencil_op)lfx_word(record, at + 1),
        (lfx_stencil_op)lfx_word(record, at + 2), (lfx_stencil_op)lfx_word(record, at + 3)};
    return face;
}

void lfx_read_states(lfx_record record, lfx_states *states) {
    states->blend = lfx_word(record, LFX_STATE_BLEND) != 0;
    states->color_blend = read_blend(record, LFX_STATE_COLOR_BLEND);
    states->alpha_blend = read_blend(record, LFX_STATE_ALPHA_BLEND);
    states->color_mask = (uint8_t)lfx_word(record, LFX_STATE_COLOR_MASK);
    states->cull = (lfx_cull)lfx_word(record, LFX_STATE_CULL);
    states->depth_test = lfx_word(record, LFX_STATE_DEPTH_TEST) != 0;
    states->depth_write = lfx_word(record, LFX_STATE_DEPTH_WRITE) != 0;
    states->depth_compare = (lfx_compare)lfx_word(record, LFX_STATE_DEPTH_COMPARE);
    states->stencil = lfx_word(record, LFX_STATE_STENCIL) != 0;
    states->stencil_reference = (uint8_t)lfx_word(record, LFX_STATE_STENCIL_REFERENCE);
    states->stencil_read_mask = (uint8_t)lfx_word(record, LFX_STATE_STENCIL_READ_MASK);
    states->stencil_write_mask = (uint8_t)lfx_word(record, LFX_STATE_STENCIL_WRITE_MASK);
    states->stencil_front = read_face(record, LFX_STATE_STENCIL_FRONT);
    states->stencil_back = read_face(record, LFX_STATE_STENCIL_BACK);
}

lfx_result lfx_find_states(const lfx_request *request, uint32_t *index) {
    lfx_record pass;
    lfx_result result = find_pass(request, &pass);
    return result == LFX_OK ? choose(request, pass, index) : result;
}

lfx_result lfx_lookup_states(const lfx_request *request, lfx_states *states) {
    uint32_t index = 0;
    lfx_result result = lfx_find_states(request, &index);
    if (result == LFX_OK)
        lfx_read_states(lfx_record_at(request->effect.bundle, LFX_STATES, index), states);
    return result;
}
