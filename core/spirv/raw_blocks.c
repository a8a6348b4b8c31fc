/* raw_blocks.c: for a block whose layout cannot be declared. It keeps its bytes:
 *
 *     { vec4 tint; mat2 turn; }    becomes    { uvec4 words[2]; }
 *     turn[1].x                    becomes    uintBitsToFloat(words[1].z)
 *
 * A storage block becomes single words, as many as the engine binds. */
#include "spirv/ir.h"

enum { WORD = 4, REGISTER = 16 };

/* A part of the block. */
typedef struct place {
    uint32_t type;
    uint32_t offset;  /* in bytes */
    uint32_t further; /* the id of a number of words to add, or 0 */
    lfx_matrices stored;
    uint32_t spacing; /* between the components of a vector */
} place;

typedef struct access {
    lfx_ir *ir;
    lfx_op *before;
    uint32_t variable, block; /* the block's type as it was */
    bool is_storage;
} access;

static uint32_t emit_int(access *job, SpvOp code, uint32_t a, uint32_t b) {
    return lfx_ir_emit(job->ir, job->before, code, lfx_ir_scalar_type(job->ir, 'i'),
                       LFX_ARGS(a, b));
}

/* `variable` is the id of an index that is not constant, or 0 to go by `index`. */
static place part_of(access *job, place whole, uint32_t index, uint32_t variable) {
    lfx_ir *ir = job->ir;
    place part = whole;
    uint32_t step = whole.spacing;
    SpvOp code = lfx_ir_op(ir, whole.type)->code;
    part.type = lfx_ir_part(ir, whole.type, index);
    if (code == SpvOpTypeStruct) {
        part.offset += lfx_ir_value(ir, whole.type, index, SpvDecorationOffset);
        part.stored = lfx_ir_matrices_of(ir, whole.type, index);
        return part;
    }
    if (code == SpvOpTypeArray || code == SpvOpTypeRuntimeArray)
        step = lfx_ir_value(ir, whole.type, LFX_WHOLE, SpvDecorationArrayStride);
    if (code == SpvOpTypeMatrix) {
        step = whole.stored.by_rows ? WORD : whole.stored.stride;
        part.spacing = whole.stored.by_rows ? whole.stored.stride : WORD;
    }
    if (!variable) {
        part.offset += index * step;
        return part;
    }
    uint32_t words = emit_int(job, SpvOpIMul, variable, lfx_ir_int(ir, step / WORD));
    part.further = whole.further ? emit_int(job, SpvOpIAdd, whole.further, words) : words;
    return part;
}

static place place_of(access *job, const lfx_op *pointer) {
    lfx_ir *ir = job->ir;
    if (!lfx_ir_is_chain(pointer))
        return (place){.type = job->block, .spacing = WORD};
    place at = place_of(job, lfx_ir_op(ir, pointer->args[0]));
    for (uint32_t i = 1; i < pointer->count; i++) {
        bool is_fixed = lfx_ir_op(ir, pointer->args[i])->code == SpvOpConstant;
        at = part_of(job, at, lfx_ir_number(ir, pointer->args[i]), is_fixed ? 0 : pointer->args[i]);
    }
    return at;
}

static uint32_t pointer_to_word(access *job, place at) {
    lfx_ir *ir = job->ir;
    uint32_t path[3] = {lfx_ir_int(ir, 0)};
    if (at.further)
        path[1] = emit_int(job, SpvOpIAdd, at.further, lfx_ir_int(ir, at.offset / WORD));
    else
        path[1] = lfx_ir_int(ir, at.offset / (job->is_storage ? WORD : REGISTER));
    if (job->is_storage)
        return lfx_ir_emit_chain(ir, job->before, job->variable, 2, path);
    if (at.further) {
        const uint32_t word = path[1];
        path[1] = emit_int(job, SpvOpShiftRightArithmetic, word, lfx_ir_int(ir, 2));
        path[2] = emit_int(job, SpvOpBitwiseAnd, word, lfx_ir_int(ir, 3));
    } else {
        path[2] = lfx_ir_int(ir, at.offset % REGISTER / WORD);
    }
    return lfx_ir_emit_chain(ir, job->before, job->variable, 3, path);
}

static uint32_t emit_cast(access *job, uint32_t value, uint32_t type) {
    if (lfx_ir_op(job->ir, value)->type == type)
        return value;
    return lfx_ir_emit(job->ir, job->before, SpvOpBitcast, type, 1, &value);
}

static uint32_t emit_read(access *job, place at) {
    lfx_ir *ir = job->ir;
    uint32_t length = lfx_ir_length(ir, at.type);
    if (length) {
        uint32_t *parts = LFX_NEW(ir->arena, uint32_t, length);
        for (uint32_t i = 0; i < length; i++)
            parts[i] = emit_read(job, part_of(job, at, i, 0));
        return lfx_ir_emit(ir, job->before, SpvOpCompositeConstruct, at.type, length, parts);
    }
    const uint32_t pointer = pointer_to_word(job, at), type = lfx_ir_scalar_type(ir, 'u');
    return emit_cast(job, lfx_ir_emit(ir, job->before, SpvOpLoad, type, 1, &pointer), at.type);
}

