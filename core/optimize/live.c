/* live.c: marks the ops that act, and all that they need.
 *
 * An op needs its operands and its block, and a block the construct around it. A construct needs
 * every `break` and `continue` that leaves it. The header of a construct that nothing needs keeps
 * an unmarked exit, and goes straight to its merge block. */
#include "optimize/ssa.h"

typedef struct marker {
    lfx_ssa *ssa;
    lfx_words waiting;
    lfx_words *stores; /* by variable: they matter only if something reads it */
} marker;

static void mark(marker *m, uint32_t id) {
    lfx_ssa_op *op = lfx_ssa_get(m->ssa, id);
    if (!op->is_live)
        LFX_PUSH(m->ssa->arena, m->waiting, op->id);
    op->is_live = true;
}

static void mark_ways_into(marker *m, uint32_t label) {
    const lfx_ssa_block *block = lfx_ssa_get(m->ssa, label)->block;
    LFX_EACH (const lfx_ssa_edge, edge, block->edges)
        mark(m, edge->from->label);
}

static void mark_needs_of_block(marker *m, const lfx_ssa_block *block) {
    const lfx_ssa_block *header = lfx_ssa_header(block);
    if (header)
        mark(m, header->merge->id);
    mark(m, block->merge ? block->merge->args[0] : block->exit->id);
}

static void mark_needs(marker *m, const lfx_ssa_op *op) {
    if (op->code == SpvOpLabel) {
        mark_needs_of_block(m, op->block);
        return;
    }
    if (op->type)
        mark(m, op->type);
    /* An entry point only lists its variables. */
    for (uint32_t i = 0; i < op->count && op->code != SpvOpEntryPoint; i++)
        if (lfx_ssa_is_id(op, i))
            mark(m, op->args[i]);
    LFX_EACH (const uint32_t, store, m->stores[op->id])
        mark(m, *store);
    const lfx_ssa_block *block = op->block;
    if (!block)
        return;
    mark(m, block->label);
    if (block->merge && block->merge->code == SpvOpLoopMerge)
        mark(m, block->merge->id);
    if (op == block->merge) {
        mark(m, block->exit->id);
        mark_ways_into(m, op->args[0]);
        if (op->code == SpvOpLoopMerge)
            mark_ways_into(m, op->args[1]);
    }
}

static bool is_own_variable(const lfx_ssa_op *op) {
    return op && op->code == SpvOpVariable &&
           (op->args[0] == SpvStorageClassFunction || op->args[0] == SpvStorageClassPrivate);
}

static bool is_always_kept(const lfx_ssa *ssa, const lfx_ssa_op *global) {
    if (global->code == SpvOpExtInstImport ||
        (global->code >= SpvOpTypeVoid && global->code <= SpvOpTypeFunction))
        return false;
    if (lfx_ssa_is_constant(global) || global->code == SpvOpConstantNull ||
        global->code == SpvOpUndef)
        return global->origin &&
               lfx_decoration_of(ssa->source, global->origin, SpvDecorationBuiltIn);
    return !is_own_variable(global);
}

static void mark_what_acts(marker *m, const lfx_ssa_block *block) {
    lfx_ssa *ssa = m->ssa;
    LFX_EACH (const uint32_t, id, block->ops) {
        const lfx_ssa_op *op = ssa->ops.items[*id];
        const lfx_ssa_op *target = op->code == SpvOpStore ? lfx_ssa_variable(ssa, op->args[0]) : 0;
        if (is_own_variable(target))
            LFX_PUSH(ssa->arena, m->stores[target->id], *id);
        else if (lfx_ssa_effect_of(ssa, op) == LFX_SSA_ACTS)
            mark(m, *id);
    }
    SpvOp exit = block->exit->code;
    if (exit != SpvOpBranch && exit != SpvOpBranchConditional && exit != SpvOpSwitch &&
        exit != SpvOpUnreachable)
        mark(m, block->exit->id);
    /* There is no going straight to the end of a loop that never ends. */
    if (block->merge && block->merge->code == SpvOpLoopMerge &&
        !lfx_ssa_get(ssa, block->merge->args[0])->block->edges.count)
        mark(m, block->merge->id);
}

void lfx_ssa_mark_live(lfx_ssa *ssa) {
    marker m = {.ssa = ssa, .stores = LFX_NEW(ssa->arena, lfx_words, ssa->ops.count)};
    mark(&m, ssa->function->id);
    mark(&m, ssa->blocks.items[0]->label);
    LFX_EACH (const uint32_t, id, ssa->globals) {
        if (is_always_kept(ssa, ssa->ops.items[*id]))
            mark(&m, *id);
    }
    const lfx_module *source = ssa->source;
    LFX_EACH_INSTRUCTION (note, source, LFX_SPIRV_HEADER_WORDS, source->functions_at) {
        for (uint32_t i = 3; lfx_opcode(note) == SpvOpDecorateId && i < lfx_length(note); i++)
            mark(&m, ssa->id_of[note[i]]);
    }
    for (uint32_t i = 0; i < ssa->blocks.count; i++)
        mark_what_acts(&m, ssa->blocks.items[i]);
    while (m.waiting.count)
        mark_needs(&m, ssa->ops.items[m.waiting.items[--m.waiting.count]]);
}
