/* arithmetic.c: computes with constants of 32 bits, and bools.
 * What SPIR-V leaves undefined, and floats that devices treat differently, are left to run time. */
#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>

#include "optimize/ssa.h"

enum { MAX_LANES = 4, MAX_OPERANDS = 3 };

/* GLSL's functions, numbered after SPIR-V's opcodes. */
#define GLSL(name) (UINT16_MAX + 1 + GLSLstd450##name)

typedef union number {
    uint32_t u;
    int32_t i;
    float f;
} number;

typedef struct constant {
    bool is_known, is_float;
    uint32_t count;
    number lanes[MAX_LANES]; /* a scalar fills all */
} constant;

/* The type of a scalar's or a vector's lanes, if this file can compute with them. */
static const lfx_ssa_op *lane_type(const lfx_ssa *ssa, uint32_t id) {
    const lfx_ssa_op *type = lfx_ssa_get(ssa, id);
    if (type->code == SpvOpTypeVector && type->args[1] <= MAX_LANES)
        type = lfx_ssa_get(ssa, type->args[0]);
    bool is_number = type->code == SpvOpTypeInt || type->code == SpvOpTypeFloat;
    return type->code == SpvOpTypeBool || (is_number && type->args[0] == 32) ? type : NULL;
}

static bool is_ordinary(float value) {
    return value == 0 || isnormal(value);
}

static constant constant_of(const lfx_ssa *ssa, uint32_t id) {
    const lfx_ssa_op *op = lfx_ssa_get(ssa, id);
    const lfx_ssa_op *type = lfx_ssa_is_constant(op) ? lane_type(ssa, op->type) : NULL;
    if (!type)
        return (constant){0};
    bool is_vector = op->code == SpvOpConstantComposite;
    constant c = {true, type->code == SpvOpTypeFloat, is_vector ? op->count : 1, {{0}}};
    for (uint32_t i = 0; i < MAX_LANES; i++) {
        const lfx_ssa_op *lane = is_vector ? lfx_ssa_get(ssa, op->args[i % op->count]) : op;
        c.lanes[i].u =
            lane->code == SpvOpConstant ? lane->args[0] : lane->code == SpvOpConstantTrue;
        c.is_known &= lfx_ssa_is_constant(lane) && (!c.is_float || is_ordinary(c.lanes[i].f));
    }
    return c;
}

/* NAN if there is no result. Doubles make the rounded result the same on every host. */
static double with_floats(uint32_t code, double a, double b, double c) {
    // clang-format off
    switch (code) {
    case SpvOpFNegate: return -a;
    case SpvOpFAdd: return a + b;
    case SpvOpFSub: return a - b;
    case SpvOpFMul: case SpvOpVectorTimesScalar: return a * b;
    case SpvOpFDiv: return b != 0 ? a / b : NAN;
    case SpvOpFOrdEqual: case SpvOpFUnordEqual: return a == b;
    case SpvOpFOrdNotEqual: case SpvOpFUnordNotEqual: return a != b;
    case SpvOpFOrdLessThan: return a < b;
    case SpvOpFOrdGreaterThan: return a > b;
    case SpvOpFOrdLessThanEqual: return a <= b;
    case SpvOpFOrdGreaterThanEqual: return a >= b;
    case SpvOpConvertFToS: return fabs(a) <= INT32_MAX ? trunc(a) : NAN;
    case SpvOpConvertFToU: return a >= 0 && a <= UINT32_MAX ? trunc(a) : NAN;
    case GLSL(FAbs): return fabs(a);
    case GLSL(Floor): return floor(a);
    case GLSL(Ceil): return ceil(a);
    case GLSL(Trunc): return trunc(a);
    case GLSL(Fract): return a - floor(a);
    case GLSL(FMin): return b < a ? b : a;
    case GLSL(FMax): return a < b ? b : a;
    case GLSL(FClamp): return b > c ? NAN : a < b ? b : c < a ? c : a;
    case GLSL(FMix): return (float)(a * (1 - c)) + (float)(b * c);
    case GLSL(Step): return b >= a;
    case GLSL(Sqrt): return sqrt(a);
    case GLSL(InverseSqrt): return a > 0 ? 1 / sqrt(a) : NAN;
    case GLSL(Pow): return a > 0 ? pow(a, b) : NAN;
    case GLSL(Exp): return exp(a);
    case GLSL(Exp2): return exp2(a);
    case GLSL(Log): return log(a);
    case GLSL(Log2): return log2(a);
    case GLSL(Sin): return sin(a);
    case GLSL(Cos): return cos(a);
    default: return NAN;
    }
    // clang-format on
}

