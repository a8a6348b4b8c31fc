/* layouts.c: finds the uniform blocks whose layout the language cannot declare, such as std430 push
 * constants in HLSL. Each becomes an array of words. */
#include "cross/passes.h"

enum { WORD = 4, REGISTER = 16 };

static uint32_t round_up(uint32_t size, uint32_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

typedef struct measuring {
    const lfx_ir *ir;
    const lfx_dialect *dialect;
    bool is_foreign;    /* the language would lay it out otherwise */
    bool has_odd_width; /* some scalar is not one word, or some length is not fixed */
} measuring;

static uint32_t std140_alignment(const lfx_ir *ir, uint32_t type) {
    SpvOp code = lfx_ir_op(ir, type)->code;
    if (code == SpvOpTypeVector)
        return lfx_ir_length(ir, type) == 2 ? 2 * WORD : REGISTER;
    return code == SpvOpTypeFloat || code == SpvOpTypeInt ? WORD : REGISTER;
}

static uint32_t measure(measuring *job, uint32_t id, lfx_matrices stored, uint32_t depth);

static uint32_t measure_struct(measuring *job, const lfx_op *type, uint32_t depth) {
    const lfx_dialect *dialect = job->dialect;
    bool has_offsets =
        depth == 0 && (dialect->language == LFX_HLSL || dialect->language == LFX_WGSL ||
                       (dialect->language == LFX_GLSL && dialect->version >= 440));
    uint32_t end = 0, extent = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        uint32_t offset = lfx_ir_value(job->ir, type->id, i, SpvDecorationOffset);
        uint32_t alignment = std140_alignment(job->ir, type->args[i]);
        /* At the top of a cbuffer, a vector may start wherever it stays in one register. */
        const uint32_t bytes = lfx_ir_length(job->ir, type->args[i]) * WORD;
        if (depth == 0 && dialect->language == LFX_HLSL &&
            lfx_ir_op(job->ir, type->args[i])->code == SpvOpTypeVector &&
            offset % REGISTER + bytes <= REGISTER)
            alignment = WORD;
        job->is_foreign |= offset < end || offset % alignment ||
                           (!has_offsets && offset != round_up(end, alignment));
        end = offset +
              measure(job, type->args[i], lfx_ir_matrices_of(job->ir, type->id, i), depth + 1);
        extent = end > extent ? end : extent;
    }
    return extent;
}

/* The bytes that a type takes as it is stored. Where that is std140, the padding counts too. */
static uint32_t measure(measuring *job, uint32_t id, lfx_matrices stored, uint32_t depth) {
    const lfx_ir *ir = job->ir;
    const lfx_op *type = lfx_ir_op(ir, id);
    uint32_t length = lfx_ir_length(ir, id);
    switch (type->code) {
    case SpvOpTypeStruct: {
        uint32_t extent = measure_struct(job, type, depth);
        return job->is_foreign ? extent : round_up(extent, REGISTER);
    }
    case SpvOpTypeArray: {
        uint32_t stride = lfx_ir_value(ir, id, LFX_WHOLE, SpvDecorationArrayStride);
        job->is_foreign |= stride != round_up(measure(job, type->args[0], stored, depth), REGISTER);
        job->has_odd_width |= lfx_ir_op(ir, type->args[1])->code != SpvOpConstant;
        return length * stride;
    }
    case SpvOpTypeMatrix: {
        uint32_t rows = measure(job, type->args[0], stored, depth) / WORD;
        /* SPIRV-Cross sizes such a matrix in a struct as if it were stored by columns. */
        job->is_foreign |=
            stored.stride != REGISTER ||
            (job->dialect->language == LFX_HLSL && depth > 1 && stored.by_rows && rows != length);
        return (stored.by_rows ? rows : length) * stored.stride;
    }
    case SpvOpTypeVector:
        return length * measure(job, type->args[0], stored, depth);
    default:
        job->has_odd_width |= type->code == SpvOpTypePointer || type->args[0] != 32;
        return WORD;
    }
}

void lfx_lower_layouts(lfx_crossing *crossing) {
    lfx_ir *ir = &crossing->ir;
    bool has_changed = false;
    for (uint32_t id = 1; id < ir->first_new_id; id++) {
        lfx_op *op = lfx_ir_op(ir, id);
        if (!op || op->is_removed || op->code != SpvOpVariable || lfx_ir_is_storage_block(ir, op) ||
            (op->args[0] != SpvStorageClassUniform && op->args[0] != SpvStorageClassPushConstant))
            continue;
        const lfx_op *block = lfx_ir_op(ir, lfx_ir_pointee(ir, op->id));
        measuring job = {ir, .dialect = crossing->dialect};
        uint32_t size = block->code == SpvOpTypeStruct ? measure_struct(&job, block, 0) : 0;
        if (job.is_foreign && !job.has_odd_width) {
            lfx_make_raw(ir, op, size);
            has_changed = true;
        }
    }
    if (has_changed)
        lfx_remove_unused_types(ir);
}
