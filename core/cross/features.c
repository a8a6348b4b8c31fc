/* features.c: holds everything in a module to the dialect. What it neither keeps, lowers nor drops
 * is a fault. An instruction or built-in is reported at each use; a type or variable at its first.
 */
#include "cross/passes.h"

typedef struct checking {
    lfx_crossing *crossing;
    lfx_ir *ir;
    bool *is_checked;           /* by id */
    bool is_plain[SpvOpNoLine]; /* by opcode: the dialect keeps it, whatever its operands */
    uint32_t line;
    const char *detail;
    bool has_position;
} checking;

static void need(checking *job, const char *feature) {
    if (!lfx_dialect_keeps(job->crossing->dialect, feature))
        lfx_cross_refuse(job->crossing, feature, job->detail, job->line);
}

static void need_if(checking *job, bool condition, const char *feature) {
    if (condition)
        need(job, feature);
}

static bool is_dropped(const checking *job, const char *feature) {
    return lfx_dictionary_get(&job->crossing->dialect->dropped, feature) != NULL;
}

static void check_decorations(checking *job, uint32_t id) {
    for (lfx_decoration *it = job->ir->ids.items[id].decorations; it; it = it->next)
        if (it->kind != SpvDecorationRelaxedPrecision)
            need(job, lfx_decoration_feature(it->kind));
}

static bool is_single_channel(SpvImageFormat format) {
    return format == SpvImageFormatR32f || format == SpvImageFormatR32i ||
           format == SpvImageFormatR32ui;
}

/* The thirteen formats that need no capability. */
static bool is_basic_format(SpvImageFormat format) {
    return (format >= SpvImageFormatRgba32f && format <= SpvImageFormatRgba8Snorm) ||
           (format >= SpvImageFormatRgba32i && format <= SpvImageFormatR32i) ||
           (format >= SpvImageFormatRgba32ui && format <= SpvImageFormatR32ui);
}

static bool is_storage_image(const lfx_op *type) {
    return type->code == SpvOpTypeImage && type->args[5] == 2 && type->args[1] != SpvDimSubpassData;
}

static void check_image(checking *job, const lfx_op *image) {
    SpvDim dimension = (SpvDim)image->args[1];
    bool is_shadow = image->args[2] == 1, is_array = image->args[3];
    need_if(job, dimension == SpvDim1D, is_shadow ? "Image.1D_shadow" : "Image.1D");
    need_if(job, dimension == SpvDim3D, "Image.3D");
    need_if(job, dimension == SpvDimRect, "Image.rectangle");
    need_if(job, dimension == SpvDimBuffer, "Image.buffer");
    need_if(job, dimension == SpvDimSubpassData, "Image.subpass");
    need_if(job, is_shadow, dimension == SpvDimCube ? "Image.cube_shadow" : "Image.shadow");
    need_if(job, is_array, dimension == SpvDimCube ? "Image.cube_array" : "Image.array");
    need_if(job, image->args[4], is_array ? "Image.multisample_array" : "Image.multisample");
    need_if(job, lfx_ir_scalar_letter(job->ir, image->args[0]) != 'f', "Image.integer");
    if (!is_storage_image(image))
        return;
    need(job, "Image.storage");
    need_if(job, image->args[4], "Image.storage_multisample");
    need_if(job, dimension == SpvDimCube, "Image.storage_cube");
    need_if(job, !is_basic_format((SpvImageFormat)image->args[6]), "Image.format");
}

static void check_type(checking *job, uint32_t id) {
    if (job->is_checked[id])
        return;
    job->is_checked[id] = true;
    const lfx_op *type = lfx_ir_op(job->ir, id);
    check_decorations(job, id);
    switch (type->code) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        need_if(job, type->args[0] < 32, "Type.narrow");
        need_if(job, type->args[0] > 32, type->code == SpvOpTypeInt ? "Type.int64" : "Type.double");
        need_if(job, type->code == SpvOpTypeInt && !type->args[1], "Type.uint");
        break;
    case SpvOpTypeMatrix:
    case SpvOpTypeVector:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
    case SpvOpTypeSampledImage: {
        const lfx_op *part = lfx_ir_op(job->ir, type->args[0]);
        need_if(job, type->code == SpvOpTypeMatrix && type->args[1] != part->args[1],
                "Type.oblong_matrix");
        need_if(job, part->code == SpvOpTypeArray, "Type.nested_array");
        check_type(job, part->id);
        break;
    }
    case SpvOpTypeStruct:
        for (uint32_t i = 0; i < type->count; i++)
            check_type(job, type->args[i]);
        break;
    case SpvOpTypePointer:
        need_if(job, type->args[0] == SpvStorageClassPhysicalStorageBuffer, "Type.pointer");
        check_type(job, type->args[1]);
        break;
    case SpvOpTypeImage:
        check_image(job, type);
        break;
    case SpvOpTypeSampler:
        break;
    default:
        need_if(job, type->code != SpvOpTypeVoid && type->code != SpvOpTypeBool, LFX_UNKNOWN);
    }
}

