/* ssa.c: makes ops, from the source's instructions or anew, and finds those that exist. */
#include "optimize/ssa.h"

#include <string.h>

lfx_ssa_op *lfx_ssa_new(lfx_ssa *ssa, lfx_ssa_op op) {
    op.id = ssa->ops.count;
    op.has_result |= op.type != 0;
    op.args = op.count ? lfx_copy(ssa->arena, op.args, op.count * sizeof *op.args) : NULL;
    lfx_ssa_op *made = lfx_copy(ssa->arena, &op, sizeof op);
    LFX_PUSH(ssa->arena, ssa->ops, made);
    return made;
}

uint32_t lfx_ssa_append(lfx_ssa *ssa, lfx_ssa_op op) {
    op.block = ssa->current;
    uint32_t id = lfx_ssa_new(ssa, op)->id;
    LFX_PUSH(ssa->arena, ssa->current->ops, id);
    return id;
}

static lfx_hash hash_of(const lfx_ssa_op *op) {
    lfx_hash hash =
        op->count ? lfx_hash_bytes(op->args, op->count * sizeof *op->args) : (lfx_hash){0};
    return lfx_hash_add(hash, (uint64_t)op->type << 32 | op->code << 2 |
                                  (unsigned)op->is_relaxed << 1 | op->is_precise);
}

static bool dominates(const lfx_ssa_block *earlier, const lfx_ssa_block *block) {
    while (block->depth > earlier->depth)
        block = block->dominator;
    return block == earlier;
}

uint32_t lfx_ssa_reuse(lfx_ssa *ssa, lfx_ssa_op op) {
    uint32_t first = lfx_table_add(ssa->arena, &ssa->twins, hash_of(&op), ssa->ops.count);
    uint32_t twin = first < ssa->ops.count ? ssa->ops.items[first]->last_twin : 0;
    if (!twin || !dominates(ssa->ops.items[twin]->block, ssa->current)) {
        twin = lfx_ssa_append(ssa, op);
        ssa->ops.items[first]->last_twin = twin;
    }
    return twin;
}

uint32_t lfx_ssa_global(lfx_ssa *ssa, lfx_ssa_op op) {
    op.has_result = true;
    op.is_relaxed = op.is_precise = false;
    uint32_t id = lfx_table_add(ssa->arena, &ssa->twins, hash_of(&op), ssa->ops.count);
    if (id == ssa->ops.count) {
        lfx_ssa_new(ssa, op);
        LFX_PUSH(ssa->arena, ssa->globals, id);
    }
    return id;
}

uint32_t lfx_ssa_scalar(lfx_ssa *ssa, uint32_t type, uint32_t bits) {
    if (lfx_ssa_get(ssa, type)->code == SpvOpTypeBool)
        return lfx_ssa_global(
            ssa, (lfx_ssa_op){.code = bits ? SpvOpConstantTrue : SpvOpConstantFalse, .type = type});
    return lfx_ssa_global(ssa, (lfx_ssa_op){SpvOpConstant, type, LFX_SSA_ARGS(0, bits)});
}

uint32_t lfx_ssa_length(const lfx_ssa *ssa, uint32_t type) {
    const lfx_ssa_op *op = lfx_ssa_get(ssa, type);
    if (op->code == SpvOpTypeArray) {
        const lfx_ssa_op *length = lfx_ssa_get(ssa, op->args[1]);
        return length->code == SpvOpConstant ? length->args[0] : 0;
    }
    if (op->code == SpvOpTypeVector || op->code == SpvOpTypeMatrix)
        return op->args[1];
    return op->code == SpvOpTypeStruct ? op->count : 0;
}

uint32_t lfx_ssa_part(const lfx_ssa *ssa, uint32_t type, uint32_t index) {
    const lfx_ssa_op *op = lfx_ssa_get(ssa, type);
    return op->args[op->code == SpvOpTypeStruct ? index : 0];
}

static void read_notes(const lfx_module *source, uint32_t id, lfx_ssa_op *op) {
    LFX_EACH (const uint32_t, at, source->notes[id]) {
        lfx_instruction note = source->words + *at;
        bool is_decoration = lfx_opcode(note) == SpvOpDecorate;
        if (is_decoration && note[2] == SpvDecorationRelaxedPrecision)
            op->is_relaxed = true;
        else if (is_decoration && note[2] == SpvDecorationNoContraction)
            op->is_precise = true;
        else
            op->origin = id;
    }
}

lfx_ssa_op lfx_ssa_read(lfx_ssa *ssa, lfx_instruction instruction) {
    const lfx_module *source = ssa->source;
    uint32_t result = lfx_result_id(source, instruction);
    bool has_type = result && instruction[1] != result;
    uint32_t first = 1 + has_type + (result != 0);
    lfx_ssa_op op = {.code = lfx_opcode(instruction),
                     .type = has_type ? ssa->id_of[instruction[1]] : 0,
                     .count = lfx_length(instruction) - first,
                     .is_id = source->is_id + (instruction - source->words) + first,
                     .has_result = result != 0};
    op.args = LFX_NEW(ssa->arena, uint32_t, op.count);
    for (uint32_t i = 0; i < op.count; i++) {
        uint32_t word = instruction[first + i];
        op.args[i] = op.is_id[i] ? lfx_ssa_get(ssa, ssa->id_of[word])->id : word;
    }
    if (result)
        read_notes(source, result, &op);
    return op;
}

static bool is_copied(SpvOp code) {
    switch (code) {
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpModuleProcessed:
        return false;
    default:
        return true;
    }
}

static lfx_ssa_op *reserve(lfx_ssa *ssa, lfx_instruction instruction) {
    lfx_ssa_op *op = lfx_ssa_new(ssa, (lfx_ssa_op){0});
    uint32_t result = lfx_result_id(ssa->source, instruction);
    if (result)
        ssa->id_of[result] = op->id;
    return op;
}

static void fill(lfx_ssa *ssa, lfx_ssa_op *op, lfx_instruction instruction) {
    uint32_t id = op->id;
    *op = lfx_ssa_read(ssa, instruction);
    op->id = id;
    bool is_findable = lfx_ssa_is_constant(op) || op->code == SpvOpUndef ||
                       op->code == SpvOpTypeBool || op->code == SpvOpTypeInt;
    if (is_findable && (!op->origin || !op->type))
        lfx_table_add(ssa->arena, &ssa->twins, hash_of(op), id);
    if (op->code == SpvOpExtInstImport && strcmp((const char *)op->args, "GLSL.std.450") == 0)
        ssa->glsl_import = id;
}

void lfx_ssa_start(lfx_ssa *ssa, lfx_arena *arena, const lfx_module *source) {
    *ssa = (lfx_ssa){
        .arena = arena, .source = source, .id_of = LFX_NEW(arena, uint32_t, source->bound)};
    lfx_ssa_new(ssa, (lfx_ssa_op){0}); /* no id is 0 */
    /* A global may name a later one, so all get their ids first. */
    lfx_instruction function = lfx_definition(source, source->entry_point[2]);
    ssa->function = reserve(ssa, function);
    LFX_VEC(lfx_instruction) copied = {0};
    LFX_EACH_INSTRUCTION (global, source, LFX_SPIRV_HEADER_WORDS, source->functions_at) {
        if (is_copied(lfx_opcode(global))) {
            LFX_PUSH(arena, copied, global);
            LFX_PUSH(arena, ssa->globals, reserve(ssa, global)->id);
        }
    }
    for (uint32_t i = 0; i < copied.count; i++)
        fill(ssa, ssa->ops.items[ssa->globals.items[i]], copied.items[i]);
    fill(ssa, ssa->function, function);
}
