#include "spirv/clip_space.h"

static bool is_position(const lfx_ir *ir, uint32_t id, uint32_t member) {
    const lfx_decoration *builtin = lfx_ir_find(ir, id, member, SpvDecorationBuiltIn);
    return builtin && builtin->values[0] == SpvBuiltInPosition;
}

/* Emits a pointer to one component of gl_Position, which `output` is or holds. 0 if it does not. */
static uint32_t point_into_position(lfx_ir *ir, lfx_op *before, const lfx_op *output,
                                    uint32_t component) {
    if (is_position(ir, output->id, LFX_WHOLE))
        return lfx_ir_emit_chain(ir, before, output->id, LFX_ARGS(lfx_ir_int(ir, component)));
    const lfx_op *block = lfx_ir_block(ir, output);
    for (uint32_t member = 0; block && member < block->count; member++)
        if (is_position(ir, block->id, member)) {
            uint32_t indices[] = {lfx_ir_int(ir, member), 0};
            indices[1] = lfx_ir_int(ir, component);
            return lfx_ir_emit_chain(ir, before, output->id, 2, indices);
        }
    return 0;
}

static void change_position(lfx_ir *ir, bool flip_y, lfx_depth_change depth_change,
                            const lfx_op *output) {
    lfx_op *end = lfx_ir_wrap_main(ir)->next;
    uint32_t type = lfx_ir_scalar_type(ir, 'f'), pointers[4] = {0}, values[4] = {0};
    lfx_ir_begin_edit(ir, output->id);
    for (uint32_t i = 1; i < 4; i++) {
        pointers[i] = point_into_position(ir, end, output, i);
        if (!pointers[i])
            return;
        values[i] = lfx_ir_emit(ir, end, SpvOpLoad, type, 1, &pointers[i]);
    }
    if (flip_y) {
        uint32_t y = lfx_ir_emit(ir, end, SpvOpFNegate, type, 1, &values[1]);
        lfx_ir_emit(ir, end, SpvOpStore, 0, LFX_ARGS(pointers[1], y));
    }
    uint32_t z = values[2];
    if (depth_change == LFX_HALVE_DEPTH) {
        z = lfx_ir_emit(ir, end, SpvOpFAdd, type, LFX_ARGS(z, values[3]));
        z = lfx_ir_emit(ir, end, SpvOpFMul, type, LFX_ARGS(z, lfx_ir_float(ir, 0.5f)));
    } else if (depth_change == LFX_DOUBLE_DEPTH) {
        z = lfx_ir_emit(ir, end, SpvOpFMul, type, LFX_ARGS(z, lfx_ir_float(ir, 2.0f)));
        z = lfx_ir_emit(ir, end, SpvOpFSub, type, LFX_ARGS(z, values[3]));
    }
    if (z != values[2])
        lfx_ir_emit(ir, end, SpvOpStore, 0, LFX_ARGS(pointers[2], z));
}

void lfx_change_clip_space(lfx_ir *ir, bool flip_y, lfx_depth_change depth_change) {
    if (lfx_ir_stage(ir) != SpvExecutionModelVertex || !(flip_y || depth_change))
        return;
    LFX_EACH_OP(op, ir->globals)
    if (op->code == SpvOpVariable && op->args[0] == SpvStorageClassOutput)
        change_position(ir, flip_y, depth_change, op);
}
