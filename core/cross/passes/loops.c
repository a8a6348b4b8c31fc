/* loops.c: finds the counted loops of ESSL 100's appendix A, in the shape that glslang gives them:
 *
 *     for (i = constant; i < constant; i += constant)    with no other write to i
 *
 * Each gets an index of its own, so that SPIRV-Cross declares it in the loop's header. */
#include "cross/passes.h"

typedef struct loop {
    lfx_op *merge;         /* the OpLoopMerge */
    lfx_op *test;          /* the branch into the body */
    lfx_op *start, *end;   /* the first value's store, and the label after the loop */
    uint32_t index, reads; /* a variable, or 0 if the loop is not counted; its loads in the loop */
} loop;

static bool is_comparison(SpvOp code) {
    return code >= SpvOpIEqual && code <= SpvOpFUnordGreaterThanEqual;
}

static bool is_step(SpvOp code) {
    return code >= SpvOpIAdd && code <= SpvOpFSub;
}

/* For a block that begins "load, then an operation on that and a constant", the operation. */
static lfx_op *operation_on_load(const lfx_ir *ir, uint32_t label, bool (*is_wanted)(SpvOp)) {
    lfx_op *load = lfx_ir_op(ir, label)->next, *op = load->next;
    bool matches = load->code == SpvOpLoad && is_wanted(op->code) && op->args[0] == load->id &&
                   lfx_ir_is_constant(ir, op->args[1]);
    return matches ? op : NULL;
}

static bool refers_to(const lfx_op *op, uint32_t variable) {
    bool takes_pointers = op->code == SpvOpFunctionCall || op->code == SpvOpExtInst;
    for (uint32_t i = op->code == SpvOpExtInst ? 2 : 1; takes_pointers && i < op->count; i++)
        if (op->args[i] == variable)
            return true;
    return (op->code == SpvOpLoad || op->code == SpvOpStore) && op->args[0] == variable;
}

/* The last use of `index` in the block before the loop's header, if that stores a constant. */
static lfx_op *first_value(const lfx_ir *ir, const lfx_op *merge, uint32_t index) {
    const lfx_op *header = merge->previous;
    if (header->code != SpvOpLabel || header->previous->code != SpvOpBranch ||
        header->previous->args[0] != header->id)
        return NULL;
    lfx_op *op = header->previous;
    while (op->code != SpvOpLabel && !refers_to(op, index))
        op = op->previous;
    return op->code == SpvOpStore && lfx_ir_is_constant(ir, op->args[1]) ? op : NULL;
}

/* A body that always ends in `break` never steps, and glslang leaves the step out. */
static void restore_step(lfx_ir *ir, const lfx_op *merge) {
    lfx_op *end = lfx_ir_op(ir, merge->args[1])->next;
    const lfx_op *test = merge->next->code == SpvOpBranch
                             ? operation_on_load(ir, merge->next->args[0], is_comparison)
                             : NULL;
    if (!test || end->code != SpvOpBranch)
        return;
    for (const lfx_op *op = merge; op != end && op->code != SpvOpFunctionEnd; op = op->next)
        for (uint32_t i = 0; i < op->count; i++)
            if ((op->code == SpvOpBranch || op->code == SpvOpBranchConditional) &&
                op->args[i] == merge->args[1])
                return;
    const lfx_op *load = test->previous;
    bool is_float = lfx_ir_scalar_letter(ir, load->type) == 'f';
    bool falls = test->code == SpvOpSGreaterThan || test->code == SpvOpSGreaterThanEqual ||
                 test->code == SpvOpFOrdGreaterThan || test->code == SpvOpFOrdGreaterThanEqual;
    SpvOp step = is_float ? (falls ? SpvOpFSub : SpvOpFAdd) : (falls ? SpvOpISub : SpvOpIAdd);
    uint32_t terms[] = {lfx_ir_insert(ir, end, SpvOpLoad, load->type, 1, load->args)->id,
                        is_float ? lfx_ir_float(ir, 1.0f) : lfx_ir_int(ir, 1)};
    uint32_t sum = lfx_ir_insert(ir, end, step, load->type, 2, terms)->id;
    lfx_ir_copy_precision(ir, terms[0], load->id);
    lfx_ir_copy_precision(ir, sum, load->id);
    lfx_ir_insert(ir, end, SpvOpStore, 0, LFX_ARGS(load->args[0], sum));
}

