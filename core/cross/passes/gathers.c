/* gathers.c: makes textureGather on a 2D texture out of four samples of level 0. Each is at the
 * centre of a texel, so that filtering does not blend it and wrapping still applies. */
#include <GLSL.std.450.h>

#include "cross/passes.h"

typedef struct gathering {
    lfx_ir *ir;
    lfx_op *op;
    uint32_t scalar, pair; /* float and vec2 */
} gathering;

static uint32_t emit(gathering *job, SpvOp code, uint32_t type, uint32_t count,
                     const uint32_t *args) {
    return lfx_ir_emit(job->ir, job->op, code, type, count, args);
}

static uint32_t pair_of(gathering *job, float x, float y) {
    uint32_t parts[] = {lfx_ir_float(job->ir, x), 0};
    parts[1] = lfx_ir_float(job->ir, y);
    return lfx_ir_global(job->ir, SpvOpConstantComposite, job->pair, 2, parts);
}

static uint32_t emit_size(gathering *job, const lfx_op *image_type) {
    lfx_ir *ir = job->ir;
    uint32_t integer = lfx_ir_scalar_type(ir, 'i');
    uint32_t type = lfx_ir_global(ir, SpvOpTypeVector, 0, LFX_ARGS(integer, 2));
    uint32_t image = emit(job, SpvOpImage, image_type->id, 1, job->op->args);
    uint32_t size = emit(job, SpvOpImageQuerySizeLod, type, LFX_ARGS(image, lfx_ir_int(ir, 0)));
    return emit(job, SpvOpConvertSToF, job->pair, 1, &size);
}

/* The first of the four texels, counted in texels. */
static uint32_t emit_corner(gathering *job, uint32_t size) {
    const lfx_op *op = job->op;
    uint32_t at = emit(job, SpvOpFMul, job->pair, LFX_ARGS(op->args[1], size));
    at = emit(job, SpvOpFSub, job->pair, LFX_ARGS(at, pair_of(job, 0.5f, 0.5f)));
    at = emit(job, SpvOpExtInst, job->pair, LFX_ARGS(job->ir->glsl_import, GLSLstd450Floor, at));
    if (op->count == 3)
        return at;
    uint32_t offset = emit(job, SpvOpConvertSToF, job->pair, 1, &op->args[4]);
    return emit(job, SpvOpFAdd, job->pair, LFX_ARGS(at, offset));
}

static uint32_t emit_texel(gathering *job, uint32_t at) {
    const lfx_op *op = job->op;
    uint32_t level = lfx_ir_float(job->ir, 0.0f);
    if (op->code == SpvOpImageDrefGather)
        return emit(job, SpvOpImageSampleDrefExplicitLod, job->scalar,
                    LFX_ARGS(op->args[0], at, op->args[2], SpvImageOperandsLodMask, level));
    uint32_t texel = emit(job, SpvOpImageSampleExplicitLod, op->type,
                          LFX_ARGS(op->args[0], at, SpvImageOperandsLodMask, level));
    return emit(job, SpvOpCompositeExtract, lfx_ir_part(job->ir, op->type, 0),
                LFX_ARGS(texel, lfx_ir_number(job->ir, op->args[2])));
}

static void lower_gather(lfx_ir *ir, lfx_op *op) {
    static const float centres[4][2] = {{0.5f, 1.5f}, {1.5f, 1.5f}, {1.5f, 0.5f}, {0.5f, 0.5f}};
    const lfx_op *sampled = lfx_ir_op(ir, lfx_ir_op(ir, op->args[0])->type);
    const lfx_op *image = lfx_ir_op(ir, sampled->args[0]);
    bool has_one_offset = op->count == 5 && (op->args[3] == SpvImageOperandsConstOffsetMask ||
                                             op->args[3] == SpvImageOperandsOffsetMask);
    if (image->args[1] != SpvDim2D || image->args[3] || (op->count > 3 && !has_one_offset))
        return;
    gathering job = {ir, op, .scalar = lfx_ir_scalar_type(ir, 'f')};
    job.pair = lfx_ir_global(ir, SpvOpTypeVector, 0, LFX_ARGS(job.scalar, 2));
    lfx_ir_begin_edit(ir, op->id);
    uint32_t size = emit_size(&job, image), corner = emit_corner(&job, size), texels[4];
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t centre = pair_of(&job, centres[i][0], centres[i][1]);
        uint32_t at = emit(&job, SpvOpFAdd, job.pair, LFX_ARGS(corner, centre));
        texels[i] = emit_texel(&job, emit(&job, SpvOpFDiv, job.pair, LFX_ARGS(at, size)));
    }
    lfx_ir_replace(ir, op, SpvOpCompositeConstruct, 4, texels);
}

void lfx_lower_gathers(lfx_crossing *crossing) {
    lfx_ir *ir = &crossing->ir;
    const lfx_dialect *dialect = crossing->dialect;
    if (!lfx_dialect_keeps(dialect, "ImageQuerySizeLod"))
        return;
    LFX_EACH_OP(op, ir->code) {
        if ((op->code != SpvOpImageGather && op->code != SpvOpImageDrefGather) ||
            lfx_dialect_keeps(dialect, lfx_operation_feature(ir, op)))
            continue;
        if (!ir->glsl_import) {
            const char name[16] = "GLSL.std.450";
            const uint32_t *words = lfx_copy(ir->arena, name, sizeof name);
            lfx_op *model = ir->entry_point->previous;
            ir->glsl_import = lfx_ir_insert(ir, model, SpvOpExtInstImport, 0, 4, words)->id;
        }
        lower_gather(ir, op);
    }
}
