/* ir.h: a SPIR-V module as lists of instructions that can be edited in place. */
#pragma once
#include <spirv.h>

#include "base/text.h"

typedef struct lfx_op {
    struct lfx_op *previous, *next; /* removal leaves both, so a walk can go on */
    SpvOp code;
    uint32_t type, id; /* 0 where it has none */
    uint32_t count;
    uint32_t *args; /* the other operands */
    uint32_t line;
    bool is_removed;
} lfx_op;

#define LFX_WHOLE UINT32_MAX /* in place of a member */

typedef struct lfx_decoration {
    struct lfx_decoration *next;
    SpvOp code;
    uint32_t member;
    SpvDecoration kind;
    uint32_t count;
    uint32_t *values;
} lfx_decoration;

typedef struct lfx_ir_id {
    lfx_op *op;
    const char *name; /* may be NULL */
    LFX_VEC(const char *) member_names;
    lfx_decoration *decorations;
    bool is_loop_index;
    uint8_t uses; /* of a texture, a sampler or an image; see cross.h */
} lfx_ir_id;

/* It points into itself, so it must not be copied. */
typedef struct lfx_ir {
    lfx_arena *arena;
    uint32_t version, generator;
    lfx_op preamble, globals, code; /* the heads of circular lists */
    LFX_VEC(lfx_ir_id) ids;
    lfx_op *entry_point;
    lfx_op *call_of_main; /* see lfx_ir_wrap_main */
    bool is_verbatim;     /* see lfx_ir_read_verbatim */
    uint32_t line_file;
    uint32_t glsl_import, first_new_id;
    uint32_t origin, origin_count; /* see lfx_ir_begin_edit */
} lfx_ir;

#define LFX_EACH_OP(op, list) for (lfx_op *op = (list).next; op != &(list); op = op->next)
/* Some words, as a count and a pointer. */
#define LFX_ARGS(...) LFX_COUNT(((uint32_t[]){__VA_ARGS__})), ((uint32_t[]){__VA_ARGS__})

/* ---- ir.c: reading and writing ---- */

/* Lines move into the instructions, and names lose the prefix that hid them from glslang. */
void lfx_ir_read(lfx_ir *ir, lfx_arena *arena, lfx_span spirv);
/* For a module that is still to be cut: names stay as they are, and writing keeps the lines. */
void lfx_ir_read_verbatim(lfx_ir *ir, lfx_arena *arena, lfx_span spirv);
lfx_words lfx_ir_write(const lfx_ir *ir);
void lfx_ir_shape(SpvOp code, bool *has_id, bool *has_type);

/* ---- ir_query.c ---- */

static inline lfx_op *lfx_ir_op(const lfx_ir *ir, uint32_t id) {
    return ir->ids.items[id].op;
}

static inline SpvExecutionModel lfx_ir_stage(const lfx_ir *ir) {
    return (SpvExecutionModel)ir->entry_point->args[0];
}

/* These give "" for what has no name. */
const char *lfx_ir_name(const lfx_ir *ir, uint32_t id);
const char *lfx_ir_member_name(const lfx_ir *ir, uint32_t type, uint32_t member);
/* "Type.member" */
const char *lfx_ir_member_path(const lfx_ir *ir, uint32_t type, uint32_t member);

lfx_decoration *lfx_ir_find(const lfx_ir *ir, uint32_t id, uint32_t member, SpvDecoration kind);
bool lfx_ir_has(const lfx_ir *ir, uint32_t id, SpvDecoration kind);
/* A decoration's first value, or 0. */
uint32_t lfx_ir_value(const lfx_ir *ir, uint32_t id, uint32_t member, SpvDecoration kind);

bool lfx_ir_is_constant(const lfx_ir *ir, uint32_t id);
bool lfx_ir_is_chain(const lfx_op *op);
/* Whether its first operand is a pointer that it goes through, and where such a pointer starts. */
bool lfx_ir_takes_pointer(const lfx_op *op);
uint32_t lfx_ir_root(const lfx_ir *ir, uint32_t pointer);
/* An integer constant's value, or 0 for anything else. */
uint32_t lfx_ir_number(const lfx_ir *ir, uint32_t id);

/* The type that a pointer points to. */
uint32_t lfx_ir_pointee(const lfx_ir *ir, uint32_t pointer);
/* A composite type's parts: how many (0 if it is none, or if that is unknown), and their types. */
uint32_t lfx_ir_length(const lfx_ir *ir, uint32_t type);
uint32_t lfx_ir_part(const lfx_ir *ir, uint32_t type, uint32_t index);
/* What is left without arrays, and what is left without vectors and matrices too. */
lfx_op *lfx_ir_element(const lfx_ir *ir, uint32_t type);
lfx_op *lfx_ir_scalar(const lfx_ir *ir, uint32_t type);
/* 'f', 'i', 'u' or 'b', or 0 if the type is not made of one scalar. */
char lfx_ir_scalar_letter(const lfx_ir *ir, uint32_t type);

