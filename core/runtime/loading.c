/* loading.c: stale headers, the lists for prewarming, and the difference between two bundles. */
#include "luafx_loading.h"

#include <string.h>

#include "engine_format.h"

uint64_t lfx_layout_hash(const lfx_effect *effect) {
    lfx_record info = lfx_info_record(effect);
    return info ? lfx_long_word(info, LFX_INFO_LAYOUT_HASH) : 0;
}

lfx_result lfx_check_header(const lfx_bundle *bundle, const lfx_layout *layouts, size_t count,
                            lfx_error *error) {
    const char *platform = lfx_bundle_platform(bundle);
    bool knows_platform = false;
    error->message[0] = 0;
    for (size_t i = 0; i < count; i++) {
        lfx_effect effect;
        if (strcmp(layouts[i].platform, platform) != 0)
            continue;
        knows_platform = true;
        bool exists = lfx_effect_find(bundle, layouts[i].effect, &effect) == LFX_OK;
        if (exists && lfx_layout_hash(&effect) == layouts[i].hash)
            continue;
        lfx_complain(error,
                     exists ? "the header is stale: the keys, slots or blocks of '%s' have changed"
                            : "the header is stale: the bundle has no effect '%s'",
                     layouts[i].effect);
        return LFX_STALE;
    }
    if (knows_platform)
        return LFX_OK;
    lfx_complain(error, "the header was not generated for the platform '%s'", platform);
    return LFX_STALE;
}

bool lfx_stage_variant_at(const lfx_effect *effect, uint32_t technique, uint32_t pass,
                          lfx_stage stage, uint32_t index, lfx_variant *variant) {
    lfx_record record = lfx_pass_record(effect, technique, pass);
    size_t word = LFX_PASS_STAGES + (size_t)stage;
    if (!record || (unsigned)stage >= lfx_stages_in(effect->bundle, LFX_PASSES) ||
        lfx_word(record, word) == LFX_NONE)
        return false;
    lfx_record selector = lfx_follow(effect->bundle, record, word, LFX_STAGES, 0);
    return index < lfx_range_count(selector, LFX_SELECTOR_CHOICES) &&
           lfx_variant_at(effect->bundle, lfx_word(selector, LFX_SELECTOR_CHOICES) + index,
                          variant);
}

bool lfx_listed_program_at(const lfx_effect *effect, uint32_t index, lfx_program *program) {
    lfx_record record =
        lfx_item(effect->bundle, lfx_info_record(effect), LFX_INFO_PROGRAMS, LFX_PROGRAMS, index);
    if (!record)
        return false;
    lfx_picks picks;
    for (size_t stage = 0; stage < LFX_STAGE_COUNT; stage++)
        picks.variants[stage] = stage < lfx_stages_in(effect->bundle, LFX_PROGRAMS)
                                    ? lfx_word(record, LFX_PROGRAM_VARIANTS + stage)
                                    : LFX_NONE;
    picks.states = lfx_word(record, LFX_PROGRAM_STATES);
    lfx_make_program(effect, lfx_word(record, LFX_PROGRAM_TECHNIQUE),
                     lfx_word(record, LFX_PROGRAM_PASS), &picks, program);
    return true;
}

/* An open-addressed set. A slot holds a variant: its index plus 1, and whether it is the new one.
 */
typedef struct hash_set {
    uint64_t *slots;
    size_t count;
    const lfx_bundle *bundles[2];
} hash_set;

/* False if the hash was there. There is a slot for every variant, so the search ends. */
static bool add_hash(const hash_set *set, uint64_t side, const lfx_variant *variant) {
    size_t at = (size_t)(variant->hash % set->count);
    for (; set->slots[at]; at = (at + 1) % set->count) {
        lfx_variant held;
        lfx_variant_at(set->bundles[set->slots[at] & 1], (uint32_t)(set->slots[at] >> 1) - 1,
                       &held);
        if (held.hash == variant->hash)
            return false;
    }
    set->slots[at] = ((uint64_t)variant->index + 1) << 1 | side;
    return true;
}

static void report_changes(const hash_set *set, uint64_t side, const lfx_swap *swap) {
    lfx_variant variant;
    memset(set->slots, 0, set->count * sizeof *set->slots);
    for (uint32_t i = 0; lfx_variant_at(set->bundles[1 - side], i, &variant); i++)
        add_hash(set, 1 - side, &variant);
    for (uint32_t i = 0; lfx_variant_at(set->bundles[side], i, &variant); i++)
        if (add_hash(set, side, &variant))
            swap->on_change(swap->user, side ? LFX_CODE_ADDED : LFX_CODE_REMOVED, &variant);
}

lfx_result lfx_swap_bundle(lfx_bundle *live, const lfx_bundle *rebuilt, const lfx_swap *swap) {
    size_t needed = (size_t)lfx_variant_count(live) + lfx_variant_count(rebuilt);
    if (!rebuilt->bytes)
        return LFX_NOT_A_BUNDLE;
    if (swap && swap->on_change && needed > 0) {
        hash_set set = {swap->scratch, swap->scratch_count, {live, rebuilt}};
        if (set.count < needed)
            return LFX_BUFFER_TOO_SMALL;
        report_changes(&set, 0, swap);
        report_changes(&set, 1, swap);
    }
    *live = *rebuilt;
    return LFX_OK;
}
