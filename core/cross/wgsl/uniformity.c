/* uniformity.c: finds the barriers that WGSL would refuse, by a simpler form of its own analysis.
 *
 * A value varies if it may differ between the threads of a group: it comes from a thread's own ids
 * or from memory that can be written, or it was set under a branch that varies. A barrier must not
 * stand under such a branch, nor after one that returns or breaks. To WGSL a private variable
 * always varies, so the built-ins that do not are handed to each function as parameters.
 *
 * Each call is followed with its own arguments, and each loop until nothing more varies. */
#include "cross/wgsl/writer.h"

typedef struct analysis {
    lfx_wgsl *w;
    const lfx_ir *ir;
    bool *varies;     /* by id: of a value, or of what a local holds at the place at hand */
    lfx_table calls;  /* from a function and what varies of its arguments, to its outcome */
    uint32_t changes; /* counts the values that were found to vary */
} analysis;

/* The ways in which a construct is left under a branch that varies, and under any. */
enum { RETURNS = 1, LEAVES_LOOP = 2, LEAVES_SWITCH = 4, DIVERGES = 7 };
enum { MAY_RETURN = 8, MAY_LEAVE_LOOP = 16 };

typedef struct walk {
    const lfx_op *function;
    uint32_t end, exit, step; /* labels, as in flow.c */
    uint32_t switch_exit;
    bool diverges, is_sure; /* `is_sure`: whatever follows in the function comes only this way */
} walk;

static bool holds_varying(const analysis *a, const lfx_op *root) {
    if (root->code != SpvOpVariable || root->args[0] == SpvStorageClassFunction)
        return a->varies[root->id];
    if (lfx_ir_is_storage_block(a->ir, root))
        return !lfx_ir_is_readonly(a->ir, root);
    if (root->args[0] == SpvStorageClassUniformConstant)
        return a->ir->ids.items[root->id].uses & LFX_WRITTEN;
    return root->args[0] != SpvStorageClassUniform &&
           root->args[0] != SpvStorageClassPushConstant &&
           !lfx_words_have(a->w->parameters, root->id);
}

static bool operand_varies(const analysis *a, uint32_t id);

static bool operands_vary(const analysis *a, const lfx_op *op) {
    for (uint32_t at = 0; at < op->count; at++)
        if (lfx_wgsl_is_id(op, at) && operand_varies(a, op->args[at]))
            return true;
    return false;
}

static bool operand_varies(const analysis *a, uint32_t id) {
    const lfx_op *op = lfx_ir_op(a->ir, id);
    return lfx_wgsl_is_path(a->w, op) ? operands_vary(a, op) : holds_varying(a, op);
}

static void note(analysis *a, uint32_t id, bool varies) {
    a->changes += varies && !a->varies[id];
    a->varies[id] |= varies;
}

static void note_phis(analysis *a, uint32_t label, bool varies) {
    for (const lfx_op *op = lfx_ir_op(a->ir, label)->next; op->code == SpvOpPhi; op = op->next)
        note(a, op->id, varies);
}

static uint32_t follow(analysis *a, walk in, uint32_t label);

/* The outcome has a bit for the result, and for each of the first parameters, that ends varying. */
static uint32_t outcome_of(analysis *a, const lfx_op *call, bool diverges) {
    const lfx_op *function = lfx_ir_op(a->ir, call->args[0]), *op = function->next;
    lfx_hash key = {function->id, diverges};
    for (uint32_t i = 1; i < call->count; i++)
        key = lfx_hash_add(key, operand_varies(a, call->args[i]));
    if (lfx_table_get(&a->calls, key))
        return lfx_table_get(&a->calls, key);
    const uint32_t changes = a->changes;
    for (const lfx_op *own = function; own->code != SpvOpFunctionEnd; own = own->next)
        a->varies[own->id] = false;
    for (uint32_t i = 1; i < call->count; i++, op = op->next)
        a->varies[op->id] = operand_varies(a, call->args[i]);
    follow(a, (walk){function, .diverges = diverges, .is_sure = true}, op->id);
    a->changes = changes;
    uint32_t outcome = 1u << 31 | a->varies[function->id], position = 1;
    for (op = function->next; op->code == SpvOpFunctionParameter && position < 31; op = op->next)
        outcome |= (uint32_t)a->varies[op->id] << position++;
    a->varies[function->id] = false;
    return lfx_table_add(a->w->arena, &a->calls, key, outcome);
}

static void follow_call(analysis *a, walk in, const lfx_op *op) {
    const uint32_t outcome = outcome_of(a, op, in.diverges);
    const lfx_op *parameter = lfx_ir_op(a->ir, op->args[0])->next;
    note(a, op->id, outcome & 1 || in.diverges);
    for (uint32_t i = 1; i < op->count; i++, parameter = parameter->next)
        if (lfx_ir_op(a->ir, parameter->type)->code == SpvOpTypePointer &&
            !a->w->values[parameter->id].is_copy)
            note(a, lfx_wgsl_root(a->w, op->args[i])->id, i > 30 || outcome >> i & 1);
}