static loop recognize(const lfx_ir *ir, lfx_op *merge) {
    loop found = {.merge = merge, .end = lfx_ir_op(ir, merge->args[0])};
    if (merge->next->code != SpvOpBranch)
        return found;
    const lfx_op *test = operation_on_load(ir, merge->next->args[0], is_comparison);
    const lfx_op *step = operation_on_load(ir, merge->args[1], is_step);
    if (!test || !step || test->next->code != SpvOpBranchConditional ||
        test->next->args[0] != test->id || test->next->args[2] != merge->args[0])
        return found;
    const lfx_op *index = lfx_ir_op(ir, test->previous->args[0]), *store = step->next;
    if (index->code != SpvOpVariable || index->args[0] != SpvStorageClassFunction ||
        step->previous->args[0] != index->id || store->code != SpvOpStore ||
        store->args[0] != index->id || store->next->code != SpvOpBranch)
        return found;
    found.test = test->next;
    found.start = first_value(ir, merge, index->id);
    for (const lfx_op *op = merge; op != found.end; op = op->next) {
        if (op->code == SpvOpFunctionEnd ||
            (op != store && op->code != SpvOpLoad && refers_to(op, index->id)))
            return found;
        found.reads += op->code == SpvOpLoad && op->args[0] == index->id;
    }
    found.index = found.start ? index->id : 0;
    return found;
}

/* An id that belongs to this loop alone, even if a pass made the loop. */
static uint32_t stable_id(const lfx_ir *ir, const loop *counted) {
    const lfx_op *end = counted->end;
    while (end->code != SpvOpLabel || end->id >= ir->first_new_id)
        end = end->next;
    return end->id;
}

static bool breaks_and_indexes(const lfx_ir *ir, const loop *counted) {
    bool breaks = false, indexes = false;
    for (const lfx_op *op = counted->merge; op != counted->end; op = op->next) {
        breaks |= op->code == SpvOpBranch && op->args[0] == counted->end->id;
        for (uint32_t i = 1; lfx_ir_is_chain(op) && i < op->count; i++)
            indexes |= !lfx_ir_is_constant(ir, op->args[i]);
    }
    return breaks && indexes;
}

/* Makes `break` set a flag that skips the remaining turns. */
static void replace_breaks(lfx_ir *ir, const loop *counted) {
    uint32_t type = lfx_ir_scalar_type(ir, 'b'), step = counted->merge->args[1];
    uint32_t pointer =
        lfx_ir_global(ir, SpvOpTypePointer, 0, LFX_ARGS(SpvStorageClassFunction, type));
    uint32_t on = lfx_ir_global(ir, SpvOpConstantTrue, type, 0, NULL);
    uint32_t off = lfx_ir_global(ir, SpvOpConstantFalse, type, 0, NULL);
    uint32_t flag = lfx_ir_insert(ir, lfx_ir_op(ir, counted->index), SpvOpVariable, pointer,
                                  LFX_ARGS(SpvStorageClassFunction))
                        ->id;
    ir->ids.items[flag].name = lfx_format(ir->arena, "lfx_done_%u", stable_id(ir, counted));
    lfx_ir_insert(ir, counted->start, SpvOpStore, 0, LFX_ARGS(flag, off));
    for (lfx_op *op = counted->merge; op != counted->end; op = op->next)
        if (op->code == SpvOpBranch && op->args[0] == counted->end->id) {
            lfx_ir_insert(ir, op, SpvOpStore, 0, LFX_ARGS(flag, on));
            op->args[0] = step;
        }

    lfx_op *body = lfx_ir_op(ir, counted->test->args[1]);
    counted->test->args[1] = lfx_ir_insert(ir, body, SpvOpLabel, 0, 0, NULL)->id;
    uint32_t is_done = lfx_ir_insert(ir, body, SpvOpLoad, type, 1, &flag)->id;
    lfx_op *skip = lfx_ir_insert(ir, body, SpvOpLabel, 0, 0, NULL);
    lfx_ir_insert(ir, skip, SpvOpSelectionMerge, 0, LFX_ARGS(body->id, 0));
    lfx_ir_insert(ir, skip, SpvOpBranchConditional, 0, LFX_ARGS(is_done, skip->id, body->id));
    lfx_ir_insert(ir, body, SpvOpBranch, 0, 1, &step);
}

