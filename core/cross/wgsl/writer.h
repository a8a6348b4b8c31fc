/* writer.h: what the parts of the WGSL writer share. Private to this folder.
 *
 * The writer walks each function's structured control flow once. A value with one user waits as an
 * expression for that user, and becomes a `let` if a statement or the end of its block comes first:
 *
 *     %1 = OpLoad %a;  %2 = OpFMul %1 %k;  OpStore %b %2        gives        b = a * 2.0;
 *
 * Nothing waits past a store, so a statement's text depends only on that statement, and
 * core/splice can share it. Pointers, textures and samplers are no values: each user spells the
 * whole path. */
#pragma once
#include "cross/passes.h"
#include "runtime/luafx.h"

typedef struct lfx_wgsl_value {
    const char *text;
    uint32_t users;
    uint32_t scope; /* in which its name is declared; 0 for the whole function */
    uint32_t depth; /* of the expression */
    uint32_t room;  /* of a struct: the size that it is padded to, or 0 */
    bool is_compound, is_waiting;
    bool is_volatile; /* it reads memory that a statement may change */
    bool is_hoisted;  /* it is used outside its scope, so the function declares it first */
    bool is_reached;  /* of a label: some branch that was written goes there */
    bool is_copy;     /* a parameter that is only read, or the variable that is its argument */
} lfx_wgsl_value;

typedef struct lfx_wgsl {
    lfx_crossing *crossing;
    lfx_ir *ir;
    lfx_arena *arena;
    lfx_wgsl_value *values; /* by id */
    lfx_text declarations;
    lfx_table declared;   /* the names of the structs and functions that the writer makes up */
    lfx_table atomics;    /* the variables and members that atomic operations work on */
    lfx_words parameters; /* built-in variables that every function takes; see uniformity.c */
    bool stops_loops;     /* a discard sets LFX_WGSL_DISCARDED, and that ends every loop */
    uint32_t fences;      /* the semantics of all memory barriers */

    /* Of the function at hand. */
    lfx_text code;
    const lfx_op *op;
    lfx_words waiting;
    LFX_VEC(bool) is_open; /* by scope */
    uint32_t scope, indent;
    uint32_t held;    /* how many temporaries `op` has made */
    bool is_volatile; /* of the operands that `op` has taken */
    uint32_t depth;
    bool has_hoisted;
} lfx_wgsl;

/* What a block's member says of how its matrices and numbers are stored. */
typedef struct lfx_wgsl_stored {
    uint32_t matrix_stride;
    bool by_rows, is_atomic;
} lfx_wgsl_stored;

#define LFX_WGSL_DISCARDED "lfx_is_discarded"

#define LFX_SPELL(w, ...) lfx_format((w)->arena, __VA_ARGS__)

static inline lfx_op *lfx_wgsl_type_of(const lfx_wgsl *w, uint32_t value) {
    return lfx_ir_op(w->ir, lfx_ir_op(w->ir, value)->type);
}

/* ---- types.c ---- */

const char *lfx_wgsl_name(lfx_wgsl *w, uint32_t id);
const char *lfx_wgsl_member_name(lfx_wgsl *w, uint32_t type, uint32_t member);
/* A scalar, if `width` is below 2. */
const char *lfx_wgsl_vector(lfx_wgsl *w, char scalar, uint32_t width);
/* Declares the structs that it names. */
const char *lfx_wgsl_type(lfx_wgsl *w, uint32_t type);
const char *lfx_wgsl_stored_type(lfx_wgsl *w, uint32_t id, lfx_wgsl_stored stored);
/* With LFX_WHOLE, of a variable. */
lfx_wgsl_stored lfx_wgsl_stored_as(const lfx_wgsl *w, uint32_t id, uint32_t member);
/* Whether WGSL's own type would lay the type out otherwise, or would not be atomic. */
bool lfx_wgsl_is_converted(const lfx_wgsl *w, uint32_t type, lfx_wgsl_stored stored);
/* The struct that pads each of an array's elements, or NULL. Its one member is `item`. */
const char *lfx_wgsl_padding(lfx_wgsl *w, uint32_t array, lfx_wgsl_stored stored);
void lfx_wgsl_find_rooms(lfx_wgsl *w);

/* ---- values.c ---- */

void lfx_wgsl_refuse(lfx_wgsl *w, const char *feature, const char *detail);
/* Adds an item to a list with commas. */
void lfx_wgsl_list(lfx_wgsl *w, lfx_text *list, const char *item);
void lfx_wgsl_line(lfx_wgsl *w, const char *format, ...) LFX_PRINTF(2);
/* These follow and precede a line with a brace. The first gives what the second takes. */
uint32_t lfx_wgsl_open(lfx_wgsl *w);
void lfx_wgsl_close(lfx_wgsl *w, uint32_t outer);

