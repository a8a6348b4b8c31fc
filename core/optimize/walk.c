/* walk.c: reads the entry point's blocks in order, and at each call those of the function called.
 *
 * SPIR-V has no `goto`. So a function that returns early goes inside `switch (0) { default: }`,
 * and its `return` becomes a `break`. From within its own loop or switch that takes two steps: set
 * a flag and break, and after the loop break again if the flag is set. */
#include "optimize/flow.h"

/* Each call can double the code. These hold a walk's memory to some 200 MB. */
enum { MAX_OPS = 1 << 19, MAX_VALUES_HELD = 1 << 23, MAX_CALL_DEPTH = 256 };

typedef struct source_block {
    lfx_instruction label, merge, exit;
} source_block;

typedef struct call {
    LFX_VEC(source_block) blocks; /* in reverse */
    uint32_t number, depth;
    lfx_ssa_block *end; /* the merge block of its switch, if it needs one */
    uint32_t result_leaf, flag_leaf;
    uint32_t result;
} call;

typedef struct walker {
    lfx_flow flow;
    uint32_t calls;
    uint32_t *listed_in; /* by the source's label: a call's number */
    size_t words_read;
} walker;

static bool is_return(lfx_instruction exit) {
    return lfx_opcode(exit) == SpvOpReturn || lfx_opcode(exit) == SpvOpReturnValue;
}

static lfx_ssa_block *block_of(const lfx_ssa *ssa, lfx_instruction label) {
    return lfx_ssa_get(ssa, ssa->id_of[label[1]])->block;
}

static source_block read_block(lfx_instruction label) {
    source_block block = {.label = label, .exit = label};
    for (lfx_instruction at = label + lfx_length(label);
         lfx_opcode(at) != SpvOpLabel && lfx_opcode(at) != SpvOpFunctionEnd; at += lfx_length(at)) {
        if (lfx_opcode(at) == SpvOpSelectionMerge || lfx_opcode(at) == SpvOpLoopMerge)
            block.merge = at;
        else if (lfx_opcode(at) != SpvOpLine && lfx_opcode(at) != SpvOpNoLine)
            block.exit = at;
    }
    return block;
}

/* Lists what follows a construct before what is inside it, which in reverse keeps each whole. */
static void list_blocks(walker *w, call *c, uint32_t label) {
    lfx_ssa *ssa = w->flow.ssa;
    lfx_instruction start = lfx_definition(ssa->source, label);
    if (lfx_opcode(start) != SpvOpLabel || w->listed_in[label] == c->number)
        return;
    w->listed_in[label] = c->number;
    ssa->id_of[label] = lfx_flow_new_block(&w->flow, start)->label;
    source_block block = read_block(start);
    if (block.merge)
        list_blocks(w, c, block.merge[1]);
    if (block.merge && lfx_opcode(block.merge) == SpvOpLoopMerge)
        list_blocks(w, c, block.merge[2]);
    for (uint32_t i = lfx_length(block.exit) - 1; i > 0; i--)
        if (lfx_is_id(ssa->source, block.exit, i))
            list_blocks(w, c, block.exit[i]);
    LFX_PUSH(ssa->arena, c->blocks, block);
}

static uint32_t truth(lfx_ssa *ssa, bool value) {
    return lfx_ssa_scalar(ssa, lfx_ssa_global(ssa, (lfx_ssa_op){.code = SpvOpTypeBool}), value);
}

static void open_switch(lfx_flow *f, call *c, uint32_t result_type, const lfx_ssa_block *first) {
    lfx_ssa *ssa = f->ssa;
    if (result_type)
        c->result_leaf = lfx_variables_push(&f->variables, result_type, false);
    c->flag_leaf =
        lfx_variables_push(&f->variables, lfx_ssa_get(ssa, truth(ssa, false))->type, false);
    c->end = lfx_flow_new_block(f, NULL);
    uint32_t integer = lfx_ssa_global(ssa, (lfx_ssa_op){SpvOpTypeInt, 0, LFX_SSA_ARGS(0, 32, 1)});
    lfx_flow_end(
        f, &(lfx_ssa_op){SpvOpSelectionMerge, 0, LFX_SSA_ARGS(1, c->end->label, 0)},
        (lfx_ssa_op){SpvOpSwitch, 0, LFX_SSA_IDS(lfx_ssa_scalar(ssa, integer, 0), first->label)});
}

static void break_out(lfx_flow *f, const call *c) {
    lfx_construct *around = &LFX_LAST(f->open);
    while (!around->continuing && around->header->exit->code != SpvOpSwitch)
        around--;
    if (around->merge != c->end) {
        around->has_returns = true;
        lfx_variables_set(&f->variables, c->flag_leaf, truth(f->ssa, true));
    }
    lfx_flow_branch(f, around->merge);
}

static void break_out_if_returned(lfx_flow *f, const call *c) {
    lfx_ssa_block *returned = lfx_flow_new_block(f, NULL), *rest = lfx_flow_new_block(f, NULL);
    uint32_t flag = f->variables.values.items[c->flag_leaf];
    lfx_flow_end(
        f, &(lfx_ssa_op){SpvOpSelectionMerge, 0, LFX_SSA_ARGS(1, rest->label, 0)},
        (lfx_ssa_op){SpvOpBranchConditional, 0, LFX_SSA_IDS(flag, returned->label, rest->label)});
    if (lfx_flow_begin(f, returned))
        break_out(f, c);
    if (lfx_flow_begin(f, rest))
        lfx_variables_set(&f->variables, c->flag_leaf, truth(f->ssa, false));
}

