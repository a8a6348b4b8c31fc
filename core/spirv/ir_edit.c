/* ir_edit.c: adds, changes and removes instructions and decorations. */
#include <string.h>

#include "spirv/ir.h"

static uint32_t *copy_words(lfx_ir *ir, uint32_t count, const uint32_t *words) {
    return count ? lfx_copy(ir->arena, words, count * sizeof *words) : NULL;
}

void lfx_ir_remove(lfx_op *op) {
    if (op->is_removed)
        return;
    op->previous->next = op->next;
    op->next->previous = op->previous;
    op->is_removed = true;
}

void lfx_ir_move(lfx_op *op, lfx_op *before) {
    if (op == before)
        return;
    lfx_ir_remove(op);
    op->is_removed = false;
    op->previous = before->previous;
    op->next = before;
    op->previous->next = before->previous = op;
}

void lfx_ir_replace(lfx_ir *ir, lfx_op *op, SpvOp code, uint32_t count, const uint32_t *args) {
    op->code = code;
    op->args = copy_words(ir, count, args);
    op->count = count;
}

lfx_op *lfx_ir_insert(lfx_ir *ir, lfx_op *before, SpvOp code, uint32_t type, uint32_t count,
                      const uint32_t *args) {
    bool has_id, has_type;
    lfx_ir_shape(code, &has_id, &has_type);
    lfx_op *op = LFX_NEW(ir->arena, lfx_op, 1);
    *op = (lfx_op){.type = type, .line = before->line, .is_removed = true};
    lfx_ir_replace(ir, op, code, count, args);
    if (has_id) {
        op->id = ir->ids.count;
        LFX_PUSH(ir->arena, ir->ids, (lfx_ir_id){.op = op});
    }
    lfx_ir_move(op, before);
    return op;
}

void lfx_ir_begin_edit(lfx_ir *ir, uint32_t origin) {
    ir->origin = origin;
    ir->origin_count = 0;
}

uint32_t lfx_ir_emit(lfx_ir *ir, lfx_op *before, SpvOp code, uint32_t type, uint32_t count,
                     const uint32_t *args) {
    uint32_t id = lfx_ir_insert(ir, before, code, type, count, args)->id;
    if (id && !ir->is_verbatim)
        ir->ids.items[id].name = lfx_format(ir->arena, "lfx%u_%u", ir->origin_count++, ir->origin);
    return id;
}

uint32_t lfx_ir_emit_chain(lfx_ir *ir, lfx_op *before, uint32_t base, uint32_t count,
                           const uint32_t *indices) {
    if (count == 0)
        return base;
    const lfx_op *from = lfx_ir_op(ir, base);
    uint32_t type = lfx_ir_pointee(ir, base), storage = lfx_ir_op(ir, from->type)->args[0];
    for (uint32_t i = 0; i < count; i++)
        type = lfx_ir_part(ir, type, lfx_ir_number(ir, indices[i]));
    /* One chain from the variable, so that later passes see all the indices at once. */
    lfx_words args = {0};
    if (lfx_ir_is_chain(from))
        lfx_words_append(ir->arena, &args, from->args, from->count);
    else
        LFX_PUSH(ir->arena, args, base);
    lfx_words_append(ir->arena, &args, indices, count);
    uint32_t pointer = lfx_ir_global(ir, SpvOpTypePointer, 0, LFX_ARGS(storage, type));
    return lfx_ir_insert(ir, before, SpvOpAccessChain, pointer, args.count, args.items)->id;
}

uint32_t lfx_ir_global(lfx_ir *ir, SpvOp code, uint32_t type, uint32_t count,
                       const uint32_t *args) {
    LFX_EACH_OP(op, ir->globals)
    if (op->code == code && op->type == type && op->count == count &&
        (count == 0 || memcmp(op->args, args, count * sizeof *args) == 0) &&
        !ir->ids.items[op->id].decorations)
        return op->id;
    return lfx_ir_insert(ir, &ir->globals, code, type, count, args)->id;
}

uint32_t lfx_ir_scalar_type(lfx_ir *ir, char letter) {
    if (letter == 'b')
        return lfx_ir_global(ir, SpvOpTypeBool, 0, 0, NULL);
    if (letter == 'i' || letter == 'u')
        return lfx_ir_global(ir, SpvOpTypeInt, 0, LFX_ARGS(32, letter == 'i'));
    return lfx_ir_global(ir, SpvOpTypeFloat, 0, LFX_ARGS(32));
}

uint32_t lfx_ir_int(lfx_ir *ir, uint32_t value) {
    return lfx_ir_global(ir, SpvOpConstant, lfx_ir_scalar_type(ir, 'i'), 1, &value);
}

uint32_t lfx_ir_float(lfx_ir *ir, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return lfx_ir_global(ir, SpvOpConstant, lfx_ir_scalar_type(ir, 'f'), 1, &bits);
}

