/* cut.h: takes a compiled module apart into nodes. The marked code
 *
 *     marker = 4;  %7 = OpLoad %float %x;  OpStore %color %7;  marker = 5;
 *
 * gives unit 4 one node: "own 0 = OpLoad <float> <local x>; OpStore <variable color> own 0". The
 * names in brackets are nodes too, and are the same in whichever module they are found. */
#pragma once
#include "draft/outline.h"
#include "link/store.h"

/* What one unit came to. Only a statement has more than one part. */
typedef struct lfx_cut_unit {
    lfx_unit_kind kind;
    lfx_words parts;   /* none if the module lacks its code */
    uint32_t function; /* for a head, the function's node */
    uint32_t owner;    /* for a member, the range of its struct */
    bool is_strict;    /* the code works on whole flexible structs, so it fits only this version */
} lfx_cut_unit;

typedef struct lfx_cut {
    /* With an outline, one for each of its units. Without, the outputs, and then a head and one
     * statement for each function. */
    LFX_VEC(lfx_cut_unit) units;
    bool blames_globals; /* for its failure: their members or their initialisers */
    uint32_t header;     /* capabilities, extensions and modes */
} lfx_cut;

/* `outline` is NULL unless the module was compiled with its markers. Returns false if the code
 * does not divide as the outline says. The lists live in the draft's arena. */
bool lfx_cut_module(lfx_store *store, const lfx_draft *draft, const lfx_module *module,
                    const lfx_outline *outline, lfx_cut *cut);