static bool holds_integer(const lfx_ir *ir, uint32_t id) {
    const lfx_op *type = lfx_ir_scalar(ir, id);
    for (uint32_t i = 0; type->code == SpvOpTypeStruct && i < type->count; i++)
        if (holds_integer(ir, type->args[i]))
            return true;
    return type->code == SpvOpTypeInt;
}

static void check_in_or_out(checking *job, const lfx_op *variable, uint32_t type) {
    const lfx_ir *ir = job->ir;
    bool is_array = lfx_ir_op(ir, type)->code == SpvOpTypeArray;
    char scalar = lfx_ir_scalar_letter(ir, type);
    need_if(job, holds_integer(ir, type), "Interface.integer");
    need_if(job, scalar && scalar != 'b' && lfx_ir_scalar(ir, type)->args[0] > 32,
            "Interface.double");
    if (lfx_ir_is_varying(ir, variable)) {
        need_if(job, is_array && !scalar, "Interface.struct_array");
        need_if(job, is_array && lfx_ir_element(ir, type)->id != lfx_ir_part(ir, type, 0),
                "Interface.nested_array");
    } else if (variable->args[0] == SpvStorageClassInput) {
        need_if(job, is_array, "Interface.attribute_array");
    } else {
        need_if(job, lfx_ir_location(ir, variable) > 0 || (is_array && lfx_ir_length(ir, type) > 1),
                "Interface.outputs");
    }
}

static uint32_t struct_depth(const lfx_ir *ir, uint32_t id) {
    const lfx_op *type = lfx_ir_element(ir, id);
    if (type->code != SpvOpTypeStruct)
        return 0;
    uint32_t deepest = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        uint32_t depth = struct_depth(ir, type->args[i]);
        deepest = depth > deepest ? depth : deepest;
    }
    bool is_block = lfx_ir_has(ir, type->id, SpvDecorationBlock) ||
                    lfx_ir_has(ir, type->id, SpvDecorationBufferBlock);
    return deepest + !is_block;
}

static void check_depth(checking *job, uint32_t type) {
    uint32_t limit = job->crossing->dialect->struct_depth;
    if (limit && struct_depth(job->ir, type) > limit)
        lfx_cross_refuse(job->crossing, "Limit.struct_depth",
                         lfx_ir_name(job->ir, lfx_ir_element(job->ir, type)->id), job->line);
}

static void check_variable(checking *job, const lfx_op *variable) {
    const lfx_ir *ir = job->ir;
    if (job->is_checked[variable->id] || lfx_ir_is_builtin(ir, variable))
        return;
    job->is_checked[variable->id] = true;
    uint32_t type = lfx_ir_pointee(ir, variable->id), storage = variable->args[0];
    const lfx_op *element = lfx_ir_element(ir, type);
    job->detail = storage == SpvStorageClassFunction ? NULL : lfx_ir_resource_name(ir, variable);
    check_decorations(job, variable->id);
    if (storage == SpvStorageClassInput || storage == SpvStorageClassOutput)
        check_in_or_out(job, variable, lfx_ir_vertex_type(ir, variable));
    else if (lfx_ir_block(ir, variable))
        need_if(job, element->id != type, "Block.array");
    need_if(job, lfx_ir_op(ir, type)->code == SpvOpTypeRuntimeArray, "Array.unsized");
    need_if(job, element->code == SpvOpTypeSampler && element->id != type, "Array.sampler_states");
    need_if(job, lfx_ir_is_storage_block(ir, variable), "Block.storage");
    need_if(job,
            is_storage_image(element) && !is_single_channel((SpvImageFormat)element->args[6]) &&
                !lfx_ir_has(ir, variable->id, SpvDecorationNonWritable) &&
                !lfx_ir_has(ir, variable->id, SpvDecorationNonReadable),
            "Image.read_write");
    check_type(job, type);
    check_depth(job, type);
    job->detail = NULL;
}

static void check_builtin(checking *job, uint32_t variable, const lfx_decoration *builtin) {
    const char *feature = lfx_builtin_feature(builtin->values[0]);
    job->has_position |= builtin->values[0] == SpvBuiltInPosition;
    if (!lfx_dialect_keeps(job->crossing->dialect, feature)) {
        const char *name =
            builtin->member == LFX_WHOLE
                ? lfx_ir_name(job->ir, variable)
                : lfx_ir_member_name(job->ir,
                                     lfx_ir_element(job->ir, lfx_ir_pointee(job->ir, variable))->id,
                                     builtin->member);
        lfx_cross_refuse(job->crossing, feature, name, job->line);
    }
}

