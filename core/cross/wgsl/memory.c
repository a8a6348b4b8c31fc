/* memory.c: reads and writes variables and the parts of values, and converts what a block stores
 * in another type than the code uses. */
#include <GLSL.std.450.h>

#include "cross/wgsl/writer.h"

typedef struct place {
    const char *text;
    uint32_t type;
    lfx_wgsl_stored stored;
    bool is_converted;
    const char *column; /* of a matrix that is stored by rows: the index that comes last */
} place;

const lfx_op *lfx_wgsl_root(const lfx_wgsl *w, uint32_t id) {
    const lfx_op *op = lfx_ir_op(w->ir, id);
    while (lfx_wgsl_is_path(w, op))
        op = lfx_ir_op(w->ir, op->args[0]);
    return op;
}

const char *lfx_wgsl_element(lfx_wgsl *w, const char *array, uint32_t index) {
    return LFX_SPELL(w, "lfx_item%u_%s", index, array);
}

/* `variable` is the text of an index that is not constant, or NULL to go by `index`. */
static place part_of(lfx_wgsl *w, place whole, uint32_t index, const char *variable) {
    const SpvOp code = lfx_ir_op(w->ir, whole.type)->code;
    place part = whole;
    part.type = lfx_ir_part(w->ir, whole.type, index);
    if (code == SpvOpTypeStruct) {
        part.text = LFX_SPELL(w, "%s.%s", whole.text, lfx_wgsl_member_name(w, whole.type, index));
        part.stored = lfx_wgsl_stored_as(w, whole.type, index);
        part.is_converted = lfx_wgsl_is_converted(w, part.type, part.stored);
        return part;
    }
    const char *at = variable ? variable : LFX_SPELL(w, "%u", index);
    if (code == SpvOpTypeMatrix && whole.stored.by_rows) {
        part.column = at;
    } else if (code == SpvOpTypeVector) {
        part.text = whole.column ? LFX_SPELL(w, "%s[%s][%s]", whole.text, at, whole.column)
                    : variable   ? LFX_SPELL(w, "%s[%s]", whole.text, at)
                                 : LFX_SPELL(w, "%s.%c", whole.text, "xyzw"[index]);
        part.is_converted = false;
    } else {
        const bool is_padded =
            code != SpvOpTypeMatrix && lfx_wgsl_padding(w, whole.type, whole.stored);
        part.text = LFX_SPELL(w, "%s[%s]%s", whole.text, at, is_padded ? ".item" : "");
    }
    return part;
}

static place part_at(lfx_wgsl *w, place whole, uint32_t index) {
    const lfx_op *op = lfx_ir_op(w->ir, index), *type = lfx_ir_op(w->ir, whole.type);
    const uint32_t number = lfx_ir_number(w->ir, index), length = lfx_ir_length(w->ir, whole.type);
    if (op->code != SpvOpConstant)
        return part_of(w, whole, 0, lfx_wgsl_value_of(w, index));
    const bool is_endless =
        type->code == SpvOpTypeRuntimeArray ||
        (type->code == SpvOpTypeArray && lfx_ir_op(w->ir, type->args[1])->code != SpvOpConstant);
    /* WGSL refuses a constant index that is out of range, and keeps any other in range. */
    const uint32_t last = is_endless ? INT32_MAX : length - 1;
    return part_of(w, whole, number < last ? number : last, NULL);
}

static place variable_place(lfx_wgsl *w, const lfx_op *op) {
    const lfx_op *pointer = lfx_ir_op(w->ir, op->type);
    const SpvStorageClass storage = (SpvStorageClass)pointer->args[0];
    place it = {.text = lfx_wgsl_name(w, op->id), pointer->args[1]};
    if (op->code == SpvOpFunctionParameter) {
        if (w->values[op->id].is_copy)
            return it;
        it.text = LFX_SPELL(w, "(*%s)", it.text);
    } else if (storage == SpvStorageClassFunction) {
        it.text = lfx_wgsl_local(w, op->id);
    } else if (lfx_ir_has(w->ir, op->id, SpvDecorationBuiltIn)) {
        it.text = lfx_wgsl_builtin_name(w, op->id, LFX_WHOLE, storage == SpvStorageClassInput);
    } else if (storage == SpvStorageClassWorkgroup) {
        it.stored = lfx_wgsl_stored_as(w, op->id, LFX_WHOLE);
        it.is_converted = it.stored.is_atomic;
    }
    w->is_volatile |= storage != SpvStorageClassInput && storage != SpvStorageClassPushConstant &&
                      (storage != SpvStorageClassUniform || lfx_ir_is_storage_block(w->ir, op));
    return it;
}

