/* stores.c: mends the stores that glslang 12 writes for `c ? a : b` on a block's structs or arrays.
 * It leaves out the conversion from the type that the block has to the one that variables have. */
#include "cross/passes.h"

static uint32_t emit_to_bool(lfx_ir *ir, lfx_op *before, uint32_t type, uint32_t value) {
    uint32_t stored = lfx_ir_op(ir, value)->type, length = lfx_ir_length(ir, stored);
    uint32_t zero = lfx_ir_global(ir, SpvOpConstant, lfx_ir_scalar(ir, stored)->id, LFX_ARGS(0));
    if (length)
        zero = lfx_ir_global(ir, SpvOpConstantComposite, stored, length,
                             (uint32_t[]){zero, zero, zero, zero});
    return lfx_ir_emit(ir, before, SpvOpINotEqual, type, LFX_ARGS(value, zero));
}

static void store_converted(lfx_ir *ir, lfx_op *before, uint32_t pointer, uint32_t value) {
    uint32_t wanted = lfx_ir_pointee(ir, pointer), type = lfx_ir_op(ir, value)->type;
    SpvOp code = lfx_ir_op(ir, type)->code;
    if (type == wanted || (code != SpvOpTypeStruct && code != SpvOpTypeArray)) {
        value = type == wanted ? value : emit_to_bool(ir, before, wanted, value);
        lfx_ir_emit(ir, before, SpvOpStore, 0, LFX_ARGS(pointer, value));
        return;
    }
    for (uint32_t i = 0; i < lfx_ir_length(ir, type); i++) {
        uint32_t part = lfx_ir_emit(ir, before, SpvOpCompositeExtract, lfx_ir_part(ir, type, i),
                                    LFX_ARGS(value, i));
        uint32_t index = lfx_ir_int(ir, i);
        store_converted(ir, before, lfx_ir_emit_chain(ir, before, pointer, 1, &index), part);
    }
}

void lfx_mend_stores(lfx_ir *ir) {
    LFX_EACH_OP(op, ir->code) {
        if (op->code != SpvOpStore ||
            lfx_ir_pointee(ir, op->args[0]) == lfx_ir_op(ir, op->args[1])->type)
            continue;
        lfx_ir_begin_edit(ir, op->args[1]);
        store_converted(ir, op, op->args[0], op->args[1]);
        lfx_ir_remove(op);
    }
}
