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

/* The code reads a private variable in the index's place, which the entry point fills. */
void lfx_count_instances_from_zero(lfx_ir *ir) {
    const lfx_op *index = find_builtin(ir, SpvBuiltInInstanceIndex);
    const lfx_op *base = find_builtin(ir, SpvBuiltInBaseInstance);
    if (!index)
        return;
    uint32_t type = lfx_ir_pointee(ir, index->id);
    uint32_t counted = lfx_ir_add_variable(ir, SpvStorageClassPrivate, type, "lfx_instance")->id;
    lfx_ir_list_in_interface(ir, counted, ir->version >= 0x10400);
    if (!base) {
        base = lfx_ir_add_variable(ir, SpvStorageClassInput, type, "gl_BaseInstance");
        lfx_ir_decorate(ir, base->id, LFX_WHOLE, SpvDecorationBuiltIn,
                        LFX_ARGS(SpvBuiltInBaseInstance));
        lfx_ir_list_in_interface(ir, base->id, true);
    }
    LFX_EACH_OP(op, ir->code)
    if (op->code == SpvOpLoad && op->args[0] == index->id)
        op->args[0] = counted;
    lfx_op *call = lfx_ir_wrap_main(ir);
    uint32_t terms[] = {lfx_ir_insert(ir, call, SpvOpLoad, type, 1, &index->id)->id, 0};
    terms[1] = lfx_ir_insert(ir, call, SpvOpLoad, type, 1, &base->id)->id;
    uint32_t value = lfx_ir_insert(ir, call, SpvOpISub, type, 2, terms)->id;
    lfx_ir_insert(ir, call, SpvOpStore, 0, LFX_ARGS(counted, value));
}
