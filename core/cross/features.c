/* features.c: finds what a module uses and its dialect refuses.
 * An instruction or built-in is reported at each use; a type or variable at its first. */
#include "cross/passes.h"

typedef struct checking {
    lfx_crossing *crossing;
    lfx_ir *ir;
    bool *is_checked; /* by id */
    uint32_t line;
    const char *detail;
    bool has_position;
} checking;

static void need(checking *job, const char *feature) {
    if (feature && lfx_dictionary_get(&job->crossing->dialect->refused, feature))
        lfx_cross_refuse(job->crossing, feature, job->detail, job->line);
}

static void need_if(checking *job, bool condition, const char *feature) {
    if (condition)
        need(job, feature);
}

static void check_image(checking *job, const lfx_op *image) {
    SpvDim dimension = (SpvDim)image->args[1];
    bool is_shadow = image->args[2] == 1, is_array = image->args[3];
    need_if(job, dimension == SpvDim1D, "Image.1D");
    need_if(job, dimension == SpvDim3D, "Image.3D");
    need_if(job, dimension == SpvDimRect, "Image.rectangle");
    need_if(job, dimension == SpvDimBuffer, "Image.buffer");
    need_if(job, dimension == SpvDimSubpassData, "Image.subpass");
    need_if(job, is_shadow, dimension == SpvDimCube ? "Image.cube_shadow" : "Image.shadow");
    need_if(job, is_array, dimension == SpvDimCube ? "Image.cube_array" : "Image.array");
    need_if(job, image->args[4], "Image.multisample");
    need_if(job, image->args[5] == 2 && dimension != SpvDimSubpassData, "Image.storage");
    need_if(job, lfx_ir_scalar_letter(job->ir, image->args[0]) != 'f', "Image.integer");
}

static void check_type(checking *job, uint32_t id) {
    if (job->is_checked[id])
        return;
    job->is_checked[id] = true;
    const lfx_op *type = lfx_ir_op(job->ir, id);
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
    default:
        need_if(job, type->code == SpvOpTypeSampler, "Type.sampler_state");
        need_if(job, type->code == SpvOpTypeAccelerationStructureKHR, "Type.ray");
    }
}

static void check_decorations(checking *job, uint32_t id) {
    for (lfx_decoration *it = job->ir->ids.items[id].decorations; it; it = it->next)
        need(job, lfx_decoration_feature(it->kind));
}

static void check_in_or_out(checking *job, const lfx_op *variable, uint32_t type) {
    const lfx_ir *ir = job->ir;
    bool is_array = lfx_ir_op(ir, type)->code == SpvOpTypeArray;
    char scalar = lfx_ir_scalar_letter(ir, type);
    check_decorations(job, variable->id);
    check_decorations(job, lfx_ir_element(ir, type)->id);
    need_if(job, scalar == 'i' || scalar == 'u', "Interface.integer");
    if (lfx_ir_is_varying(ir, variable))
        need_if(job, is_array && !scalar, "Interface.struct_array");
    else if (variable->args[0] == SpvStorageClassInput)
        need_if(job, is_array, "Interface.attribute_array");
    else
        need_if(job, lfx_ir_location(ir, variable) > 0 || (is_array && lfx_ir_length(ir, type) > 1),
                "Interface.outputs");
}

static void check_variable(checking *job, const lfx_op *variable) {
    const lfx_ir *ir = job->ir;
    if (job->is_checked[variable->id] || lfx_ir_is_builtin(ir, variable))
        return;
    job->is_checked[variable->id] = true;
    uint32_t type = lfx_ir_pointee(ir, variable->id), storage = variable->args[0];
    job->detail = storage == SpvStorageClassFunction ? NULL : lfx_ir_resource_name(ir, variable);
    if (storage == SpvStorageClassInput || storage == SpvStorageClassOutput)
        check_in_or_out(job, variable, type);
    else if (lfx_ir_block(ir, variable))
        need_if(job, lfx_ir_op(ir, type)->code != SpvOpTypeStruct, "Block.array");
    need_if(job, lfx_ir_is_storage_block(ir, variable), "Block.storage");
    check_type(job, type);
    job->detail = NULL;
}

static void check_use(checking *job, const lfx_op *user, uint32_t pointer) {
    const lfx_ir *ir = job->ir;
    const lfx_op *variable = lfx_ir_op(ir, pointer);
    if (variable->code != SpvOpVariable)
        return;
    const lfx_decoration *builtin = lfx_ir_find(ir, pointer, LFX_WHOLE, SpvDecorationBuiltIn);
    if (!builtin && lfx_ir_is_chain(user) && user->count > 1)
        builtin = lfx_ir_find(ir, lfx_ir_pointee(ir, pointer), lfx_ir_number(ir, user->args[1]),
                              SpvDecorationBuiltIn);
    if (builtin) {
        need(job, lfx_builtin_feature(builtin->values[0]));
        job->has_position |= builtin->values[0] == SpvBuiltInPosition;
    }
    check_variable(job, variable);
}