static void follow_instruction(analysis *a, walk in, const lfx_op *op) {
    if (op->code == SpvOpControlBarrier && in.diverges) {
        lfx_cross_refuse(a->w->crossing, "Barrier.divergent", NULL, op->line);
    } else if (op->code == SpvOpFunctionCall) {
        follow_call(a, in, op);
    } else if (op->code == SpvOpStore) {
        const uint32_t root = lfx_wgsl_root(a->w, op->args[0])->id;
        if (root == op->args[0] && in.is_sure)
            a->varies[root] = false;
        note(a, root, in.diverges || operands_vary(a, op));
    } else if (op->code == SpvOpReturnValue) {
        note(a, in.function->id, in.diverges || operands_vary(a, op));
    } else if (op->id && op->code != SpvOpVariable) {
        note(a, op->id, in.diverges || (op->code != SpvOpArrayLength && operands_vary(a, op)));
    }
}

/* Follows each way out of a block, and gives the ways in which they diverge. */
static uint32_t follow_branches(analysis *a, walk in, const lfx_op *branch) {
    uint32_t ways = 0;
    const bool has_merge = branch->previous->code == SpvOpSelectionMerge;
    in.diverges |= operand_varies(a, branch->args[0]);
    in.is_sure = false;
    in.end = has_merge ? branch->previous->args[0] : in.end;
    in.switch_exit = branch->code == SpvOpSwitch ? in.end : in.switch_exit;
    for (uint32_t at = 1; at < branch->count; at++)
        if (lfx_wgsl_is_id(branch, at))
            ways |= follow(a, in, branch->args[at]);
    if (has_merge)
        note_phis(a, in.end, in.diverges);
    if (branch->code != SpvOpSwitch || !(ways & LEAVES_SWITCH))
        return ways;
    /* WGSL has threads meet again after a switch only if it has no other way out. */
    ways |= (ways & MAY_RETURN ? RETURNS : 0) | (ways & MAY_LEAVE_LOOP ? LEAVES_LOOP : 0);
    return ways & ~(uint32_t)LEAVES_SWITCH;
}

/* Gives the block that follows, or 0. */
static uint32_t follow_block(analysis *a, walk *in, uint32_t label, uint32_t *ways) {
    const lfx_op *last = lfx_wgsl_terminator(a->w, label);
    note(a, label, in->diverges);
    for (const lfx_op *op = lfx_ir_op(a->ir, label); op != last; op = op->next)
        follow_instruction(a, *in, op->next);
    if (last->code == SpvOpBranch)
        return last->args[0];
    if (last->code != SpvOpBranchConditional && last->code != SpvOpSwitch) {
        *ways |= last->code == SpvOpUnreachable ? 0 : MAY_RETURN | (in->diverges ? RETURNS : 0);
        return 0;
    }
    const uint32_t more = follow_branches(a, *in, last);
    *ways |= more;
    in->diverges |= (more & DIVERGES) != 0;
    return last->previous->code == SpvOpSelectionMerge ? last->previous->args[0] : 0;
}

static uint32_t follow_loop(analysis *a, walk around, uint32_t header, const lfx_op *merge) {
    uint32_t ways = 0, known, changes;
    do {
        known = ways;
        changes = a->changes;
        walk in = {around.function, merge->args[1], merge->args[0], merge->args[1],
                   .diverges = around.diverges || ways & DIVERGES};
        const uint32_t next = follow_block(a, &in, header, &ways);
        ways |= follow(a, in, next);
        in = (walk){around.function, header, in.exit,
                    .diverges = around.diverges || ways & DIVERGES};
        ways |= merge->args[1] == header ? 0 : follow(a, in, merge->args[1]);
    } while (ways != known || a->changes != changes);
    note_phis(a, merge->args[0], ways & DIVERGES);
    return ways & (RETURNS | MAY_RETURN);
}

static uint32_t follow(analysis *a, walk in, uint32_t label) {
    uint32_t ways = 0;
    while (label && label != in.end) {
        if (label == in.switch_exit)
            return ways | (in.diverges ? LEAVES_SWITCH : 0);
        if (label == in.exit || label == in.step)
            return ways | MAY_LEAVE_LOOP | (in.diverges ? LEAVES_LOOP : 0);
        const lfx_op *last = lfx_wgsl_terminator(a->w, label), *merge = last->previous;
        if (merge->code == SpvOpLoopMerge) {
            ways |= follow_loop(a, in, label, merge);
            in.diverges |= (ways & DIVERGES) != 0;
            label = merge->args[0];
        } else {
            label = follow_block(a, &in, label, &ways);
        }
    }
    return ways;
}

void lfx_wgsl_check_barriers(lfx_wgsl *w) {
    const lfx_op *barrier = NULL, *fence = NULL;
    LFX_EACH_OP(op, w->ir->code) {
        barrier = op->code == SpvOpControlBarrier ? op : barrier;
        fence = op->code == SpvOpMemoryBarrier ? op : fence;
        w->fences |= op == fence ? lfx_ir_number(w->ir, op->args[1]) : 0;
    }
    if (fence && !barrier)
        lfx_cross_refuse(w->crossing, "Barrier.alone", NULL, fence->line);
    if (!barrier)
        return;
    LFX_EACH_OP(op, w->ir->globals) {
        const uint32_t kind = lfx_ir_value(w->ir, op->id, LFX_WHOLE, SpvDecorationBuiltIn);
        if (kind == SpvBuiltInWorkgroupId || kind == SpvBuiltInNumWorkgroups)
            LFX_PUSH(w->arena, w->parameters, op->id);
    }
    analysis a = {w, w->ir, .varies = LFX_NEW(w->arena, bool, w->ir->ids.count)};
    outcome_of(&a, &(lfx_op){.count = 1, .args = &w->ir->entry_point->args[1]}, false);
}
