/* operations.c: the instructions that are one expression, as a table.
 *
 * In a row's text, $0 to $3 are the operands, $u0 is one as unsigned, $T is the result's type, and
 * $U is the unsigned type of its width. */
#include <GLSL.std.450.h>
#include <string.h>

#include "cross/wgsl/writer.h"

typedef struct row {
    const char *text;
    /* SPIR-V lets integers of both signs meet. They are taken as 'i' or 'u', as the 'r'esult's
     * sign, or as that of the 'f'irst. */
    char sign;
    const char *for_scalars; /* where WGSL's function takes only vectors */
} row;

#define MAGNITUDE "(bitcast<$U>($0) & $U(0x7fffffffu))"

static const row CORE[] = {
    [SpvOpCopyObject] = {.text = "$0"},
    [SpvOpVectorExtractDynamic] = {.text = "$0[$1]"},
    [SpvOpTranspose] = {.text = "transpose($0)"},
    [SpvOpConvertFToU] = {.text = "$T($0)"},
    [SpvOpConvertFToS] = {.text = "$T($0)"},
    [SpvOpConvertSToF] = {.text = "$T($0)", 'i'},
    [SpvOpConvertUToF] = {.text = "$T($0)", 'u'},
    [SpvOpBitcast] = {.text = "bitcast<$T>($0)"},
    [SpvOpSNegate] = {.text = "-$0", 'i'},
    [SpvOpFNegate] = {.text = "-$0"},
    [SpvOpIAdd] = {.text = "$0 + $1", 'r'},
    [SpvOpFAdd] = {.text = "$0 + $1"},
    [SpvOpISub] = {.text = "$0 - $1", 'r'},
    [SpvOpFSub] = {.text = "$0 - $1"},
    [SpvOpIMul] = {.text = "$0 * $1", 'r'},
    [SpvOpFMul] = {.text = "$0 * $1"},
    [SpvOpUDiv] = {.text = "$0 / $1", 'u'},
    [SpvOpSDiv] = {.text = "$0 / $1", 'i'},
    [SpvOpFDiv] = {.text = "$0 / $1"},
    [SpvOpUMod] = {.text = "$0 % $1", 'u'},
    [SpvOpSRem] = {.text = "$0 % $1", 'i'},
    [SpvOpSMod] = {.text = "$0 % $1 + select($T(), $1, (sign($0 % $1) * sign($1) < $T()))", 'i'},
    [SpvOpFRem] = {.text = "$0 % $1"},
    [SpvOpFMod] = {.text = "$0 - $1 * floor($0 / $1)"},
    [SpvOpVectorTimesScalar] = {.text = "$0 * $1"},
    [SpvOpMatrixTimesScalar] = {.text = "$0 * $1"},
    [SpvOpVectorTimesMatrix] = {.text = "$0 * $1"},
    [SpvOpMatrixTimesVector] = {.text = "$0 * $1"},
    [SpvOpMatrixTimesMatrix] = {.text = "$0 * $1"},
    [SpvOpDot] = {.text = "dot($0, $1)"},
    [SpvOpIAddCarry] = {.text = "$T($0 + $1, $U(($0 + $1 < $0)))"},
    [SpvOpISubBorrow] = {.text = "$T($0 - $1, $U(($0 < $1)))"},
    [SpvOpAny] = {.text = "any($0)"},
    [SpvOpAll] = {.text = "all($0)"},
    [SpvOpIsNan] = {.text = MAGNITUDE " > $U(0x7f800000u)"},
    [SpvOpIsInf] = {.text = MAGNITUDE " == $U(0x7f800000u)"},
    [SpvOpLogicalEqual] = {.text = "$0 == $1"},
    [SpvOpLogicalNotEqual] = {.text = "$0 != $1"},
    [SpvOpLogicalOr] = {.text = "$0 | $1"},
    [SpvOpLogicalAnd] = {.text = "$0 & $1"},
    [SpvOpLogicalNot] = {.text = "!$0"},
    [SpvOpSelect] = {.text = "select($2, $1, $0)"},
    [SpvOpIEqual] = {.text = "$0 == $1", 'f'},
    [SpvOpINotEqual] = {.text = "$0 != $1", 'f'},
    [SpvOpUGreaterThan] = {.text = "$0 > $1", 'u'},
    [SpvOpSGreaterThan] = {.text = "$0 > $1", 'i'},
    [SpvOpUGreaterThanEqual] = {.text = "$0 >= $1", 'u'},
    [SpvOpSGreaterThanEqual] = {.text = "$0 >= $1", 'i'},
    /* Without parentheses, WGSL would take `a < b, c > d` for a template's arguments. */
    [SpvOpULessThan] = {.text = "($0 < $1)", 'u'},
    [SpvOpSLessThan] = {.text = "($0 < $1)", 'i'},
    [SpvOpFOrdLessThan] = {.text = "($0 < $1)"},
    [SpvOpULessThanEqual] = {.text = "$0 <= $1", 'u'},
    [SpvOpSLessThanEqual] = {.text = "$0 <= $1", 'i'},
    [SpvOpFOrdEqual] = {.text = "$0 == $1"},
    [SpvOpFOrdNotEqual] = {.text = "$0 != $1"},
    [SpvOpFUnordNotEqual] = {.text = "$0 != $1"},
    [SpvOpFOrdGreaterThan] = {.text = "$0 > $1"},
    [SpvOpFOrdLessThanEqual] = {.text = "$0 <= $1"},
    [SpvOpFOrdGreaterThanEqual] = {.text = "$0 >= $1"},
    [SpvOpShiftRightLogical] = {.text = "$0 >> $u1", 'u'},
    [SpvOpShiftRightArithmetic] = {.text = "$0 >> $u1", 'i'},
    [SpvOpShiftLeftLogical] = {.text = "$0 << $u1", 'r'},
    [SpvOpBitwiseOr] = {.text = "$0 | $1", 'r'},
    [SpvOpBitwiseXor] = {.text = "$0 ^ $1", 'r'},
    [SpvOpBitwiseAnd] = {.text = "$0 & $1", 'r'},
    [SpvOpNot] = {.text = "~$0", 'r'},
    [SpvOpBitFieldInsert] = {.text = "insertBits($0, $1, $u2, $u3)", 'r'},
    [SpvOpBitFieldSExtract] = {.text = "extractBits($0, $u1, $u2)", 'i'},
    [SpvOpBitFieldUExtract] = {.text = "extractBits($0, $u1, $u2)", 'u'},
    [SpvOpBitReverse] = {.text = "reverseBits($0)", 'r'},
    [SpvOpBitCount] = {.text = "countOneBits($0)", 'r'},
    [SpvOpDPdx] = {.text = "dpdx($0)"},
    [SpvOpDPdy] = {.text = "dpdy($0)"},
    [SpvOpFwidth] = {.text = "fwidth($0)"},
    [SpvOpDPdxFine] = {.text = "dpdxFine($0)"},
    [SpvOpDPdyFine] = {.text = "dpdyFine($0)"},
    [SpvOpFwidthFine] = {.text = "fwidthFine($0)"},
    [SpvOpDPdxCoarse] = {.text = "dpdxCoarse($0)"},
    [SpvOpDPdyCoarse] = {.text = "dpdyCoarse($0)"},
    [SpvOpFwidthCoarse] = {.text = "fwidthCoarse($0)"},
};