static void check_use(checking *job, const lfx_op *user, uint32_t pointer) {
    const lfx_ir *ir = job->ir;
    const lfx_op *variable = lfx_ir_op(ir, pointer);
    if (variable->code != SpvOpVariable)
        return;
    const lfx_decoration *builtin = lfx_ir_find(ir, pointer, LFX_WHOLE, SpvDecorationBuiltIn);
    const uint32_t type = lfx_ir_vertex_type(ir, variable),
                   member_at = type == lfx_ir_pointee(ir, pointer) ? 1 : 2;
    if (!builtin && lfx_ir_is_chain(user) && user->count > member_at)
        builtin =
            lfx_ir_find(ir, type, lfx_ir_number(ir, user->args[member_at]), SpvDecorationBuiltIn);
    if (builtin)
        check_builtin(job, pointer, builtin);
    check_variable(job, variable);
}

static uint32_t check_operands(checking *job, const lfx_op *op, uint32_t at) {
    const uint32_t known = SpvImageOperandsBiasMask | SpvImageOperandsLodMask |
                           SpvImageOperandsGradMask | SpvImageOperandsConstOffsetMask |
                           SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetsMask |
                           SpvImageOperandsSampleMask | SpvImageOperandsSignExtendMask |
                           SpvImageOperandsZeroExtendMask;
    uint32_t mask = at < op->count ? op->args[at] : 0;
    need_if(job, mask & ~known, LFX_UNKNOWN);
    need_if(job, mask & SpvImageOperandsConstOffsetMask, "Sample.offset");
    need_if(job, mask & SpvImageOperandsOffsetMask, "Sample.variable_offset");
    need_if(job, mask & SpvImageOperandsConstOffsetsMask, "Sample.offsets");
    return mask;
}

static const lfx_op *image_type_of(const lfx_ir *ir, uint32_t value) {
    const lfx_op *type = lfx_ir_op(ir, lfx_ir_op(ir, value)->type);
    return type->code == SpvOpTypeSampledImage ? lfx_ir_op(ir, type->args[0]) : type;
}

static void check_sampling(checking *job, const lfx_op *op) {
    bool is_compared = op->code == SpvOpImageSampleDrefImplicitLod ||
                       op->code == SpvOpImageSampleDrefExplicitLod ||
                       op->code >= SpvOpImageSampleProjDrefImplicitLod;
    bool is_projected = op->code >= SpvOpImageSampleProjImplicitLod;
    uint32_t at = 2 + is_compared, mask = check_operands(job, op, at);
    bool has_lod = mask & SpvImageOperandsLodMask, has_grad = mask & SpvImageOperandsGradMask;
    bool has_bias = mask & SpvImageOperandsBiasMask;
    bool is_base_level = has_lod && lfx_ir_is_constant(job->ir, op->args[at + 1]) &&
                         lfx_ir_number(job->ir, op->args[at + 1]) == 0;
    bool picks_level = has_grad || has_bias || (has_lod && !is_base_level);
    bool is_1d = image_type_of(job->ir, op->args[0])->args[1] == SpvDim1D;
    need_if(job, has_lod, "Sample.lod");
    need_if(job, has_grad, "Sample.grad");
    need_if(job, is_compared && picks_level, "Sample.compared_level");
    need_if(job, is_compared && has_lod, "Sample.compared_lod");
    need_if(job, is_1d && (picks_level || mask & SpvImageOperandsConstOffsetMask),
            "Sample.1D_level");
    need_if(job, is_projected && (has_lod || has_grad || has_bias), "Sample.projected_level");
    need_if(job, lfx_ir_scalar_letter(job->ir, op->type) != 'f', "Sample.integer");
}

static void check_image_use(checking *job, const lfx_op *op) {
    if (op->code <= SpvOpImageSampleProjDrefExplicitLod)
        check_sampling(job, op);
    else if (op->code == SpvOpImageFetch || op->code == SpvOpImageRead)
        check_operands(job, op, 2);
    else
        check_operands(job, op, 3);
    need_if(job,
            op->code == SpvOpImageFetch &&
                image_type_of(job->ir, op->args[0])->args[1] == SpvDimRect,
            "Sample.rectangle_fetch");
    need_if(job, op->code == SpvOpImageGather && lfx_ir_scalar_letter(job->ir, op->type) != 'f',
            "Sample.integer");
}