static void emit_write(access *job, place at, uint32_t value) {
    lfx_ir *ir = job->ir;
    const uint32_t length = lfx_ir_length(ir, at.type);
    for (uint32_t i = 0; i < length; i++) {
        const place part = part_of(job, at, i, 0);
        emit_write(
            job, part,
            lfx_ir_emit(ir, job->before, SpvOpCompositeExtract, part.type, LFX_ARGS(value, i)));
    }
    if (length)
        return;
    const uint32_t word = emit_cast(job, value, lfx_ir_scalar_type(ir, 'u'));
    const uint32_t pointer = pointer_to_word(job, at);
    lfx_ir_emit(ir, job->before, SpvOpStore, 0, LFX_ARGS(pointer, word));
}

/* The opcode says whether it has a sign, so the words can be unsigned. */
static void replace_atomic(access *job, lfx_op *op, place at) {
    lfx_ir *ir = job->ir;
    const uint32_t word = lfx_ir_scalar_type(ir, 'u');
    op->args[0] = pointer_to_word(job, at);
    for (uint32_t i = op->code == SpvOpAtomicCompareExchange ? 4 : 3; i < op->count; i++)
        op->args[i] = emit_cast(job, op->args[i], word);
    if (!op->type || op->type == word)
        return;
    const uint32_t old = lfx_ir_emit(ir, op, op->code, word, op->count, op->args);
    lfx_ir_replace(ir, op, SpvOpBitcast, 1, &old);
}

static void replace_length(access *job, lfx_op *op) {
    lfx_ir *ir = job->ir;
    const uint32_t array = lfx_ir_part(ir, job->block, op->args[1]);
    const uint32_t each = lfx_ir_value(ir, array, LFX_WHOLE, SpvDecorationArrayStride) / WORD;
    const uint32_t words = lfx_ir_emit(ir, op, op->code, op->type, LFX_ARGS(job->variable, 0));
    lfx_ir_replace(ir, op, SpvOpUDiv,
                   LFX_ARGS(words, lfx_ir_global(ir, SpvOpConstant, op->type, 1, &each)));
}

static void declare_words(const access *job, lfx_op *variable, uint32_t size) {
    lfx_ir *ir = job->ir;
    const char *name = lfx_ir_resource_name(ir, variable);
    uint32_t args[2] = {lfx_ir_scalar_type(ir, 'u')};
    if (!job->is_storage) {
        args[0] = lfx_ir_global(ir, SpvOpTypeVector, 0, LFX_ARGS(args[0], 4));
        args[1] = lfx_ir_int(ir, (size + REGISTER - 1) / REGISTER);
    }
    const SpvOp kind = job->is_storage ? SpvOpTypeRuntimeArray : SpvOpTypeArray;
    uint32_t array = lfx_ir_insert(ir, &ir->globals, kind, 0, 2 - job->is_storage, args)->id;
    uint32_t block = lfx_ir_insert(ir, &ir->globals, SpvOpTypeStruct, 0, 1, &array)->id;
    lfx_ir_decorate(ir, array, LFX_WHOLE, SpvDecorationArrayStride,
                    LFX_ARGS(job->is_storage ? WORD : REGISTER));
    lfx_ir_decorate(ir, block, 0, SpvDecorationOffset, LFX_ARGS(0));
    for (const lfx_decoration *it = ir->ids.items[job->block].decorations; it; it = it->next)
        if (it->member == LFX_WHOLE || (it->member == 0 && (it->kind == SpvDecorationNonWritable ||
                                                            it->kind == SpvDecorationCoherent)))
            lfx_ir_mark(ir, block, it->member, it->kind, true);
    lfx_ir_mark(ir, job->block, LFX_WHOLE, SpvDecorationBlock, false);
    ir->ids.items[block].name = name;
    ir->ids.items[variable->id].name = "";
    lfx_ir_name_member(ir, block, 0, lfx_format(ir->arena, "lfx_words_%s", name));
    variable->type = lfx_ir_global(ir, SpvOpTypePointer, 0, LFX_ARGS(variable->args[0], block));
    lfx_ir_move(variable, &ir->globals);
}

void lfx_make_raw(lfx_ir *ir, lfx_op *variable, uint32_t size) {
    access job = {ir, NULL, variable->id, lfx_ir_pointee(ir, variable->id),
                  lfx_ir_is_storage_block(ir, variable)};
    declare_words(&job, variable, size);
    LFX_EACH_OP(op, ir->code) {
        if (!lfx_ir_takes_pointer(op) || lfx_ir_root(ir, op->args[0]) != variable->id)
            continue;
        if (lfx_ir_is_chain(op)) {
            lfx_ir_remove(op);
            continue;
        }
        job.before = op;
        lfx_ir_begin_edit(ir, op->id);
        const place at = place_of(&job, lfx_ir_op(ir, op->args[0]));
        if (op->code == SpvOpLoad) {
            const uint32_t value = emit_read(&job, at);
            lfx_ir_replace(ir, op, SpvOpCopyObject, 1, &value);
        } else if (op->code == SpvOpStore) {
            emit_write(&job, at, op->args[1]);
            lfx_ir_remove(op);
        } else if (op->code == SpvOpArrayLength) {
            replace_length(&job, op);
        } else {
            replace_atomic(&job, op, at);
        }
    }
}