static place place_of(lfx_wgsl *w, uint32_t pointer) {
    const lfx_op *op = lfx_ir_op(w->ir, pointer);
    if (!lfx_wgsl_is_path(w, op))
        return variable_place(w, op);
    const lfx_op *base = lfx_ir_op(w->ir, op->args[0]);
    place it = place_of(w, base->id);
    uint32_t at = 1;
    if (base->code == SpvOpVariable && op->count > 1 && lfx_ir_block(w->ir, base)) {
        const uint32_t index = lfx_ir_number(w->ir, op->args[1]);
        const bool is_array = lfx_ir_op(w->ir, it.type)->code == SpvOpTypeArray;
        const char *own = NULL;
        if (lfx_ir_is_builtin(w->ir, base))
            own = lfx_wgsl_builtin_name(w, it.type, index, false);
        else if (is_array && !lfx_ir_is_varying(w->ir, base))
            own = lfx_wgsl_element(w, it.text, index);
        if (own && lfx_ir_op(w->ir, op->args[at])->code != SpvOpConstant)
            lfx_wgsl_refuse(w, "Index.passed", NULL);
        if (own) {
            it = (place){.text = own, lfx_ir_part(w->ir, it.type, index)};
            at++;
        }
    }
    for (; at < op->count; at++)
        it = part_at(w, it, op->args[at]);
    return it;
}

const char *lfx_wgsl_reference(lfx_wgsl *w, uint32_t pointer) {
    return place_of(w, pointer).text;
}

const char *lfx_wgsl_construct(lfx_wgsl *w, uint32_t type, const char *const *parts,
                               uint32_t count) {
    const bool is_array = lfx_ir_op(w->ir, type)->code == SpvOpTypeArray;
    const char *padding = is_array ? lfx_wgsl_padding(w, type, (lfx_wgsl_stored){0}) : NULL;
    lfx_text list = {0};
    for (uint32_t i = 0; i < count; i++)
        lfx_wgsl_list(w, &list, padding ? LFX_SPELL(w, "%s(%s)", padding, parts[i]) : parts[i]);
    return LFX_SPELL(w, "%s(%s)", lfx_wgsl_type(w, type), lfx_text_span(&list).data);
}

static const char *read_place(lfx_wgsl *w, place it) {
    const lfx_op *type = lfx_ir_op(w->ir, it.type);
    const uint32_t length = lfx_ir_length(w->ir, it.type);
    if (!it.is_converted)
        return it.text;
    if (!length)
        return LFX_SPELL(w, "atomicLoad(&%s)", it.text);
    if (type->code == SpvOpTypeVector && !it.column)
        return LFX_SPELL(w, "%s.xy", it.text);
    if (type->code == SpvOpTypeMatrix && it.stored.by_rows && length > 2)
        return LFX_SPELL(w, "transpose(%s)", it.text);
    const char **parts = LFX_NEW(w->arena, const char *, length);
    for (uint32_t i = 0; i < length; i++)
        parts[i] = read_place(w, part_of(w, it, i, NULL));
    return lfx_wgsl_construct(w, it.type, parts, length);
}

/* If the place is converted, `value` must be a name or a constant. */
static void write_place(lfx_wgsl *w, place it, const char *value) {
    const uint32_t length = lfx_ir_length(w->ir, it.type);
    if (!it.is_converted)
        lfx_wgsl_line(w, "%s = %s;", it.text, value);
    else if (!length)
        lfx_wgsl_line(w, "atomicStore(&%s, %s);", it.text, value);
    for (uint32_t i = 0; it.is_converted && i < length; i++)
        write_place(w, part_of(w, it, i, NULL),
                    part_of(w, (place){.text = value, it.type}, i, NULL).text);
}

