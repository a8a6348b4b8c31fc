/* indexing.c: replaces an index that the dialect forbids with a choice among constant ones:
 *
 *     a[i]    becomes    i == 2 ? a[2] : i == 1 ? a[1] : a[0]
 *
 * An index made of loop indices is worked out again at each use. Otherwise SPIRV-Cross might keep
 * it in a temporary, which no longer counts as one. */
#include "cross/passes.h"

enum { MOST_CHOICES = 256 };

typedef struct site {
    lfx_ir *ir;
    lfx_op *op; /* a load, a store, or an instruction on an image */
    uint32_t base;
    lfx_words indices;
    lfx_index_kind allowed;
    const lfx_op *chain;
    bool is_only_for_components; /* an array takes any index */
} site;

static bool is_arithmetic(SpvOp code) {
    return (code >= SpvOpSNegate && code <= SpvOpFDiv) || code == SpvOpConvertFToS ||
           code == SpvOpConvertSToF;
}

static lfx_index_kind kind_of(const lfx_ir *ir, uint32_t id) {
    const lfx_op *op = lfx_ir_op(ir, id);
    if (lfx_ir_is_constant(ir, id))
        return LFX_CONSTANT_INDEX;
    if (op->code == SpvOpLoad)
        return ir->ids.items[op->args[0]].is_loop_index ? LFX_LOOP_INDEX : LFX_ANY_INDEX;
    if (!is_arithmetic(op->code))
        return LFX_ANY_INDEX;
    for (uint32_t i = 0; i < op->count; i++)
        if (kind_of(ir, op->args[i]) == LFX_ANY_INDEX)
            return LFX_ANY_INDEX;
    return LFX_LOOP_INDEX;
}

static uint32_t work_out_again(site *at, uint32_t id) {
    if (kind_of(at->ir, id) != LFX_LOOP_INDEX)
        return id;
    const lfx_op *op = lfx_ir_op(at->ir, id);
    uint32_t args[2] = {op->args[0]}, count = op->code == SpvOpLoad ? 1 : op->count;
    for (uint32_t i = 0; op->code != SpvOpLoad && i < count; i++)
        args[i] = work_out_again(at, op->args[i]);
    uint32_t again = lfx_ir_emit(at->ir, at->op, op->code, op->type, count, args);
    lfx_ir_copy_precision(at->ir, again, id);
    return again;
}

/* The position of the first forbidden index, and how many values it has. 0 values if none is. */
static uint32_t find_forbidden(const site *at, uint32_t from, uint32_t *length) {
    uint32_t type = lfx_ir_pointee(at->ir, at->base);
    for (uint32_t i = 0; i < at->indices.count; i++) {
        SpvOp code = lfx_ir_op(at->ir, type)->code;
        bool is_exempt =
            at->is_only_for_components && code != SpvOpTypeVector && code != SpvOpTypeMatrix;
        if (i >= from && !is_exempt && kind_of(at->ir, at->indices.items[i]) < at->allowed) {
            *length = lfx_ir_length(at->ir, type) ? lfx_ir_length(at->ir, type) : UINT32_MAX;
            return i;
        }
        type = lfx_ir_part(at->ir, type, lfx_ir_number(at->ir, at->indices.items[i]));
    }
    return *length = 0;
}

static uint32_t emit_pointer(site *at) {
    uint32_t *indices = LFX_NEW(at->ir->arena, uint32_t, at->indices.count);
    for (uint32_t i = 0; i < at->indices.count; i++)
        indices[i] = work_out_again(at, at->indices.items[i]);
    return lfx_ir_emit_chain(at->ir, at->op, at->base, at->indices.count, indices);
}

/* The pointer that an image or a sampler was loaded from. */
static const lfx_op *source_of(const lfx_ir *ir, uint32_t id) {
    const lfx_op *op = lfx_ir_op(ir, id);
    while (op->code == SpvOpImage || op->code == SpvOpLoad)
        op = lfx_ir_op(ir, op->args[0]);
    return op;
}