/* The same for integers and bools. A double holds any of 32 bits exactly. */
static double with_integers(uint32_t code, number a, number b, number c) {
    // clang-format off
    switch (code) {
    case SpvOpSNegate: return 0 - a.u;
    case SpvOpIAdd: return a.u + b.u;
    case SpvOpISub: return a.u - b.u;
    case SpvOpIMul: return a.u * b.u;
    case SpvOpUDiv: return b.u ? floor((double)a.u / b.u) : NAN;
    case SpvOpSDiv: return b.i > 0 ? trunc((double)a.i / b.i) : NAN;
    case SpvOpUMod: return b.u ? (double)(a.u % b.u) : NAN;
    case SpvOpSMod: return a.i >= 0 && b.i > 0 ? (double)(a.i % b.i) : NAN;
    case SpvOpShiftLeftLogical: return b.u < 32 ? (double)(a.u << b.u) : NAN;
    case SpvOpShiftRightLogical: return b.u < 32 ? (double)(a.u >> b.u) : NAN;
    case SpvOpShiftRightArithmetic: return b.u < 32 ? floor(ldexp(a.i, -b.i)) : NAN;
    case SpvOpBitwiseOr: case SpvOpLogicalOr: return a.u | b.u;
    case SpvOpBitwiseAnd: case SpvOpLogicalAnd: return a.u & b.u;
    case SpvOpBitwiseXor: return a.u ^ b.u;
    case SpvOpNot: return ~a.u;
    case SpvOpLogicalNot: return !a.u;
    case SpvOpIEqual: case SpvOpLogicalEqual: return a.u == b.u;
    case SpvOpINotEqual: case SpvOpLogicalNotEqual: return a.u != b.u;
    case SpvOpULessThan: return a.u < b.u;
    case SpvOpSLessThan: return a.i < b.i;
    case SpvOpUGreaterThan: return a.u > b.u;
    case SpvOpSGreaterThan: return a.i > b.i;
    case SpvOpULessThanEqual: return a.u <= b.u;
    case SpvOpSLessThanEqual: return a.i <= b.i;
    case SpvOpUGreaterThanEqual: return a.u >= b.u;
    case SpvOpSGreaterThanEqual: return a.i >= b.i;
    case SpvOpConvertSToF: return a.i;
    case SpvOpConvertUToF: return a.u;
    case GLSL(SAbs): return fabs((double)a.i);
    case GLSL(SMin): return b.i < a.i ? b.i : a.i;
    case GLSL(UMin): return b.u < a.u ? b.u : a.u;
    case GLSL(SMax): return a.i < b.i ? b.i : a.i;
    case GLSL(UMax): return a.u < b.u ? b.u : a.u;
    case GLSL(SClamp): return b.i > c.i ? NAN : (double)(a.i < b.i ? b.i : c.i < a.i ? c.i : a.i);
    default: return NAN;
    }
    // clang-format on
}

static bool compute_lane(uint32_t code, const constant *in, uint32_t lane, bool gives_float,
                         number *out) {
    number a = in[0].lanes[lane], b = in[1].lanes[lane], c = in[2].lanes[lane];
    double result = 0;
    if (code == SpvOpSelect || code == SpvOpBitcast) {
        *out = code == SpvOpBitcast ? a : a.u ? b : c;
        return !gives_float || is_ordinary(out->f);
    }
    if (code == SpvOpDot) {
        for (uint32_t i = 0; i < in[0].count; i++)
            result += (double)in[0].lanes[i].f * in[1].lanes[i].f;
    } else if (code == SpvOpAny || code == SpvOpAll) {
        for (uint32_t i = 0; i < in[0].count; i++)
            result += in[0].lanes[i].u;
        result = code == SpvOpAny ? result > 0 : result == in[0].count;
    } else {
        result = in[0].is_float ? with_floats(code, a.f, b.f, c.f) : with_integers(code, a, b, c);
    }
    if (!(fabs(result) < 0x1p127))
        return false;
    *out = gives_float ? (number){.f = (float)result} : (number){.u = (uint32_t)(int64_t)result};
    return !gives_float || is_ordinary(out->f);
}