static void write_store(lfx_wgsl *w, uint32_t pointer, uint32_t value) {
    const lfx_op *target = lfx_ir_op(w->ir, pointer);
    const uint32_t storage = lfx_wgsl_type_of(w, pointer)->args[0];
    if (target->code == SpvOpVariable && storage == SpvStorageClassFunction) {
        const char *text = lfx_wgsl_value_of(w, value);
        if (w->values[pointer].is_copy) {
            lfx_wgsl_define(w, text, false);
            return;
        }
        lfx_wgsl_flush(w, false);
        lfx_wgsl_assign(w, pointer, "var", text);
        return;
    }
    /* A converted place takes several statements, which must all see the same indices. */
    if (storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer ||
        storage == SpvStorageClassWorkgroup) {
        const SpvOp code = lfx_wgsl_type_of(w, value)->code;
        if (code == SpvOpTypeArray || code == SpvOpTypeMatrix || code == SpvOpTypeVector)
            lfx_wgsl_flush(w, false);
    }
    const place it = place_of(w, pointer);
    if (it.is_converted)
        lfx_wgsl_bind(w, value);
    const char *text = lfx_wgsl_value_of(w, value);
    lfx_wgsl_flush(w, false);
    write_place(w, it, text);
}

/* Starts the result as a variable, for the instructions that take several statements. */
static place start_result(lfx_wgsl *w, const char *text) {
    w->values[w->op->id].text = NULL;
    w->values[w->op->id].scope = 0;
    lfx_wgsl_assign(w, w->op->id, "var", text);
    return (place){.text = lfx_wgsl_name(w, w->op->id), w->op->type};
}

/* WGSL must not see a constant here, since it could work out an error from it. */
static const char *variable_term(lfx_wgsl *w, uint32_t id) {
    const bool is_constant =
        lfx_ir_is_constant(w->ir, id) || lfx_ir_op(w->ir, id)->code == SpvOpUndef;
    return is_constant ? lfx_wgsl_hold(w, lfx_wgsl_value_of(w, id)) : lfx_wgsl_term(w, id);
}

static void write_construct(lfx_wgsl *w, const lfx_op *op) {
    const char **parts = LFX_NEW(w->arena, const char *, op->count);
    const uint32_t count = lfx_wgsl_is_splat(w, op) ? 1 : op->count;
    bool is_constant = true;
    for (uint32_t i = 0; i < count; i++) {
        is_constant &= lfx_ir_is_constant(w->ir, op->args[i]) ||
                       lfx_ir_op(w->ir, op->args[i])->code == SpvOpUndef;
        parts[i] = lfx_wgsl_value_of(w, op->args[i]);
    }
    if (lfx_ir_find(w->ir, op->type, 0, SpvDecorationOffset)) {
        for (uint32_t i = 0; i < op->count; i++)
            parts[i] = lfx_wgsl_hold(w, parts[i]);
        const place result = start_result(w, LFX_SPELL(w, "%s()", lfx_wgsl_type(w, op->type)));
        for (uint32_t i = 0; i < op->count; i++)
            write_place(w, part_of(w, result, i, NULL), parts[i]);
        return;
    }
    lfx_wgsl_define(w, lfx_wgsl_construct(w, op->type, parts, count), false);
    if (is_constant)
        lfx_wgsl_bind(w, op->id);
}

static void write_shuffle(lfx_wgsl *w, const lfx_op *op) {
    const uint32_t split = lfx_wgsl_type_of(w, op->args[0])->args[1], count = op->count - 2;
    const bool is_swizzle = op->args[0] == op->args[1];
    const char *sides[2] = {0}, *parts[4] = {0};
    char letters[5] = {0};
    for (uint32_t side = 0; side < 2u - is_swizzle; side++) {
        if (!is_swizzle)
            lfx_wgsl_bind(w, op->args[side]);
        sides[side] = variable_term(w, op->args[side]);
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = op->args[2 + i] == LFX_NONE ? 0 : op->args[2 + i];
        letters[i] = "xyzw"[index < split ? index : index - split];
        parts[i] = is_swizzle ? "" : LFX_SPELL(w, "%s.%c", sides[index >= split], letters[i]);
    }
    lfx_wgsl_define(w,
                    is_swizzle ? LFX_SPELL(w, "%s.%s", sides[0], letters)
                               : lfx_wgsl_construct(w, op->type, parts, count),
                    false);
}

static void write_insertion(lfx_wgsl *w, const lfx_op *op) {
    const bool is_dynamic = op->code == SpvOpVectorInsertDynamic;
    lfx_wgsl_bind(w, op->args[is_dynamic]);
    place it = start_result(w, lfx_wgsl_value_of(w, op->args[!is_dynamic]));
    for (uint32_t i = 2; i < op->count; i++)
        it = is_dynamic ? part_at(w, it, op->args[i]) : part_of(w, it, op->args[i], NULL);
    write_place(w, it, lfx_wgsl_value_of(w, op->args[is_dynamic]));
}

