/* luafx_loading.h: what a game does as a bundle arrives: checking its generated header, prewarming
 * its caches, and swapping in a rebuilt bundle. */
#ifndef LUAFX_LOADING_H
#define LUAFX_LOADING_H

#include "luafx_blocks.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A header from `luafx build --header` lists these. */
typedef struct lfx_layout {
    const char *platform, *effect;
    uint64_t hash;
} lfx_layout;

/* Of the effect's keys, slots and block layouts. Its code can change without changing this. */
uint64_t lfx_layout_hash(const lfx_effect *effect);

/* LFX_STALE, with a message that names the effect, unless the header fits the bundle. */
lfx_result lfx_check_header(const lfx_bundle *bundle, const lfx_layout *layouts, size_t count,
                            lfx_error *error);

/* The variants of one stage of one pass. False past the last. */
bool lfx_stage_variant_at(const lfx_effect *effect, uint32_t technique, uint32_t pass,
                          lfx_stage stage, uint32_t index, lfx_variant *variant);

/* The distinct programs that the project's usage lists ask of an effect. False past the last. */
bool lfx_listed_program_at(const lfx_effect *effect, uint32_t index, lfx_program *program);

typedef enum lfx_change { LFX_CODE_REMOVED, LFX_CODE_ADDED } lfx_change;

typedef struct lfx_swap {
    /* Hears once of each content hash that only one of the bundles has, the removed ones first. */
    void (*on_change)(void *user, lfx_change change, const lfx_variant *variant);
    void *user;
    uint64_t *scratch; /* at least lfx_variant_count of both bundles together */
    size_t scratch_count;
} lfx_swap;

/* Reports the differences, then makes `*live` the opened bundle `rebuilt`. No other thread may read
 * `*live` meanwhile. Afterwards the old bytes may be freed: find effects and layers again by name,
 * and make their requests again; the old ones give LFX_STALE. On failure nothing changes. */
lfx_result lfx_swap_bundle(lfx_bundle *live, const lfx_bundle *rebuilt, const lfx_swap *swap);

#ifdef __cplusplus
}
#endif
#endif