/* Repeats `op`, and the instructions that lead from it to the pointer, on the current indices. */
static uint32_t repeat(site *at, const lfx_op *op, uint32_t type) {
    if (lfx_ir_is_chain(op))
        return emit_pointer(at);
    bool second = op->code == SpvOpSampledImage && source_of(at->ir, op->args[1]) == at->chain;
    const lfx_op *operand = lfx_ir_op(at->ir, op->args[second]);
    uint32_t *args = lfx_copy(at->ir->arena, op->args, op->count * sizeof *args);
    args[second] = repeat(at, operand, operand->type);
    uint32_t id = lfx_ir_emit(at->ir, at->op, op->code, type, op->count, args);
    lfx_ir_copy_precision(at->ir, id, op->id);
    return id;
}

static uint32_t constant_like(lfx_ir *ir, uint32_t index, uint32_t value) {
    return lfx_ir_global(ir, SpvOpConstant, lfx_ir_op(ir, index)->type, 1, &value);
}

static uint32_t emit_test(lfx_ir *ir, lfx_op *before, uint32_t index, uint32_t value) {
    uint32_t args[] = {index, constant_like(ir, index, value)};
    return lfx_ir_emit(ir, before, SpvOpIEqual, lfx_ir_scalar_type(ir, 'b'), 2, args);
}

static uint32_t emit_choice(lfx_ir *ir, lfx_op *before, uint32_t test, uint32_t yes, uint32_t no) {
    uint32_t type = lfx_ir_op(ir, yes)->type;
    uint32_t id = lfx_ir_emit(ir, before, SpvOpSelect, type, LFX_ARGS(test, yes, no));
    lfx_ir_copy_precision(ir, id, yes);
    return id;
}

/* WebGL 1 has no ?: for structs and arrays, so those go part by part. */
static bool is_aggregate(const lfx_ir *ir, uint32_t type) {
    SpvOp code = lfx_ir_op(ir, type)->code;
    return code == SpvOpTypeStruct || code == SpvOpTypeArray;
}

static uint32_t emit_read(site *at, uint32_t type) {
    lfx_ir *ir = at->ir;
    uint32_t length, position = find_forbidden(at, 0, &length);
    if (length == 0)
        return repeat(at, at->op, type);
    if (is_aggregate(ir, type)) {
        uint32_t count = lfx_ir_length(ir, type), *parts = LFX_NEW(ir->arena, uint32_t, count);
        for (uint32_t i = 0; i < count; i++) {
            LFX_PUSH(ir->arena, at->indices, lfx_ir_int(ir, i));
            parts[i] = emit_read(at, lfx_ir_part(ir, type, i));
            at->indices.count--;
        }
        return lfx_ir_emit(ir, at->op, SpvOpCompositeConstruct, type, count, parts);
    }
    uint32_t index = at->indices.items[position], result = 0;
    for (uint32_t i = 0; i < length; i++) {
        at->indices.items[position] = constant_like(ir, index, i);
        uint32_t value = emit_read(at, type);
        result =
            i ? emit_choice(ir, at->op, emit_test(ir, at->op, index, i), value, result) : value;
    }
    at->indices.items[position] = index;
    return result;
}

/* Stores `value` where `test` holds, or always if that is 0. */
static void emit_write(site *at, uint32_t value, uint32_t test) {
    lfx_ir *ir = at->ir;
    uint32_t length, position = find_forbidden(at, 0, &length), type = lfx_ir_op(ir, value)->type;
    if (length) {
        uint32_t index = at->indices.items[position];
        for (uint32_t i = 0; i < length; i++) {
            uint32_t is_it = emit_test(ir, at->op, index, i);
            if (test)
                is_it = lfx_ir_emit(ir, at->op, SpvOpLogicalAnd, lfx_ir_op(ir, test)->type,
                                    LFX_ARGS(test, is_it));
            at->indices.items[position] = constant_like(ir, index, i);
            emit_write(at, value, is_it);
        }
        at->indices.items[position] = index;
    } else if (test && is_aggregate(ir, type)) {
        for (uint32_t i = 0; i < lfx_ir_length(ir, type); i++) {
            uint32_t part = lfx_ir_emit(ir, at->op, SpvOpCompositeExtract, lfx_ir_part(ir, type, i),
                                        LFX_ARGS(value, i));
            LFX_PUSH(ir->arena, at->indices, lfx_ir_int(ir, i));
            emit_write(at, part, test);
            at->indices.count--;
        }
    } else {
        if (test) {
            uint32_t old = lfx_ir_emit(ir, at->op, SpvOpLoad, type, LFX_ARGS(emit_pointer(at)));
            value = emit_choice(ir, at->op, test, value, old);
        }
        lfx_ir_emit(ir, at->op, SpvOpStore, 0, LFX_ARGS(emit_pointer(at), value));
    }
}