static void give_own_index(lfx_ir *ir, const loop *counted) {
    lfx_op *shared = lfx_ir_op(ir, counted->index);
    uint32_t own = lfx_ir_insert(ir, shared, SpvOpVariable, shared->type, 1, shared->args)->id;
    const char *name = *lfx_ir_name(ir, shared->id) ? lfx_ir_name(ir, shared->id) : "lfx";
    ir->ids.items[own].name = lfx_format(ir->arena, "%s_%u", name, stable_id(ir, counted));
    ir->ids.items[own].is_loop_index = true;
    lfx_ir_copy_precision(ir, own, shared->id);
    for (lfx_op *op = counted->start; op != counted->end; op = op->next)
        if (refers_to(op, shared->id))
            op->args[0] = own;
}

/* Whether anything but counted loops reads the variable, and so might see a loop's last value. */
static bool is_read_elsewhere(const lfx_ir *ir, const loop *loops, uint32_t count, uint32_t index) {
    uint32_t reads = 0;
    for (const lfx_op *op = lfx_ir_op(ir, index); op->code != SpvOpFunctionEnd; op = op->next)
        reads += op->code != SpvOpStore && refers_to(op, index);
    for (uint32_t i = 0; i < count; i++)
        reads -= loops[i].index == index ? loops[i].reads : 0;
    return reads > 0;
}

void lfx_find_counted_loops(lfx_crossing *crossing) {
    lfx_ir *ir = &crossing->ir;
    LFX_VEC(loop) loops = {0}, counted = {0};
    LFX_EACH_OP(op, ir->code)
    if (op->code == SpvOpLoopMerge) {
        restore_step(ir, op);
        LFX_PUSH(ir->arena, loops, recognize(ir, op));
    }
    LFX_EACH (loop, it, loops) {
        if (it->index && !is_read_elsewhere(ir, loops.items, loops.count, it->index))
            LFX_PUSH(ir->arena, counted, *it);
        else if (!lfx_dialect_keeps(crossing->dialect, "Loop.uncounted"))
            lfx_cross_refuse(crossing, "Loop.uncounted", NULL, it->merge->line);
    }
    LFX_EACH (loop, it, counted) {
        give_own_index(ir, it);
        if (crossing->dialect->no_break && breaks_and_indexes(ir, it))
            replace_breaks(ir, it);
    }
}

/* Whether the loop's header counts between two integers that are close. */
static bool is_short(const lfx_ir *ir, const lfx_op *merge) {
    enum { MOST_TURNS = 64 };
    const lfx_op *test = merge->next->code == SpvOpBranch
                             ? operation_on_load(ir, merge->next->args[0], is_comparison)
                             : NULL;
    const lfx_op *start = test ? first_value(ir, merge, test->previous->args[0]) : NULL;
    if (!start || lfx_ir_scalar_letter(ir, test->previous->type) == 'f' ||
        !operation_on_load(ir, merge->args[1], is_step))
        return false;
    uint32_t distance = lfx_ir_number(ir, test->args[1]) - lfx_ir_number(ir, start->args[1]);
    return distance + MOST_TURNS <= 2 * MOST_TURNS;
}

/* FXC unrolls a loop that samples a texture unless it is told not to, and fails if it cannot
 * (X3511). The sampling may be in a function that the loop calls, so the header alone decides. */
void lfx_mark_long_loops(lfx_ir *ir) {
    LFX_EACH_OP(op, ir->code)
    if (op->code == SpvOpLoopMerge && !op->args[2] && !is_short(ir, op))
        op->args[2] = SpvLoopControlDontUnrollMask;
}
