/* mending.h: the passes over a module from HLSL. What they write for a statement depends only on
 * that statement and on what it names, so variants can share it. Private to this folder. */
#pragma once
#include "draft/draft.h"
#include "spirv/ir.h"

/* A variable outside the functions, or NULL. */
lfx_op *lfx_global_named(const lfx_ir *ir, const char *name);
/* Reports a fault at the declaration of a name, which the message follows. */
void lfx_refuse_named(lfx_draft *draft, const char *name, const char *message, const char *help);

/* outside.c: for a module that is not glslang's. */
void lfx_adopt_outside(lfx_draft *draft, lfx_ir *ir);

/* arithmetic.c: needs the lines of the draft. */
void lfx_mend_arithmetic(lfx_draft *draft, lfx_ir *ir);

/* handles.c: takes textures and samplers out of variables, where SPIR-V cannot have them. */
void lfx_follow_handles(lfx_draft *draft, lfx_ir *ir);

/* One that std140 or std430 would lay out otherwise. */
typedef struct lfx_foreign_block {
    lfx_op *variable;
    uint32_t size;
} lfx_foreign_block;

typedef LFX_VEC(lfx_foreign_block) lfx_foreign_blocks;

/* blocks.c: gives blocks their names, HLSL's packing, and matrices with HLSL's rows and columns. */
lfx_foreign_blocks lfx_lay_out_blocks(lfx_draft *draft, lfx_ir *ir);

/* accesses.c: `type` is like the block's own, with each matrix transposed. */
void lfx_retype_block(lfx_ir *ir, lfx_op *variable, uint32_t type);
/* `transpose(m) * v` is `v * m`. Only for glslang, which uses each value that it loads once. */
void lfx_fold_transposes(lfx_ir *ir);
