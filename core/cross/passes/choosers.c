/* choosers.c: passes an element of an array of samplers to a function, where the index must be
 * constant. The function may have effects, so the choice is made by branches, in a function:
 *
 *     blur(maps[i], at)    becomes    lfx_blur_maps_1(i, at), which is
 *     if (i == 1) return blur(maps[1], at);  return blur(maps[0], at);
 */
#include <string.h>

#include "cross/passes.h"

typedef struct choice {
    lfx_ir *ir;
    const lfx_op *call, *chain;
    uint32_t position; /* of the sampler among the call's operands */
} choice;

static uint32_t append(lfx_ir *ir, SpvOp code, uint32_t type, uint32_t count,
                       const uint32_t *args) {
    return lfx_ir_insert(ir, &ir->code, code, type, count, args)->id;
}

/* `operands` are the callee, and the chooser's parameters. */
static void call_with_element(const choice *job, const uint32_t *operands, uint32_t element) {
    lfx_ir *ir = job->ir;
    uint32_t *args = lfx_copy(ir->arena, operands, job->call->count * sizeof *args);
    uint32_t index = lfx_ir_int(ir, element);
    args[job->position] = lfx_ir_emit_chain(ir, &ir->code, job->chain->args[0], 1, &index);
    uint32_t result = append(ir, SpvOpFunctionCall, job->call->type, job->call->count, args);
    lfx_ir_copy_precision(ir, result, args[0]);
    if (lfx_ir_op(ir, job->call->type)->code == SpvOpTypeVoid)
        append(ir, SpvOpReturn, 0, 0, NULL);
    else
        append(ir, SpvOpReturnValue, 0, 1, &result);
}

static void write_branches(const choice *job, const uint32_t *operands) {
    lfx_ir *ir = job->ir;
    uint32_t index = operands[job->position], type = lfx_ir_op(ir, index)->type;
    append(ir, SpvOpLabel, 0, 0, NULL);
    for (uint32_t i = 1; i < lfx_ir_length(ir, lfx_ir_pointee(ir, job->chain->args[0])); i++) {
        uint32_t sides[] = {index, lfx_ir_global(ir, SpvOpConstant, type, 1, &i)};
        uint32_t test = append(ir, SpvOpIEqual, lfx_ir_scalar_type(ir, 'b'), 2, sides);
        lfx_op *then = lfx_ir_op(ir, append(ir, SpvOpLabel, 0, 0, NULL));
        call_with_element(job, operands, i);
        uint32_t after = append(ir, SpvOpLabel, 0, 0, NULL);
        lfx_ir_insert(ir, then, SpvOpSelectionMerge, 0, LFX_ARGS(after, 0));
        lfx_ir_insert(ir, then, SpvOpBranchConditional, 0, LFX_ARGS(test, then->id, after));
    }
    call_with_element(job, operands, 0);
    append(ir, SpvOpFunctionEnd, 0, 0, NULL);
}

static uint32_t chooser_for(const choice *job) {
    lfx_ir *ir = job->ir;
    const lfx_op *call = job->call, *callee = lfx_ir_op(ir, call->args[0]);
    const lfx_op *old_type = lfx_ir_op(ir, callee->args[1]);
    uint32_t *types = lfx_copy(ir->arena, old_type->args, old_type->count * sizeof *types);
    types[job->position] = lfx_ir_op(ir, job->chain->args[1])->type;
    uint32_t type = lfx_ir_global(ir, SpvOpTypeFunction, 0, old_type->count, types);
    const char *name = lfx_format(ir->arena, "lfx_%s%u%s", lfx_ir_name(ir, callee->id),
                                  job->position, lfx_ir_name(ir, job->chain->args[0]));
    LFX_EACH_OP(op, ir->code)
    if (op->code == SpvOpFunction && op->args[1] == type &&
        strcmp(lfx_ir_name(ir, op->id), name) == 0)
        return op->id;

    uint32_t id = append(ir, SpvOpFunction, call->type, LFX_ARGS(0, type));
    uint32_t *operands = lfx_copy(ir->arena, call->args, call->count * sizeof *operands);
    ir->ids.items[id].name = name;
    lfx_ir_copy_precision(ir, id, callee->id);
    const lfx_op *original = callee->next;
    for (uint32_t i = 1; i < call->count; i++, original = original->next) {
        operands[i] = append(ir, SpvOpFunctionParameter, types[i], 0, NULL);
        ir->ids.items[operands[i]].name = lfx_format(ir->arena, "lfx_argument%u", i);
        lfx_ir_copy_precision(ir, operands[i], original->id);
    }
    write_branches(job, operands);
    return id;
}

bool lfx_call_chooser(lfx_ir *ir, lfx_op *call, uint32_t position) {
    choice job = {ir, call, lfx_ir_op(ir, call->args[position]), position};
    if (!lfx_ir_is_chain(job.chain) || job.chain->count != 2 ||
        lfx_ir_op(ir, job.chain->args[0])->code != SpvOpVariable ||
        lfx_ir_op(ir, job.chain->type)->args[0] != SpvStorageClassUniformConstant)
        return false;
    call->args[0] = chooser_for(&job);
    call->args[position] = job.chain->args[1];
    return true;
}