/* The same value, in a type that differs only in its layout. */
static void copy_parts(lfx_wgsl *w, place to, place from) {
    const SpvOp code = lfx_ir_op(w->ir, to.type)->code;
    if (to.type == from.type || (code != SpvOpTypeStruct && code != SpvOpTypeArray)) {
        write_place(w, to, read_place(w, from));
        return;
    }
    for (uint32_t i = 0; i < lfx_ir_length(w->ir, to.type); i++)
        copy_parts(w, part_of(w, to, i, NULL), part_of(w, from, i, NULL));
}

static void write_outer_product(lfx_wgsl *w, const lfx_op *op) {
    const char *columns[4] = {0};
    lfx_wgsl_bind(w, op->args[0]);
    lfx_wgsl_bind(w, op->args[1]);
    const char *column = variable_term(w, op->args[0]), *row = lfx_wgsl_term(w, op->args[1]);
    for (uint32_t i = 0; i < lfx_ir_length(w->ir, op->type); i++)
        columns[i] = LFX_SPELL(w, "%s * %s.%c", column, row, "xyzw"[i]);
    lfx_wgsl_define(w, lfx_wgsl_construct(w, op->type, columns, lfx_ir_length(w->ir, op->type)),
                    false);
}

/* modf and frexp, with their second result through a pointer. */
static void write_split(lfx_wgsl *w, const lfx_op *op) {
    const bool is_modf = op->args[1] == GLSLstd450Modf;
    lfx_wgsl_flush(w, false);
    const char *both = lfx_wgsl_hold(
        w, LFX_SPELL(w, "%s(%s)", is_modf ? "modf" : "frexp", variable_term(w, op->args[2])));
    const place second = place_of(w, op->args[3]);
    write_place(
        w, second,
        LFX_SPELL(w, "%s(%s.%s)", lfx_wgsl_type(w, second.type), both, is_modf ? "whole" : "exp"));
    lfx_wgsl_define(w, LFX_SPELL(w, "%s.fract", both), false);
}

static bool is_atomic(const lfx_op *op) {
    return op->code >= SpvOpAtomicLoad && op->code <= SpvOpAtomicXor;
}

static bool holds_atomic(const lfx_wgsl *w, uint32_t id) {
    const lfx_op *type = lfx_ir_element(w->ir, id);
    for (uint32_t i = 0; type->code == SpvOpTypeStruct && i < type->count; i++)
        if (lfx_wgsl_stored_as(w, type->id, i).is_atomic || holds_atomic(w, type->args[i]))
            return true;
    return false;
}

/* Finds the variable, or the innermost member, that a pointer leads into. */
static lfx_hash holder_of(lfx_wgsl *w, const lfx_op *pointer) {
    if (!lfx_ir_is_chain(pointer))
        return (lfx_hash){pointer->id, LFX_WHOLE};
    lfx_hash holder = holder_of(w, lfx_ir_op(w->ir, pointer->args[0]));
    uint32_t type = lfx_ir_pointee(w->ir, pointer->args[0]);
    for (uint32_t i = 1; i < pointer->count; i++) {
        const uint32_t index = lfx_ir_number(w->ir, pointer->args[i]);
        if (lfx_ir_op(w->ir, type)->code == SpvOpTypeStruct)
            holder = (lfx_hash){type, index};
        if (lfx_ir_op(w->ir, type)->code == SpvOpTypeVector)
            lfx_wgsl_refuse(w, "Atomic.component", NULL);
        type = lfx_ir_part(w->ir, type, index);
    }
    return holder;
}

void lfx_wgsl_find_atomics(lfx_wgsl *w) {
    LFX_EACH_OP(op, w->ir->code) {
        w->op = op;
        if (is_atomic(op))
            lfx_table_add(w->arena, &w->atomics, holder_of(w, lfx_ir_op(w->ir, op->args[0])), 1);
    }
    LFX_EACH_OP(op, w->ir->code) {
        w->op = op;
        if (w->atomics.count && op->type && w->values[op->id].users && holds_atomic(w, op->type))
            lfx_wgsl_refuse(w, "Atomic.copied", NULL);
    }
    w->op = NULL;
}

