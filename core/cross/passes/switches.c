/* switches.c: rewrites a switch as a loop of one turn, so that `break` keeps its meaning:
 *
 *     for (int once = 0; once < 1; once++) { if (s == 1) {...} if (s == 1 || s == 2) {...} }
 *
 * A `continue` inside becomes a flag and a break. SPIRV-Cross does the like for ESSL 100, but there
 * a `continue` only leaves the switch. */
#include "cross/passes.h"

typedef struct branch {
    uint32_t label;
    uint32_t falls_to; /* the label of the next case, or 0 */
    LFX_VEC(lfx_op *) fall_jumps;
    bool is_fallen_into;
} branch;

typedef struct lowering {
    lfx_ir *ir;
    lfx_op *op;
    uint32_t merge, continued; /* labels; the second is 0 if nothing continues an outer loop */
    LFX_VEC(branch) branches;
    LFX_VEC(lfx_op *) breaks, continues;
    bool *is_seen, *leaves; /* by label: whether a jump to it continues a loop around the switch */
} lowering;

static branch *branch_at(const lowering *job, uint32_t label) {
    LFX_EACH (branch, it, job->branches)
        if (it->label == label)
            return it;
    return NULL;
}

static void walk(lowering *job, branch *from, uint32_t label);

static void follow_jump(lowering *job, branch *from, lfx_op *jump) {
    uint32_t target = jump->args[0];
    branch *other = branch_at(job, target);
    if (target == job->merge) {
        LFX_PUSH(job->ir->arena, job->breaks, jump);
    } else if (job->leaves[target]) {
        job->continued = target;
        LFX_PUSH(job->ir->arena, job->continues, jump);
    } else if (other) {
        from->falls_to = target;
        other->is_fallen_into = true;
        LFX_PUSH(job->ir->arena, from->fall_jumps, jump);
    } else {
        walk(job, from, target);
    }
}

/* glslang leaves a case only by plain jumps, and inner switches are gone by now. */
static void walk(lowering *job, branch *from, uint32_t label) {
    if (job->is_seen[label])
        return;
    job->is_seen[label] = true;
    lfx_op *op = lfx_ir_op(job->ir, label);
    while (op->next->code != SpvOpLabel && op->next->code != SpvOpFunctionEnd)
        op = op->next;
    if (op->previous->code == SpvOpLoopMerge)
        job->leaves[op->previous->args[1]] = false;
    if (op->code == SpvOpBranch)
        follow_jump(job, from, op);
    for (uint32_t i = 1; op->code == SpvOpBranchConditional && i <= 2; i++)
        walk(job, from, op->args[i]);
}

static void find_branches(lowering *job) {
    lfx_ir *ir = job->ir;
    job->is_seen = LFX_NEW(ir->arena, bool, ir->ids.count);
    job->leaves = LFX_NEW(ir->arena, bool, ir->ids.count);
    LFX_EACH_OP(op, ir->code)
    if (op->code == SpvOpLoopMerge)
        job->leaves[op->args[1]] = true;
    for (uint32_t i = 1; i < job->op->count; i += 2)
        if (job->op->args[i] != job->merge && !branch_at(job, job->op->args[i]))
            LFX_PUSH(ir->arena, job->branches, (branch){.label = job->op->args[i]});
    LFX_EACH (branch, it, job->branches)
        walk(job, it, it->label);
}

static uint32_t emit_bool(lowering *job, SpvOp code, uint32_t a, uint32_t b) {
    return lfx_ir_emit(job->ir, job->op, code, lfx_ir_scalar_type(job->ir, 'b'), LFX_ARGS(a, b));
}

