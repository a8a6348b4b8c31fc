/* tuples.h: several diagrams taken together. An assignment leads each of them to a leaf, and the
 * list of those leaves is the assignment's tuple.
 *
 * With the diagrams `A` and `A && B`, and the set { A=0 B=0, A=0 B=1, A=1 B=1 }, the tuples are
 * (0, 0) and (1, 1). Labelling those 1 and 2 gives the diagram `A ? (B ? 2 : 0) : 1`.
 *
 * Both calls go down the keys once, with what is left of every diagram in hand. They make no node
 * that is not in the result, so 20,000 tuples cost 20,000 ways down and no more. */
#pragma once
#include "keys/sets.h"

typedef uint16_t lfx_leaf;

/* The arguments last only for the call. Returns false to stop. */
typedef bool lfx_tuple_visit(void *context, const lfx_set *tuple, const lfx_value_index *example);

/* Visits each tuple that the set has, once, with its member that is nearest the preferred values.
 * Returns false if it was stopped, or if the diagrams are too entangled to finish. */
bool lfx_each_tuple(lfx_space *space, lfx_arena *scratch, lfx_words diagrams, lfx_set set,
                    lfx_tuple_visit *visit, void *context);

typedef struct lfx_labelled_tuple {
    const lfx_leaf *leaves;
    uint32_t label;
} lfx_labelled_tuple;

typedef LFX_VEC(lfx_labelled_tuple) lfx_labelled_tuples;

/* The diagram that gives each assignment its tuple's label, or 0 if the tuple is not listed.
 * Outside `care` it gives whatever keeps it small. Returns false as lfx_each_tuple does. */
bool lfx_label_tuples(lfx_space *space, lfx_arena *scratch, lfx_words diagrams,
                      lfx_labelled_tuples tuples, lfx_set care, lfx_set *diagram);
