/* padding.c: gives the structs inside uniform blocks their std140 offsets in HLSL.
 * Only a cbuffer's own members can have a packoffset, so the gaps in a struct become floats. */
#include "cross/passes.h"

enum { FLOAT_SIZE = 4, REGISTER_SIZE = 16 };

typedef struct padded_struct {
    uint32_t *position; /* of each of the old members; NULL if nothing moved */
    uint32_t size;      /* 0 until it is visited */
} padded_struct;

typedef struct padding {
    lfx_ir *ir;
    padded_struct *structs; /* by id */
    uint32_t bound, filler_type;
    bool any_moved;
} padding;

static uint32_t pad_struct(padding *job, lfx_op *type);

/* HLSL leaves the rest of the last register of an array or matrix to the next member. */
static uint32_t packed_size(padding *job, uint32_t id, bool is_row_major) {
    lfx_ir *ir = job->ir;
    lfx_op *type = lfx_ir_op(ir, id);
    uint32_t length = lfx_ir_length(ir, id);
    if (type->code == SpvOpTypeStruct)
        return pad_struct(job, type);
    if (type->code == SpvOpTypeArray)
        return (length - 1) * lfx_ir_value(ir, id, LFX_WHOLE, SpvDecorationArrayStride) +
               packed_size(job, type->args[0], is_row_major);
    if (type->code != SpvOpTypeMatrix)
        return (length ? length : 1) * FLOAT_SIZE;
    uint32_t rows = lfx_ir_length(ir, type->args[0]);
    return is_row_major ? (rows - 1) * REGISTER_SIZE + length * FLOAT_SIZE
                        : (length - 1) * REGISTER_SIZE + rows * FLOAT_SIZE;
}

static bool starts_register(const lfx_ir *ir, uint32_t type) {
    SpvOp code = lfx_ir_op(ir, type)->code;
    return code == SpvOpTypeArray || code == SpvOpTypeMatrix || code == SpvOpTypeStruct;
}

static void install_members(padding *job, lfx_op *type, lfx_words members, lfx_words offsets,
                            uint32_t *position) {
    lfx_ir *ir = job->ir;
    const char **names = LFX_NEW(ir->arena, const char *, members.count);
    for (uint32_t i = 0; i < type->count; i++)
        names[position[i]] = lfx_ir_member_name(ir, type->id, i);
    for (lfx_decoration *it = ir->ids.items[type->id].decorations; it; it = it->next)
        if (it->member != LFX_WHOLE)
            it->member = position[it->member];
    for (uint32_t i = 0; i < members.count; i++) {
        const char *filler = lfx_format(ir->arena, "lfx_pad%u", offsets.items[i]);
        lfx_ir_name_member(ir, type->id, i, names[i] ? names[i] : filler);
        lfx_ir_decorate(ir, type->id, i, SpvDecorationOffset, 1, &offsets.items[i]);
    }
    lfx_ir_replace(ir, type, SpvOpTypeStruct, members.count, members.items);
    job->structs[type->id].position = position;
    job->any_moved = true;
}

/* Compilers disagree on what may follow a struct in its last register, so that is filled too. */
static uint32_t pad_struct(padding *job, lfx_op *type) {
    lfx_ir *ir = job->ir;
    if (job->structs[type->id].size)
        return job->structs[type->id].size;
    uint32_t *position = LFX_NEW(ir->arena, uint32_t, type->count), end = 0;
    lfx_words members = {0}, offsets = {0};
    for (uint32_t i = 0; i <= type->count; i++) {
        uint32_t offset = i < type->count ? lfx_ir_value(ir, type->id, i, SpvDecorationOffset)
                                          : (end + REGISTER_SIZE - 1) & ~(REGISTER_SIZE - 1u);
        if (i < type->count && starts_register(ir, type->args[i]) && offset - end < REGISTER_SIZE)
            end = offset;
        for (; end < offset; end += FLOAT_SIZE) {
            LFX_PUSH(ir->arena, members, job->filler_type);
            LFX_PUSH(ir->arena, offsets, end);
        }
        if (i == type->count)
            break;
        position[i] = members.count;
        LFX_PUSH(ir->arena, members, type->args[i]);
        LFX_PUSH(ir->arena, offsets, offset);
        bool is_row_major = lfx_ir_find(ir, type->id, i, SpvDecorationRowMajor) != NULL;
        end = offset + packed_size(job, type->args[i], is_row_major);
    }
    if (members.count > type->count)
        install_members(job, type, members, offsets, position);
    return job->structs[type->id].size = end;
}

static const uint32_t *positions_in(const padding *job, uint32_t type) {
    return type < job->bound ? job->structs[type].position : NULL;
}

static void renumber_path(padding *job, lfx_op *op, uint32_t first, uint32_t type) {
    bool is_chain = lfx_ir_is_chain(op);
    for (uint32_t i = first; i < op->count; i++) {
        uint32_t index = is_chain ? lfx_ir_number(job->ir, op->args[i]) : op->args[i];
        if (positions_in(job, type)) {
            index = positions_in(job, type)[index];
            op->args[i] = is_chain ? lfx_ir_int(job->ir, index) : index;
        }
        type = lfx_ir_part(job->ir, type, index);
    }
}

static void fill_construction(padding *job, lfx_op *op) {
    uint32_t count = lfx_ir_length(job->ir, op->type);
    uint32_t *parts = LFX_NEW(job->ir->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = lfx_ir_float(job->ir, 0.0f);
    for (uint32_t i = 0; i < op->count; i++)
        parts[positions_in(job, op->type)[i]] = op->args[i];
    lfx_ir_replace(job->ir, op, op->code, count, parts);
}

void lfx_pad_structs(lfx_ir *ir) {
    padding job = {.ir = ir, .filler_type = lfx_ir_scalar_type(ir, 'f')};
    job.bound = ir->ids.count;
    job.structs = LFX_NEW(ir->arena, padded_struct, job.bound);
    lfx_ir_move(lfx_ir_op(ir, job.filler_type), ir->globals.next);
    LFX_EACH_OP(op, ir->globals) {
        if (op->code != SpvOpVariable || lfx_ir_is_storage_block(ir, op) ||
            (op->args[0] != SpvStorageClassUniform && op->args[0] != SpvStorageClassPushConstant))
            continue;
        const lfx_op *block = lfx_ir_block(ir, op);
        for (uint32_t i = 0; block && i < block->count; i++)
            packed_size(&job, block->args[i], false);
    }
    if (!job.any_moved)
        return;
    LFX_EACH_OP(op, ir->code) {
        if (lfx_ir_is_chain(op))
            renumber_path(&job, op, 1, lfx_ir_pointee(ir, op->args[0]));
        else if (op->code == SpvOpCompositeExtract)
            renumber_path(&job, op, 1, lfx_ir_op(ir, op->args[0])->type);
        else if (op->code == SpvOpCompositeInsert)
            renumber_path(&job, op, 2, op->type);
        else if (op->code == SpvOpCompositeConstruct && positions_in(&job, op->type))
            fill_construction(&job, op);
    }
}
