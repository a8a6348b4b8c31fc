/* facts.h: what a node's text depends on beyond its words, and what it does to other text.
 * Private to this folder. It is what SPIRV-Cross looks for when it reads a whole module. */
#pragma once
#include "splice/splice.h"

/* The ways in which a trait matters. */
enum {
    LFX_IN_FRAME = 1,      /* it shows in the frame */
    LFX_IS_PASSED = 2,     /* MSL hands it down to each function that needs it */
    LFX_IS_FEATURE = 4,    /* the frame may need a directive for it */
    LFX_IS_SWEEPING = 8,   /* it may change any text of the variant */
    LFX_IS_MUTABLE = 16,   /* a call that reads it cannot move past a store */
    LFX_IS_TARGET = 32,    /* a colour output, whose name may depend on the others */
    LFX_IS_OUTPUT = 64,    /* MSL copies it out at each return of the entry point */
    LFX_IS_MEMBER = 128,   /* of the block of built-ins; MSL passes those in use all together */
    LFX_IS_VERSIONED = 256 /* variants define it differently */
};

/* Something that code has: a global variable that it names, a kind of instruction, and so on. */
typedef struct lfx_trait {
    uint32_t roles;
    uint32_t variable;        /* a node, or 0 */
    uint32_t member, pointer; /* the nodes of a built-in's index and type */
} lfx_trait;

typedef struct lfx_node_facts {
    SpvOp opcode;     /* of a declaration */
    uint32_t inner;   /* a variable's or a constant's type, or what a pointer or an array holds */
    uint32_t trait;   /* of a variable or a versioned id, from 1 */
    const char *name; /* of a function, in place of its own */
    lfx_words traits, callees;
    lfx_words locals;  /* those that it shares with other statements */
    lfx_words written; /* parameters */
    uint64_t shape;    /* of its branches */
    uint64_t effects;  /* whatever may make its function impure */
    bool is_parameter, is_impure, returns, has_loop;
    bool welds; /* it changes how the loops around it are written */
} lfx_node_facts;

typedef struct lfx_text_facts {
    lfx_node_facts *nodes;
    LFX_VEC(lfx_trait) traits;
    uint32_t entry;   /* the node of the entry point's function */
    bool stays_whole; /* no variant can be spliced */
} lfx_text_facts;

lfx_text_facts *lfx_find_text_facts(const lfx_shader_program *program, const lfx_dialect *dialect,
                                    lfx_arena *arena);

/* names.c: finds names that clash, and those of overloaded functions. */
void lfx_survey_names(const lfx_shader_program *program, const lfx_dialect *dialect,
                      lfx_text_facts *facts, lfx_arena *arena);

/* The node's fragment for a section, or NULL. */
const lfx_fragment *lfx_fragment_of(const lfx_store *store, uint32_t node, lfx_section section);

/* A short hash, for sums over sets. */
static inline uint64_t lfx_mix(uint64_t hash, uint64_t more) {
    return lfx_hash_add((lfx_hash){hash, 0}, more).low;
}
