/* arrays.c: stores arrays element by element, where they cannot be constructed or assigned. */
#include "cross/passes.h"

static bool holds_array(const lfx_ir *ir, uint32_t id) {
    const lfx_op *type = lfx_ir_op(ir, id);
    for (uint32_t i = 0; type->code == SpvOpTypeStruct && i < type->count; i++)
        if (holds_array(ir, type->args[i]))
            return true;
    return type->code == SpvOpTypeArray;
}

/* A part of a loaded value is loaded at the same place, so it sees the same memory. */
static uint32_t part_of(lfx_ir *ir, lfx_op *before, lfx_op *value, uint32_t index) {
    if (value->code == SpvOpConstantComposite || value->code == SpvOpCompositeConstruct)
        return value->args[index];
    uint32_t type = lfx_ir_part(ir, value->type, index), part;
    if (value->code == SpvOpLoad) {
        uint32_t number = lfx_ir_int(ir, index);
        uint32_t pointer = lfx_ir_emit_chain(ir, value, value->args[0], 1, &number);
        part = lfx_ir_emit(ir, value, SpvOpLoad, type, 1, &pointer);
    } else {
        part = lfx_ir_emit(ir, before, SpvOpCompositeExtract, type, LFX_ARGS(value->id, index));
    }
    lfx_ir_copy_precision(ir, part, value->id);
    return part;
}

static void store_parts(lfx_ir *ir, lfx_op *before, uint32_t pointer, uint32_t id) {
    lfx_op *value = lfx_ir_op(ir, id);
    if (!holds_array(ir, value->type)) {
        lfx_ir_emit(ir, before, SpvOpStore, 0, LFX_ARGS(pointer, id));
        return;
    }
    for (uint32_t i = 0; i < lfx_ir_length(ir, value->type); i++) {
        uint32_t part = part_of(ir, before, value, i), number = lfx_ir_int(ir, i);
        store_parts(ir, before, lfx_ir_emit_chain(ir, before, pointer, 1, &number), part);
    }
}

/* Takes a part of a loaded or constructed array at its source. */
static void extract_early(lfx_ir *ir, lfx_op *extract) {
    lfx_op *value = lfx_ir_op(ir, extract->args[0]);
    lfx_ir_begin_edit(ir, extract->id);
    for (uint32_t i = 1; i < extract->count; i++) {
        uint32_t index = extract->args[i];
        bool is_split = holds_array(ir, value->type);
        uint32_t part =
            is_split ? part_of(ir, extract, value, index)
                     : lfx_ir_emit(ir, extract, SpvOpCompositeExtract,
                                   lfx_ir_part(ir, value->type, index), LFX_ARGS(value->id, index));
        value = lfx_ir_op(ir, part);
    }
    if (value->code == SpvOpLoad && holds_array(ir, value->type)) {
        lfx_ir_replace(ir, extract, SpvOpLoad, 1, value->args);
        lfx_ir_move(extract, value);
    } else {
        lfx_ir_replace(ir, extract, SpvOpCopyObject, 1, &value->id);
    }
}

static void remove_unused_values(lfx_ir *ir) {
    bool *is_used = LFX_NEW(ir->arena, bool, ir->ids.count);
    for (lfx_op *op = ir->code.previous; op != &ir->code; op = op->previous) {
        if ((op->code == SpvOpLoad || op->code == SpvOpCompositeConstruct) && !is_used[op->id] &&
            holds_array(ir, op->type)) {
            lfx_ir_remove(op);
            continue;
        }
        /* Only these can take an array; the operands of others may be literals. */
        uint32_t count = op->code == SpvOpCompositeExtract ? 1 : op->count;
        if (op->code == SpvOpStore || op->code == SpvOpFunctionCall || op->code == SpvOpPhi ||
            op->code == SpvOpReturnValue || op->code == SpvOpCompositeConstruct ||
            op->code == SpvOpCompositeExtract || op->code == SpvOpCopyObject)
            for (uint32_t i = 0; i < count; i++)
                is_used[op->args[i]] = true;
    }
}

void lfx_split_array_stores(lfx_ir *ir) {
    for (lfx_op *op = ir->code.next, *next; op != &ir->code; op = next) {
        next = op->next;
        if (op->code == SpvOpCompositeExtract && holds_array(ir, lfx_ir_op(ir, op->args[0])->type))
            extract_early(ir, op);
        if (op->code == SpvOpStore && holds_array(ir, lfx_ir_op(ir, op->args[1])->type)) {
            lfx_ir_begin_edit(ir, op->args[1]);
            store_parts(ir, op, op->args[0], op->args[1]);
            lfx_ir_remove(op);
        }
    }
    remove_unused_values(ir);
}