/* Whether an operand is the id of a value, a variable or a label. */
bool lfx_wgsl_is_id(const lfx_op *op, uint32_t at);
/* Whether the instruction only leads to a part of a variable, or to a texture. */
bool lfx_wgsl_is_path(const lfx_wgsl *w, const lfx_op *op);
/* Whether a composite is a vector of one number. */
bool lfx_wgsl_is_splat(const lfx_wgsl *w, const lfx_op *op);
void lfx_wgsl_count_users(lfx_wgsl *w);

/* A value's expression: alone, in parentheses if it has operators, and as 'i' or 'u'. */
const char *lfx_wgsl_value_of(lfx_wgsl *w, uint32_t id);
const char *lfx_wgsl_term(lfx_wgsl *w, uint32_t id);
const char *lfx_wgsl_signed_as(lfx_wgsl *w, uint32_t id, char sign);
/* Gives a waiting value its `let`, so that its text may be repeated. */
void lfx_wgsl_bind(lfx_wgsl *w, uint32_t id);
/* Does so for those that a statement may change, or for all. */
void lfx_wgsl_flush(lfx_wgsl *w, bool is_all);
/* The name of a new `let`, which is no constant to WGSL even if the text is. */
const char *lfx_wgsl_hold(lfx_wgsl *w, const char *text);
/* Gives the instruction at hand its result. */
void lfx_wgsl_define(lfx_wgsl *w, const char *text, bool is_compound);
/* Stores to a local's name, and declares it if this is its first use. */
void lfx_wgsl_assign(lfx_wgsl *w, uint32_t id, const char *keyword, const char *text);
/* A local's name, for any use but that. */
const char *lfx_wgsl_local(lfx_wgsl *w, uint32_t id);

/* ---- operations.c ---- */

/* NULL if no row has the instruction. */
const char *lfx_wgsl_expression(lfx_wgsl *w, const lfx_op *op, bool *is_compound);

/* ---- memory.c ---- */

/* The variable or the parameter that a path starts at. */
const lfx_op *lfx_wgsl_root(const lfx_wgsl *w, uint32_t id);
/* The name of one element of an array of resources. */
const char *lfx_wgsl_element(lfx_wgsl *w, const char *array, uint32_t index);
const char *lfx_wgsl_reference(lfx_wgsl *w, uint32_t pointer);
const char *lfx_wgsl_construct(lfx_wgsl *w, uint32_t type, const char *const *parts,
                               uint32_t count);
void lfx_wgsl_find_atomics(lfx_wgsl *w);
/* False if the instruction at hand is about neither memory nor the parts of a value. */
bool lfx_wgsl_write_access(lfx_wgsl *w);

/* ---- textures.c ---- */

typedef struct lfx_wgsl_handle {
    const char *name, *type;
    uint32_t binding; /* from that of the first */
} lfx_wgsl_handle;

typedef LFX_VEC(lfx_wgsl_handle) lfx_wgsl_handles;

bool lfx_wgsl_is_opaque(const lfx_wgsl *w, uint32_t type);
/* The textures and samplers that a variable, a parameter or a path to one comes to. */
lfx_wgsl_handles lfx_wgsl_handles_of(lfx_wgsl *w, uint32_t id);
/* Gives each parameter the uses of its arguments. */
void lfx_wgsl_pass_uses(lfx_wgsl *w);
/* False if the instruction at hand is not about a texture. */
bool lfx_wgsl_write_texture_use(lfx_wgsl *w);

/* ---- functions.c ---- */

const char *lfx_wgsl_function_name(lfx_wgsl *w, uint32_t id);
void lfx_wgsl_find_copies(lfx_wgsl *w);
void lfx_wgsl_write_function(lfx_wgsl *w, const lfx_op *function, lfx_text *out);
/* Any instruction but those that steer control. */
void lfx_wgsl_write_instruction(lfx_wgsl *w, const lfx_op *op);

/* ---- flow.c ---- */

const lfx_op *lfx_wgsl_terminator(const lfx_wgsl *w, uint32_t label);
void lfx_wgsl_write_body(lfx_wgsl *w, const lfx_op *function);

/* ---- entry.c ---- */

/* The private variable that stands for a built-in. */
const char *lfx_wgsl_builtin_name(const lfx_wgsl *w, uint32_t id, uint32_t member, bool is_input);
void lfx_wgsl_write_entry(lfx_wgsl *w, lfx_text *out);

/* ---- uniformity.c ---- */

/* Fills in `parameters` and `fences`, and refuses the barriers that WGSL would. */
void lfx_wgsl_check_barriers(lfx_wgsl *w);
