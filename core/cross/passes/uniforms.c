/* uniforms.c: turns the members of a uniform block that the code uses into plain uniforms.
 * They get the types that the source wrote: no offsets, and bool where the block stored uint. */
#include <stdlib.h>

#include "cross/passes.h"

typedef struct flattening {
    lfx_crossing *crossing;
    lfx_ir *ir;
    /* These go by the ids of the module as it came. */
    uint32_t *plain_struct;
    uint32_t **uniforms; /* of a block's variable: one for each member, or 0 */
    bool *is_retyped;
} flattening;

static uint32_t plain_member_type(flattening *job, uint32_t type, uint32_t member);

static void copy_member_precision(lfx_ir *ir, uint32_t to, uint32_t to_member, uint32_t type,
                                  uint32_t member) {
    if (lfx_ir_find(ir, type, member, SpvDecorationRelaxedPrecision))
        lfx_ir_mark(ir, to, to_member, SpvDecorationRelaxedPrecision, true);
}

static uint32_t plain_struct(flattening *job, const lfx_op *type) {
    lfx_ir *ir = job->ir;
    if (job->plain_struct[type->id])
        return job->plain_struct[type->id];
    uint32_t *members = LFX_NEW(ir->arena, uint32_t, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        members[i] = plain_member_type(job, type->id, i);
    uint32_t id = lfx_ir_insert(ir, &ir->globals, SpvOpTypeStruct, 0, type->count, members)->id;
    ir->ids.items[id].name = lfx_ir_name(ir, type->id);
    for (uint32_t i = 0; i < type->count; i++) {
        lfx_ir_name_member(ir, id, i, lfx_ir_member_name(ir, type->id, i));
        copy_member_precision(ir, id, i, type->id, i);
    }
    return job->plain_struct[type->id] = id;
}

static uint32_t plain_type(flattening *job, uint32_t id, bool is_bool) {
    const lfx_op *type = lfx_ir_op(job->ir, id);
    if (type->code == SpvOpTypeStruct)
        return plain_struct(job, type);
    if (type->code == SpvOpTypeArray || type->code == SpvOpTypeVector)
        return lfx_ir_global(job->ir, type->code, 0,
                             LFX_ARGS(plain_type(job, type->args[0], is_bool), type->args[1]));
    return is_bool ? lfx_ir_scalar_type(job->ir, 'b') : id;
}

static uint32_t plain_member_type(flattening *job, uint32_t type, uint32_t member) {
    const char *path = lfx_ir_member_path(job->ir, type, member);
    return plain_type(job, lfx_ir_part(job->ir, type, member),
                      lfx_dictionary_get(&job->crossing->linkage->bools, path) != NULL);
}

/* Takes the numbers that it needs from the front of `*numbers`. */
static uint32_t constant_of(lfx_ir *ir, uint32_t type, const char **numbers) {
    uint32_t length = lfx_ir_length(ir, type);
    if (length) {
        uint32_t *parts = LFX_NEW(ir->arena, uint32_t, length);
        for (uint32_t i = 0; i < length; i++)
            parts[i] = constant_of(ir, lfx_ir_part(ir, type, i), numbers);
        return lfx_ir_global(ir, SpvOpConstantComposite, type, length, parts);
    }
    union {
        double wide;
        float single;
        uint32_t words[2];
    } number = {strtod(*numbers, (char **)numbers)};
    char scalar = lfx_ir_scalar_letter(ir, type);
    if (scalar == 'b')
        return lfx_ir_global(ir, number.wide != 0 ? SpvOpConstantTrue : SpvOpConstantFalse, type, 0,
                             NULL);
    bool is_wide = lfx_ir_op(ir, type)->args[0] == 64;
    if (scalar != 'f')
        number.words[0] = (uint32_t)(int64_t)number.wide;
    else if (!is_wide)
        number.single = (float)number.wide;
    return lfx_ir_global(ir, SpvOpConstant, type, 1 + is_wide, number.words);
}

static uint32_t uniform_for(flattening *job, uint32_t variable, uint32_t member) {
    lfx_ir *ir = job->ir;
    uint32_t *uniform = &job->uniforms[variable][member];
    if (*uniform)
        return *uniform;
    uint32_t block = lfx_ir_pointee(ir, variable), type = plain_member_type(job, block, member);
    const char *name = lfx_ir_member_name(ir, block, member);
    if (*lfx_ir_name(ir, variable))
        name = lfx_format(ir->arena, "%s_%s", lfx_ir_name(ir, block), name);
    const char *numbers = lfx_dictionary_get(&job->crossing->linkage->defaults, name);
    uint32_t initial = numbers ? constant_of(ir, type, &numbers) : 0;
    lfx_op *added = lfx_ir_add_variable(ir, SpvStorageClassUniformConstant, type, name);
    if (initial)
        lfx_ir_replace(ir, added, SpvOpVariable, LFX_ARGS(added->args[0], initial));
    *uniform = added->id;
    copy_member_precision(ir, *uniform, LFX_WHOLE, block, member);
    return *uniform;
}

static void retype_chain(flattening *job, lfx_op *chain) {
    lfx_ir *ir = job->ir;
    uint32_t type = lfx_ir_pointee(ir, chain->args[0]);
    for (uint32_t i = 1; i < chain->count; i++)
        type = lfx_ir_part(ir, type, lfx_ir_number(ir, chain->args[i]));
    chain->type =
        lfx_ir_global(ir, SpvOpTypePointer, 0, LFX_ARGS(SpvStorageClassUniformConstant, type));
    job->is_retyped[chain->id] = true;
}

/* The type of an instruction whose first operand was retyped, or 0 if it keeps its own. */
static uint32_t following_type(flattening *job, lfx_op *op) {
    lfx_ir *ir = job->ir;
    uint32_t type = lfx_ir_op(ir, op->args[0])->type;
    bool is_bool = lfx_ir_scalar_letter(ir, type) == 'b';
    switch (op->code) {
    case SpvOpLoad:
        return lfx_ir_pointee(ir, op->args[0]);
    case SpvOpCopyObject:
        return type;
    case SpvOpCompositeExtract:
        for (uint32_t i = 1; i < op->count; i++)
            type = lfx_ir_part(ir, type, op->args[i]);
        return type;
    case SpvOpVectorShuffle:
    case SpvOpVectorExtractDynamic:
        return is_bool ? plain_type(job, op->type, true) : 0;
    default: /* glslang compares the stored uint with 0 */
        if (is_bool)
            lfx_ir_replace(ir, op, op->code == SpvOpIEqual ? SpvOpLogicalNot : SpvOpCopyObject, 1,
                           op->args);
        return 0;
    }
}

/* A chain that picked a whole member has no index left, which SPIRV-Cross cannot take. */
static void skip_empty_chain(flattening *job, lfx_op *user) {
    lfx_op *chain = lfx_ir_op(job->ir, user->args[0]);
    if (lfx_ir_is_chain(chain) && chain->count == 1)
        user->args[0] = chain->args[0];
}

static void follow(flattening *job, lfx_op *op) {
    switch (op->code) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        if (job->uniforms[op->args[0]]) {
            op->args[1] = uniform_for(job, op->args[0], lfx_ir_number(job->ir, op->args[1]));
            op->args++;
            op->count--;
            retype_chain(job, op);
            if (op->count == 1)
                lfx_ir_remove(op);
        } else if (job->is_retyped[op->args[0]]) {
            skip_empty_chain(job, op);
            retype_chain(job, op);
        }
        break;
    case SpvOpLoad:
    case SpvOpCopyObject:
    case SpvOpCompositeExtract:
    case SpvOpVectorShuffle:
    case SpvOpVectorExtractDynamic:
    case SpvOpIEqual:
    case SpvOpINotEqual:
        if (job->is_retyped[op->args[0]]) {
            skip_empty_chain(job, op);
            uint32_t type = following_type(job, op);
            job->is_retyped[op->id] = type != 0;
            op->type = type ? type : op->type;
        }
        break;
    default:
        break;
    }
}