static const row EXTENDED[] = {
    [GLSLstd450Round] = {.text = "round($0)"},
    [GLSLstd450RoundEven] = {.text = "round($0)"},
    [GLSLstd450Trunc] = {.text = "trunc($0)"},
    [GLSLstd450FAbs] = {.text = "abs($0)"},
    [GLSLstd450SAbs] = {.text = "abs($0)", 'i'},
    [GLSLstd450FSign] = {.text = "sign($0)"},
    [GLSLstd450SSign] = {.text = "sign($0)", 'i'},
    [GLSLstd450Floor] = {.text = "floor($0)"},
    [GLSLstd450Ceil] = {.text = "ceil($0)"},
    [GLSLstd450Fract] = {.text = "fract($0)"},
    [GLSLstd450Radians] = {.text = "radians($0)"},
    [GLSLstd450Degrees] = {.text = "degrees($0)"},
    [GLSLstd450Sin] = {.text = "sin($0)"},
    [GLSLstd450Cos] = {.text = "cos($0)"},
    [GLSLstd450Tan] = {.text = "tan($0)"},
    [GLSLstd450Asin] = {.text = "asin($0)"},
    [GLSLstd450Acos] = {.text = "acos($0)"},
    [GLSLstd450Atan] = {.text = "atan($0)"},
    [GLSLstd450Sinh] = {.text = "sinh($0)"},
    [GLSLstd450Cosh] = {.text = "cosh($0)"},
    [GLSLstd450Tanh] = {.text = "tanh($0)"},
    [GLSLstd450Asinh] = {.text = "asinh($0)"},
    [GLSLstd450Acosh] = {.text = "acosh($0)"},
    [GLSLstd450Atanh] = {.text = "atanh($0)"},
    [GLSLstd450Atan2] = {.text = "atan2($0, $1)"},
    [GLSLstd450Pow] = {.text = "pow($0, $1)"},
    [GLSLstd450Exp] = {.text = "exp($0)"},
    [GLSLstd450Log] = {.text = "log($0)"},
    [GLSLstd450Exp2] = {.text = "exp2($0)"},
    [GLSLstd450Log2] = {.text = "log2($0)"},
    [GLSLstd450Sqrt] = {.text = "sqrt($0)"},
    [GLSLstd450InverseSqrt] = {.text = "inverseSqrt($0)"},
    [GLSLstd450Determinant] = {.text = "determinant($0)"},
    [GLSLstd450ModfStruct] = {.text = "$T(modf($0).fract, modf($0).whole)"},
    [GLSLstd450FMin] = {.text = "min($0, $1)"},
    [GLSLstd450UMin] = {.text = "min($0, $1)", 'u'},
    [GLSLstd450SMin] = {.text = "min($0, $1)", 'i'},
    [GLSLstd450FMax] = {.text = "max($0, $1)"},
    [GLSLstd450UMax] = {.text = "max($0, $1)", 'u'},
    [GLSLstd450SMax] = {.text = "max($0, $1)", 'i'},
    [GLSLstd450FClamp] = {.text = "clamp($0, $1, $2)"},
    [GLSLstd450UClamp] = {.text = "clamp($0, $1, $2)", 'u'},
    [GLSLstd450SClamp] = {.text = "clamp($0, $1, $2)", 'i'},
    [GLSLstd450FMix] = {.text = "mix($0, $1, $2)"},
    [GLSLstd450Step] = {.text = "step($0, $1)"},
    [GLSLstd450SmoothStep] = {.text = "smoothstep($0, $1, $2)"},
    [GLSLstd450Fma] = {.text = "fma($0, $1, $2)"},
    [GLSLstd450FrexpStruct] = {.text = "$T(frexp($0).fract, frexp($0).exp)"},
    [GLSLstd450Ldexp] = {.text = "ldexp($0, $1)", 'i'},
    [GLSLstd450PackSnorm4x8] = {.text = "pack4x8snorm($0)", 'u'},
    [GLSLstd450PackUnorm4x8] = {.text = "pack4x8unorm($0)", 'u'},
    [GLSLstd450PackSnorm2x16] = {.text = "pack2x16snorm($0)", 'u'},
    [GLSLstd450PackUnorm2x16] = {.text = "pack2x16unorm($0)", 'u'},
    [GLSLstd450PackHalf2x16] = {.text = "pack2x16float($0)", 'u'},
    [GLSLstd450UnpackSnorm2x16] = {.text = "unpack2x16snorm($u0)"},
    [GLSLstd450UnpackUnorm2x16] = {.text = "unpack2x16unorm($u0)"},
    [GLSLstd450UnpackHalf2x16] = {.text = "unpack2x16float($u0)"},
    [GLSLstd450UnpackSnorm4x8] = {.text = "unpack4x8snorm($u0)"},
    [GLSLstd450UnpackUnorm4x8] = {.text = "unpack4x8unorm($u0)"},
    [GLSLstd450Length] = {.text = "length($0)"},
    [GLSLstd450Distance] = {.text = "distance($0, $1)"},
    [GLSLstd450Cross] = {.text = "cross($0, $1)"},
    [GLSLstd450Normalize] = {.text = "normalize($0)", 0, "sign($0)"},
    [GLSLstd450FaceForward] = {.text = "faceForward($0, $1, $2)",
                               0,
                               "select(-$0, $0, ($1 * $2 < 0.0))"},
    [GLSLstd450Reflect] = {.text = "reflect($0, $1)", 0, "$0 - 2.0 * $1 * $0 * $1"},
    [GLSLstd450Refract] = {.text = "refract($0, $1, $2)",
                           0,
                           "refract(vec2f($0, 0.0), vec2f($1, 0.0), $2).x"},
    [GLSLstd450FindILsb] = {.text = "firstTrailingBit($0)", 'r'},
    [GLSLstd450FindSMsb] = {.text = "firstLeadingBit($0)", 'i'},
    [GLSLstd450FindUMsb] = {.text = "firstLeadingBit($0)", 'u'},
};

