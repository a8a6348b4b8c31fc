/* helpers.c: replaces the instructions that the dialect lowers with calls. The functions are
 * empty here, and get their bodies in the text. */
#include <string.h>

#include "cross/passes.h"

static const char *glsl_type(const lfx_ir *ir, uint32_t id) {
    const lfx_op *type = lfx_ir_op(ir, id);
    if (type->code == SpvOpTypePointer)
        return glsl_type(ir, type->args[1]);
    char scalar = lfx_ir_scalar_letter(ir, id);
    if (scalar && scalar != 'b' && lfx_ir_scalar(ir, id)->args[0] != 32)
        return "other";
    uint32_t length = lfx_ir_length(ir, id);
    if (type->code == SpvOpTypeMatrix)
        return lfx_format(ir->arena, "mat%ux%u", length, lfx_ir_length(ir, type->args[0]));
    if (type->code == SpvOpTypeVector)
        return lfx_format(ir->arena, "%.*svec%u", scalar != 'f', &scalar, length);
    return scalar == 'f' ? "float" : scalar == 'i' ? "int" : scalar == 'u' ? "uint" : "other";
}

static void set_precision(lfx_ir *ir, uint32_t id, const lfx_helper *helper) {
    lfx_ir_mark(ir, id, LFX_WHOLE, SpvDecorationRelaxedPrecision, helper->is_mediump);
}

/* `types` are the result's and then the operands'. */
static uint32_t add_function(lfx_ir *ir, const lfx_helper *helper, lfx_words types) {
    lfx_op *end = &ir->code;
    uint32_t signature = lfx_ir_global(ir, SpvOpTypeFunction, 0, types.count, types.items);
    uint32_t id = lfx_ir_insert(ir, end, SpvOpFunction, types.items[0], LFX_ARGS(0, signature))->id;
    ir->ids.items[id].name = helper->name;
    set_precision(ir, id, helper);
    uint32_t first = 0, written = 0;
    for (uint32_t i = 1; i < types.count; i++) {
        uint32_t it = lfx_ir_insert(ir, end, SpvOpFunctionParameter, types.items[i], 0, NULL)->id;
        /* Marked twice, so that no uniform of the same name makes SPIRV-Cross change it. */
        ir->ids.items[it].name = lfx_format(ir->arena, LFX_VERBATIM LFX_VERBATIM "%c", 'a' + i - 1);
        set_precision(ir, it, helper);
        first = first ? first : it;
        written = lfx_ir_op(ir, types.items[i])->code == SpvOpTypePointer ? it : written;
    }
    lfx_ir_insert(ir, end, SpvOpLabel, 0, 0, NULL);
    if (written) /* makes it an out parameter */
        lfx_ir_insert(ir, end, SpvOpStore, 0, LFX_ARGS(written, first));
    lfx_ir_insert(ir, end, SpvOpUnreachable, 0, 0, NULL);
    lfx_ir_insert(ir, end, SpvOpFunctionEnd, 0, 0, NULL);
    return id;
}

static uint32_t helper_function(lfx_crossing *crossing, lfx_helper helper, lfx_words types) {
    LFX_EACH (lfx_helper, known, crossing->helpers)
        if (strcmp(known->name, helper.name) == 0)
            return known->id;
    helper.id = add_function(&crossing->ir, &helper, types);
    LFX_PUSH(crossing->ir.arena, crossing->helpers, helper);
    return helper.id;
}

static uint32_t first_operand(const lfx_op *op) {
    return op->code == SpvOpExtInst ? 2 : 0;
}

const char *lfx_lowering_of(const lfx_crossing *crossing, const lfx_op *op, const char *feature) {
    const lfx_ir *ir = &crossing->ir;
    const lfx_dictionary *lowerings = &crossing->dialect->lowerings;
    if (!lfx_dictionary_get(lowerings, feature))
        return NULL;
    const char *type = glsl_type(ir, lfx_ir_op(ir, op->args[first_operand(op)])->type);
    return lfx_dictionary_get(lowerings, lfx_format(ir->arena, "%s %s", feature, type));
}

static void call_helper(lfx_crossing *crossing, lfx_op *op) {
    lfx_ir *ir = &crossing->ir;
    const char *feature = lfx_operation_feature(ir, op);
    uint32_t first = first_operand(op);
    lfx_helper helper = {.body = lfx_lowering_of(crossing, op, feature)};
    if (!helper.body)
        return;
    helper.is_mediump = crossing->dialect->language == LFX_ESSL &&
                        lfx_ir_has(ir, op->id, SpvDecorationRelaxedPrecision);
    lfx_words types = {0}, args = {0};
    LFX_PUSH(ir->arena, types, op->type);
    LFX_PUSH(ir->arena, args, 0);
    helper.name = lfx_format(ir->arena, "lfx_%s", feature);
    for (uint32_t i = first; i < op->count; i++) {
        const lfx_op *operand = lfx_ir_op(ir, op->args[i]);
        LFX_PUSH(ir->arena, types, operand->type);
        LFX_PUSH(ir->arena, args, operand->id);
        helper.name = lfx_format(ir->arena, "%s_%s", helper.name, glsl_type(ir, operand->type));
        helper.is_mediump =
            helper.is_mediump && (lfx_ir_is_constant(ir, operand->id) ||
                                  lfx_ir_has(ir, operand->id, SpvDecorationRelaxedPrecision));
    }
    if (helper.is_mediump)
        helper.name = lfx_format(ir->arena, "%s_mediump", helper.name);
    args.items[0] = helper_function(crossing, helper, types);
    lfx_ir_replace(ir, op, SpvOpFunctionCall, args.count, args.items);
}

void lfx_call_helpers(lfx_crossing *crossing) {
    LFX_EACH_OP(op, crossing->ir.code)
    if (op->type && op->count && op->code != SpvOpLoad && !lfx_ir_is_chain(op))
        call_helper(crossing, op);
}