static bool is_opaque(const lfx_ir *ir, uint32_t type) {
    SpvOp code = lfx_ir_element(ir, type)->code;
    return code >= SpvOpTypeImage && code <= SpvOpTypeSampledImage;
}

static site site_of(lfx_crossing *crossing, lfx_op *op, const lfx_op *chain) {
    lfx_ir *ir = &crossing->ir;
    const lfx_dialect *dialect = crossing->dialect;
    site at = {ir, op, .base = chain->args[0], .allowed = dialect->indices.others, .chain = chain};
    uint32_t storage = lfx_ir_op(ir, chain->type)->args[0], type = lfx_ir_pointee(ir, at.base);
    bool is_array = lfx_ir_op(ir, type)->code == SpvOpTypeArray;
    if (is_opaque(ir, type))
        at.allowed = dialect->indices.samplers;
    else if (storage == SpvStorageClassUniformConstant)
        at.allowed = dialect->indices.uniforms;
    else if (storage == SpvStorageClassOutput && is_array && dialect->indices.outputs)
        at.allowed = dialect->indices.outputs;
    else if (storage == SpvStorageClassUniform && is_array &&
             !lfx_ir_is_constant(ir, chain->args[1]))
        at.allowed = dialect->indices.blocks;
    if (at.allowed == LFX_ANY_INDEX && dialect->no_component_stores && op->code == SpvOpStore &&
        storage != SpvStorageClassUniform && storage != SpvStorageClassStorageBuffer &&
        storage != SpvStorageClassWorkgroup) {
        at.allowed = LFX_CONSTANT_INDEX;
        at.is_only_for_components = true;
    }
    for (uint32_t i = 1; at.allowed != LFX_ANY_INDEX && i < chain->count; i++)
        LFX_PUSH(ir->arena, at.indices, chain->args[i]);
    return at;
}

static uint64_t count_choices(const site *at) {
    uint64_t choices = 1;
    uint32_t length, position = find_forbidden(at, 0, &length);
    for (; length && choices <= MOST_CHOICES; position = find_forbidden(at, position + 1, &length))
        choices *= length;
    return choices;
}

static bool is_forbidden(lfx_crossing *crossing, lfx_op *user, const lfx_op *pointer) {
    uint32_t length = 0;
    if (lfx_ir_is_chain(pointer)) {
        site at = site_of(crossing, user, pointer);
        find_forbidden(&at, 0, &length);
    }
    return length != 0;
}

/* Of a texture and a sampler that are joined, one may be chosen. */
static const lfx_op *image_pointer(lfx_crossing *crossing, lfx_op *op) {
    const lfx_ir *ir = &crossing->ir;
    const lfx_op *source = source_of(ir, op->args[0]);
    if (source->code != SpvOpSampledImage)
        return source;
    const lfx_op *texture = source_of(ir, source->args[0]),
                 *sampler = source_of(ir, source->args[1]);
    if (!is_forbidden(crossing, op, sampler))
        return texture;
    if (is_forbidden(crossing, op, texture))
        lfx_cross_refuse(crossing, "Index.passed", NULL, op->line);
    return sampler;
}

