/* flow.c: turns structured branches into WGSL's statements.
 *
 * A walk follows branches from a block until it comes to the end of its construct. A case that
 * falls into the next simply walks on, so it gets a copy of that code. A phi is a variable that
 * each of its predecessors sets. */
#include "cross/wgsl/writer.h"

/* The constructs around a walk, as labels. */
typedef struct nest {
    const lfx_op *function;
    uint32_t end;         /* where the walk stops without a word */
    uint32_t exit, step;  /* of the innermost loop */
    uint32_t back;        /* its header, in its `continuing` block */
    uint32_t switch_exit; /* if a switch is inside that loop */
    const char **escape;  /* the flag by which that switch leaves the loop, once it has one */
    bool is_outermost;
} nest;

const lfx_op *lfx_wgsl_terminator(const lfx_wgsl *w, uint32_t label) {
    const lfx_op *op = lfx_ir_op(w->ir, label);
    while (op->next->code != SpvOpLabel && op->next->code != SpvOpFunctionEnd)
        op = op->next;
    return op;
}

static bool is_branch(const lfx_op *op) {
    return op->code >= SpvOpBranch && op->code <= SpvOpSwitch;
}

static bool has_phis(const lfx_wgsl *w, uint32_t label) {
    return lfx_ir_op(w->ir, label)->next->code == SpvOpPhi;
}

/* Takes an edge. All its phis are read before any is set, since one may feed another. */
static void set_phis(lfx_wgsl *w, uint32_t from, uint32_t to) {
    lfx_words phis = {0};
    w->values[to].is_reached = true;
    LFX_VEC(const char *) texts = {0};
    for (const lfx_op *op = lfx_ir_op(w->ir, to)->next; op->code == SpvOpPhi; op = op->next) {
        for (uint32_t i = 0; i < op->count && w->values[op->id].users; i += 2) {
            if (op->args[i + 1] != from || op->args[i] == op->id)
                continue;
            w->op = op;
            w->is_volatile = false;
            const char *text = lfx_wgsl_value_of(w, op->args[i]);
            if (w->is_volatile && phis.count) {
                w->held = w->scope;
                text = lfx_wgsl_hold(w, text);
            }
            LFX_PUSH(w->arena, phis, op->id);
            LFX_PUSH(w->arena, texts, text);
        }
    }
    lfx_wgsl_flush(w, true);
    for (uint32_t i = 0; i < phis.count; i++)
        lfx_wgsl_assign(w, phis.items[i], "var", texts.items[i]);
}

static void walk(lfx_wgsl *w, nest in, uint32_t label);

static bool is_jump(nest in, uint32_t label) {
    return label != in.end && (label == in.exit || label == in.step || label == in.switch_exit);
}

static void write_jump(lfx_wgsl *w, nest in, uint32_t label) {
    if (label == in.exit && in.switch_exit) {
        *in.escape = LFX_SPELL(w, "lfx_leave%s", lfx_wgsl_name(w, in.switch_exit));
        lfx_wgsl_line(w, "%s = true;", *in.escape);
    }
    lfx_wgsl_line(w, label == in.step ? "continue;" : "break;");
}

/* One way out of a block, in braces that the caller writes. */
static void write_arm(lfx_wgsl *w, nest in, uint32_t from, uint32_t to) {
    const uint32_t outer = lfx_wgsl_open(w);
    in.is_outermost = false;
    set_phis(w, from, to);
    walk(w, in, to);
    lfx_wgsl_close(w, outer);
}

static void write_if(lfx_wgsl *w, nest in, uint32_t from, const lfx_op *branch) {
    const char *test = lfx_wgsl_term(w, branch->args[0]);
    const uint32_t yes = branch->args[1], no = branch->args[2];
    const bool is_inverted = yes == in.end && !has_phis(w, yes);
    w->values[yes].is_reached = w->values[no].is_reached = true;
    lfx_wgsl_flush(w, true);
    lfx_wgsl_line(w, "if %s%s {", is_inverted ? "!" : "", test);
    write_arm(w, in, from, is_inverted ? no : yes);
    if (!is_inverted && (no != in.end || has_phis(w, no))) {
        lfx_wgsl_line(w, "} else {");
        write_arm(w, in, from, no);
    }
    lfx_wgsl_line(w, "}");
}

