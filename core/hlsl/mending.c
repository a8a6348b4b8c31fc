#include "hlsl/mending.h"

#include <string.h>

#include "hlsl/hlsl.h"
#include "hlsl/ports.h"

lfx_op *lfx_global_named(const lfx_ir *ir, const char *name) {
    LFX_EACH_OP(op, ir->globals)
    if (op->code == SpvOpVariable && strcmp(lfx_ir_name(ir, op->id), name) == 0)
        return op;
    return NULL;
}

void lfx_refuse_named(lfx_draft *draft, const char *name, const char *message, const char *help) {
    name = lfx_string(draft->arena, (lfx_span){name, strcspn(name, "(")});
    lfx_diag fault = {.place = lfx_draft_place_of(draft, name),
                      .message = lfx_format(draft->arena, "'%s' %s", name, message),
                      .help = help};
    if (!lfx_diag_find(&draft->diags, &fault))
        LFX_PUSH(draft->arena, draft->diags, fault);
}

/* glslang's entry point starts the globals and then calls ours, which has one way out. */
static void merge_entry_points(lfx_ir *ir) {
    lfx_op *outer = lfx_ir_op(ir, ir->entry_point->args[1]), *call = outer;
    for (lfx_op *op = outer; op->code != SpvOpFunctionEnd; op = op->next)
        call = op->code == SpvOpFunctionCall ? op : call;
    lfx_op *inner = lfx_ir_op(ir, call->args[0]), *first_code = outer->next->next;
    for (lfx_op *op = inner, *next; inner; op = next) {
        next = op->next;
        if (op->code == SpvOpVariable)
            lfx_ir_move(op, first_code);
        else if (op->code == SpvOpFunction || op == inner->next || op->code == SpvOpReturn ||
                 op->code == SpvOpFunctionEnd)
            lfx_ir_remove(op);
        else
            lfx_ir_move(op, call);
        inner = op->code == SpvOpFunctionEnd ? NULL : inner;
    }
    lfx_ir_remove(call);
    ir->ids.items[outer->id].name = "main";
}

static bool is_global(const lfx_op *op) {
    return op && !op->is_removed && op->code == SpvOpVariable &&
           op->args[0] != SpvStorageClassFunction;
}

/* A static starts as zero. */
static void clear_statics(lfx_ir *ir) {
    bool *is_set = LFX_NEW(ir->arena, bool, ir->ids.count);
    for (lfx_op *op = lfx_ir_op(ir, ir->entry_point->args[1]); op->code != SpvOpFunctionEnd;
         op = op->next)
        if (op->code == SpvOpStore)
            is_set[op->args[0]] = true;
    for (uint32_t id = 1; id < ir->first_new_id; id++) {
        lfx_op *op = lfx_ir_op(ir, id);
        if (!is_global(op) || op->args[0] != SpvStorageClassPrivate || is_set[id] ||
            op->count > 1 || lfx_starts_with(lfx_ir_name(ir, id), LFX_PREFIX))
            continue;
        const uint32_t zero = lfx_ir_global(ir, SpvOpConstantNull, lfx_ir_pointee(ir, id), 0, NULL);
        lfx_ir_replace(ir, op, SpvOpVariable, LFX_ARGS(SpvStorageClassPrivate, zero));
        lfx_ir_move(op, &ir->globals);
    }
}

/* The cutter goes by names. The statics of two functions may have one, and another compiler may
 * give none. */
static void tell_names_apart(lfx_ir *ir) {
    lfx_table names = {0};
    lfx_table_add(ir->arena, &names, lfx_hash_string("main"), ir->entry_point->args[1]);
    for (uint32_t id = 1; id < ir->ids.count; id++) {
        const lfx_op *op = lfx_ir_op(ir, id);
        const bool is_function = op && !op->is_removed && op->code == SpvOpFunction;
        if (!is_function && (!is_global(op) || lfx_ir_block(ir, op)))
            continue;
        const char *stem = *lfx_ir_name(ir, id) ? lfx_ir_name(ir, id) : LFX_PREFIX "nameless";
        const char *name = stem;
        for (uint32_t n = 2; lfx_table_add(ir->arena, &names, lfx_hash_string(name), id) != id; n++)
            name = lfx_format(ir->arena, "%s_%u", stem, n);
        ir->ids.items[id].name = name;
    }
}

static void give_registers(const lfx_draft *draft, lfx_ir *ir) {
    LFX_EACH_OP(op, ir->globals) {
        if (op->code != SpvOpVariable || !lfx_ir_has(ir, op->id, SpvDecorationDescriptorSet))
            continue;
        const char *name = lfx_ir_resource_name(ir, op);
        const uint32_t binding = lfx_hint_of(draft, LFX_HINT_BINDING, "", name);
        const uint32_t set = lfx_hint_of(draft, LFX_HINT_SET, "", name);
        lfx_ir_decorate(ir, op->id, LFX_WHOLE, SpvDecorationBinding,
                        LFX_ARGS(binding == LFX_NONE ? 0 : binding));
        lfx_ir_decorate(ir, op->id, LFX_WHOLE, SpvDecorationDescriptorSet,
                        LFX_ARGS(set == LFX_NONE ? 0 : set));
    }
}

