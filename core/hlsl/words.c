#include "hlsl/words.h"

#include <string.h>

#include "hlsl/syntax.h"

static const char plain[] =
    "if else for while do switch case default struct typedef cbuffer register packoffset const in "
    "out inout uniform groupshared extern inline shared volatile row_major column_major unsigned "
    "snorm unorm globallycoherent linear nointerpolation noperspective centroid true false void "
    "unroll loop branch flatten location binding "
    "abs acos all any asfloat asin asint asuint atan atan2 ceil clamp clip cos cosh countbits "
    "cross "
    "D3DCOLORtoUBYTE4 ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine degrees determinant distance "
    "dot dst exp exp2 f16tof32 f32tof16 faceforward firstbithigh firstbitlow floor fma fmod frac "
    "frexp fwidth isfinite isinf isnan ldexp length lerp lit log log10 log2 mad max min modf mul "
    "normalize pow radians rcp reflect refract reversebits round rsqrt saturate sign sin sincos "
    "sinh "
    "smoothstep sqrt step tan tanh transpose trunc "
    "InterlockedAdd InterlockedAnd InterlockedCompareExchange InterlockedCompareStore "
    "InterlockedExchange InterlockedMax InterlockedMin InterlockedOr InterlockedXor "
    "AllMemoryBarrier AllMemoryBarrierWithGroupSync DeviceMemoryBarrier "
    "DeviceMemoryBarrierWithGroupSync GroupMemoryBarrier GroupMemoryBarrierWithGroupSync";

static const char handles[] =
    "Texture2D Texture2DArray Texture2DMS Texture3D TextureCube SamplerState "
    "SamplerComparisonState "
    "sampler sampler2D sampler3D samplerCUBE ConstantBuffer StructuredBuffer RWStructuredBuffer "
    "ByteAddressBuffer RWByteAddressBuffer AppendStructuredBuffer ConsumeStructuredBuffer";

static const char opaque[] = "Texture1D Texture1DArray Texture2DMSArray TextureCubeArray Buffer "
                             "RWBuffer RWTexture1D RWTexture1DArray RWTexture2D RWTexture2DArray "
                             "RWTexture3D sampler1D";

/* After simplifying, only a local is `static`. Its first value is set in another function. */
static const char sweeping[] =
    "precise static namespace class " LFX_PREFIX "gl_ClipDistance " LFX_PREFIX "gl_CullDistance";

static const char notable[] = "earlydepthstencil " LFX_PREFIX "gl_FragDepth " LFX_PREFIX
                              "gl_SampleID " LFX_PREFIX "gl_PrimitiveID " LFX_PREFIX
                              "gl_Layer " LFX_PREFIX "gl_ViewportIndex " LFX_PREFIX "gl_ViewIndex";

bool lfx_is_legacy_sampling(const char *word) {
    return lfx_starts_with(word, "texCUBE") ||
           (lfx_starts_with(word, "tex") && word[3] >= '1' && word[3] <= '3' && word[4] == 'D');
}

static lfx_word_class class_by_spelling(const char *word) {
    const bool is_numeral = (word[0] >= '0' && word[0] <= '9') || word[0] == '.';
    /* A gather's offset needs a capability unless it is constant. */
    if ((is_numeral && strpbrk(word, "lL")) || lfx_starts_with(word, "Gather"))
        return LFX_NOTABLE_WORD;
    const char *scalar = lfx_numeric_named(word).scalar;
    return (scalar && strcmp(scalar, "double") != 0) || lfx_is_legacy_sampling(word)
               ? LFX_PLAIN_WORD
               : LFX_UNKNOWN_WORD;
}

void lfx_classify_hlsl_words(uint8_t *classes, const lfx_symbols *symbols, lfx_stage stage) {
    (void)stage;
    for (lfx_symbol symbol = 1; symbol < symbols->spellings.count; symbol++)
        classes[symbol] = (uint8_t)class_by_spelling(lfx_spelling(symbols, symbol));
    lfx_mark_words(classes, symbols, plain, LFX_PLAIN_WORD);
    lfx_mark_words(classes, symbols, handles, LFX_HANDLE_WORD);
    lfx_mark_words(classes, symbols, opaque, LFX_OPAQUE_WORD);
    lfx_mark_words(classes, symbols, sweeping, LFX_SWEEPING_WORD);
    lfx_mark_words(classes, symbols, notable, LFX_NOTABLE_WORD);
}