static void check_sampling(checking *job, const lfx_op *op) {
    bool is_compared = op->code == SpvOpImageSampleDrefImplicitLod ||
                       op->code == SpvOpImageSampleDrefExplicitLod ||
                       op->code >= SpvOpImageSampleProjDrefImplicitLod;
    bool is_projected = op->code >= SpvOpImageSampleProjImplicitLod;
    uint32_t at = 2 + is_compared, mask = at < op->count ? op->args[at] : 0;
    bool has_lod = mask & SpvImageOperandsLodMask, has_grad = mask & SpvImageOperandsGradMask;
    bool has_bias = mask & SpvImageOperandsBiasMask;
    bool is_base_level = has_lod && lfx_ir_is_constant(job->ir, op->args[at + 1]) &&
                         lfx_ir_number(job->ir, op->args[at + 1]) == 0;
    bool picks_level = has_grad || has_bias || (has_lod && !is_base_level);
    need_if(job, has_lod, "Sample.lod");
    need_if(job, has_grad, "Sample.grad");
    need_if(job, mask & SpvImageOperandsConstOffsetMask, "Sample.offset");
    need_if(job, is_compared && picks_level, "Sample.compared_level");
    need_if(job, is_projected && (has_lod || has_grad || has_bias), "Sample.projected_level");
    need_if(job, lfx_ir_scalar_letter(job->ir, op->type) != 'f', "Sample.integer");
}

static void check_op(checking *job, lfx_op *op) {
    job->line = op->line;
    need(job, lfx_operation_feature(job->ir, op));
    if (op->code == SpvOpLoad || op->code == SpvOpStore || lfx_ir_is_chain(op))
        check_use(job, op, op->args[0]);
    for (uint32_t i = 1; op->code == SpvOpFunctionCall && i < op->count; i++) {
        const lfx_op *argument = lfx_ir_op(job->ir, op->args[i]);
        check_use(job, op, argument->id);
        if (argument->code == SpvOpConstantComposite || argument->code == SpvOpCompositeConstruct)
            need_if(job, lfx_ir_op(job->ir, argument->type)->code == SpvOpTypeArray, "Array.value");
    }
    if (op->code >= SpvOpImageSampleImplicitLod && op->code <= SpvOpImageSampleProjDrefExplicitLod)
        check_sampling(job, op);
    if (op->code == SpvOpFunctionCall)
        need_if(job, lfx_ir_op(job->ir, op->type)->code == SpvOpTypeArray, "Array.returned");
    /* These have the line of their function, which says less than that of a use. */
    if (op->type && op->code != SpvOpVariable && op->code != SpvOpFunction &&
        op->code != SpvOpFunctionParameter)
        check_type(job, op->type);
}

static void drop_decorations(lfx_ir *ir, const lfx_dictionary *dropped, uint32_t id) {
    for (lfx_decoration *it = ir->ids.items[id].decorations; it; it = it->next) {
        const char *feature = lfx_decoration_feature(it->kind);
        if (feature && lfx_dictionary_get(dropped, feature))
            lfx_ir_mark(ir, id, it->member, it->kind, false);
    }
}

void lfx_check_features(lfx_crossing *crossing) {
    lfx_ir *ir = &crossing->ir;
    const lfx_dialect *dialect = crossing->dialect;
    checking job = {crossing, ir, .is_checked = LFX_NEW(ir->arena, bool, ir->ids.count)};
    for (uint32_t id = 1; id < ir->ids.count; id++)
        drop_decorations(ir, &dialect->dropped, id);
    LFX_EACH_OP(op, ir->code) {
        check_op(&job, op);
        /* Hints such as [[unroll]] need an extension in GLSL, and Cg has none. */
        if (dialect->language != LFX_HLSL && op->code == SpvOpSelectionMerge)
            op->args[1] = SpvSelectionControlMaskNone;
        if (dialect->language != LFX_HLSL && op->code == SpvOpLoopMerge)
            lfx_ir_replace(ir, op, op->code, LFX_ARGS(op->args[0], op->args[1], 0));
    }
    job.line = 0;
    need_if(&job, lfx_ir_stage(ir) == SpvExecutionModelVertex && !job.has_position,
            "Interface.no_position");
    LFX_EACH_OP(op, ir->globals)
    if (op->code == SpvOpVariable)
        check_variable(&job, op);
}