static void write_cases(lfx_wgsl *w, nest in, uint32_t from, const lfx_op *op) {
    const char sign = lfx_ir_scalar_letter(w->ir, lfx_ir_op(w->ir, op->args[0])->type);
    for (uint32_t turn = 3; turn <= op->count + 1; turn += 2) {
        const uint32_t at = turn < op->count ? turn : 1, label = op->args[at];
        lfx_text list = {0};
        bool is_first = true;
        for (uint32_t i = 3; i < op->count; i += 2) {
            is_first &= op->args[i] != label || i >= turn;
            if (op->args[i] == label)
                lfx_wgsl_list(w, &list,
                              sign == 'u' ? LFX_SPELL(w, "%uu", op->args[i - 1])
                                          : LFX_SPELL(w, "%d", (int32_t)op->args[i - 1]));
        }
        if (label == op->args[1])
            lfx_wgsl_list(w, &list, "default");
        if (!is_first)
            continue;
        lfx_wgsl_line(w, "case %s: {", list.items);
        write_arm(w, in, from, label);
        lfx_wgsl_line(w, "}");
    }
}

/* A `break` leaves only the switch, so a jump out of the loop around it sets a flag. */
static void write_switch(lfx_wgsl *w, nest around, uint32_t from, const lfx_op *op) {
    const char *selector = lfx_wgsl_term(w, op->args[0]), *escape = NULL;
    nest in = around;
    in.end = in.switch_exit = op->previous->args[0];
    in.escape = &escape;
    lfx_wgsl_flush(w, true);
    const lfx_text before = w->code;
    w->code = (lfx_text){0};
    w->indent++;
    write_cases(w, in, from, op);
    w->indent--;
    const lfx_text cases = w->code;
    w->code = before;
    if (escape)
        lfx_wgsl_line(w, "var %s = false;", escape);
    lfx_wgsl_line(w, "switch %s {", selector);
    lfx_append(w->arena, &w->code, lfx_text_span(&cases));
    lfx_wgsl_line(w, "}");
    if (!escape)
        return;
    lfx_wgsl_line(w, "if %s {", escape);
    w->indent++;
    write_jump(w, around, around.exit);
    w->indent--;
    lfx_wgsl_line(w, "}");
}

/* The last statement of a `continuing` block. Its phis are set whichever way it goes. */
static void write_back_edge(lfx_wgsl *w, nest in, uint32_t from, const lfx_op *branch) {
    const char *test = lfx_wgsl_term(w, branch->args[0]);
    if (has_phis(w, in.exit) || has_phis(w, in.back)) {
        w->op = lfx_ir_op(w->ir, from);
        test = lfx_wgsl_hold(w, test);
    }
    const char *sign = branch->args[1] == in.back ? "!" : "";
    set_phis(w, from, in.exit);
    if (!has_phis(w, in.back)) {
        lfx_wgsl_line(w, "break if %s%s;", sign, test);
        return;
    }
    /* What follows the loop may read the header's phis as the last turn had them. */
    lfx_wgsl_line(w, "if %s%s {", *sign ? "" : "!", test);
    write_arm(w, in, from, in.back);
    lfx_wgsl_line(w, "}");
    lfx_wgsl_line(w, "break if %s%s;", sign, test);
}

/* A discarded fragment runs on in WGSL, for its neighbours' derivatives, and might never leave a
 * loop that GLSL would not let it reach. A function with a result must end every way through it in
 * `return`. */
static void write_leaving(lfx_wgsl *w, nest in, uint32_t label, const lfx_op *op) {
    const bool is_void = lfx_ir_op(w->ir, in.function->type)->code == SpvOpTypeVoid;
    const bool discards = op->code == SpvOpKill || op->code == SpvOpTerminateInvocation;
    if (discards)
        lfx_wgsl_line(w, "discard;");
    if (discards && w->stops_loops)
        lfx_wgsl_line(w, LFX_WGSL_DISCARDED " = true;");
    if (op->code == SpvOpReturnValue)
        lfx_wgsl_line(w, "return %s;", lfx_wgsl_value_of(w, op->args[0]));
    else if (is_void && !in.is_outermost && op->code == SpvOpReturn)
        lfx_wgsl_line(w, "return;");
    else if (!is_void && !in.back && (discards || w->values[label].is_reached))
        lfx_wgsl_line(w, "return %s();", lfx_wgsl_type(w, in.function->type));
}