static const row *row_of(const lfx_op *op) {
    const row *it = NULL;
    if (op->code == SpvOpExtInst)
        it = op->args[1] < LFX_COUNT(EXTENDED) ? &EXTENDED[op->args[1]] : NULL;
    else if ((size_t)op->code < LFX_COUNT(CORE))
        it = &CORE[op->code];
    return it && it->text ? it : NULL;
}

static bool is_fixed(const lfx_wgsl *w, uint32_t id) {
    const SpvOp code = lfx_ir_op(w->ir, id)->code;
    return code == SpvOpUndef || (code >= SpvOpConstantTrue && code <= SpvOpConstantNull);
}

static double component_of(const lfx_wgsl *w, uint32_t id, uint32_t index) {
    const lfx_op *op = lfx_ir_op(w->ir, id);
    if (op->code == SpvOpConstantComposite)
        return component_of(w, op->args[index % op->count], 0);
    const uint32_t bits = lfx_ir_number(w->ir, id);
    float number;
    memcpy(&number, &bits, sizeof number);
    const char scalar = lfx_ir_scalar_letter(w->ir, op->type);
    return scalar == 'f' ? (double)number : scalar == 'i' ? (double)(int32_t)bits : (double)bits;
}

/* WGSL works out what it can while it compiles, and refuses a result that GLSL only leaves
 * undefined, even in code that never runs. This finds the constant that it must not see. */