lfx_op *lfx_ir_add_variable(lfx_ir *ir, SpvStorageClass storage, uint32_t type, const char *name) {
    uint32_t pointer = lfx_ir_global(ir, SpvOpTypePointer, 0, LFX_ARGS(storage, type));
    lfx_op *variable = lfx_ir_insert(ir, &ir->globals, SpvOpVariable, pointer, LFX_ARGS(storage));
    ir->ids.items[variable->id].name = name;
    return variable;
}

void lfx_ir_name_member(lfx_ir *ir, uint32_t type, uint32_t member, const char *name) {
    lfx_ir_id *about = &ir->ids.items[type];
    while (about->member_names.count <= member)
        LFX_PUSH(ir->arena, about->member_names, NULL);
    about->member_names.items[member] = name;
}

void lfx_ir_decorate(lfx_ir *ir, uint32_t id, uint32_t member, SpvDecoration kind, uint32_t count,
                     const uint32_t *values) {
    lfx_decoration *it = lfx_ir_find(ir, id, member, kind);
    if (!it) {
        it = LFX_NEW(ir->arena, lfx_decoration, 1);
        *it = (lfx_decoration){.next = ir->ids.items[id].decorations,
                               .code = member == LFX_WHOLE ? SpvOpDecorate : SpvOpMemberDecorate,
                               .member = member,
                               .kind = kind};
        ir->ids.items[id].decorations = it;
    }
    it->count = count;
    it->values = copy_words(ir, count, values);
}

void lfx_ir_mark(lfx_ir *ir, uint32_t id, uint32_t member, SpvDecoration kind, bool on) {
    for (lfx_decoration **link = &ir->ids.items[id].decorations; *link;)
        if ((*link)->member == member && (*link)->kind == kind)
            *link = (*link)->next;
        else
            link = &(*link)->next;
    if (on)
        lfx_ir_decorate(ir, id, member, kind, 0, NULL);
}

void lfx_ir_copy_precision(lfx_ir *ir, uint32_t to, uint32_t from) {
    lfx_ir_mark(ir, to, LFX_WHOLE, SpvDecorationRelaxedPrecision,
                lfx_ir_has(ir, from, SpvDecorationRelaxedPrecision));
}

lfx_op *lfx_ir_wrap_main(lfx_ir *ir) {
    if (ir->call_of_main)
        return ir->call_of_main;
    const lfx_op *inner = lfx_ir_op(ir, ir->entry_point->args[1]);
    lfx_op *end = &ir->code;
    uint32_t outer = lfx_ir_insert(ir, end, SpvOpFunction, inner->type, 2, inner->args)->id;
    lfx_ir_insert(ir, end, SpvOpLabel, 0, 0, NULL);
    ir->call_of_main = lfx_ir_insert(ir, end, SpvOpFunctionCall, inner->type, 1, &inner->id);
    lfx_ir_insert(ir, end, SpvOpReturn, 0, 0, NULL);
    lfx_ir_insert(ir, end, SpvOpFunctionEnd, 0, 0, NULL);

    ir->ids.items[outer].name = "main";
    ir->ids.items[inner->id].name = "lfx_main";
    ir->entry_point->args[1] = outer;
    LFX_EACH_OP(op, ir->preamble)
    if (op->code == SpvOpExecutionMode || op->code == SpvOpExecutionModeId)
        op->args[0] = outer;
    return ir->call_of_main;
}

void lfx_ir_list_in_interface(lfx_ir *ir, uint32_t variable, bool is_listed) {
    lfx_op *entry = ir->entry_point;
    uint32_t first = 2 + strlen((const char *)(entry->args + 2)) / 4 + 1;
    lfx_words args = {0};
    for (uint32_t i = 0; i < entry->count; i++)
        if (i < first || entry->args[i] != variable)
            LFX_PUSH(ir->arena, args, entry->args[i]);
    if (is_listed)
        LFX_PUSH(ir->arena, args, variable);
    entry->args = args.items;
    entry->count = args.count;
}

void lfx_remove_unused_types(lfx_ir *ir) {
    bool *is_used = LFX_NEW(ir->arena, bool, ir->ids.count);
    LFX_EACH_OP(op, ir->code) {
        is_used[op->type] = true;
        is_used[op->code == SpvOpFunction ? op->args[1] : 0] = true;
    }
    for (lfx_op *op = ir->globals.previous; op != &ir->globals; op = op->previous) {
        bool is_pointer = op->code == SpvOpTypePointer, is_struct = op->code == SpvOpTypeStruct;
        bool is_array = op->code == SpvOpTypeArray || op->code == SpvOpTypeRuntimeArray;
        is_used[op->type] = true;
        if ((is_pointer || is_struct || is_array || op->code == SpvOpTypeFunction) &&
            !is_used[op->id])
            lfx_ir_remove(op);
        else if (is_pointer || is_array)
            is_used[op->args[is_pointer]] = true;
        else if (is_struct || op->code == SpvOpTypeFunction)
            for (uint32_t i = 0; i < op->count; i++)
                is_used[op->args[i]] = true;
    }
}
