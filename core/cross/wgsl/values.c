/* values.c: lines, scopes, constants, and the values that wait for their users. */
#include <stdlib.h>
#include <string.h>

#include "cross/wgsl/writer.h"

enum { DEEPEST_EXPRESSION = 24 }; /* compilers parse by recursion, and set it a limit */

void lfx_wgsl_refuse(lfx_wgsl *w, const char *feature, const char *detail) {
    lfx_cross_refuse(w->crossing, feature, detail, w->op ? w->op->line : 0);
}

void lfx_wgsl_list(lfx_wgsl *w, lfx_text *list, const char *item) {
    lfx_append_string(w->arena, list, list->count ? ", " : "");
    lfx_append_string(w->arena, list, item);
}

void lfx_wgsl_line(lfx_wgsl *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *line = lfx_vformat(w->arena, format, arguments);
    va_end(arguments);
    for (uint32_t i = 0; i < w->indent; i++)
        lfx_append_string(w->arena, &w->code, "    ");
    lfx_append_string(w->arena, &w->code, line);
    lfx_append_string(w->arena, &w->code, "\n");
}

uint32_t lfx_wgsl_open(lfx_wgsl *w) {
    const uint32_t outer = w->scope;
    w->scope = w->is_open.count;
    LFX_PUSH(w->arena, w->is_open, true);
    w->indent++;
    return outer;
}

void lfx_wgsl_close(lfx_wgsl *w, uint32_t outer) {
    w->is_open.items[w->scope] = false;
    w->scope = outer;
    w->indent--;
}

/* Where an instruction on an image has the mask of its further operands. */
static uint32_t mask_position(SpvOp code) {
    if (code == SpvOpImageFetch || code == SpvOpImageRead)
        return 2;
    return code >= SpvOpImageFetch || (code - SpvOpImageSampleImplicitLod) & 2 ? 3 : 2;
}

bool lfx_wgsl_is_id(const lfx_op *op, uint32_t at) {
    switch (op->code) {
    case SpvOpFunction:
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
        return false;
    case SpvOpLoad:
    case SpvOpCompositeExtract:
    case SpvOpArrayLength:
        return at < 1;
    case SpvOpStore:
    case SpvOpCompositeInsert:
    case SpvOpVectorShuffle:
        return at < 2;
    case SpvOpBranchConditional:
        return at < 3;
    case SpvOpSwitch:
        return at == 0 || at % 2;
    case SpvOpVariable:
        return at > 0;
    case SpvOpExtInst:
        return at > 1;
    default:
        return op->code < SpvOpImageSampleImplicitLod || op->code > SpvOpImageWrite ||
               at != mask_position(op->code);
    }
}

bool lfx_wgsl_is_path(const lfx_wgsl *w, const lfx_op *op) {
    if (op->code == SpvOpLoad || op->code == SpvOpCopyObject)
        return lfx_wgsl_is_opaque(w, op->type) ||
               lfx_ir_op(w->ir, op->type)->code == SpvOpTypePointer;
    return lfx_ir_is_chain(op) || op->code == SpvOpSampledImage || op->code == SpvOpImage;
}

bool lfx_wgsl_is_splat(const lfx_wgsl *w, const lfx_op *op) {
    const lfx_op *type = lfx_ir_op(w->ir, op->type);
    bool is_splat = type->code == SpvOpTypeVector && op->count == type->args[1];
    for (uint32_t i = 1; i < op->count; i++)
        is_splat &= op->args[i] == op->args[0];
    return is_splat;
}

static void count_operands(lfx_wgsl *w, const lfx_op *op) {
    /* A swizzle and a splat are written with their operand once. */
    uint32_t first = op->code == SpvOpVectorShuffle && op->args[0] == op->args[1];
    if (op->code == SpvOpCompositeConstruct && lfx_wgsl_is_splat(w, op))
        first = op->count - 1;
    for (uint32_t at = first; at < op->count; at++) {
        if (!lfx_wgsl_is_id(op, at))
            continue;
        const lfx_op *operand = lfx_ir_op(w->ir, op->args[at]);
        if (operand && lfx_wgsl_is_path(w, operand))
            count_operands(w, operand);
        else
            w->values[op->args[at]].users++;
    }
}

void lfx_wgsl_count_users(lfx_wgsl *w) {
    LFX_EACH_OP(op, w->ir->code) {
        if (op->code == SpvOpCompositeConstruct && lfx_wgsl_is_splat(w, op) &&
            lfx_ir_op(w->ir, op->args[0])->code == SpvOpConstant) {
            op->code = SpvOpConstantComposite;
            lfx_ir_remove(op);
        } else if (!lfx_wgsl_is_path(w, op))
            count_operands(w, op);
    }
}

