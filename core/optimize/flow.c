#include "optimize/flow.h"

static lfx_ssa_block *block_of(const lfx_flow *f, uint32_t label) {
    return lfx_ssa_get(f->ssa, label)->block;
}

lfx_ssa_block *lfx_flow_new_block(lfx_flow *f, lfx_instruction source) {
    lfx_ssa_block *block = LFX_NEW(f->ssa->arena, lfx_ssa_block, 1);
    lfx_ssa_op label = {.code = SpvOpLabel, .has_result = true, .block = block};
    *block = (lfx_ssa_block){.label = lfx_ssa_new(f->ssa, label)->id, .source = source};
    return block;
}

/* The source's phi that follows a label or another phi, or NULL. */
static lfx_instruction next_phi(lfx_instruction at) {
    while (at) {
        at += lfx_length(at);
        if (lfx_opcode(at) != SpvOpLine && lfx_opcode(at) != SpvOpNoLine)
            return lfx_opcode(at) == SpvOpPhi ? at : NULL;
    }
    return NULL;
}

/* ---- Ending a block ---- */

/* A loop's header has a phi for every value, since it is not yet known which the loop changes. */
static void close_loop(lfx_flow *f, const lfx_ssa_block *header, const lfx_words *values) {
    uint32_t count = 0;
    while (count < header->ops.count &&
           f->ssa->ops.items[header->ops.items[count]]->code == SpvOpPhi)
        count++;
    for (uint32_t i = 0; i < count; i++) {
        lfx_ssa_op *phi = f->ssa->ops.items[header->ops.items[i]];
        phi->args[2] = lfx_ssa_get(f->ssa, values ? values->items[i] : phi->id)->id;
        phi->args[3] = f->ssa->current->label;
        if (phi->args[2] == phi->id || phi->args[2] == lfx_ssa_get(f->ssa, phi->args[0])->id)
            phi->same_as = phi->args[0];
    }
    /* Where phis trade values, SPIRV-Cross may leave its spare variable undeclared. */
    for (uint32_t i = 0; i < count; i++) {
        lfx_ssa_op *phi = f->ssa->ops.items[header->ops.items[i]];
        const lfx_ssa_op *next = lfx_ssa_get(f->ssa, phi->args[2]);
        if (!phi->same_as && next->code == SpvOpPhi && next->block == header)
            phi->args[2] = lfx_ssa_append(f->ssa, (lfx_ssa_op){SpvOpCopyObject, phi->type,
                                                               LFX_SSA_IDS(next->id),
                                                               .is_relaxed = phi->is_relaxed});
    }
}

static void add_edge(lfx_flow *f, lfx_ssa_block *to, bool is_only) {
    lfx_ssa *ssa = f->ssa;
    if (to->edges.count && LFX_LAST(to->edges).from == ssa->current)
        return;
    lfx_ssa_edge edge = {.from = ssa->current};
    if (is_only) {
        edge.values = f->variables.values;
    } else if (f->variables.values.count) {
        lfx_words_append(ssa->arena, &edge.values, f->variables.values.items,
                         f->variables.values.count);
        f->values_held += edge.values.count;
    }
    for (lfx_instruction phi = next_phi(to->source); phi; phi = next_phi(phi)) {
        uint32_t at = 3;
        while (at < lfx_length(phi) && phi[at + 1] != f->source_label)
            at += 2;
        f->has_failed |= at == lfx_length(phi);
        LFX_PUSH(ssa->arena, edge.values, f->has_failed ? 0 : ssa->id_of[phi[at]]);
    }
    LFX_PUSH(ssa->arena, to->edges, edge);
    if (to->is_begun)
        close_loop(f, to, &edge.values);
}