/* Writes a block, and gives the one that follows it in the same braces, or 0. */
static uint32_t write_block(lfx_wgsl *w, nest in, uint32_t label) {
    const lfx_op *last = lfx_wgsl_terminator(w, label);
    for (const lfx_op *op = lfx_ir_op(w->ir, label)->next; op != last; op = op->next)
        if (op->code != SpvOpPhi && op->code != SpvOpLoopMerge && op->code != SpvOpSelectionMerge)
            lfx_wgsl_write_instruction(w, op);
    w->op = last;
    if (!is_branch(last)) {
        write_leaving(w, in, label, last);
        return 0;
    }
    const bool has_merge = last->previous->code == SpvOpSelectionMerge;
    if (last->code == SpvOpSwitch) {
        write_switch(w, in, label, last);
        return last->previous->args[0];
    }
    uint32_t next = last->args[last->code == SpvOpBranchConditional];
    if (last->code == SpvOpBranchConditional && (has_merge || next != last->args[2])) {
        if (in.back && (next == in.back || last->args[2] == in.back)) {
            write_back_edge(w, in, label, last);
            return 0;
        }
        if (has_merge || (!is_jump(in, next) && !is_jump(in, last->args[2]))) {
            in.end = has_merge ? last->previous->args[0] : in.end;
            write_if(w, in, label, last);
            return has_merge ? in.end : 0;
        }
        const bool is_inverted = !is_jump(in, next);
        const char *test = lfx_wgsl_term(w, last->args[0]);
        lfx_wgsl_flush(w, true);
        lfx_wgsl_line(w, "if %s%s {", is_inverted ? "!" : "", test);
        write_arm(w, in, label, last->args[1 + is_inverted]);
        lfx_wgsl_line(w, "}");
        next = last->args[2 - is_inverted];
    }
    set_phis(w, label, next);
    return next;
}

static uint32_t write_loop(lfx_wgsl *w, nest around, uint32_t header, const lfx_op *merge) {
    nest in = {around.function, .end = merge->args[1], .exit = merge->args[0],
               .step = merge->args[1]};
    lfx_wgsl_line(w, "loop {");
    const uint32_t outer = lfx_wgsl_open(w);
    if (w->stops_loops) {
        lfx_wgsl_line(w, "if " LFX_WGSL_DISCARDED " { break; }");
        w->values[in.exit].is_reached = true;
    }
    walk(w, in, write_block(w, in, header));
    lfx_wgsl_close(w, outer);
    const bool only_repeats = lfx_ir_op(w->ir, in.step)->next->code == SpvOpBranch &&
                              lfx_ir_op(w->ir, in.step)->next->args[0] == header &&
                              !has_phis(w, header);
    /* A `continue` may skip any declaration in the body, so this block goes without them. */
    if (in.step != header && !only_repeats) {
        w->indent++;
        lfx_wgsl_line(w, "continuing {");
        lfx_wgsl_open(w);
        walk(w, (nest){around.function, .end = header, .exit = in.exit, .back = header}, in.step);
        lfx_wgsl_close(w, outer);
        lfx_wgsl_line(w, "}");
        w->indent--;
    }
    lfx_wgsl_line(w, "}");
    return in.exit;
}

static void walk(lfx_wgsl *w, nest in, uint32_t label) {
    while (label && label != in.end) {
        if (is_jump(in, label)) {
            write_jump(w, in, label);
            return;
        }
        const lfx_op *merge = lfx_wgsl_terminator(w, label)->previous;
        label = merge->code == SpvOpLoopMerge ? write_loop(w, in, label, merge)
                                              : write_block(w, in, label);
    }
}

void lfx_wgsl_write_body(lfx_wgsl *w, const lfx_op *function) {
    const lfx_op *first = function;
    while (first->code != SpvOpLabel)
        first = first->next;
    w->values[first->id].is_reached = true;
    walk(w, (nest){function, .is_outermost = true}, first->id);
}