/* The fewest digits that read back as the same number, whatever the locale and the C library. */
static const char *decimal(lfx_wgsl *w, float number) {
    const char *text = "";
    for (int places = 0; places < 9 && (!places || (float)strtod(text, NULL) != number); places++)
        text = LFX_SPELL(w, "%.*e", places, (double)number);
    char digits[16] = {0};
    int count = 0;
    for (; *text != 'e'; text++)
        if (*text >= '0' && *text <= '9')
            digits[count++] = *text;
    const int whole = (int)strtol(text + 1, NULL, 10) + 1;
    if (whole < -4 || whole > 9)
        return LFX_SPELL(w, "%c.%se%d", digits[0], count > 1 ? digits + 1 : "0", whole - 1);
    if (whole <= 0)
        return LFX_SPELL(w, "0.%.*s%s", -whole, "0000", digits);
    if (whole >= count)
        return LFX_SPELL(w, "%s%.*s.0", digits, whole - count, "00000000");
    return LFX_SPELL(w, "%.*s.%s", whole, digits, digits + whole);
}

static const char *float_literal(lfx_wgsl *w, uint32_t bits) {
    const uint32_t infinity = 0x7F800000, magnitude = bits & 0x7FFFFFFF;
    const char *sign = bits == magnitude ? "" : "-";
    if (magnitude >= infinity) { /* WGSL has these only when the shader runs */
        static const char helper[] =
            "fn lfx_float(bits: u32) -> f32 {\n    return bitcast<f32>(bits);\n}\n";
        if (!lfx_table_get(&w->declared, lfx_hash_string(helper)))
            lfx_append_string(w->arena, &w->declarations, helper);
        lfx_table_add(w->arena, &w->declared, lfx_hash_string(helper), 1);
        return LFX_SPELL(w, "lfx_float(0x%xu)", bits);
    }
    if (magnitude == infinity - 1) /* its shortest decimal is too large for an f32 */
        return LFX_SPELL(w, "%s0x1.fffffep+127", sign);
    float number;
    memcpy(&number, &magnitude, sizeof number);
    return LFX_SPELL(w, "%s%s", sign, decimal(w, number));
}

static const char *literal(lfx_wgsl *w, char scalar, uint32_t bits) {
    if (scalar == 'f')
        return float_literal(w, bits);
    if (scalar == 'u')
        return LFX_SPELL(w, "%uu", bits);
    return LFX_SPELL(w, bits == 0x80000000 ? "i32(%d)" : "%d", (int32_t)bits);
}

static const char *composite(lfx_wgsl *w, const lfx_op *op) {
    const char **parts = LFX_NEW(w->arena, const char *, op->count);
    const uint32_t count = lfx_wgsl_is_splat(w, op) ? 1 : op->count;
    for (uint32_t i = 0; i < count; i++)
        parts[i] = lfx_wgsl_value_of(w, op->args[i]);
    return lfx_wgsl_construct(w, op->type, parts, count);
}

static const char *specialised(lfx_wgsl *w, const lfx_op *op) {
    const lfx_op inner = {
        .code = (SpvOp)op->args[0], .type = op->type, .count = op->count - 1, .args = op->args + 1};
    bool is_compound = false;
    const char *text = lfx_wgsl_expression(w, &inner, &is_compound);
    if (inner.code == SpvOpCompositeExtract && inner.count == 2)
        text = LFX_SPELL(w, "%s[%u]", lfx_wgsl_term(w, inner.args[0]), inner.args[1]);
    if (!text)
        lfx_wgsl_refuse(w, LFX_UNKNOWN, NULL);
    return LFX_SPELL(w, is_compound ? "(%s)" : "%s", text ? text : "");
}

static const char *constant(lfx_wgsl *w, const lfx_op *op) {
    const char scalar = lfx_ir_scalar_letter(w->ir, op->type);
    switch (op->code) {
    case SpvOpConstantTrue:
    case SpvOpSpecConstantTrue:
        return "true";
    case SpvOpConstantFalse:
    case SpvOpSpecConstantFalse:
        return "false";
    case SpvOpConstant:
    case SpvOpSpecConstant:
        return literal(w, scalar, op->args[0]);
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        return composite(w, op);
    case SpvOpSpecConstantOp:
        return specialised(w, op);
    default:
        return LFX_SPELL(w, "%s()", lfx_wgsl_type(w, op->type));
    }
}

