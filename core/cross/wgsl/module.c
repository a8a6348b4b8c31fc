/* module.c: writes a module as WGSL: its declarations, its functions, and last its entry point. */
#include "cross/wgsl/writer.h"

static void declare(lfx_wgsl *w, const char *head, const char *name, const char *type) {
    lfx_append_string(w->arena, &w->declarations, LFX_SPELL(w, "%s %s: %s;\n", head, name, type));
}

static const char *bound_at(lfx_wgsl *w, uint32_t id, uint32_t further, const char *head) {
    return LFX_SPELL(w, "@group(%u) @binding(%u) %s",
                     lfx_ir_value(w->ir, id, LFX_WHOLE, SpvDecorationDescriptorSet),
                     lfx_ir_value(w->ir, id, LFX_WHOLE, SpvDecorationBinding) + further, head);
}

static bool is_specialised(const lfx_wgsl *w, uint32_t id) {
    const lfx_op *type = lfx_ir_op(w->ir, id);
    for (uint32_t i = 0; type->code == SpvOpTypeStruct && i < type->count; i++)
        if (is_specialised(w, type->args[i]))
            return true;
    return type->code == SpvOpTypeArray &&
           (lfx_ir_op(w->ir, type->args[1])->code != SpvOpConstant ||
            is_specialised(w, type->args[0]));
}

/* Only the outermost array in shared memory can take its length from the pipeline. */
static void check_lengths(lfx_wgsl *w, const lfx_op *op, uint32_t line) {
    const lfx_op *type = lfx_ir_op(w->ir, lfx_ir_pointee(w->ir, op->id));
    const bool is_free = op->args[0] == SpvStorageClassWorkgroup && type->code == SpvOpTypeArray;
    if (is_specialised(w, is_free ? type->args[0] : type->id))
        lfx_cross_refuse(w->crossing, "Array.specialised", NULL, line);
}

static void declare_block(lfx_wgsl *w, const lfx_op *op, const lfx_op *block) {
    const uint32_t type = lfx_ir_pointee(w->ir, op->id);
    const char *head = "var<uniform>", *name = lfx_wgsl_name(w, op->id);
    if (lfx_ir_is_storage_block(w->ir, op)) {
        const bool is_readonly = lfx_ir_is_readonly(w->ir, op);
        head = is_readonly ? "var<storage, read>" : "var<storage, read_write>";
        if (!is_readonly && lfx_ir_stage(w->ir) == SpvExecutionModelVertex)
            lfx_cross_refuse(w->crossing, "Vertex.writable", lfx_wgsl_name(w, block->id), 0);
    }
    if (type == block->id)
        declare(w, bound_at(w, op->id, 0, head), name, lfx_wgsl_type(w, type));
    for (uint32_t i = 0; type != block->id && i < lfx_ir_length(w->ir, type); i++)
        declare(w, bound_at(w, op->id, i, head), lfx_wgsl_element(w, name, i),
                lfx_wgsl_type(w, block->id));
}

static void declare_builtin(lfx_wgsl *w, const lfx_op *op, uint32_t id, uint32_t member,
                            uint32_t type) {
    const char *name = lfx_wgsl_builtin_name(w, id, member, op->args[0] == SpvStorageClassInput);
    if (name && !lfx_words_have(w->parameters, id))
        declare(w, "var<private>", name, lfx_wgsl_type(w, type));
}

static void declare_variable(lfx_wgsl *w, const lfx_op *op) {
    const uint32_t type = lfx_ir_pointee(w->ir, op->id), storage = op->args[0];
    const lfx_op *block = lfx_ir_block(w->ir, op);
    check_lengths(w, op, 0);
    if (lfx_ir_is_builtin(w->ir, op)) {
        if (!block)
            declare_builtin(w, op, op->id, LFX_WHOLE, type);
        for (uint32_t i = 0; block && i < block->count; i++)
            declare_builtin(w, op, block->id, i, block->args[i]);
    } else if (lfx_wgsl_is_opaque(w, type)) {
        const lfx_wgsl_handles handles = lfx_wgsl_handles_of(w, op->id);
        LFX_EACH (const lfx_wgsl_handle, it, handles)
            declare(w, bound_at(w, op->id, it->binding, "var"), it->name, it->type);
    } else if (block && storage != SpvStorageClassInput && storage != SpvStorageClassOutput) {
        declare_block(w, op, block);
    } else {
        const char *text = lfx_wgsl_stored_type(w, type, lfx_wgsl_stored_as(w, op->id, LFX_WHOLE));
        if (op->count > 1)
            text = LFX_SPELL(w, "%s = %s", text, lfx_wgsl_value_of(w, op->args[1]));
        declare(w, storage == SpvStorageClassWorkgroup ? "var<workgroup>" : "var<private>",
                lfx_wgsl_name(w, op->id), text);
    }
}