static uint32_t risky_operand(const lfx_wgsl *w, const lfx_op *op, const uint32_t *ids,
                              uint32_t count) {
    const uint32_t function = op->code == SpvOpExtInst ? op->args[1] : 0, last = count - 1;
    uint32_t fixed = 0; /* how many of the last operands are */
    while (fixed < count && is_fixed(w, ids[last - fixed]))
        fixed++;
    if (fixed == count)
        return 0;
    const bool has_edges = function == GLSLstd450SmoothStep && is_fixed(w, ids[0]);
    for (uint32_t i = 0; i < 4 && (fixed || has_edges); i++) {
        const double a = fixed > 1 ? component_of(w, ids[last - 1], i) : 0;
        const double b = fixed ? component_of(w, ids[last], i) : 0;
        if (has_edges && is_fixed(w, ids[1]) &&
            component_of(w, ids[0], i) >= component_of(w, ids[1], i))
            return 0;
        const bool is_shift =
            op->code >= SpvOpShiftRightLogical && op->code <= SpvOpShiftLeftLogical;
        const bool is_field = op->code >= SpvOpBitFieldInsert && op->code <= SpvOpBitFieldUExtract;
        if ((op->code >= SpvOpUDiv && op->code <= SpvOpFMod && b == 0) ||
            (is_shift && (b < 0 || b > 31)) || (is_field && (a < 0 || b < 0 || a + b > 32)) ||
            (function >= GLSLstd450FClamp && function <= GLSLstd450SClamp && fixed > 1 && a > b) ||
            (function == GLSLstd450Ldexp && b > 127) ||
            (op->code == SpvOpVectorExtractDynamic &&
             (b < 0 || b >= lfx_ir_length(w->ir, lfx_ir_op(w->ir, ids[0])->type))))
            return last;
    }
    return LFX_NONE;
}

