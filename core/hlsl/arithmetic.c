/* arithmetic.c: mends the instructions that glslang gives GLSL's meaning, or invalid types. An
 * instruction's line tells which token it came from. */
#include <GLSL.std.450.h>
#include <string.h>

#include "hlsl/mending.h"

static const char *word_of(const lfx_draft *draft, const lfx_op *op) {
    return lfx_draft_spelling(draft, op->line - LFX_FIRST_TOKEN_LINE);
}

static bool is_matrix(const lfx_ir *ir, uint32_t type) {
    return lfx_ir_op(ir, type)->code == SpvOpTypeMatrix;
}

/* Does it for each column. Its operands from `first` on are values. */
static void split_by_column(lfx_ir *ir, lfx_op *op, uint32_t first) {
    const uint32_t type = lfx_ir_part(ir, op->type, 0), count = lfx_ir_length(ir, op->type);
    uint32_t columns[4];
    for (uint32_t column = 0; column < count; column++) {
        uint32_t *args = lfx_copy(ir->arena, op->args, op->count * sizeof *args);
        for (uint32_t i = first; i < op->count; i++) {
            const uint32_t all[] = {args[i], args[i], args[i], args[i]};
            if (is_matrix(ir, lfx_ir_op(ir, args[i])->type))
                args[i] =
                    lfx_ir_emit(ir, op, SpvOpCompositeExtract, type, LFX_ARGS(args[i], column));
            else
                args[i] = lfx_ir_emit(ir, op, SpvOpCompositeConstruct, type,
                                      lfx_ir_length(ir, type), all);
        }
        columns[column] = lfx_ir_emit(ir, op, op->code, type, op->count, args);
    }
    lfx_ir_replace(ir, op, SpvOpCompositeConstruct, count, columns);
}

static void mend_intrinsic(lfx_ir *ir, lfx_op *op) {
    const uint32_t *operands = op->args + 2;
    if (op->args[1] == GLSLstd450Round)
        op->args[1] = GLSLstd450RoundEven;
    if (op->args[1] == GLSLstd450Fma && lfx_ir_scalar_letter(ir, op->type) != 'f') {
        const uint32_t product = lfx_ir_emit(ir, op, SpvOpIMul, op->type, 2, operands);
        lfx_ir_replace(ir, op, SpvOpIAdd, LFX_ARGS(product, operands[2]));
    } else if (op->args[1] == GLSLstd450Ldexp && lfx_ir_op(ir, operands[1])->type == op->type) {
        const uint32_t power = lfx_ir_emit(ir, op, SpvOpExtInst, op->type,
                                           LFX_ARGS(op->args[0], GLSLstd450Exp2, operands[1]));
        lfx_ir_replace(ir, op, SpvOpFMul, LFX_ARGS(operands[0], power));
    } else if (is_matrix(ir, op->type)) {
        split_by_column(ir, op, 2);
    }
}

/* Those of shield_argument. Nothing else uses what they negate, so that takes the result's id. */
static void drop_negations(const lfx_draft *draft, lfx_ir *ir, lfx_op *outer) {
    lfx_op *inner = outer->previous, *value = inner->previous;
    if (inner->code != outer->code || outer->args[0] != inner->id || inner->args[0] != value->id ||
        *word_of(draft, outer) == '-' || *word_of(draft, inner) == '-')
        return;
    lfx_ir_remove(outer);
    lfx_ir_remove(inner);
    ir->ids.items[value->id].op = NULL;
    ir->ids.items[outer->id].op = value;
    value->id = outer->id;
}

static bool ends_statement(const lfx_draft *draft, uint32_t at) {
    const lfx_symbol text = lfx_draft_token(draft, at)->text;
    return !text || text == ';' || text == '{' || text == '}';
}

/* glslang gives `a * b` the instruction of `mul(b, a)`. If a statement has both, the operands of
 * `*` are those whose code comes in the order of the source. */
static bool is_by_component(lfx_draft *draft, const lfx_ir *ir, const lfx_op *op) {
    uint32_t at = op->line - LFX_FIRST_TOKEN_LINE, star = 0;
    bool has_mul = false;
    while (!ends_statement(draft, at - 1))
        at--;
    for (; !ends_statement(draft, at); at++) {
        has_mul |= strcmp(lfx_draft_spelling(draft, at), "mul") == 0;
        star = *lfx_draft_spelling(draft, at) == '*' ? at : star;
    }
    const uint32_t left = lfx_ir_op(ir, op->args[0])->line,
                   right = lfx_ir_op(ir, op->args[1])->line;
    if (star && has_mul && (!left || !right || left == right))
        lfx_draft_fault(draft, star, "glslang cannot tell this '*' from the 'mul' beside it",
                        "multiply the matrices in a statement of their own");
    return star && (!has_mul || left < right);
}

void lfx_mend_arithmetic(lfx_draft *draft, lfx_ir *ir) {
    LFX_EACH_OP(op, ir->code) {
        /* A remainder has the sign of the dividend. */
        if (op->code == SpvOpFMod || op->code == SpvOpSMod)
            op->code = op->code == SpvOpFMod ? SpvOpFRem : SpvOpSRem;
        if (op->code == SpvOpFNegate || op->code == SpvOpSNegate)
            drop_negations(draft, ir, op);
        if (op->code == SpvOpExtInst && op->args[0] == ir->glsl_import)
            mend_intrinsic(ir, op);
        if (op->code == SpvOpMatrixTimesMatrix && is_by_component(draft, ir, op)) {
            op->code = SpvOpFMul;
            split_by_column(ir, op, 0);
        }
    }
}