static void declare_override(lfx_wgsl *w, const lfx_op *op) {
    const uint32_t number = lfx_ir_value(w->ir, op->id, LFX_WHOLE, SpvDecorationSpecId);
    const char *initial = lfx_wgsl_value_of(w, op->id);
    /* A work group's size has no name, and may have the number of a constant that has one. */
    const char *name = *lfx_ir_name(w->ir, op->id) ? lfx_wgsl_name(w, op->id)
                                                   : LFX_SPELL(w, "lfx_constant%u", number);
    const lfx_hash key = {number, SpvDecorationSpecId};
    const uint32_t first = lfx_table_add(w->arena, &w->declared, key, op->id);
    const char *type = lfx_wgsl_type(w, op->type);
    if (first != op->id) {
        w->crossing->result.has_clash = true;
        name = LFX_SPELL(w, "%s(%s)", type, w->values[first].text);
    } else {
        declare(w, LFX_SPELL(w, "@id(%u) override", number), name,
                LFX_SPELL(w, "%s = %s", type, initial));
    }
    w->values[op->id].text = name;
}

static void declare_globals(lfx_wgsl *w) {
    LFX_EACH_OP(op, w->ir->code) {
        const bool is_use = op->code == SpvOpLoad || op->code == SpvOpStore || lfx_ir_is_chain(op);
        if (is_use && lfx_ir_op(w->ir, op->args[0])->code == SpvOpVariable)
            check_lengths(w, lfx_ir_op(w->ir, op->args[0]), op->line);
    }
    LFX_EACH_OP(op, w->ir->globals) {
        if (op->id && lfx_ir_has(w->ir, op->id, SpvDecorationSpecId))
            declare_override(w, op);
    }
    LFX_EACH_OP(op, w->ir->globals) {
        if (op->code == SpvOpVariable)
            declare_variable(w, op);
    }
}

static bool is_helper(const lfx_wgsl *w, uint32_t id) {
    LFX_EACH (const lfx_helper, helper, w->crossing->helpers) {
        if (helper->id == id)
            return true;
    }
    return false;
}

const char *lfx_write_wgsl(lfx_crossing *crossing) {
    lfx_ir *ir = &crossing->ir;
    lfx_wgsl w = {crossing, ir, ir->arena,
                  .values = LFX_NEW(ir->arena, lfx_wgsl_value, ir->ids.count)};
    lfx_wgsl_count_users(&w);
    lfx_wgsl_find_copies(&w);
    lfx_wgsl_find_atomics(&w);
    lfx_wgsl_find_rooms(&w);
    lfx_wgsl_pass_uses(&w);
    lfx_wgsl_check_barriers(&w);
    w.stops_loops = lfx_ir_stage(ir) == SpvExecutionModelFragment &&
                    lfx_dictionary_get(&crossing->linkage->uses, LFX_DISCARD);
    if (w.stops_loops)
        declare(&w, "var<private>", LFX_WGSL_DISCARDED, "bool");
    declare_globals(&w);

    /* WGSL takes any order. The splicer wants the source's main after all that it needs. */
    const uint32_t outer = ir->entry_point->args[1];
    const uint32_t inner = ir->call_of_main ? ir->call_of_main->args[0] : outer;
    lfx_text helpers = {0}, functions = {0}, last = {0};
    LFX_EACH_OP(op, ir->code) {
        if (op->code == SpvOpFunction)
            lfx_wgsl_write_function(&w, op,
                                    op->id == inner || op->id == outer ? &last
                                    : is_helper(&w, op->id)            ? &helpers
                                                                       : &functions);
    }
    lfx_wgsl_write_entry(&w, &last);
    return lfx_format(ir->arena, LFX_WGSL_OPENING "%s%s%s%s", lfx_text_span(&w.declarations).data,
                      lfx_text_span(&helpers).data, lfx_text_span(&functions).data, last.items);
}