/* The only label that the exit can lead to, or 0. */
static uint32_t certain_target(const lfx_flow *f, const lfx_ssa_op *exit) {
    if (exit->code != SpvOpBranchConditional && exit->code != SpvOpSwitch)
        return 0;
    const lfx_ssa_op *selector = lfx_ssa_get(f->ssa, exit->args[0]);
    if (!lfx_ssa_is_constant(selector) || selector->count > 1)
        return 0;
    if (exit->code == SpvOpBranchConditional) {
        /* A loop must keep its way back. */
        if (block_of(f, exit->args[1])->is_begun || block_of(f, exit->args[2])->is_begun)
            return 0;
        return exit->args[selector->code == SpvOpConstantTrue ? 1 : 2];
    }
    for (uint32_t i = 2; i < exit->count; i += 2)
        if (exit->args[i] == selector->args[0])
            return exit->args[i + 1];
    return exit->args[1];
}

static void open_construct(lfx_flow *f, const lfx_ssa_op *merge) {
    lfx_construct opened = {.header = f->ssa->current, .merge = block_of(f, merge->args[0])};
    opened.merge->is_required = true;
    if (merge->code == SpvOpLoopMerge) {
        opened.continuing = block_of(f, merge->args[1]);
        opened.continuing->is_required = true;
    }
    opened.header->merge = lfx_ssa_new(f->ssa, *merge);
    opened.header->merge->block = opened.header;
    LFX_PUSH(f->ssa->arena, f->open, opened);
}

static void set_exit(lfx_flow *f, lfx_ssa_op exit) {
    exit.block = f->ssa->current;
    exit.block->exit = lfx_ssa_new(f->ssa, exit);
    f->ssa->current = NULL;
}

void lfx_flow_end(lfx_flow *f, const lfx_ssa_op *merge, lfx_ssa_op exit) {
    uint32_t certain = certain_target(f, &exit);
    if (certain && exit.code == SpvOpSwitch) {
        exit.args[1] = certain; /* it stays a switch, for the sake of its `break`s */
        exit.count = 2;
    } else if (certain) {
        exit = (lfx_ssa_op){SpvOpBranch, 0, 1, &certain, .id_count = 1};
        merge = merge && merge->code == SpvOpLoopMerge ? merge : NULL;
    }
    if (merge)
        open_construct(f, merge);
    bool leads_on = false;
    for (uint32_t i = 0; i < exit.count; i++) {
        if (lfx_ssa_is_id(&exit, i) && lfx_ssa_get(f->ssa, exit.args[i])->code == SpvOpLabel) {
            add_edge(f, block_of(f, exit.args[i]), exit.code == SpvOpBranch);
            leads_on = true;
        }
    }
    for (uint32_t i = 0; !leads_on && i < f->open.count; i++)
        f->has_failed |= f->open.items[i].continuing && f->open.items[i].continuing->is_begun;
    set_exit(f, exit);
}

void lfx_flow_branch(lfx_flow *f, const lfx_ssa_block *to) {
    lfx_flow_end(f, NULL, (lfx_ssa_op){SpvOpBranch, 0, LFX_SSA_IDS(to->label)});
}

/* ---- Beginning a block ---- */

static void close_construct(lfx_flow *f) {
    lfx_construct closed = f->open.items[--f->open.count];
    lfx_ssa_op *exit = closed.header->exit;
    f->has_failed |= closed.continuing && closed.header->edges.count != 2;
    /* A switch with one way in and no `break` before its end is no construct at all. */
    bool dissolves =
        exit->code == SpvOpSwitch && exit->count == 2 && closed.merge->edges.count <= 1;
    LFX_EACH (const lfx_ssa_edge, edge, closed.merge->edges)
        dissolves &= lfx_ssa_header(edge->from) == closed.header;
    if (dissolves) {
        exit->code = SpvOpBranch;
        exit->args++;
        exit->count = exit->id_count = 1;
        exit->is_id = NULL;
        closed.header->merge = NULL;
        closed.merge->is_required = false;
    }
}

static void place(lfx_flow *f, lfx_ssa_block *block) {
    lfx_ssa_block *dominator = block->edges.count ? block->edges.items[0].from : NULL;
    LFX_EACH (const lfx_ssa_edge, edge, block->edges) {
        for (lfx_ssa_block *other = edge->from; other != dominator;) {
            if (other->depth > dominator->depth)
                other = other->dominator;
            else
                dominator = dominator->dominator;
        }
    }
    block->dominator = dominator;
    block->depth = dominator ? dominator->depth + 1 : 0;
    block->header = f->open.count ? LFX_LAST(f->open).header : NULL;
    LFX_PUSH(f->ssa->arena, f->ssa->blocks, block);
    f->ssa->current = block;
}

