/* handles.c: HLSL copies textures and samplers like any value, and glslang's SPIR-V does the same:
 *
 *     %copy = OpVariable Function;  %t = OpLoad %paint;  OpStore %copy %t;  OpFunctionCall %f %copy
 *
 * Vulkan has them only in uniforms. A variable that is set once is another name for the uniform, so
 * this becomes `OpFunctionCall %f %paint`. A struct that holds one is taken apart first. */
#include "hlsl/mending.h"

static bool is_handle(const lfx_ir *ir, uint32_t type) {
    const SpvOp code = lfx_ir_element(ir, type)->code;
    return code == SpvOpTypeImage || code == SpvOpTypeSampler || code == SpvOpTypeSampledImage;
}

static bool holds_handle(const lfx_ir *ir, uint32_t type) {
    const lfx_op *op = lfx_ir_element(ir, type);
    for (uint32_t i = 0; op->code == SpvOpTypeStruct && i < op->count; i++)
        if (holds_handle(ir, op->args[i]))
            return true;
    return is_handle(ir, type);
}

/* The type of a value, or of what a pointer points to. 0 if the instruction gives neither. */
static uint32_t held_type(const lfx_ir *ir, const lfx_op *op) {
    const lfx_op *type = op->type ? lfx_ir_op(ir, op->type) : NULL;
    return type && type->code == SpvOpTypePointer ? type->args[1] : op->type;
}

static bool is_bundle(const lfx_ir *ir, uint32_t type) {
    return type && lfx_ir_op(ir, type)->code == SpvOpTypeStruct && holds_handle(ir, type);
}

typedef struct splitting {
    lfx_ir *ir;
    LFX_VEC(lfx_words) parts; /* by the id of a struct or of a pointer to one */
} splitting;

static lfx_words *parts_of(splitting *s, uint32_t id) {
    LFX_RESERVE(s->ir->arena, s->parts, s->ir->ids.count);
    return &s->parts.items[id];
}

/* Puts an instruction for each member after `op`, where the walk will meet them. */
static void split_by_member(splitting *s, lfx_op *op) {
    lfx_ir *ir = s->ir;
    const uint32_t whole = held_type(ir, op);
    const lfx_words from = op->code == SpvOpLoad ? *parts_of(s, op->args[0]) : (lfx_words){0};
    lfx_op *after = op->next;
    if (op->code == SpvOpLoad && !from.count)
        return;
    for (uint32_t i = 0; i < lfx_ir_length(ir, whole); i++) {
        uint32_t type = lfx_ir_part(ir, whole, i);
        if (op->code != SpvOpLoad)
            type = lfx_ir_global(ir, SpvOpTypePointer, 0, LFX_ARGS(SpvStorageClassFunction, type));
        const uint32_t id = lfx_ir_insert(ir, after, op->code, type, op->count,
                                          from.count ? &from.items[i] : op->args)
                                ->id;
        if (op->code != SpvOpLoad)
            ir->ids.items[id].name = lfx_format(ir->arena, "%s_%s", lfx_ir_name(ir, op->id),
                                                lfx_ir_member_name(ir, whole, i));
        lfx_words *own = parts_of(s, op->id);
        LFX_PUSH(ir->arena, *own, id);
    }
    lfx_ir_remove(op);
}

static void append_parts(splitting *s, lfx_words *list, uint32_t id) {
    const lfx_words parts = *parts_of(s, id);
    LFX_EACH (const uint32_t, part, parts)
        append_parts(s, list, *part);
    if (!parts.count)
        LFX_PUSH(s->ir->arena, *list, id);
}

/* An access chain or an extraction starts from the member in place of the struct. */
static void enter_member(splitting *s, lfx_op *op) {
    while (op->count > 1 && parts_of(s, op->args[0])->count) {
        const uint32_t index =
            lfx_ir_is_chain(op) ? lfx_ir_number(s->ir, op->args[1]) : op->args[1];
        op->args[1] = parts_of(s, op->args[0])->items[index];
        op->args++;
        op->count--;
    }
    if (op->count > 1)
        return;
    const lfx_words parts = *parts_of(s, op->args[0]);
    *parts_of(s, op->id) = parts;
    if (parts.count)
        lfx_ir_remove(op);
    else if (!lfx_ir_is_chain(op))
        op->code = SpvOpCopyObject;
}

