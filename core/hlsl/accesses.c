/* accesses.c: has the code read and write a block whose types are new, and whose matrices are
 * turned over. The values keep their old types, so whole structs go member by member. */
#include "hlsl/mending.h"

typedef struct access {
    lfx_ir *ir;
    lfx_op *before;
    lfx_words path;       /* the variable, and then the ids of indices */
    uint32_t type;        /* of the value there */
    uint32_t into_matrix; /* how many of the indices are inside one */
} access;

static access further(access a, uint32_t index) {
    const bool is_matrix = lfx_ir_op(a.ir, a.type)->code == SpvOpTypeMatrix;
    a.into_matrix += is_matrix || a.into_matrix;
    a.type = lfx_ir_part(a.ir, a.type, lfx_ir_number(a.ir, index));
    a.path.capacity = a.path.count;
    a.path.items = lfx_copy(a.ir->arena, a.path.items, a.path.count * sizeof *a.path.items);
    LFX_PUSH(a.ir->arena, a.path, index);
    if (a.into_matrix == 2) {
        a.path.items[a.path.count - 1] = a.path.items[a.path.count - 2];
        a.path.items[a.path.count - 2] = index;
    }
    return a;
}

static uint32_t stored_type(access a) {
    uint32_t type = lfx_ir_pointee(a.ir, a.path.items[0]);
    for (uint32_t i = 1; i < a.path.count; i++)
        type = lfx_ir_part(a.ir, type, lfx_ir_number(a.ir, a.path.items[i]));
    return type;
}

static bool is_matrix(access a) {
    return lfx_ir_op(a.ir, a.type)->code == SpvOpTypeMatrix;
}

static bool goes_by_parts(access a) {
    return a.into_matrix == 1 || (!is_matrix(a) && stored_type(a) != a.type);
}

static uint32_t pointer_to(access a) {
    return lfx_ir_emit_chain(a.ir, a.before, a.path.items[0], a.path.count - 1, a.path.items + 1);
}

/* The last instruction is `result`, or a new one if that is NULL. */
static uint32_t emit_read(access a, lfx_op *result) {
    lfx_ir *ir = a.ir;
    lfx_words args = {0};
    SpvOp code = SpvOpLoad;
    if (goes_by_parts(a)) {
        code = SpvOpCompositeConstruct;
        for (uint32_t i = 0; i < lfx_ir_length(ir, a.type); i++) {
            const uint32_t part = emit_read(further(a, lfx_ir_int(ir, i)), NULL);
            LFX_PUSH(ir->arena, args, part);
        }
    } else {
        uint32_t operand = pointer_to(a);
        if (is_matrix(a)) {
            code = SpvOpTranspose;
            operand = lfx_ir_emit(ir, a.before, SpvOpLoad, stored_type(a), LFX_ARGS(operand));
        }
        LFX_PUSH(ir->arena, args, operand);
    }
    if (!result)
        return lfx_ir_emit(ir, a.before, code, a.type, args.count, args.items);
    lfx_ir_move(result, a.before);
    lfx_ir_replace(ir, result, code, args.count, args.items);
    return result->id;
}

static void emit_write(access a, uint32_t value) {
    lfx_ir *ir = a.ir;
    for (uint32_t i = 0; goes_by_parts(a) && i < lfx_ir_length(ir, a.type); i++) {
        const access part = further(a, lfx_ir_int(ir, i));
        emit_write(part,
                   lfx_ir_emit(ir, a.before, SpvOpCompositeExtract, part.type, LFX_ARGS(value, i)));
    }
    if (is_matrix(a))
        value = lfx_ir_emit(ir, a.before, SpvOpTranspose, stored_type(a), 1, &value);
    if (!goes_by_parts(a)) {
        const uint32_t pointer = pointer_to(a);
        lfx_ir_emit(ir, a.before, SpvOpStore, 0, LFX_ARGS(pointer, value));
    }
}