static void make_stub(lfx_flow *f, lfx_ssa_block *block) {
    place(f, block);
    if (!f->open.count || LFX_LAST(f->open).continuing != block) {
        set_exit(f, (lfx_ssa_op){.code = SpvOpUnreachable});
        return;
    }
    close_loop(f, block->header, NULL);
    LFX_PUSH(f->ssa->arena, block->header->edges, (lfx_ssa_edge){.from = block});
    set_exit(f, (lfx_ssa_op){SpvOpBranch, 0, LFX_SSA_IDS(block->header->label)});
}

static bool starts_loop(const lfx_ssa_block *block) {
    lfx_instruction at = block->source;
    while (at && lfx_opcode(at) != SpvOpLoopMerge) {
        at += lfx_length(at);
        if (lfx_opcode(at) == SpvOpLabel || lfx_opcode(at) == SpvOpFunctionEnd)
            return false;
    }
    return at != NULL;
}

static uint32_t join(lfx_flow *f, const lfx_ssa_block *block, uint32_t index, lfx_leaf leaf,
                     bool is_loop) {
    lfx_ssa *ssa = f->ssa;
    uint32_t first = lfx_ssa_get(ssa, block->edges.items[0].values.items[index])->id;
    bool differs = is_loop;
    for (uint32_t i = 1; i < block->edges.count; i++)
        differs |= lfx_ssa_get(ssa, block->edges.items[i].values.items[index])->id != first;
    if (!differs)
        return first;
    uint32_t count = 2 * (block->edges.count + is_loop);
    uint32_t *args = LFX_NEW(ssa->arena, uint32_t, count), *next = args;
    LFX_EACH (const lfx_ssa_edge, edge, block->edges) {
        *next++ = lfx_ssa_get(ssa, edge->values.items[index])->id;
        *next++ = edge->from->label;
    }
    lfx_ssa_op phi = {SpvOpPhi, leaf.type, count, args, count, .is_relaxed = leaf.is_relaxed};
    return is_loop ? lfx_ssa_append(ssa, phi) : lfx_ssa_reuse(ssa, phi);
}

static void join_all(lfx_flow *f, const lfx_ssa_block *block, bool is_loop) {
    lfx_ssa *ssa = f->ssa;
    lfx_words values = block->edges.items[0].values;
    uint32_t count = f->variables.leaves.count;
    for (uint32_t i = 0; (is_loop || block->edges.count > 1) && i < count; i++)
        values.items[i] = join(f, block, i, f->variables.leaves.items[i], is_loop);
    uint32_t index = count;
    for (lfx_instruction phi = next_phi(block->source); phi; phi = next_phi(phi)) {
        lfx_leaf leaf = {ssa->id_of[phi[1]],
                         lfx_decoration_of(ssa->source, phi[2], SpvDecorationRelaxedPrecision)};
        ssa->id_of[phi[2]] = join(f, block, index++, leaf, is_loop);
    }
    values.count = count;
    f->variables.values = values;
}

bool lfx_flow_begin(lfx_flow *f, lfx_ssa_block *block) {
    lfx_ssa *ssa = f->ssa;
    if (f->open.count && LFX_LAST(f->open).merge == block)
        close_construct(f);
    block->is_begun = true;
    if (!ssa->blocks.count) {
        place(f, block);
        return true;
    }
    if (!block->edges.count) {
        if (block->is_required)
            make_stub(f, block);
        return false;
    }
    bool is_loop = starts_loop(block);
    lfx_ssa_block *from = block->edges.items[0].from;
    if (block->edges.count == 1 && !block->is_required && !is_loop &&
        from == LFX_LAST(ssa->blocks) && from->exit->code == SpvOpBranch && !from->merge)
        ssa->current = from; /* it goes on, in place of its branch */
    else
        place(f, block);
    f->has_failed |= is_loop && block->edges.count != 1;
    join_all(f, block, is_loop);
    return true;
}
