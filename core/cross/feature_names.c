/* feature_names.c: the names by which a dialect knows what a module holds. They are SPIR-V's own.
 * Whatever is not listed here is called LFX_UNKNOWN, which no dialect has. */
#include <GLSL.std.450.h>

#include "cross/passes.h"
#include "spirv/module.h"

/* clang-format off */
#define GLSL_FUNCTIONS(X) \
    X(Round) X(RoundEven) X(Trunc) X(FAbs) X(SAbs) X(FSign) X(SSign) X(Floor) X(Ceil) X(Fract) \
    X(Radians) X(Degrees) X(Sin) X(Cos) X(Tan) X(Asin) X(Acos) X(Atan) X(Sinh) X(Cosh) X(Tanh) \
    X(Asinh) X(Acosh) X(Atanh) X(Atan2) X(Pow) X(Exp) X(Log) X(Exp2) X(Log2) X(Sqrt) \
    X(InverseSqrt) X(Determinant) X(MatrixInverse) X(Modf) X(ModfStruct) X(FMin) X(UMin) X(SMin) \
    X(FMax) X(UMax) X(SMax) X(FClamp) X(UClamp) X(SClamp) X(FMix) X(Step) X(SmoothStep) X(Fma) \
    X(Frexp) X(FrexpStruct) X(Ldexp) X(PackSnorm4x8) X(PackUnorm4x8) X(PackSnorm2x16) \
    X(PackUnorm2x16) X(PackHalf2x16) X(PackDouble2x32) X(UnpackSnorm2x16) X(UnpackUnorm2x16) \
    X(UnpackHalf2x16) X(UnpackSnorm4x8) X(UnpackUnorm4x8) X(UnpackDouble2x32) X(Length) \
    X(Distance) X(Cross) X(Normalize) X(FaceForward) X(Reflect) X(Refract) X(FindILsb) \
    X(FindSMsb) X(FindUMsb) X(InterpolateAtCentroid) X(InterpolateAtSample) X(InterpolateAtOffset)

#define BUILTINS(X) \
    X(Position) X(PointSize) X(ClipDistance) X(CullDistance) X(VertexIndex) X(InstanceIndex) \
    X(PrimitiveId) X(Layer) X(ViewportIndex) X(FragCoord) X(PointCoord) X(FrontFacing) X(SampleId) \
    X(SamplePosition) X(SampleMask) X(FragDepth) X(HelperInvocation) X(NumWorkgroups) \
    X(WorkgroupSize) X(WorkgroupId) X(LocalInvocationId) X(GlobalInvocationId) \
    X(LocalInvocationIndex) X(BaseVertex) X(BaseInstance) X(DrawIndex) X(ViewIndex) \
    X(SubgroupSize) X(SubgroupLocalInvocationId) X(NumSubgroups) X(SubgroupId) X(SubgroupEqMask) \
    X(SubgroupGeMask) X(SubgroupGtMask) X(SubgroupLeMask) X(SubgroupLtMask) X(FragStencilRefEXT) \
    X(InvocationId) X(TessLevelOuter) X(TessLevelInner) X(TessCoord) X(PatchVertices)

#define DECORATIONS(X) \
    X(RelaxedPrecision) X(SpecId) X(Block) X(BufferBlock) X(RowMajor) X(ColMajor) X(ArrayStride) \
    X(MatrixStride) X(BuiltIn) X(NoPerspective) X(Flat) X(Centroid) X(Sample) X(Invariant) \
    X(Restrict) X(Volatile) X(Coherent) X(NonWritable) X(NonReadable) X(Location) X(Component) \
    X(Index) X(Binding) X(DescriptorSet) X(Offset) X(XfbBuffer) X(XfbStride) X(NoContraction) \
    X(InputAttachmentIndex) X(NonUniform) X(Patch) X(Stream)

#define MODES(X) \
    X(OriginUpperLeft) X(EarlyFragmentTests) X(DepthReplacing) X(DepthGreater) X(DepthLess) \
    X(DepthUnchanged) X(LocalSize) X(LocalSizeId) X(Xfb) X(PostDepthCoverage) \
    X(StencilRefReplacingEXT) X(PixelInterlockOrderedEXT) X(PixelInterlockUnorderedEXT) \
    X(SampleInterlockOrderedEXT) X(SampleInterlockUnorderedEXT) X(Invocations) X(InputPoints) \
    X(InputLines) X(InputLinesAdjacency) X(Triangles) X(InputTrianglesAdjacency) X(Quads) \
    X(Isolines) X(OutputVertices) X(OutputPoints) X(OutputLineStrip) X(OutputTriangleStrip) \
    X(SpacingEqual) X(SpacingFractionalEven) X(SpacingFractionalOdd) X(VertexOrderCw) \
    X(VertexOrderCcw) X(PointMode)