/* Whether an instruction may have a struct or an array among its first operands, and how many. */
static uint32_t whole_operands(const lfx_op *op) {
    switch (op->code) {
    case SpvOpStore:
    case SpvOpCompositeInsert:
        return 2;
    case SpvOpCompositeConstruct:
    case SpvOpFunctionCall:
    case SpvOpReturnValue:
    case SpvOpSelect:
    case SpvOpPhi:
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
        return op->count;
    default:
        return 0;
    }
}

/* glslang copies a struct out of a block by loading it and taking out each member. Those are read
 * where they are, and the struct is put together only if something else needs it. */
static void replace_read(access a, lfx_op *value) {
    const SpvOp kind = lfx_ir_op(a.ir, a.type)->code;
    bool is_needed = kind != SpvOpTypeStruct && kind != SpvOpTypeArray;
    LFX_VEC(lfx_op *) extractions = {0};
    for (lfx_op *op = value->next; !is_needed && op->code != SpvOpFunctionEnd; op = op->next) {
        for (uint32_t i = 0; i < whole_operands(op); i++)
            is_needed |= op->args[i] == value->id;
        if (op->code == SpvOpCompositeExtract && op->args[0] == value->id)
            LFX_PUSH(a.ir->arena, extractions, op);
    }
    LFX_EACH (lfx_op *, op, extractions) {
        access part = a;
        for (uint32_t i = 1; i < (*op)->count; i++)
            part = further(part, lfx_ir_int(a.ir, (*op)->args[i]));
        replace_read(part, *op);
    }
    if (is_needed)
        emit_read(a, value);
    else
        lfx_ir_remove(value);
}

void lfx_fold_transposes(lfx_ir *ir) {
    LFX_EACH_OP(op, ir->code) {
        const bool is_on_left = op->code == SpvOpMatrixTimesVector;
        if (!is_on_left && op->code != SpvOpVectorTimesMatrix)
            continue;
        lfx_op *matrix = lfx_ir_op(ir, op->args[!is_on_left]);
        if (matrix->code != SpvOpTranspose)
            continue;
        const uint32_t vector = op->args[is_on_left];
        op->code = is_on_left ? SpvOpVectorTimesMatrix : SpvOpMatrixTimesVector;
        op->args[!is_on_left] = vector;
        op->args[is_on_left] = matrix->args[0];
        lfx_ir_remove(matrix);
    }
}

static access access_by(access start, uint32_t pointer) {
    const lfx_op *op = lfx_ir_op(start.ir, pointer);
    if (!lfx_ir_is_chain(op))
        return start;
    access a = access_by(start, op->args[0]);
    for (uint32_t i = 1; i < op->count; i++)
        a = further(a, op->args[i]);
    return a;
}

void lfx_retype_block(lfx_ir *ir, lfx_op *variable, uint32_t type) {
    access start = {ir, .type = lfx_ir_pointee(ir, variable->id)};
    LFX_VEC(lfx_op *) users = {0};
    LFX_PUSH(ir->arena, start.path, variable->id);
    LFX_EACH_OP(op, ir->code)
    if (lfx_ir_takes_pointer(op) && lfx_ir_root(ir, op->args[0]) == variable->id)
        LFX_PUSH(ir->arena, users, op);
    variable->type = lfx_ir_global(ir, SpvOpTypePointer, 0, LFX_ARGS(variable->args[0], type));
    lfx_ir_move(variable, &ir->globals);
    LFX_EACH (lfx_op *, user, users) {
        lfx_op *op = *user;
        if (lfx_ir_is_chain(op)) {
            lfx_ir_remove(op);
            continue;
        }
        access a = access_by(start, op->args[0]);
        a.before = lfx_ir_insert(ir, op, SpvOpNop, 0, 0, NULL);
        if (op->code == SpvOpLoad) {
            replace_read(a, op);
        } else if (op->code == SpvOpStore) {
            emit_write(a, op->args[1]);
            lfx_ir_remove(op);
        } else {
            op->args[0] = pointer_to(a);
        }
        lfx_ir_remove(a.before);
    }
}
