/* effects.c: which ops may be computed once for all, or dropped. */
#include <spirv/unified1/GLSL.std.450.h>

#include "optimize/ssa.h"

static const struct {
    SpvOp first, last;
    lfx_ssa_effect effect;
} RANGES[] = {
    {SpvOpVectorExtractDynamic, SpvOpTranspose, LFX_SSA_PURE},
    {SpvOpConvertFToU, SpvOpQuantizeToF16, LFX_SSA_PURE},
    {SpvOpBitcast, SpvOpBitCount, LFX_SSA_PURE},
    {SpvOpCopyLogical, SpvOpCopyLogical, LFX_SSA_PURE},
    /* These depend on which of the neighbouring pixels run, or on memory. */
    {SpvOpDPdx, SpvOpFwidthCoarse, LFX_SSA_READS},
    {SpvOpSampledImage, SpvOpImageRead, LFX_SSA_READS},
    {SpvOpImage, SpvOpImageQuerySamples, LFX_SSA_READS},
    {SpvOpArrayLength, SpvOpArrayLength, LFX_SSA_READS},
    {SpvOpPhi, SpvOpPhi, LFX_SSA_READS},
    {SpvOpUndef, SpvOpUndef, LFX_SSA_READS},
};

static bool is_chain(const lfx_ssa_op *op) {
    return op->code == SpvOpAccessChain || op->code == SpvOpInBoundsAccessChain;
}

const lfx_ssa_op *lfx_ssa_variable(const lfx_ssa *ssa, uint32_t pointer) {
    const lfx_ssa_op *op = lfx_ssa_get(ssa, pointer);
    while (is_chain(op))
        op = lfx_ssa_get(ssa, op->args[0]);
    return op->code == SpvOpVariable ? op : NULL;
}

static const uint32_t *decoration_of(const lfx_ssa *ssa, const lfx_ssa_op *op, SpvDecoration kind) {
    return op->origin ? lfx_decoration_of(ssa->source, op->origin, kind) : NULL;
}

static bool is_read_only(const lfx_ssa *ssa, const lfx_ssa_op *variable) {
    const uint32_t *built_in = decoration_of(ssa, variable, SpvDecorationBuiltIn);
    if (variable->args[0] == SpvStorageClassInput)
        return !decoration_of(ssa, variable, SpvDecorationVolatile) &&
               !(built_in &&
                 (*built_in == SpvBuiltInHelperInvocation || *built_in == SpvBuiltInRayTmaxKHR));
    const lfx_ssa_op *type = lfx_ssa_get(ssa, lfx_ssa_get(ssa, variable->type)->args[1]);
    while (type->code == SpvOpTypeArray || type->code == SpvOpTypeRuntimeArray)
        type = lfx_ssa_get(ssa, type->args[0]);
    return variable->args[0] == SpvStorageClassPushConstant ||
           (variable->args[0] == SpvStorageClassUniform &&
            decoration_of(ssa, type, SpvDecorationBlock));
}

static lfx_ssa_effect effect_of_load(const lfx_ssa *ssa, const lfx_ssa_op *load) {
    if (load->count > 1 && load->args[1] != SpvMemoryAccessAlignedMask)
        return LFX_SSA_ACTS;
    const lfx_ssa_op *variable = lfx_ssa_variable(ssa, load->args[0]);
    return variable && is_read_only(ssa, variable) ? LFX_SSA_PURE : LFX_SSA_READS;
}

static lfx_ssa_effect effect_of_extended(const lfx_ssa *ssa, const lfx_ssa_op *op) {
    uint32_t name = op->args[1];
    if (op->args[0] != ssa->glsl_import || name == GLSLstd450Modf || name == GLSLstd450Frexp)
        return LFX_SSA_ACTS;
    bool interpolates =
        name >= GLSLstd450InterpolateAtCentroid && name <= GLSLstd450InterpolateAtOffset;
    return interpolates ? LFX_SSA_READS : LFX_SSA_PURE;
}

/* Text has no pointers, so a translator writes a chain out again at each use. Its indices must
 * then still be in scope, which is certain only for constants. */
static lfx_ssa_effect effect_of_chain(const lfx_ssa *ssa, const lfx_ssa_op *chain) {
    for (uint32_t i = 1; i < chain->count; i++)
        if (!lfx_ssa_is_constant(lfx_ssa_get(ssa, chain->args[i])))
            return LFX_SSA_READS;
    return LFX_SSA_PURE;
}

lfx_ssa_effect lfx_ssa_effect_of(const lfx_ssa *ssa, const lfx_ssa_op *op) {
    if (op->code == SpvOpLoad)
        return effect_of_load(ssa, op);
    if (op->code == SpvOpExtInst)
        return effect_of_extended(ssa, op);
    if (is_chain(op))
        return effect_of_chain(ssa, op);
    for (size_t i = 0; i < LFX_COUNT(RANGES); i++)
        if (op->code >= RANGES[i].first && op->code <= RANGES[i].last)
            return RANGES[i].effect;
    return LFX_SSA_ACTS;
}