/* How the matrices of a member are stored. */
typedef struct lfx_matrices {
    uint32_t stride;
    bool by_rows;
} lfx_matrices;

lfx_matrices lfx_ir_matrices_of(const lfx_ir *ir, uint32_t type, uint32_t member);

/* The block type of a variable, or NULL. */
lfx_op *lfx_ir_block(const lfx_ir *ir, const lfx_op *variable);
bool lfx_ir_is_storage_block(const lfx_ir *ir, const lfx_op *variable);
/* Of a variable that is a block. */
bool lfx_ir_is_readonly(const lfx_ir *ir, const lfx_op *variable);
bool lfx_ir_is_builtin(const lfx_ir *ir, const lfx_op *variable);
/* Whether a global passes between the vertex and the fragment stage, and is no built-in. */
bool lfx_ir_is_varying(const lfx_ir *ir, const lfx_op *global);
/* What a variable holds, or holds for each vertex. */
uint32_t lfx_ir_vertex_type(const lfx_ir *ir, const lfx_op *variable);
uint32_t lfx_ir_location(const lfx_ir *ir, const lfx_op *variable);
/* Of a member of a block between the stages; in an array of blocks, that of the first. */
uint32_t lfx_ir_member_location(const lfx_ir *ir, const lfx_op *variable, uint32_t member);
/* The name by which reflection knows a variable. */
const char *lfx_ir_resource_name(const lfx_ir *ir, const lfx_op *variable);

/* ---- ir_edit.c ---- */

/* Copies `args`, and gives the instruction a new id if its opcode has a result. */
lfx_op *lfx_ir_insert(lfx_ir *ir, lfx_op *before, SpvOp code, uint32_t type, uint32_t count,
                      const uint32_t *args);
void lfx_ir_remove(lfx_op *op);
void lfx_ir_move(lfx_op *op, lfx_op *before);
void lfx_ir_replace(lfx_ir *ir, lfx_op *op, SpvOp code, uint32_t count, const uint32_t *args);

/* New ids depend on the whole module, so they must not show in the text. lfx_ir_emit names its
 * results after `origin`, an id of the function that is being edited. */
void lfx_ir_begin_edit(lfx_ir *ir, uint32_t origin);
uint32_t lfx_ir_emit(lfx_ir *ir, lfx_op *before, SpvOp code, uint32_t type, uint32_t count,
                     const uint32_t *args);
/* A pointer to a part of what `base` points to. */
uint32_t lfx_ir_emit_chain(lfx_ir *ir, lfx_op *before, uint32_t base, uint32_t count,
                           const uint32_t *indices);

/* Finds an undecorated type or constant, or adds it. */
uint32_t lfx_ir_global(lfx_ir *ir, SpvOp code, uint32_t type, uint32_t count, const uint32_t *args);
uint32_t lfx_ir_scalar_type(lfx_ir *ir, char letter);
uint32_t lfx_ir_int(lfx_ir *ir, uint32_t value);
uint32_t lfx_ir_float(lfx_ir *ir, float value);
lfx_op *lfx_ir_add_variable(lfx_ir *ir, SpvStorageClass storage, uint32_t type, const char *name);

void lfx_ir_name_member(lfx_ir *ir, uint32_t type, uint32_t member, const char *name);
/* Replaces a decoration of the same kind. */
void lfx_ir_decorate(lfx_ir *ir, uint32_t id, uint32_t member, SpvDecoration kind, uint32_t count,
                     const uint32_t *values);
void lfx_ir_mark(lfx_ir *ir, uint32_t id, uint32_t member, SpvDecoration kind, bool on);
void lfx_ir_copy_precision(lfx_ir *ir, uint32_t to, uint32_t from);

/* Gives the module an entry point that only calls the old one, once, and returns the call. */
lfx_op *lfx_ir_wrap_main(lfx_ir *ir);
void lfx_ir_list_in_interface(lfx_ir *ir, uint32_t variable, bool is_listed);
/* SPIRV-Cross declares every struct type, used or not. */
void lfx_remove_unused_types(lfx_ir *ir);

/* ---- raw_blocks.c ---- */

/* Makes a block an array of words with the same bytes. `size` is that of a uniform block. */
void lfx_make_raw(lfx_ir *ir, lfx_op *variable, uint32_t size);