/* Each of these only permits types, instructions, built-ins or modes that have names above. */
#define CAPABILITIES(X) \
    X(Matrix) X(Shader) X(Geometry) X(Float16) X(Float64) X(Int64) X(Int16) X(Int8) \
    X(ImageGatherExtended) X(StorageImageMultisample) X(ClipDistance) X(CullDistance) \
    X(ImageCubeArray) X(SampleRateShading) X(ImageRect) X(SampledRect) X(InputAttachment) \
    X(Sampled1D) X(Image1D) X(SampledCubeArray) X(SampledBuffer) X(ImageBuffer) X(ImageMSArray) \
    X(StorageImageExtendedFormats) X(ImageQuery) X(DerivativeControl) X(InterpolationFunction) \
    X(TransformFeedback) X(StorageImageReadWithoutFormat) X(StorageImageWriteWithoutFormat) \
    X(MultiViewport) X(GroupNonUniform) X(GroupNonUniformVote) X(GroupNonUniformArithmetic) \
    X(GroupNonUniformBallot) X(GroupNonUniformShuffle) X(GroupNonUniformShuffleRelative) \
    X(GroupNonUniformQuad) X(ShaderLayer) X(ShaderViewportIndex) X(ShaderViewportIndexLayerEXT) \
    X(DrawParameters) X(StorageBuffer16BitAccess) X(UniformAndStorageBuffer16BitAccess) \
    X(StoragePushConstant16) X(StorageInputOutput16) X(StorageBuffer8BitAccess) \
    X(UniformAndStorageBuffer8BitAccess) X(StoragePushConstant8) X(MultiView) \
    X(SampleMaskPostDepthCoverage) X(StencilExportEXT) X(ShaderNonUniform) \
    X(RuntimeDescriptorArray) X(UniformBufferArrayNonUniformIndexing) \
    X(SampledImageArrayNonUniformIndexing) X(StorageBufferArrayNonUniformIndexing) \
    X(StorageImageArrayNonUniformIndexing) X(FragmentShaderSampleInterlockEXT) \
    X(FragmentShaderPixelInterlockEXT) X(DemoteToHelperInvocation) X(Tessellation) \
    X(TessellationPointSize) X(GeometryPointSize) X(GeometryStreams)

#define GLSL_FUNCTION(name) case GLSLstd450##name: return #name;
#define BUILTIN(name) case SpvBuiltIn##name: return "BuiltIn." #name;
#define DECORATION(name) case SpvDecoration##name: return "Decoration." #name;
#define MODE(name) case SpvExecutionMode##name: return "Mode." #name;
#define CAPABILITY(name) case SpvCapability##name:
/* clang-format on */

const char *lfx_operation_feature(const lfx_ir *ir, const lfx_op *op) {
    if (op->code == SpvOpExtInst) {
        switch (op->args[0] == ir->glsl_import ? op->args[1] : GLSLstd450Bad) {
            GLSL_FUNCTIONS(GLSL_FUNCTION)
        default:
            return LFX_UNKNOWN;
        }
    }
    if (op->code == SpvOpBitcast && lfx_ir_scalar_letter(ir, op->type) != 'f' &&
        lfx_ir_scalar_letter(ir, lfx_ir_op(ir, op->args[0])->type) != 'f')
        return "Bitcast.integers";
    return lfx_opcode_name(op->code);
}

const char *lfx_builtin_feature(uint32_t builtin) {
    switch (builtin) {
        BUILTINS(BUILTIN)
    default:
        return LFX_UNKNOWN;
    }
}

const char *lfx_decoration_feature(SpvDecoration kind) {
    switch (kind) {
        DECORATIONS(DECORATION)
    default:
        return LFX_UNKNOWN;
    }
}

const char *lfx_header_feature(const lfx_op *op) {
    if (op->code == SpvOpCapability) {
        switch (op->args[0]) {
            CAPABILITIES(CAPABILITY)
            return "Capability";
        default:
            return LFX_UNKNOWN;
        }
    }
    if (op->code != SpvOpExecutionMode && op->code != SpvOpExecutionModeId)
        return NULL;
    if (op->args[1] == SpvExecutionModeInvocations && op->args[2] == 1)
        return NULL; /* as every geometry shader is */
    switch (op->args[1]) {
        MODES(MODE)
    default:
        return LFX_UNKNOWN;
    }
}