static lfx_hash layout_hash(const lfx_ir *ir, uint32_t type) {
    const lfx_op *op = lfx_ir_op(ir, type);
    const uint32_t length = lfx_ir_length(ir, type);
    lfx_hash hash =
        lfx_hash_add(lfx_hash_add(lfx_hash_string(lfx_ir_name(ir, type)), op->code), length);
    for (const lfx_decoration *it = ir->ids.items[type].decorations; it; it = it->next)
        hash = lfx_hash_add(lfx_hash_add(hash, it->kind), it->count ? it->values[0] : it->member);
    if (op->code <= SpvOpTypeFloat)
        return lfx_hash_join(hash, lfx_hash_bytes(op->args, op->count * sizeof *op->args));
    for (uint32_t i = 0; i < (op->code == SpvOpTypeStruct ? length : 1); i++)
        hash = lfx_hash_join(lfx_hash_join(hash, lfx_hash_string(lfx_ir_member_name(ir, type, i))),
                             layout_hash(ir, op->args[i]));
    return hash;
}

/* The cutter knows a type by its content, so the words are named after the layout that they hide.
 */
static void make_raw(lfx_ir *ir, const lfx_foreign_block *block) {
    const lfx_hash layout = layout_hash(ir, lfx_ir_pointee(ir, block->variable->id));
    lfx_make_raw(ir, block->variable, block->size);
    const uint32_t words = lfx_ir_block(ir, block->variable)->args[0];
    ir->ids.items[words].name =
        lfx_format(ir->arena, LFX_PREFIX "words_%llx", (unsigned long long)layout.low);
}

static bool write_module(lfx_ir *ir, lfx_module *module) {
    lfx_remove_unused_types(ir);
    const lfx_words words = lfx_ir_write(ir);
    return lfx_module_parse(ir->arena, words.items, words.count, module);
}

/* glslang turns some valid HLSL into invalid SPIR-V, and says nothing. */
static bool is_valid(lfx_draft *draft, lfx_ir *ir) {
    lfx_remove_unused_types(ir);
    const lfx_words words = lfx_ir_write(ir);
    const char *problem = lfx_spirv_validate(ir->arena, words.items, words.count, LFX_ANY_LAYOUT);
    if (!problem)
        return true;
    const uint32_t line =
        lfx_spirv_faulty_line(ir->arena, words.items, words.count, LFX_ANY_LAYOUT);
    lfx_diag fault = {.place =
                          line ? lfx_draft_place(draft, line) : lfx_draft_place_of(draft, "main"),
                      .message = lfx_format(ir->arena, "glslang cannot compile this: %s", problem)};
    LFX_PUSH(draft->arena, draft->diags, fault);
    return false;
}

static void drop_lines(lfx_ir *ir) {
    LFX_EACH_OP(op, ir->preamble) {
        if (op->code == SpvOpSource)
            op->count = 2;
        if (op->code == SpvOpSourceContinued ||
            (op->code == SpvOpString && op->id == ir->line_file))
            lfx_ir_remove(op);
    }
    LFX_EACH_OP(op, ir->code)
    op->line = 0;
}

bool lfx_mend_hlsl(lfx_draft *draft, const lfx_hlsl_options *options, lfx_span spirv,
                   lfx_module *module) {
    lfx_ir ir;
    lfx_ir_read_verbatim(&ir, draft->arena, spirv);
    if (options->is_outside) {
        drop_lines(&ir); /* they are of another text */
        lfx_adopt_outside(draft, &ir);
        lfx_change_clip_space(&ir, options->flip_y, options->depth_change);
    } else {
        merge_entry_points(&ir);
        lfx_connect_ports(draft, *(const lfx_ports *)draft->findings, &ir);
        lfx_mend_arithmetic(draft, &ir);
        clear_statics(&ir);
    }
    lfx_follow_handles(draft, &ir);
    tell_names_apart(&ir);
    const lfx_foreign_blocks foreign = lfx_lay_out_blocks(draft, &ir);
    give_registers(draft, &ir);
    if (!options->is_outside)
        lfx_fold_transposes(&ir);
    if (lfx_draft_failed(draft) || (!options->is_outside && !is_valid(draft, &ir)))
        return false;
    if (!options->with_lines)
        drop_lines(&ir);
    if (!write_module(&ir, module))
        return false;
    LFX_EACH (const lfx_foreign_block, block, foreign) {
        if (!options->aligns_uniforms && !lfx_ir_is_storage_block(&ir, block->variable))
            continue;
        if (!draft->reflected)
            draft->reflected = lfx_copy(draft->arena, module, sizeof *module);
        make_raw(&ir, block);
    }
    return !draft->reflected || write_module(&ir, module);
}