const char *lfx_wgsl_local(lfx_wgsl *w, uint32_t id) {
    lfx_wgsl_value *it = &w->values[id];
    if (!it->is_hoisted && (!it->text || !w->is_open.items[it->scope]))
        it->is_hoisted = w->has_hoisted = true;
    return lfx_wgsl_name(w, id);
}

const char *lfx_wgsl_value_of(lfx_wgsl *w, uint32_t id) {
    lfx_wgsl_value *it = &w->values[id];
    const lfx_op *op = lfx_ir_op(w->ir, id);
    if (lfx_ir_is_constant(w->ir, id) || op->code == SpvOpUndef) {
        it->text = it->text ? it->text : constant(w, op);
        it->is_compound = *it->text == '-';
        return it->text;
    }
    if (!it->is_waiting) {
        w->is_volatile |= op->code == SpvOpPhi;
        return lfx_wgsl_local(w, id);
    }
    it->is_waiting = false;
    w->is_volatile |= it->is_volatile;
    w->depth = it->depth > w->depth ? it->depth : w->depth;
    return it->text;
}

const char *lfx_wgsl_term(lfx_wgsl *w, uint32_t id) {
    const char *text = lfx_wgsl_value_of(w, id);
    return w->values[id].is_compound ? LFX_SPELL(w, "(%s)", text) : text;
}

const char *lfx_wgsl_signed_as(lfx_wgsl *w, uint32_t id, char sign) {
    const lfx_op *op = lfx_ir_op(w->ir, id);
    const char own = lfx_ir_scalar_letter(w->ir, op->type);
    if (own == sign || (own != 'i' && own != 'u'))
        return lfx_wgsl_value_of(w, id);
    if (op->code == SpvOpConstant && op->args[0] <= INT32_MAX)
        return literal(w, sign, op->args[0]);
    return LFX_SPELL(w, op->code == SpvOpConstant && own == 'i' ? "%s(i32(%s))" : "%s(%s)",
                     lfx_wgsl_vector(w, sign, lfx_ir_length(w->ir, op->type)),
                     lfx_wgsl_value_of(w, id));
}

void lfx_wgsl_assign(lfx_wgsl *w, uint32_t id, const char *keyword, const char *text) {
    lfx_wgsl_value *it = &w->values[id];
    const bool is_declared =
        it->is_hoisted || (it->text && w->is_open.items[it->scope] && strcmp(keyword, "var") == 0);
    it->text = lfx_wgsl_name(w, id);
    it->is_compound = it->is_waiting = false;
    if (is_declared) {
        lfx_wgsl_line(w, "%s = %s;", it->text, text);
        return;
    }
    /* Another branch has declared the variable, and what follows them both may read it. */
    if (it->scope && strcmp(keyword, "var") == 0)
        it->is_hoisted = w->has_hoisted = true;
    it->scope = w->scope;
    lfx_wgsl_line(w, "%s %s = %s;", keyword, it->text, text);
}

void lfx_wgsl_bind(lfx_wgsl *w, uint32_t id) {
    if (w->values[id].is_waiting)
        lfx_wgsl_assign(w, id, "let", w->values[id].text);
}

void lfx_wgsl_flush(lfx_wgsl *w, bool is_all) {
    uint32_t left = 0;
    LFX_EACH (const uint32_t, id, w->waiting) {
        if (is_all || w->values[*id].is_volatile)
            lfx_wgsl_bind(w, *id);
        else if (w->values[*id].is_waiting)
            w->waiting.items[left++] = *id;
    }
    w->waiting.count = left;
}

const char *lfx_wgsl_hold(lfx_wgsl *w, const char *text) {
    /* A store has no id of its own. */
    const uint32_t id = w->op->id ? w->op->id : w->op->args[w->op->code == SpvOpImageWrite];
    const char *name = LFX_SPELL(w, "lfx_held%u%s", w->held++, lfx_wgsl_name(w, id));
    lfx_wgsl_line(w, "let %s = %s;", name, text);
    return name;
}

void lfx_wgsl_define(lfx_wgsl *w, const char *text, bool is_compound) {
    const uint32_t id = w->op->code == SpvOpStore ? w->op->args[0] : w->op->id;
    lfx_wgsl_value *it = &w->values[id];
    if (!it->users)
        return;
    it->text = text;
    it->is_compound = is_compound;
    it->is_volatile = w->is_volatile;
    it->depth = w->depth + 1;
    it->is_waiting = true;
    if (it->users > 1 || it->depth > DEEPEST_EXPRESSION)
        lfx_wgsl_bind(w, id);
    else
        LFX_PUSH(w->arena, w->waiting, id);
}
