/* ssa.h: the module that the optimiser makes, with one function, and the steps that make it.
 * An op's id is its place in `ops`. The module that is read is the "source", with its own ids. */
#pragma once
#include "base/hash.h"
#include "spirv/module.h"

typedef struct lfx_ssa_block lfx_ssa_block;

typedef struct lfx_ssa_op {
    SpvOp code;
    uint32_t type;
    uint32_t count, *args;
    uint32_t id_count;    /* the first so many args are ids, unless there is an `is_id` */
    const uint8_t *is_id; /* by arg */
    uint32_t origin;      /* the source's id, if the op keeps that one's names or decorations */
    bool is_relaxed, is_precise; /* the decorations RelaxedPrecision and NoContraction */
    bool has_result, is_live;
    uint32_t id;
    lfx_ssa_block *block; /* the one that it is in, or that it labels */
    uint32_t same_as;     /* what takes its place, as for a phi that proved to have one value */
    uint32_t last_twin;   /* the latest op that is equal to this one */
    uint32_t leaves;      /* of a type: see variables.h */
} lfx_ssa_op;

typedef struct lfx_ssa_edge {
    lfx_ssa_block *from;
    lfx_words values; /* of the leaves, and then of the source's phis */
} lfx_ssa_edge;

struct lfx_ssa_block {
    uint32_t label;
    lfx_words ops;
    lfx_ssa_op *merge, *exit;    /* its last two instructions; only a header has the first */
    LFX_VEC(lfx_ssa_edge) edges; /* those that lead here */
    lfx_ssa_block *dominator;
    uint32_t depth;         /* among the dominators */
    lfx_ssa_block *header;  /* of the construct around it; read it with lfx_ssa_header */
    lfx_instruction source; /* its label there, or NULL */
    bool is_required;       /* a header names it, so it exists even if nothing leads to it */
    bool is_begun;
};

typedef struct lfx_ssa {
    lfx_arena *arena;
    const lfx_module *source;
    uint32_t *id_of; /* by the source's id, in the latest call of its function */
    LFX_VEC(lfx_ssa_op *) ops;
    lfx_words globals; /* all before the function, but for names and decorations */
    lfx_ssa_op *function;
    lfx_words locals; /* the variables that stay in memory */
    LFX_VEC(lfx_ssa_block *) blocks;
    lfx_ssa_block *current; /* NULL where no path leads */
    lfx_table twins;
    uint32_t glsl_import;
} lfx_ssa;

/* Fills in an op's operands, of which all, or the first `ids`, are ids. */
#define LFX_SSA_IDS(...) LFX_SSA_ARGS(UINT32_MAX, __VA_ARGS__)
#define LFX_SSA_ARGS(ids, ...)                                                                     \
    .id_count = (ids), .count = LFX_COUNT(((uint32_t[]){__VA_ARGS__})), .args = (uint32_t[]) {     \
        __VA_ARGS__                                                                                \
    }

static inline lfx_ssa_op *lfx_ssa_get(const lfx_ssa *ssa, uint32_t id) {
    lfx_ssa_op *op = ssa->ops.items[id];
    while (op->same_as)
        op = ssa->ops.items[op->same_as];
    return op;
}

static inline lfx_ssa_op *lfx_ssa_type_of(const lfx_ssa *ssa, uint32_t id) {
    return lfx_ssa_get(ssa, lfx_ssa_get(ssa, id)->type);
}

static inline bool lfx_ssa_is_id(const lfx_ssa_op *op, uint32_t arg) {
    return op->is_id ? op->is_id[arg] : arg < op->id_count;
}

/* Not a specialisation constant. */
static inline bool lfx_ssa_is_constant(const lfx_ssa_op *op) {
    return op->code >= SpvOpConstantTrue && op->code <= SpvOpConstantComposite;
}

static inline lfx_ssa_block *lfx_ssa_header(const lfx_ssa_block *block) {
    lfx_ssa_block *header = block->header;
    while (header && !header->merge) /* the construct has been dissolved since */
        header = header->header;
    return header;
}

/* ---- ssa.c: making ops ---- */

/* Copies the source's globals. */
void lfx_ssa_start(lfx_ssa *ssa, lfx_arena *arena, const lfx_module *source);
/* An instruction of the source, with the operands that it has in this call. It is not yet added. */
lfx_ssa_op lfx_ssa_read(lfx_ssa *ssa, lfx_instruction instruction);
/* Gives a copy of the op an id, and no place. */
lfx_ssa_op *lfx_ssa_new(lfx_ssa *ssa, lfx_ssa_op op);
/* Adds the op to the current block. */
uint32_t lfx_ssa_append(lfx_ssa *ssa, lfx_ssa_op op);
/* The same, unless an equal op has run on every path to here. */
uint32_t lfx_ssa_reuse(lfx_ssa *ssa, lfx_ssa_op op);
/* Finds a type or a constant, or adds it. */
uint32_t lfx_ssa_global(lfx_ssa *ssa, lfx_ssa_op op);
/* A constant of a type that is bool or has 32 bits. */
uint32_t lfx_ssa_scalar(lfx_ssa *ssa, uint32_t type, uint32_t bits);
/* A composite type's parts: how many (0 if it is none, or if that is unknown), and their types. */
uint32_t lfx_ssa_length(const lfx_ssa *ssa, uint32_t type);
uint32_t lfx_ssa_part(const lfx_ssa *ssa, uint32_t type, uint32_t index);

/* ---- effects.c: what an op does besides giving its result ---- */

typedef enum lfx_ssa_effect {
    LFX_SSA_PURE,  /* equal operands give an equal result */
    LFX_SSA_READS, /* it may go if its result is unused */
    LFX_SSA_ACTS,  /* it must stay; so must all that the optimiser does not know */
} lfx_ssa_effect;

lfx_ssa_effect lfx_ssa_effect_of(const lfx_ssa *ssa, const lfx_ssa_op *op);
/* The variable that a pointer points into, or NULL. */
const lfx_ssa_op *lfx_ssa_variable(const lfx_ssa *ssa, uint32_t pointer);

/* ---- simplify.c and arithmetic.c ---- */

/* The op's value: a constant, an earlier value, a simpler op or else the op, which is added. */
uint32_t lfx_ssa_make(lfx_ssa *ssa, lfx_ssa_op op);
/* What constant operands make of an arithmetic or logical op, or 0. */
uint32_t lfx_ssa_fold(lfx_ssa *ssa, const lfx_ssa_op *op);

/* ---- walk.c, live.c and write.c: the steps ---- */

/* Makes the blocks. False if inlining would take too much memory or break SPIR-V's rules, as a
 * function that discards does in the last clause of a `for`. */
bool lfx_ssa_walk(lfx_ssa *ssa);
void lfx_ssa_mark_live(lfx_ssa *ssa);
/* The ids depend on the live ops alone, so variants that differ only in dead code are equal. */
lfx_words lfx_ssa_write(lfx_ssa *ssa);
