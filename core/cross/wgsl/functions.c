/* functions.c: a function's head, its locals, and calls. */
#include <string.h>

#include "cross/wgsl/writer.h"

const char *lfx_wgsl_function_name(lfx_wgsl *w, uint32_t id) {
    if (id != w->ir->entry_point->args[1])
        return lfx_wgsl_name(w, id);
    return w->ir->call_of_main ? "lfx_converted" : "lfx_main";
}

static bool is_pointer(const lfx_wgsl *w, uint32_t id) {
    return lfx_ir_op(w->ir, id)->type && lfx_wgsl_type_of(w, id)->code == SpvOpTypePointer;
}

/* Whether the variable only carries an argument: it is stored once, in the block of its call. */
static bool carries_argument(const lfx_wgsl *w, const lfx_op *call, const lfx_op *variable) {
    if (variable->code != SpvOpVariable || variable->args[0] != SpvStorageClassFunction ||
        *lfx_ir_name(w->ir, variable->id) || w->values[variable->id].users != 2)
        return false;
    const lfx_op *op = call;
    while (op->code != SpvOpLabel && (op->code != SpvOpStore || op->args[0] != variable->id))
        op = op->previous;
    return op->code == SpvOpStore;
}

/* glslang passes every argument through a pointer to a copy. */
void lfx_wgsl_find_copies(lfx_wgsl *w) {
    LFX_EACH_OP(op, w->ir->code) {
        if (op->code == SpvOpFunctionParameter && is_pointer(w, op->id))
            w->values[op->id].is_copy =
                lfx_wgsl_type_of(w, op->id)->args[0] == SpvStorageClassFunction;
        const bool only_reads = op->code == SpvOpLoad || lfx_wgsl_is_path(w, op);
        for (uint32_t i = 0; !only_reads && i < op->count; i++)
            if (lfx_wgsl_is_id(op, i) && is_pointer(w, op->args[i]))
                w->values[lfx_wgsl_root(w, op->args[i])->id].is_copy = false;
    }
    LFX_EACH_OP(op, w->ir->code) {
        if (op->code != SpvOpFunctionCall)
            continue;
        const lfx_op *parameter = lfx_ir_op(w->ir, op->args[0])->next;
        for (uint32_t i = 1; i < op->count; i++, parameter = parameter->next) {
            lfx_wgsl_value *argument = &w->values[op->args[i]];
            if (w->values[parameter->id].is_copy &&
                carries_argument(w, op, lfx_ir_op(w->ir, op->args[i]))) {
                argument->is_copy = true;
                argument->users = 1;
            }
        }
    }
}

static void add_handles(lfx_wgsl *w, lfx_text *list, uint32_t argument, uint32_t parameter) {
    const lfx_wgsl_handles given = lfx_wgsl_handles_of(w, argument);
    const lfx_wgsl_handles taken = lfx_wgsl_handles_of(w, parameter);
    for (uint32_t i = 0; i < given.count; i++) {
        if (i >= taken.count || strcmp(given.items[i].type, taken.items[i].type) != 0)
            lfx_wgsl_refuse(w, "Texture.mixed", NULL);
        lfx_wgsl_list(w, list, given.items[i].name);
    }
}

static const char *argument_for(lfx_wgsl *w, uint32_t argument, const lfx_op *parameter) {
    const lfx_op *op = lfx_ir_op(w->ir, argument);
    if (!is_pointer(w, argument) || (op->code == SpvOpVariable && w->values[argument].is_copy))
        return lfx_wgsl_value_of(w, argument);
    if (lfx_wgsl_type_of(w, argument)->args[0] != SpvStorageClassFunction)
        lfx_wgsl_refuse(w, "Block.passed", NULL);
    /* The splicer knows only stores as what makes a parameter a pointer. */
    w->crossing->result.has_clash |= lfx_wgsl_root(w, argument)->code == SpvOpFunctionParameter;
    return LFX_SPELL(w, "%s%s", w->values[parameter->id].is_copy ? "" : "&",
                     lfx_wgsl_reference(w, argument));
}

/* Whether nothing else is worked out between a call and the use of its result. */
static bool is_used_at_once(const lfx_wgsl *w, const lfx_op *call) {
    const lfx_op *next = call->next;
    if (next->code == SpvOpStore && next->args[1] == call->id)
        return lfx_ir_op(w->ir, next->args[0])->code == SpvOpVariable &&
               !w->values[next->args[0]].is_copy;
    return next->code == SpvOpReturnValue && next->args[0] == call->id;
}

static void write_call(lfx_wgsl *w, const lfx_op *op) {
    const lfx_op *parameter = lfx_ir_op(w->ir, op->args[0])->next;
    lfx_text list = {0};
    for (uint32_t i = 1; i < op->count; i++, parameter = parameter->next)
        if (lfx_wgsl_is_opaque(w, parameter->type))
            add_handles(w, &list, op->args[i], parameter->id);
        else
            lfx_wgsl_list(w, &list, argument_for(w, op->args[i], parameter));
    LFX_EACH (const uint32_t, builtin, w->parameters)
        lfx_wgsl_list(w, &list, lfx_wgsl_builtin_name(w, *builtin, LFX_WHOLE, true));
    const char *text =
        LFX_SPELL(w, "%s(%s)", lfx_wgsl_function_name(w, op->args[0]), lfx_text_span(&list).data);
    lfx_wgsl_flush(w, false);
    if (!w->values[op->id].users)
        lfx_wgsl_line(w, "%s;", text);
    else if (is_used_at_once(w, op))
        lfx_wgsl_define(w, text, false);
    else
        lfx_wgsl_assign(w, op->id, "let", text);
}