static void split_op(splitting *s, lfx_op *op) {
    lfx_ir *ir = s->ir;
    lfx_words first = {0}, second = {0};
    if (lfx_ir_is_chain(op) || op->code == SpvOpCompositeExtract) {
        enter_member(s, op);
    } else if (op->code == SpvOpFunctionCall) {
        for (uint32_t i = 0; i < op->count; i++)
            append_parts(s, &first, op->args[i]);
        lfx_ir_replace(ir, op, op->code, first.count, first.items);
    } else if (op->code == SpvOpStore && parts_of(s, op->args[0])->count) {
        append_parts(s, &first, op->args[0]);
        append_parts(s, &second, op->args[1]);
        for (uint32_t i = 0; i < first.count && i < second.count; i++)
            lfx_ir_insert(ir, op, SpvOpStore, 0, LFX_ARGS(first.items[i], second.items[i]));
        lfx_ir_remove(op);
    } else if (op->code == SpvOpCompositeConstruct && is_bundle(ir, op->type)) {
        lfx_words_append(ir->arena, parts_of(s, op->id), op->args, op->count);
        lfx_ir_remove(op);
    } else if ((op->code == SpvOpVariable || op->code == SpvOpFunctionParameter ||
                op->code == SpvOpLoad) &&
               is_bundle(ir, held_type(ir, op))) {
        split_by_member(s, op);
    }
}

typedef struct following {
    lfx_draft *draft;
    lfx_ir *ir;
    uint32_t *stands_for; /* by the id of a pointer */
} following;

/* A chain with no indices is what is left of one into a struct. */
static uint32_t followed(const following *f, uint32_t pointer) {
    for (;;) {
        const lfx_op *op = lfx_ir_op(f->ir, pointer);
        if (f->stands_for[pointer])
            pointer = f->stands_for[pointer];
        else if (lfx_ir_is_chain(op) && op->count == 1)
            pointer = op->args[0];
        else
            return pointer;
    }
}

static bool is_copy(const lfx_op *op) {
    return op->code == SpvOpVariable && op->args[0] != SpvStorageClassUniformConstant;
}

static void refuse(const following *f, const lfx_op *pointer, const lfx_op *function) {
    const bool has_name =
        is_copy(pointer) &&
        lfx_symbol_find(f->draft->symbols, lfx_span_of(lfx_ir_name(f->ir, pointer->id)));
    lfx_refuse_named(f->draft, lfx_ir_name(f->ir, has_name ? pointer->id : function->id),
                     "chooses or returns a texture or a sampler, which glslang cannot compile",
                     NULL);
}

static void follow_store(following *f, lfx_op *store, const lfx_op *function) {
    const lfx_op *value = lfx_ir_op(f->ir, store->args[1]);
    while (value->code == SpvOpCopyObject)
        value = lfx_ir_op(f->ir, value->args[0]);
    const uint32_t source = value->code == SpvOpLoad ? followed(f, value->args[0]) : 0;
    const lfx_op *target = lfx_ir_op(f->ir, followed(f, store->args[0]));
    const bool stays_in_scope =
        source && (lfx_ir_op(f->ir, source)->code == SpvOpVariable ||
                   (is_copy(target) && target->args[0] == SpvStorageClassFunction));
    if (source != target->id && stays_in_scope && is_copy(target))
        f->stands_for[target->id] = source;
    else if (source != target->id)
        refuse(f, lfx_ir_op(f->ir, store->args[0]), function);
    lfx_ir_remove(store);
}

/* glslang makes a texture's type one for depths if any code compares with it. */
static uint32_t uniform_type(lfx_ir *ir, uint32_t type) {
    const lfx_op *op = lfx_ir_op(ir, type);
    uint32_t *args = lfx_copy(ir->arena, op->args, op->count * sizeof *args);
    if (op->code == SpvOpTypePointer) {
        args[0] = SpvStorageClassUniformConstant;
        args[1] = uniform_type(ir, args[1]);
    } else if (op->code == SpvOpTypeArray || op->code == SpvOpTypeRuntimeArray) {
        args[0] = uniform_type(ir, args[0]);
    } else if (op->code == SpvOpTypeImage) {
        args[2] = 0;
    }
    return lfx_ir_global(ir, op->code, 0, op->count, args);
}