/* Whether the selector picks `label`. The default is picked by what no other label takes. */
static uint32_t emit_match(lowering *job, uint32_t label) {
    const lfx_op *op = job->op;
    bool is_default = op->args[1] == label;
    uint32_t match = 0, type = lfx_ir_op(job->ir, op->args[0])->type;
    for (uint32_t i = 2; i < op->count; i += 2) {
        if ((op->args[i + 1] == label) == is_default)
            continue;
        uint32_t value = lfx_ir_global(job->ir, SpvOpConstant, type, 1, &op->args[i]);
        uint32_t test =
            emit_bool(job, is_default ? SpvOpINotEqual : SpvOpIEqual, op->args[0], value);
        match = match ? emit_bool(job, is_default ? SpvOpLogicalAnd : SpvOpLogicalOr, match, test)
                      : test;
    }
    return match ? match : emit_bool(job, SpvOpIEqual, op->args[0], op->args[0]);
}

/* A label that has no place yet. */
static lfx_op *new_label(lowering *job) {
    lfx_op *label = lfx_ir_insert(job->ir, job->op, SpvOpLabel, 0, 0, NULL);
    lfx_ir_remove(label);
    return label;
}

static void emit(lowering *job, SpvOp code, uint32_t count, const uint32_t *args) {
    lfx_ir_emit(job->ir, job->op, code, 0, count, args);
}

static void emit_if(lowering *job, uint32_t test, uint32_t then, uint32_t after) {
    emit(job, SpvOpSelectionMerge, LFX_ARGS(after, SpvSelectionControlMaskNone));
    emit(job, SpvOpBranchConditional, LFX_ARGS(test, then, after));
}

static void emit_cases(lowering *job) {
    LFX_EACH (branch, first, job->branches) {
        uint32_t test = 0;
        for (branch *it = first->is_fallen_into ? NULL : first; it;
             it = branch_at(job, it->falls_to)) {
            uint32_t match = emit_match(job, it->label);
            test = test ? emit_bool(job, SpvOpLogicalOr, test, match) : match;
            lfx_op *after = new_label(job);
            emit_if(job, test, it->label, after->id);
            lfx_ir_move(after, job->op);
            LFX_EACH (lfx_op *, jump, it->fall_jumps)
                (*jump)->args[0] = after->id;
        }
    }
}

static lfx_op *function_of(lfx_op *op) {
    while (op->code != SpvOpFunction)
        op = op->previous;
    return op;
}

static uint32_t add_local(lowering *job, uint32_t type) {
    lfx_ir *ir = job->ir;
    lfx_op *start = function_of(job->op);
    while (start->code != SpvOpLabel)
        start = start->next;
    type = lfx_ir_global(ir, SpvOpTypePointer, 0, LFX_ARGS(SpvStorageClassFunction, type));
    return lfx_ir_emit(ir, start->next, SpvOpVariable, type, LFX_ARGS(SpvStorageClassFunction));
}

/* Returns the label that the loop of one turn ends at. */
static uint32_t relay_continues(lowering *job) {
    lfx_ir *ir = job->ir;
    uint32_t type = lfx_ir_scalar_type(ir, 'b'), flag = add_local(job, type);
    uint32_t on = lfx_ir_global(ir, SpvOpConstantTrue, type, 0, NULL);
    emit(job, SpvOpStore, LFX_ARGS(flag, lfx_ir_global(ir, SpvOpConstantFalse, type, 0, NULL)));

    lowering at_end = *job;
    at_end.op = lfx_ir_op(ir, job->merge);
    uint32_t end = lfx_ir_insert(ir, at_end.op, SpvOpLabel, 0, 0, NULL)->id;
    lfx_op *relay = new_label(job);
    emit_if(&at_end, lfx_ir_emit(ir, at_end.op, SpvOpLoad, type, 1, &flag), relay->id, job->merge);
    lfx_ir_move(relay, at_end.op);
    emit(&at_end, SpvOpBranch, 1, &job->continued);

    LFX_EACH (lfx_op *, jump, job->continues) {
        lfx_ir_emit(ir, *jump, SpvOpStore, 0, LFX_ARGS(flag, on));
        (*jump)->args[0] = end;
    }
    LFX_EACH (lfx_op *, jump, job->breaks)
        (*jump)->args[0] = end;
    return end;
}