static uint32_t constant_with(lfx_ssa *ssa, uint32_t type, const number *lanes) {
    uint32_t count = lfx_ssa_length(ssa, type), scalar = lane_type(ssa, type)->id, ids[MAX_LANES];
    if (!count)
        return lfx_ssa_scalar(ssa, type, lanes[0].u);
    for (uint32_t i = 0; i < count; i++)
        ids[i] = lfx_ssa_scalar(ssa, scalar, lanes[i].u);
    return lfx_ssa_global(
        ssa, (lfx_ssa_op){SpvOpConstantComposite, type, count, ids, .id_count = count});
}

static bool is_all(const constant *c, uint32_t value) {
    bool is_equal = c->is_known;
    for (uint32_t i = 0; i < c->count; i++)
        is_equal &= c->is_float ? c->lanes[i].f == (float)value : c->lanes[i].u == value;
    return is_equal;
}

/* If operand `known` has this value in every lane, the op gives operand `result`. Vulkan allows
 * these of floats too, unless they are `precise`. */
static const struct {
    uint32_t code;
    uint8_t known, value, result;
} IDENTITIES[] = {
    {SpvOpFAdd, 0, 0, 1},
    {SpvOpFAdd, 1, 0, 0},
    {SpvOpFSub, 1, 0, 0},
    {SpvOpFDiv, 1, 1, 0},
    {SpvOpFMul, 0, 1, 1},
    {SpvOpFMul, 1, 1, 0},
    {SpvOpFMul, 0, 0, 0},
    {SpvOpFMul, 1, 0, 1},
    {SpvOpIAdd, 0, 0, 1},
    {SpvOpIAdd, 1, 0, 0},
    {SpvOpISub, 1, 0, 0},
    {SpvOpVectorTimesScalar, 1, 1, 0},
    {SpvOpIMul, 0, 1, 1},
    {SpvOpIMul, 1, 1, 0},
    {SpvOpIMul, 0, 0, 0},
    {SpvOpIMul, 1, 0, 1},
    {SpvOpLogicalAnd, 0, 1, 1},
    {SpvOpLogicalAnd, 1, 1, 0},
    {SpvOpLogicalAnd, 0, 0, 0},
    {SpvOpLogicalAnd, 1, 0, 1},
    {SpvOpLogicalOr, 0, 0, 1},
    {SpvOpLogicalOr, 1, 0, 0},
    {SpvOpLogicalOr, 0, 1, 0},
    {SpvOpLogicalOr, 1, 1, 1},
    {SpvOpSelect, 0, 1, 1},
    {SpvOpSelect, 0, 0, 2},
    {GLSL(FMix), 2, 0, 0},
    {GLSL(FMix), 2, 1, 1},
    {SpvOpVectorTimesScalar, 0, 0, 0},
};

uint32_t lfx_ssa_fold(lfx_ssa *ssa, const lfx_ssa_op *op) {
    uint32_t skipped = op->code == SpvOpExtInst ? 2 : 0, count = op->count - skipped;
    uint32_t code = skipped ? GLSL(Bad) + op->args[1] : op->code;
    const uint32_t *operands = op->args + skipped;
    constant in[MAX_OPERANDS] = {0};
    uint32_t known = 0;
    for (uint32_t i = 0; i < count && i < MAX_OPERANDS && lfx_ssa_is_id(op, skipped + i); i++) {
        in[i] = constant_of(ssa, operands[i]);
        known += in[i].is_known;
    }
    if (!known || op->is_precise)
        return 0;
    const lfx_ssa_op *type = lane_type(ssa, op->type);
    number out[MAX_LANES] = {0};
    bool is_computed = type && known == count;
    for (uint32_t lane = 0; is_computed && lane < MAX_LANES; lane++)
        is_computed = compute_lane(code, in, lane, type->code == SpvOpTypeFloat, &out[lane]);
    if (is_computed)
        return constant_with(ssa, op->type, out);
    for (size_t i = 0; i < LFX_COUNT(IDENTITIES); i++) {
        if (IDENTITIES[i].code == code && is_all(&in[IDENTITIES[i].known], IDENTITIES[i].value) &&
            lfx_ssa_get(ssa, operands[IDENTITIES[i].result])->type == op->type)
            return operands[IDENTITIES[i].result];
    }
    return 0;
}
