/* instances.c: makes gl_InstanceID count from 0 where the index that stands for it starts at the
 * draw's first instance. */
#include "cross/passes.h"

static lfx_op *find_builtin(const lfx_ir *ir, SpvBuiltIn builtin) {
    LFX_EACH_OP(op, ir->globals)
    if (op->code == SpvOpVariable &&
        lfx_ir_value(ir, op->id, LFX_WHOLE, SpvDecorationBuiltIn) == builtin)
        return op;
    return NULL;
}

void lfx_count_instances_from_zero(lfx_crossing *crossing) {
    lfx_ir *ir = &crossing->ir;
    const lfx_op *index = find_builtin(ir, SpvBuiltInInstanceIndex);
    const lfx_op *base = find_builtin(ir, SpvBuiltInBaseInstance);
    if (!index)
        return;
    uint32_t type = lfx_ir_pointee(ir, index->id);
    /* MSL hands globals to functions in the order of their ids, and a new one comes last. */
    crossing->result.has_clash |= base != NULL;
    if (!base) {
        base = lfx_ir_add_variable(ir, SpvStorageClassInput, type, "gl_BaseInstance");
        lfx_ir_decorate(ir, base->id, LFX_WHOLE, SpvDecorationBuiltIn,
                        LFX_ARGS(SpvBuiltInBaseInstance));
        lfx_ir_list_in_interface(ir, base->id, true);
    }
    LFX_EACH_OP(op, ir->code) {
        if (op->code != SpvOpLoad || op->args[0] != index->id)
            continue;
        lfx_ir_begin_edit(ir, op->id);
        uint32_t terms[] = {lfx_ir_emit(ir, op, SpvOpLoad, type, 1, &index->id), 0};
        terms[1] = lfx_ir_emit(ir, op, SpvOpLoad, type, 1, &base->id);
        lfx_ir_replace(ir, op, SpvOpISub, 2, terms);
    }
}