/* WGSL's comparison may fail for no reason, so it is tried until it has one. */
static void write_exchange(lfx_wgsl *w, const lfx_op *op, const char *target) {
    const char *value = lfx_wgsl_value_of(w, op->args[4]);
    const char *expected = lfx_wgsl_term(w, op->args[5]);
    const char *old = start_result(w, expected).text;
    lfx_wgsl_line(w, "loop {");
    const uint32_t outer = lfx_wgsl_open(w);
    const char *attempt = lfx_wgsl_hold(
        w, LFX_SPELL(w, "atomicCompareExchangeWeak(&%s, %s, %s)", target, expected, value));
    lfx_wgsl_line(w, "%s = %s.old_value;", old, attempt);
    lfx_wgsl_line(w, "if %s.exchanged || %s != %s { break; }", attempt, old, expected);
    lfx_wgsl_close(w, outer);
    lfx_wgsl_line(w, "}");
}

static void write_atomic(lfx_wgsl *w, const lfx_op *op) {
    static const char *const names[] = {"Load", "Store", "Exchange", "",    "",    "",
                                        "",     "Add",   "Sub",      "Min", "Min", "Max",
                                        "Max",  "And",   "Or",       "Xor"};
    lfx_wgsl_flush(w, true);
    const place it = place_of(w, op->args[0]);
    if (op->code == SpvOpAtomicCompareExchange) {
        write_exchange(w, op, it.text);
        return;
    }
    const char sign = lfx_ir_scalar_letter(w->ir, it.type);
    const char *call = LFX_SPELL(w, "atomic%s(&%s%s%s)", names[op->code - SpvOpAtomicLoad], it.text,
                                 op->count > 3 ? ", " : "",
                                 op->count > 3 ? lfx_wgsl_signed_as(w, op->args[3], sign) : "");
    if (op->id)
        lfx_wgsl_assign(w, op->id, "let", call);
    else
        lfx_wgsl_line(w, "%s;", call);
}

/* WGSL's select takes only scalars and vectors. */
static bool write_choice(lfx_wgsl *w, const lfx_op *op) {
    if (lfx_ir_op(w->ir, op->type)->code <= SpvOpTypeVector)
        return false;
    const place result = start_result(w, lfx_wgsl_value_of(w, op->args[2]));
    const char *test = lfx_wgsl_term(w, op->args[0]);
    lfx_wgsl_line(w, "if %s { %s = %s; }", test, result.text, lfx_wgsl_value_of(w, op->args[1]));
    return true;
}

bool lfx_wgsl_write_access(lfx_wgsl *w) {
    const lfx_op *op = w->op;
    place it;
    switch (op->code) {
    case SpvOpLoad:
        lfx_wgsl_define(w, read_place(w, place_of(w, op->args[0])), false);
        return true;
    case SpvOpStore:
        write_store(w, op->args[0], op->args[1]);
        return true;
    case SpvOpArrayLength:
        it = part_of(w, place_of(w, op->args[0]), op->args[1], NULL);
        lfx_wgsl_define(w, LFX_SPELL(w, "arrayLength(&%s)", it.text), false);
        return true;
    case SpvOpCompositeExtract:
        it = (place){.text = variable_term(w, op->args[0]), lfx_ir_op(w->ir, op->args[0])->type};
        for (uint32_t i = 1; i < op->count; i++)
            it = part_of(w, it, op->args[i], NULL);
        lfx_wgsl_define(w, read_place(w, it), false);
        return true;
    case SpvOpCopyLogical:
        lfx_wgsl_bind(w, op->args[0]);
        it = (place){.text = lfx_wgsl_term(w, op->args[0]), lfx_ir_op(w->ir, op->args[0])->type};
        copy_parts(w, start_result(w, LFX_SPELL(w, "%s()", lfx_wgsl_type(w, op->type))), it);
        return true;
    case SpvOpCompositeConstruct:
        write_construct(w, op);
        return true;
    case SpvOpVectorShuffle:
        write_shuffle(w, op);
        return true;
    case SpvOpCompositeInsert:
    case SpvOpVectorInsertDynamic:
        write_insertion(w, op);
        return true;
    case SpvOpOuterProduct:
        write_outer_product(w, op);
        return true;
    case SpvOpSelect:
        return write_choice(w, op);
    case SpvOpExtInst:
        if (op->args[1] != GLSLstd450Modf && op->args[1] != GLSLstd450Frexp)
            return false;
        write_split(w, op);
        return true;
    default:
        if (is_atomic(op))
            write_atomic(w, op);
        return is_atomic(op);
    }
}