/* WGSL has no barrier for memory alone, so each barrier does the work of those too. */
static void write_barrier(lfx_wgsl *w, const lfx_op *op) {
    const uint32_t semantics = w->fences | lfx_ir_number(w->ir, op->args[2]);
    lfx_wgsl_flush(w, false);
    lfx_wgsl_line(w, "workgroupBarrier();");
    if (semantics & SpvMemorySemanticsUniformMemoryMask)
        lfx_wgsl_line(w, "storageBarrier();");
    if (semantics & SpvMemorySemanticsImageMemoryMask)
        lfx_wgsl_line(w, "textureBarrier();");
}

void lfx_wgsl_write_instruction(lfx_wgsl *w, const lfx_op *op) {
    w->op = op;
    w->is_volatile = false;
    w->depth = w->held = 0;
    if (op->code == SpvOpFunctionCall) {
        write_call(w, op);
    } else if (op->code == SpvOpControlBarrier) {
        write_barrier(w, op);
    } else if (op->code == SpvOpDemoteToHelperInvocation) {
        lfx_wgsl_line(w, "discard;");
    } else if (op->code == SpvOpVariable) {
        if (op->count > 1)
            lfx_wgsl_assign(w, op->id, "var", lfx_wgsl_value_of(w, op->args[1]));
    } else if (op->code != SpvOpNop && op->code != SpvOpUndef && op->code != SpvOpMemoryBarrier &&
               !lfx_wgsl_is_path(w, op) && !lfx_wgsl_write_access(w) &&
               !lfx_wgsl_write_texture_use(w)) {
        bool is_compound = false;
        const char *text = lfx_wgsl_expression(w, op, &is_compound);
        if (text)
            lfx_wgsl_define(w, text, is_compound);
        else
            lfx_wgsl_refuse(w, LFX_UNKNOWN, NULL);
    }
}

static void add_parameter(lfx_wgsl *w, lfx_text *list, const lfx_op *op) {
    const lfx_op *type = lfx_ir_op(w->ir, op->type);
    if (lfx_wgsl_is_opaque(w, op->type)) {
        const lfx_wgsl_handles handles = lfx_wgsl_handles_of(w, op->id);
        LFX_EACH (const lfx_wgsl_handle, handle, handles)
            lfx_wgsl_list(w, list, LFX_SPELL(w, "%s: %s", handle->name, handle->type));
        return;
    }
    const bool is_direct = type->code != SpvOpTypePointer;
    const char *held = lfx_wgsl_type(w, is_direct ? op->type : type->args[1]);
    w->values[op->id].text = lfx_wgsl_name(w, op->id);
    lfx_wgsl_list(
        w, list,
        LFX_SPELL(w, is_direct || w->values[op->id].is_copy ? "%s: %s" : "%s: ptr<function, %s>",
                  w->values[op->id].text, held));
}

static const char *head_of(lfx_wgsl *w, const lfx_op *function) {
    lfx_text list = {0};
    w->op = function;
    for (const lfx_op *op = function->next; op->code == SpvOpFunctionParameter; op = op->next)
        add_parameter(w, &list, op);
    LFX_EACH (const uint32_t, builtin, w->parameters)
        lfx_wgsl_list(w, &list,
                      LFX_SPELL(w, "%s: %s", lfx_wgsl_builtin_name(w, *builtin, LFX_WHOLE, true),
                                lfx_wgsl_type(w, lfx_ir_pointee(w->ir, *builtin))));
    const bool is_void = lfx_ir_op(w->ir, function->type)->code == SpvOpTypeVoid;
    return LFX_SPELL(w, "\nfn %s(%s)%s%s {\n", lfx_wgsl_function_name(w, function->id),
                     lfx_text_span(&list).data, is_void ? "" : " -> ",
                     is_void ? "" : lfx_wgsl_type(w, function->type));
}

/* Forgets the last attempt, but for what it has found to be used outside its scope. */
static void start_body(lfx_wgsl *w, const lfx_op *function) {
    w->code = (lfx_text){0};
    w->is_open.count = w->waiting.count = w->scope = w->indent = 0;
    w->has_hoisted = false;
    LFX_PUSH(w->arena, w->is_open, true);
    lfx_wgsl_open(w);
    for (const lfx_op *op = function->next; op->code != SpvOpFunctionEnd; op = op->next) {
        lfx_wgsl_value *it = &w->values[op->id];
        if (!op->id || op->code == SpvOpFunctionParameter)
            continue;
        it->text = NULL;
        it->scope = 0;
        it->is_waiting = false;
        w->op = op;
        if (it->is_hoisted)
            lfx_wgsl_line(w, "var %s: %s;", lfx_wgsl_name(w, op->id),
                          lfx_wgsl_type(w, op->code == SpvOpVariable ? lfx_ir_pointee(w->ir, op->id)
                                                                     : op->type));
    }
}

void lfx_wgsl_write_function(lfx_wgsl *w, const lfx_op *function, lfx_text *out) {
    lfx_append_string(w->arena, out, head_of(w, function));
    LFX_EACH (const lfx_helper, helper, w->crossing->helpers) {
        if (helper->id == function->id) {
            lfx_append_string(w->arena, out, LFX_SPELL(w, "%s\n}\n", helper->body));
            return;
        }
    }
    do {
        start_body(w, function);
        lfx_wgsl_write_body(w, function);
    } while (w->has_hoisted);
    lfx_append(w->arena, out, lfx_text_span(&w->code));
    lfx_append_string(w->arena, out, "}\n");
}