/* If every case returns, a compiler can no longer tell, and may ask for a last `return`. */
static void close_dead_end(lowering *job) {
    lfx_ir *ir = job->ir;
    lfx_op *last = lfx_ir_op(ir, job->merge)->next;
    uint32_t type = function_of(last)->type;
    if (last->code != SpvOpUnreachable || lfx_ir_op(ir, type)->code == SpvOpTypeVoid)
        return;
    uint32_t anything = lfx_ir_emit(ir, last, SpvOpLoad, type, LFX_ARGS(add_local(job, type)));
    lfx_ir_replace(ir, last, SpvOpReturnValue, 1, &anything);
}

static void lower_switch(lfx_ir *ir, lfx_op *op) {
    lowering job = {.ir = ir, .op = op, .merge = op->previous->args[0]};
    find_branches(&job);
    lfx_ir_remove(op->previous);
    lfx_ir_begin_edit(ir, job.merge);
    close_dead_end(&job);
    uint32_t end = job.continued ? relay_continues(&job) : job.merge;
    uint32_t type = lfx_ir_scalar_type(ir, 'i'), once = add_local(&job, type),
             one = lfx_ir_int(ir, 1);
    lfx_op *header = new_label(&job), *test = new_label(&job);
    lfx_op *body = new_label(&job), *step = new_label(&job);
    lfx_ir_mark(ir, once, LFX_WHOLE, SpvDecorationRelaxedPrecision, true);

    emit(&job, SpvOpStore, LFX_ARGS(once, lfx_ir_int(ir, 0)));
    emit(&job, SpvOpBranch, 1, &header->id);
    lfx_ir_move(header, op);
    emit(&job, SpvOpLoopMerge, LFX_ARGS(end, step->id, SpvLoopControlMaskNone));
    emit(&job, SpvOpBranch, 1, &test->id);
    lfx_ir_move(test, op);
    uint32_t turn = lfx_ir_emit(ir, op, SpvOpLoad, type, 1, &once);
    emit(&job, SpvOpBranchConditional,
         LFX_ARGS(emit_bool(&job, SpvOpSLessThan, turn, one), body->id, end));
    lfx_ir_move(body, op);
    emit_cases(&job);
    emit(&job, SpvOpBranch, 1, &step->id);
    lfx_ir_move(step, op);
    turn = lfx_ir_emit(ir, op, SpvOpLoad, type, 1, &once);
    turn = lfx_ir_emit(ir, op, SpvOpIAdd, type, LFX_ARGS(turn, one));
    lfx_ir_copy_precision(ir, turn, once);
    emit(&job, SpvOpStore, LFX_ARGS(once, turn));
    lfx_ir_replace(ir, op, SpvOpBranch, 1, &header->id);
}

void lfx_lower_switches(lfx_ir *ir) {
    for (lfx_op *op = ir->code.previous; op != &ir->code; op = op->previous)
        if (op->code == SpvOpSwitch)
            lower_switch(ir, op);
}

void lfx_keep_continues_of_switches(lfx_ir *ir) {
    bool *is_continued = LFX_NEW(ir->arena, bool, ir->ids.count); /* by label, of earlier loops */
    LFX_EACH_OP(op, ir->code) {
        if (op->code == SpvOpLoopMerge)
            is_continued[op->args[1]] = true;
        if (op->code != SpvOpSwitch || op->count > 2)
            continue;
        const lfx_op *inner = op, *merge = lfx_ir_op(ir, op->previous->args[0]);
        while (inner != merge && inner != &ir->code &&
               (inner->code != SpvOpBranch || !is_continued[inner->args[0]]))
            inner = inner->next;
        if (inner->code == SpvOpBranch)
            lfx_ir_replace(ir, op, SpvOpSwitch, LFX_ARGS(op->args[0], op->args[1], 0, op->args[1]));
    }
}
