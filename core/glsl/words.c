#include "glsl/words.h"

#include <string.h>

#include "glsl/dialect.h"

static const char plain[] =
    "if else for while do switch case default struct precision layout const in out inout uniform "
    "buffer shared attribute varying invariant highp mediump lowp flat smooth noperspective "
    "centroid coherent volatile restrict readonly writeonly true false "
    "void bool int uint float vec2 vec3 vec4 bvec2 bvec3 bvec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 "
    "mat2 mat3 mat4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4 "
    "radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp log exp2 "
    "log2 sqrt inversesqrt abs sign floor trunc round roundEven ceil fract mod modf min max clamp "
    "mix step smoothstep isnan isinf fma frexp ldexp floatBitsToInt floatBitsToUint intBitsToFloat "
    "uintBitsToFloat packUnorm2x16 packSnorm2x16 packUnorm4x8 packSnorm4x8 packHalf2x16 "
    "unpackUnorm2x16 unpackSnorm2x16 unpackUnorm4x8 unpackSnorm4x8 unpackHalf2x16 length distance "
    "dot cross normalize faceforward reflect refract matrixCompMult outerProduct transpose "
    "determinant inverse lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual any "
    "all "
    "not uaddCarry usubBorrow umulExtended imulExtended bitfieldExtract bitfieldInsert "
    "bitfieldReverse bitCount findLSB findMSB dFdx dFdy fwidth dFdxFine dFdyFine fwidthFine "
    "dFdxCoarse dFdyCoarse fwidthCoarse texture textureProj textureLod textureOffset texelFetch "
    "texelFetchOffset textureProjOffset textureLodOffset textureProjLod textureProjLodOffset "
    "textureGrad textureGradOffset textureProjGrad textureProjGradOffset textureGather textureSize "
    "textureQueryLod textureQueryLevels textureSamples imageLoad imageStore imageSize "
    "atomicAdd atomicMin atomicMax atomicAnd atomicOr atomicXor atomicExchange atomicCompSwap "
    "barrier memoryBarrier memoryBarrierBuffer memoryBarrierShared memoryBarrierImage "
    "groupMemoryBarrier gl_Position gl_PointSize gl_VertexID gl_VertexIndex gl_InstanceID "
    "gl_InstanceIndex gl_FragCoord gl_FrontFacing gl_PointCoord gl_FragColor gl_NumWorkGroups "
    "gl_WorkGroupSize gl_WorkGroupID gl_LocalInvocationID gl_GlobalInvocationID "
    "gl_LocalInvocationIndex patch EmitVertex EndPrimitive gl_in gl_out gl_InvocationID "
    "gl_PrimitiveIDIn gl_PatchVerticesIn gl_TessCoord gl_TessLevelOuter gl_TessLevelInner "
    "SetMeshOutputsEXT gl_MeshVerticesEXT gl_PrimitiveTriangleIndicesEXT traceRayEXT "
    "gl_LaunchIDEXT gl_LaunchSizeEXT";

static const char handles[] =
    "sampler2D sampler3D samplerCube sampler2DArray sampler2DShadow samplerCubeShadow "
    "sampler2DArrayShadow sampler2DMS isampler2D isampler3D isamplerCube isampler2DArray "
    "usampler2D usampler3D usamplerCube usampler2DArray sampler samplerShadow";

/* `precise` spreads back through the data flow; the arrays take their size from their uses;
 * counters are gathered into a block; and references make cyclic types. */
static const char sweeping[] = "precise gl_ClipDistance gl_CullDistance gl_SampleMask "
                               "gl_SampleMaskIn atomic_uint buffer_reference";

/* A numeral that ends in lf, hf, l or s has a type of another width. */
static bool has_odd_width(const char *word) {
    bool is_numeral = (word[0] >= '0' && word[0] <= '9') || word[0] == '.';
    return is_numeral && strpbrk(word, "lLhHsS");
}

static bool is_opaque_type(const char *word) {
    const char *noun = word + (word[0] == 'u' || (word[0] == 'i' && word[1] != 'm'));
    size_t length = lfx_starts_with(noun, "image") ? 5 : 0;
    length = lfx_starts_with(noun, "sampler") ? 7 : length;
    return length &&
           ((noun[length] >= '1' && noun[length] <= '3') ||
            lfx_starts_with(noun + length, "Cube") || strcmp(noun + length, "Buffer") == 0);
}

static lfx_word_class class_by_spelling(const char *word) {
    if (lfx_starts_with(word, "gl_") || has_odd_width(word) || word[0] == '"')
        return LFX_NOTABLE_WORD;
    if (lfx_is_old_sampling(word) && !strstr(word, "1D") && !strstr(word, "Rect") &&
        !strstr(word, "CubeArray"))
        return LFX_PLAIN_WORD;
    return is_opaque_type(word) ? LFX_OPAQUE_WORD : LFX_UNKNOWN_WORD;
}

void lfx_classify_glsl_words(uint8_t *classes, const lfx_symbols *symbols, lfx_stage stage) {
    for (lfx_symbol symbol = 1; symbol < symbols->spellings.count; symbol++)
        classes[symbol] = (uint8_t)class_by_spelling(lfx_spelling(symbols, symbol));
    lfx_mark_words(classes, symbols, plain, LFX_PLAIN_WORD);
    lfx_mark_words(classes, symbols, handles, LFX_HANDLE_WORD);
    lfx_mark_words(classes, symbols, sweeping, LFX_SWEEPING_WORD);
    lfx_mark_words(classes, symbols, "demote terminateInvocation", LFX_NOTABLE_WORD);
    if (stage != LFX_VERTEX) /* it takes a capability there */
        lfx_mark_words(classes, symbols, "gl_PointSize", LFX_NOTABLE_WORD);
    lfx_mark_words(classes, symbols, "gl_FragData", LFX_BUFFERS_WORD);
}
