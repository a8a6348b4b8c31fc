/* plan.h: one variant's text as a list of steps, each with a key. Private to this folder.
 * Steps with equal keys have the same text in any variant. */
#pragma once
#include "splice/facts.h"

typedef enum lfx_step_kind {
    LFX_HEAD_STEP,
    LFX_FRAME_STEP, /* the head of the entry point */
    LFX_OUTER_STEP, /* starts a statement that is in no block */
    LFX_INNER_STEP,
    LFX_VERSION_STEP /* the variant's definition of a struct or a block */
} lfx_step_kind;

typedef struct lfx_text_step {
    lfx_hash key;
    lfx_step_kind kind;
    uint32_t node, function;
    /* The steps of a group are translated together or not at all. It goes by its first step. */
    uint32_t group;
    uint32_t last, parent; /* in that one: the group's last step, and the group around it */
} lfx_text_step;

/* A set of traits, with a bit for each. */
typedef uint64_t *lfx_trait_set;

typedef struct lfx_text_function {
    uint32_t node;
    uint32_t source_step; /* of its head, among the variant's */
    uint32_t head, end;   /* its steps */
    lfx_words callees, written;
    lfx_trait_set traits; /* with those of its callees */
    uint64_t effects;
    uint64_t outlook; /* all that a caller's text depends on */
    bool is_divided, is_impure, is_planned;
} lfx_text_function;

typedef struct lfx_text_plan {
    const lfx_splicer *splicer;
    const lfx_program_variant *variant;
    LFX_VEC(lfx_text_step) steps; /* callees before callers, then the frame's, then versions */
    LFX_VEC(lfx_text_function) functions;
    lfx_table function_numbers; /* from a node, counted from 1 */
    const lfx_text_function *entry;
} lfx_text_plan;

lfx_text_plan lfx_plan_text(const lfx_splicer *splicer, uint32_t order, lfx_arena *arena);

lfx_text_function *lfx_planned_function(const lfx_text_plan *plan, uint32_t node);

static inline bool lfx_has_trait(const uint64_t *set, uint32_t trait) {
    return set[trait / 64] >> trait % 64 & 1;
}