static void check_call(checking *job, const lfx_op *call) {
    for (uint32_t i = 1; i < call->count; i++) {
        const lfx_op *argument = lfx_ir_op(job->ir, call->args[i]);
        check_use(job, call, argument->id);
        if (argument->code == SpvOpConstantComposite || argument->code == SpvOpCompositeConstruct)
            need_if(job, lfx_ir_op(job->ir, argument->type)->code == SpvOpTypeArray, "Array.value");
    }
    need_if(job, lfx_ir_op(job->ir, call->type)->code == SpvOpTypeArray, "Array.returned");
}

static void check_operation(checking *job, const lfx_op *op) {
    bool goes_by_opcode =
        op->code < LFX_COUNT(job->is_plain) && op->code != SpvOpExtInst && op->code != SpvOpBitcast;
    if (goes_by_opcode && job->is_plain[op->code])
        return;
    const char *feature = lfx_operation_feature(job->ir, op);
    if (lfx_dialect_keeps(job->crossing->dialect, feature)) {
        if (goes_by_opcode)
            job->is_plain[op->code] = true;
    } else if (!lfx_lowering_of(job->crossing, op, feature)) {
        need(job, feature);
    }
}

/* HLSL and Cg compute these with floats alone, and would drop a double's precision. */
static void check_double_function(checking *job, const lfx_op *op) {
    const lfx_op *scalar = lfx_ir_scalar(job->ir, op->type);
    need_if(job, scalar->code == SpvOpTypeFloat && scalar->args[0] > 32, "Type.double_function");
}

static void check_op(checking *job, lfx_op *op) {
    job->line = op->line;
    check_operation(job, op);
    if (op->code == SpvOpLoad || op->code == SpvOpStore || lfx_ir_is_chain(op) ||
        op->code == SpvOpImageTexelPointer)
        check_use(job, op, op->args[0]);
    else if (op->code == SpvOpFunctionCall)
        check_call(job, op);
    else if (op->code >= SpvOpImageSampleImplicitLod && op->code <= SpvOpImageWrite)
        check_image_use(job, op);
    else if (op->code == SpvOpExtInst || op->code == SpvOpFMod || op->code == SpvOpFRem)
        check_double_function(job, op);
    else if (op->code >= SpvOpGroupNonUniformIAdd && op->code <= SpvOpGroupNonUniformLogicalXor)
        need_if(job, op->args[1] != SpvGroupOperationReduce, "Subgroup.scan");
    /* These have the line of their function, which says less than that of a use. */
    if (op->type && op->code != SpvOpVariable && op->code != SpvOpFunction &&
        op->code != SpvOpFunctionParameter) {
        if (!job->is_checked[op->type])
            check_depth(job, op->type);
        check_type(job, op->type);
        check_decorations(job, op->id);
    }
}

static void drop_decorations(checking *job) {
    for (uint32_t id = 1; id < job->ir->ids.count; id++)
        for (lfx_decoration *it = job->ir->ids.items[id].decorations; it; it = it->next)
            if (it->kind != SpvDecorationRelaxedPrecision &&
                is_dropped(job, lfx_decoration_feature(it->kind)))
                lfx_ir_mark(job->ir, id, it->member, it->kind, false);
}

/* Hints such as [[unroll]] need an extension in GLSL, and Cg has none. */
static void drop_hint(lfx_ir *ir, lfx_op *op) {
    if (op->code == SpvOpSelectionMerge)
        op->args[1] = SpvSelectionControlMaskNone;
    if (op->code == SpvOpLoopMerge)
        lfx_ir_replace(ir, op, op->code, LFX_ARGS(op->args[0], op->args[1], 0));
}

/* An unknown capability is reported only if nothing that has a line has shown the same fault. */
static void check_header(checking *job) {
    LFX_EACH_OP(op, job->ir->preamble) {
        const char *feature = lfx_header_feature(op);
        if (feature && is_dropped(job, feature))
            lfx_ir_remove(op);
        else if (feature && (op->code != SpvOpCapability || !job->crossing->result.faults.count))
            need(job, feature);
    }
}

void lfx_check_features(lfx_crossing *crossing) {
    lfx_ir *ir = &crossing->ir;
    checking job = {crossing, ir, .is_checked = LFX_NEW(ir->arena, bool, ir->ids.count)};
    drop_decorations(&job);
    LFX_EACH_OP(op, ir->code) {
        check_op(&job, op);
        if (crossing->dialect->language != LFX_HLSL)
            drop_hint(ir, op);
    }
    job.line = 0;
    need_if(&job, lfx_ir_stage(ir) == SpvExecutionModelVertex && !job.has_position,
            "Interface.no_position");
    LFX_EACH_OP(op, ir->globals)
    if (op->code == SpvOpVariable)
        check_variable(&job, op);
    check_header(&job);
}