static void lower_access(lfx_crossing *crossing, lfx_op *op) {
    lfx_ir *ir = &crossing->ir;
    bool is_on_image = op->code != SpvOpLoad && op->code != SpvOpStore;
    const lfx_op *chain = is_on_image ? image_pointer(crossing, op) : lfx_ir_op(ir, op->args[0]);
    if (!lfx_ir_is_chain(chain))
        return;
    site at = site_of(crossing, op, chain);
    bool is_constant = true;
    LFX_EACH (uint32_t, index, at.indices)
        is_constant = is_constant && lfx_ir_is_constant(ir, *index);
    if (is_constant || (at.is_only_for_components && count_choices(&at) == 1))
        return;
    lfx_ir_begin_edit(ir, op->id ? op->id : chain->id);
    if (count_choices(&at) > MOST_CHOICES) {
        lfx_cross_refuse(crossing, "Index.large", NULL, op->line);
    } else if (op->code == SpvOpStore) {
        emit_write(&at, op->args[1], 0);
        lfx_ir_remove(op);
    } else {
        lfx_ir_replace(ir, op, SpvOpCopyObject, LFX_ARGS(emit_read(&at, op->type)));
    }
}

static void lower_component(lfx_ir *ir, lfx_op *op) {
    uint32_t vector = op->args[0], result = 0;
    lfx_ir_begin_edit(ir, op->id);
    for (uint32_t i = 0; i < lfx_ir_length(ir, lfx_ir_op(ir, vector)->type); i++) {
        uint32_t value = lfx_ir_emit(ir, op, SpvOpCompositeExtract, op->type, LFX_ARGS(vector, i));
        lfx_ir_copy_precision(ir, value, op->id);
        result = i ? emit_choice(ir, op, emit_test(ir, op, op->args[1], i), value, result) : value;
    }
    lfx_ir_replace(ir, op, SpvOpCopyObject, 1, &result);
}

static void lower_insertion(lfx_ir *ir, lfx_op *op) {
    uint32_t length = lfx_ir_length(ir, op->type), parts[4];
    lfx_ir_begin_edit(ir, op->id);
    for (uint32_t i = 0; i < length; i++) {
        uint32_t old = lfx_ir_emit(ir, op, SpvOpCompositeExtract, lfx_ir_part(ir, op->type, i),
                                   LFX_ARGS(op->args[0], i));
        parts[i] = emit_choice(ir, op, emit_test(ir, op, op->args[2], i), op->args[1], old);
    }
    lfx_ir_replace(ir, op, SpvOpCompositeConstruct, length, parts);
}

/* A sampler that goes to a function cannot be chosen with ?:. */
static void lower_arguments(lfx_crossing *crossing, lfx_op *call) {
    for (uint32_t i = 1; i < call->count; i++) {
        const lfx_op *pointer = lfx_ir_op(&crossing->ir, call->args[i]);
        if (pointer->code == SpvOpLoad && is_opaque(&crossing->ir, pointer->type))
            pointer = lfx_ir_op(&crossing->ir, pointer->args[0]);
        if (!is_forbidden(crossing, call, pointer))
            continue;
        if (!lfx_call_chooser(&crossing->ir, call, i))
            lfx_cross_refuse(crossing, "Index.passed", NULL, call->line);
        /* The chooser must come after its callee, where no splice would put it. */
        crossing->result.has_clash = true;
    }
}

void lfx_lower_indices(lfx_crossing *crossing) {
    lfx_ir *ir = &crossing->ir;
    LFX_EACH_OP(op, ir->code) {
        bool reads_image = op->code >= SpvOpImageSampleImplicitLod &&
                           op->code <= SpvOpImageQuerySamples && op->code != SpvOpImage &&
                           op->code != SpvOpImageWrite;
        if (op->code == SpvOpStore || reads_image ||
            (op->code == SpvOpLoad && !is_opaque(ir, op->type)))
            lower_access(crossing, op);
        else if (op->code == SpvOpVectorExtractDynamic && crossing->dialect->indices.others)
            lower_component(ir, op);
        else if (op->code == SpvOpVectorInsertDynamic && crossing->dialect->no_component_stores)
            lower_insertion(ir, op);
        else if (op->code == SpvOpFunctionCall)
            lower_arguments(crossing, op);
        else if (op->code == SpvOpImageWrite || op->code == SpvOpImageTexelPointer)
            if (is_forbidden(crossing, op, source_of(ir, op->args[0])))
                lfx_cross_refuse(crossing, "Index.passed", NULL, op->line);
    }
}
