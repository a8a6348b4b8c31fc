/* feature_names.c: the instructions, built-ins and decorations that some dialect lacks, by the
 * names that SPIR-V gives them. */
#include <GLSL.std.450.h>

#include "cross/passes.h"

/* clang-format off */
#define OPERATIONS(X) \
    X(SMod) X(SRem) X(ShiftRightArithmetic) X(ShiftLeftLogical) X(BitwiseAnd) X(BitwiseOr) \
    X(BitwiseXor) X(Not) X(Bitcast) X(BitCount) X(BitReverse) X(BitFieldInsert) \
    X(BitFieldSExtract) X(BitFieldUExtract) X(IAddCarry) X(ISubBorrow) X(UMulExtended) \
    X(SMulExtended) X(IsNan) X(IsInf) X(Transpose) X(OuterProduct) X(ArrayLength) \
    X(DPdx) X(DPdy) X(Fwidth) X(DPdxFine) X(DPdyFine) X(FwidthFine) X(DPdxCoarse) X(DPdyCoarse) \
    X(FwidthCoarse) X(ImageFetch) X(ImageGather) X(ImageDrefGather) X(ImageQuerySize) \
    X(ImageQuerySizeLod) X(ImageQueryLod) X(ImageQueryLevels) X(ImageQuerySamples) \
    X(DemoteToHelperInvocation)

#define GLSL_FUNCTIONS(X) \
    X(Round) X(RoundEven) X(Trunc) X(SAbs) X(SSign) X(SMin) X(SMax) X(SClamp) X(Sinh) X(Cosh) \
    X(Tanh) X(Asinh) X(Acosh) X(Atanh) X(Determinant) X(MatrixInverse) X(Modf) X(ModfStruct) \
    X(Fma) X(Frexp) X(FrexpStruct) X(Ldexp) X(PackSnorm4x8) X(PackUnorm4x8) X(PackSnorm2x16) \
    X(PackUnorm2x16) X(PackHalf2x16) X(UnpackSnorm2x16) X(UnpackUnorm2x16) X(UnpackHalf2x16) \
    X(UnpackSnorm4x8) X(UnpackUnorm4x8) X(FindILsb) X(FindSMsb) X(FindUMsb) \
    X(InterpolateAtCentroid) X(InterpolateAtSample) X(InterpolateAtOffset)

#define BUILTINS(X) \
    X(ClipDistance) X(CullDistance) X(VertexIndex) X(InstanceIndex) X(PrimitiveId) X(Layer) \
    X(ViewportIndex) X(PointCoord) X(SampleId) X(SamplePosition) X(SampleMask) X(FragDepth) \
    X(HelperInvocation) X(NumWorkgroups) X(BaseVertex) X(BaseInstance) X(DrawIndex) X(ViewIndex)

#define DECORATIONS(X) \
    X(Flat) X(NoPerspective) X(Centroid) X(Sample) X(Invariant) X(Component) X(Index) \
    X(NoContraction)

#define OPERATION(name) case SpvOp##name: return #name;
#define GLSL_FUNCTION(name) case GLSLstd450##name: return #name;
#define BUILTIN(name) case SpvBuiltIn##name: return "BuiltIn." #name;
#define DECORATION(name) case SpvDecoration##name: return "Decoration." #name;
/* clang-format on */

const char *lfx_operation_feature(const lfx_ir *ir, const lfx_op *op) {
    if (op->code == SpvOpExtInst && op->args[0] == ir->glsl_import) {
        switch (op->args[1]) {
            GLSL_FUNCTIONS(GLSL_FUNCTION)
        default:
            return NULL;
        }
    }
    if (op->code == SpvOpBitcast && lfx_ir_scalar_letter(ir, op->type) != 'f' &&
        lfx_ir_scalar_letter(ir, lfx_ir_op(ir, op->args[0])->type) != 'f')
        return NULL; /* a plain conversion between int and uint */
    if (op->code >= SpvOpGroupNonUniformElect && op->code <= SpvOpGroupNonUniformQuadSwap)
        return "Subgroup";
    switch (op->code) {
        OPERATIONS(OPERATION)
    default:
        return NULL;
    }
}

const char *lfx_builtin_feature(uint32_t builtin) {
    switch (builtin) {
        BUILTINS(BUILTIN)
    case SpvBuiltInVertexId:
        return "BuiltIn.VertexIndex";
    case SpvBuiltInInstanceId:
        return "BuiltIn.InstanceIndex";
    default:
        return NULL;
    }
}

const char *lfx_decoration_feature(SpvDecoration kind) {
    switch (kind) {
        DECORATIONS(DECORATION)
    default:
        return NULL;
    }
}
