/* key_order.h: chooses the order of the keys in the decision diagrams.
 *
 * Diagrams stay small when keys that are tested together sit together. A rough pass over the
 * sources, which takes every branch, collects the keys of each condition. The widest conditions
 * are placed first, and each later key goes beside the keys it is tested with or under. */
#pragma once
#include "source/sources.h"

typedef struct lfx_keyed_name {
    const char *name;
    lfx_words keys; /* a key's own number, or the keys that a define depends on */
} lfx_keyed_name;

typedef struct lfx_order_desc {
    uint32_t key_count;
    lfx_words files;
    LFX_VEC(lfx_keyed_name) names;
    LFX_VEC(lfx_words) groups; /* keys that one constraint relates */
} lfx_order_desc;

/* Writes every key to `order` once. */
void lfx_order_keys(lfx_sources *sources, lfx_arena *scratch, const lfx_order_desc *desc,
                    uint32_t *order);