static bool has_operator(const char *text) {
    int depth = 0;
    for (const char *at = text; *at; at++) {
        depth += (*at == '(') - (*at == ')');
        if (depth == 0 && strchr(" -!~", *at))
            return true;
    }
    return false;
}

typedef struct operand {
    const char *text;
    bool is_compound;
} operand;

static operand take(lfx_wgsl *w, const char *form, uint32_t position, uint32_t id, char sign) {
    uint32_t mentions = 0;
    for (const char *at = form; (at = strchr(at, '$')); at++) {
        const bool is_unsigned = at[1] == 'u';
        if (at[1 + is_unsigned] == (char)('0' + position)) {
            mentions++;
            sign = (char)(is_unsigned ? 'u' : sign);
        }
    }
    if (mentions > 1)
        lfx_wgsl_bind(w, id);
    const char *text = sign ? lfx_wgsl_signed_as(w, id, sign) : lfx_wgsl_value_of(w, id);
    return (operand){text, text == w->values[id].text && w->values[id].is_compound};
}

static const char *fill(lfx_wgsl *w, const char *form, const operand *operands, const char *type,
                        uint32_t width) {
    lfx_text out = {0};
    for (const char *at = form; *at;) {
        const size_t plain = strcspn(at, "$");
        lfx_append(w->arena, &out, (lfx_span){at, plain});
        if (!*(at += plain))
            break;
        const bool starts_item =
            at == form || strchr("([", at[-1]) || (at[-1] == ' ' && at[-2] == ',');
        at += at[1] == 'u' ? 3 : 2;
        if (at[-1] == 'T' || at[-1] == 'U') {
            lfx_append_string(w->arena, &out,
                              at[-1] == 'T' ? type : lfx_wgsl_vector(w, 'u', width));
            continue;
        }
        const operand it = operands[at[-1] - '0'];
        const bool is_item = starts_item && *at && strchr(",)]", *at);
        lfx_append_string(w->arena, &out,
                          it.is_compound && !is_item ? LFX_SPELL(w, "(%s)", it.text) : it.text);
    }
    return out.items;
}

const char *lfx_wgsl_expression(lfx_wgsl *w, const lfx_op *op, bool *is_compound) {
    const row *it = row_of(op);
    if (!it)
        return NULL;
    const uint32_t first = op->code == SpvOpExtInst ? 2 : 0, count = op->count - first;
    const uint32_t *ids = op->args + first, first_type = lfx_ir_op(w->ir, ids[0])->type;
    const uint32_t width = lfx_ir_length(w->ir, first_type);
    const char *form = it->for_scalars && !width ? it->for_scalars : it->text;
    const char result = lfx_ir_scalar_letter(w->ir, op->type);
    char sign = it->sign;
    if (sign == 'r' || sign == 'f')
        sign = lfx_ir_scalar_letter(w->ir, sign == 'r' ? op->type : first_type);

    operand operands[4] = {{0}};
    const uint32_t risky = op->id ? risky_operand(w, op, ids, count) : LFX_NONE;
    for (uint32_t i = 0; i < count; i++) {
        operands[i] = take(w, form, i, ids[i], sign);
        /* A divisor or a shift may be at fault too where all the operands are constant. */
        if (i == risky || (risky == 0 && is_fixed(w, ids[i]) && i == count - 1))
            operands[i] = (operand){lfx_wgsl_hold(w, operands[i].text), false};
    }
    const bool is_recast = sign && sign != result && (result == 'i' || result == 'u');
    const char *own_type = strstr(form, "$T") || is_recast ? lfx_wgsl_type(w, op->type) : "";
    const char *text =
        fill(w, form, operands, is_recast ? lfx_wgsl_vector(w, sign, width) : own_type, width);
    *is_compound = !is_recast && has_operator(form);
    return is_recast ? LFX_SPELL(w, "%s(%s)", own_type, text) : text;
}