static void retype_function(lfx_ir *ir, lfx_op *function) {
    lfx_words types = {0};
    LFX_PUSH(ir->arena, types, function->type);
    for (const lfx_op *op = function->next; op->code == SpvOpFunctionParameter; op = op->next)
        LFX_PUSH(ir->arena, types, op->type);
    function->args[1] = lfx_ir_global(ir, SpvOpTypeFunction, 0, types.count, types.items);
}

static void follow_uses(const following *f, lfx_op *op, const lfx_op *function) {
    lfx_ir *ir = f->ir;
    const bool names_pointer = op->code == SpvOpLoad || op->code == SpvOpStore ||
                               op->code == SpvOpImageTexelPointer || lfx_ir_is_chain(op);
    for (uint32_t i = 0; i < (op->code == SpvOpFunctionCall ? op->count : names_pointer); i++)
        op->args[i] = followed(f, op->args[i]);
    const uint32_t held = held_type(ir, op);
    if (op->id && followed(f, op->id) != op->id)
        lfx_ir_remove(op);
    else if (held && holds_handle(ir, held) &&
             (is_copy(op) || op->code == SpvOpFunction || !is_handle(ir, held)))
        refuse(f, op, function);
    else if (held && is_handle(ir, held) && op->code != SpvOpSampledImage && op->code != SpvOpImage)
        op->type = uniform_type(ir, op->type);
}

/* The loads that only fed the copies. */
static void remove_idle_loads(lfx_ir *ir) {
    bool *is_used = LFX_NEW(ir->arena, bool, ir->ids.count);
    for (lfx_op *op = ir->code.previous; op != &ir->code; op = op->previous) {
        if ((op->code == SpvOpLoad || op->code == SpvOpCopyObject) && is_handle(ir, op->type) &&
            !is_used[op->id])
            lfx_ir_remove(op);
        else if (op->code == SpvOpCopyObject ||
                 (op->code >= SpvOpSampledImage && op->code <= SpvOpImageQuerySamples) ||
                 (op->code >= SpvOpImageSparseSampleImplicitLod &&
                  op->code <= SpvOpImageSparseRead && op->count))
            for (uint32_t i = 0; i <= (op->code == SpvOpSampledImage); i++)
                is_used[op->args[i]] = true;
    }
}

void lfx_follow_handles(lfx_draft *draft, lfx_ir *ir) {
    splitting s = {.ir = ir};
    LFX_EACH_OP(op, ir->code)
    split_op(&s, op);
    following f = {draft, ir, LFX_NEW(ir->arena, uint32_t, ir->ids.count)};
    const lfx_op *function = ir->code.next;
    LFX_EACH_OP(op, ir->code) {
        function = op->code == SpvOpFunction ? op : function;
        if (op->code == SpvOpStore && is_handle(ir, lfx_ir_pointee(ir, op->args[0])))
            follow_store(&f, op, function);
    }
    LFX_EACH_OP(op, ir->code) {
        function = op->code == SpvOpFunction ? op : function;
        follow_uses(&f, op, function);
    }
    LFX_EACH_OP(op, ir->code)
    if (op->code == SpvOpFunction)
        retype_function(ir, op);
    for (uint32_t id = 1; id < ir->first_new_id; id++) {
        lfx_op *op = lfx_ir_op(ir, id);
        if (!op || op->is_removed || op->code != SpvOpVariable ||
            op->args[0] == SpvStorageClassFunction || !holds_handle(ir, held_type(ir, op)))
            continue;
        follow_uses(&f, op, op);
        if (op->is_removed)
            lfx_ir_list_in_interface(ir, id, false);
        else
            lfx_ir_move(op, &ir->globals);
    }
    remove_idle_loads(ir);
}