static uint32_t walk_call(walker *w, uint32_t function, const uint32_t *arguments, uint32_t depth);

static void walk_instruction(walker *w, const call *c, lfx_instruction instruction) {
    lfx_ssa *ssa = w->flow.ssa;
    SpvOp code = lfx_opcode(instruction);
    if (code == SpvOpLabel || code == SpvOpPhi || code == SpvOpLine || code == SpvOpNoLine)
        return;
    uint32_t id = lfx_result_id(ssa->source, instruction), result = 0;
    lfx_ssa_op op = lfx_ssa_read(ssa, instruction);
    if (code == SpvOpFunctionCall)
        result = walk_call(w, instruction[3], op.args + 1, c->depth + 1);
    else if (!lfx_variables_run(&w->flow.variables, &op, id, &result))
        result = lfx_ssa_make(ssa, op);
    /* A decoration such as NonUniform needs an op of its own to sit on. */
    if (op.origin && result && (code == SpvOpLoad || code == SpvOpFunctionCall) &&
        lfx_ssa_get(ssa, result)->origin != op.origin)
        result = lfx_ssa_append(
            ssa, (lfx_ssa_op){SpvOpCopyObject, op.type, LFX_SSA_IDS(result), .origin = op.origin});
    ssa->id_of[id] = result;
}

static void walk_block(walker *w, call *c, const source_block *block) {
    lfx_flow *f = &w->flow;
    lfx_ssa *ssa = f->ssa;
    lfx_ssa_block *own = block_of(ssa, block->label);
    bool has_returns =
        f->open.count && LFX_LAST(f->open).merge == own && LFX_LAST(f->open).has_returns;
    if (!own->is_begun && lfx_flow_begin(f, own) && has_returns)
        break_out_if_returned(f, c);
    lfx_instruction end = block->merge ? block->merge : block->exit;
    for (lfx_instruction at = block->label; ssa->current && !f->has_failed && at < end;
         at += lfx_length(at))
        walk_instruction(w, c, at);
    w->words_read += (size_t)(end - block->label);
    f->has_failed |= ssa->ops.count > MAX_OPS || f->values_held > MAX_VALUES_HELD ||
                     w->words_read > 8 * (size_t)MAX_OPS;
    if (!ssa->current || f->has_failed)
        return;

    lfx_ssa_op exit = lfx_ssa_read(ssa, block->exit);
    f->source_label = block->label[1];
    if (c->depth == 0 || !is_return(block->exit)) {
        lfx_ssa_op merge = block->merge ? lfx_ssa_read(ssa, block->merge) : (lfx_ssa_op){0};
        f->has_failed |= merge.code == SpvOpLoopMerge && ssa->current != own;
        lfx_flow_end(f, block->merge ? &merge : NULL, exit);
    } else if (c->end) {
        if (exit.count)
            lfx_variables_set(&f->variables, c->result_leaf, exit.args[0]);
        break_out(f, c);
    } else if (exit.count) {
        c->result = exit.args[0];
    }
}

/* Returns the function's result, or 0. No block is current afterwards if it never returns. */
static uint32_t walk_call(walker *w, uint32_t function, const uint32_t *arguments, uint32_t depth) {
    lfx_flow *f = &w->flow;
    lfx_ssa *ssa = f->ssa;
    f->has_failed |= depth > MAX_CALL_DEPTH;
    lfx_instruction at = lfx_definition(ssa->source, function);
    const lfx_ssa_op *type = lfx_ssa_get(ssa, ssa->id_of[at[1]]);
    uint32_t result_type = type->code == SpvOpTypeVoid ? 0 : type->id;
    for (; lfx_opcode(at) != SpvOpLabel; at += lfx_length(at))
        if (lfx_opcode(at) == SpvOpFunctionParameter)
            ssa->id_of[at[2]] = *arguments++;

    call c = {.number = ++w->calls, .depth = depth};
    list_blocks(w, &c, at[1]);
    bool returns_early = false;
    for (uint32_t i = 1; depth > 0 && i < c.blocks.count; i++)
        returns_early |= is_return(c.blocks.items[i].exit);
    uint32_t callers_leaves = f->variables.leaves.count;
    if (returns_early)
        open_switch(f, &c, result_type, block_of(ssa, at));
    else
        block_of(ssa, at)->is_begun = true; /* the current block goes on */

    for (uint32_t i = c.blocks.count; i > 0 && !f->has_failed; i--)
        walk_block(w, &c, &c.blocks.items[i - 1]);
    if (c.end && !f->has_failed && lfx_flow_begin(f, c.end) && result_type)
        c.result = lfx_variables_get(&f->variables, c.result_leaf, result_type);
    f->variables.leaves.count = f->variables.values.count = callers_leaves;
    return c.result;
}

bool lfx_ssa_walk(lfx_ssa *ssa) {
    walker w = {.flow = {.ssa = ssa},
                .listed_in = LFX_NEW(ssa->arena, uint32_t, ssa->source->bound)};
    lfx_flow_begin(&w.flow, lfx_flow_new_block(&w.flow, NULL));
    lfx_variables_start(&w.flow.variables, ssa);
    const uint32_t no_arguments = 0;
    walk_call(&w, ssa->source->entry_point[2], &no_arguments, 0);
    return !w.flow.has_failed;
}
