/* stock.h: the text that translations have given so far. Private to this folder. */
#pragma once
#include "splice/chunks.h"
#include "splice/plan.h"

/* The variable whose stores are the markers. The text has it in front of an id. */
#define LFX_TEXT_MARKER "lfxMARK"

/* Some text that is never divided. */
typedef struct lfx_text_atom {
    lfx_span text;
    uint64_t rank; /* the first order that taught it, and its place there */
} lfx_text_atom;

/* Something outside the source's functions, with what it needs. Equal texts with other needs are
 * other declarations with the same `content`. */
typedef struct lfx_text_declaration {
    lfx_chunk_kind kind;
    uint32_t content;
    lfx_words atoms, needs, names;
    uint64_t rank;
} lfx_text_declaration;

/* The text of the steps that have one key. */
typedef struct lfx_text_unit {
    lfx_step_kind kind;
    lfx_words atoms;
    lfx_words needs;    /* declarations; a frame's start with its settings, in their order */
    lfx_words locals;   /* atoms, each of which declares a variable of the function */
    lfx_words trailer;  /* of a frame: the atoms after the entry point */
    lfx_words provides; /* of a version: declarations that stand in for others of their name */
    uint32_t name;      /* of a head's function */
    uint64_t digest;    /* of its text, if any translation has had it */
    bool is_known, is_unreliable;
} lfx_text_unit;

typedef struct lfx_text_stock {
    LFX_VEC(lfx_text_atom) atoms;
    LFX_VEC(lfx_text_declaration) declarations;
    LFX_VEC(lfx_text_unit) units;
    /* Each counts from 1. */
    lfx_table atom_numbers, declaration_numbers, unit_numbers, names, contents;
} lfx_text_stock;