static bool is_flattened(const flattening *job, const lfx_op *global) {
    const lfx_ir *ir = job->ir;
    return global->code == SpvOpVariable &&
           (global->args[0] == SpvStorageClassUniform ||
            global->args[0] == SpvStorageClassPushConstant) &&
           lfx_ir_op(ir, lfx_ir_pointee(ir, global->id))->code == SpvOpTypeStruct &&
           lfx_dictionary_get(&job->crossing->linkage->flattened, lfx_ir_resource_name(ir, global));
}

void lfx_make_plain_uniforms(lfx_crossing *crossing) {
    lfx_ir *ir = &crossing->ir;
    flattening job = {.crossing = crossing,
                      .ir = ir,
                      .plain_struct = LFX_NEW(ir->arena, uint32_t, ir->ids.count),
                      .uniforms = LFX_NEW(ir->arena, uint32_t *, ir->ids.count),
                      .is_retyped = LFX_NEW(ir->arena, bool, ir->ids.count)};
    LFX_EACH_OP(op, ir->globals)
    if (is_flattened(&job, op)) {
        job.uniforms[op->id] = LFX_NEW(ir->arena, uint32_t, lfx_ir_block(ir, op)->count);
        lfx_ir_list_in_interface(ir, op->id, false);
        lfx_ir_remove(op);
    }
    LFX_EACH_OP(op, ir->code)
    follow(&job, op);
    lfx_remove_unused_types(ir);
}
