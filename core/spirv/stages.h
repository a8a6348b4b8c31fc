/* stages.h: what the tool knows of each stage. lua/luafx/util/stages.lua has the policy. */
#pragma once
#include "runtime/luafx.h"
#include "spirv/module.h"

typedef struct lfx_stage_row {
    SpvExecutionModel model;
    /* These are arrays with an element for each vertex, unless they are `patch`. */
    bool has_arrayed_inputs, has_arrayed_outputs;
} lfx_stage_row;

static const lfx_stage_row LFX_STAGE_ROWS[LFX_STAGE_COUNT] = {
    [LFX_VERTEX] = {SpvExecutionModelVertex},
    [LFX_FRAGMENT] = {SpvExecutionModelFragment},
    [LFX_COMPUTE] = {SpvExecutionModelGLCompute},
    [LFX_TESS_CONTROL] = {SpvExecutionModelTessellationControl, true, true},
    [LFX_TESS_EVALUATION] = {SpvExecutionModelTessellationEvaluation, true},
    [LFX_GEOMETRY] = {SpvExecutionModelGeometry, true},
    [LFX_TASK] = {SpvExecutionModelTaskEXT},
    [LFX_MESH] = {SpvExecutionModelMeshEXT, false, true},
    [LFX_RAY_GENERATION] = {SpvExecutionModelRayGenerationKHR},
    [LFX_INTERSECTION] = {SpvExecutionModelIntersectionKHR},
    [LFX_ANY_HIT] = {SpvExecutionModelAnyHitKHR},
    [LFX_CLOSEST_HIT] = {SpvExecutionModelClosestHitKHR},
    [LFX_RAY_MISS] = {SpvExecutionModelMissKHR},
    [LFX_CALLABLE] = {SpvExecutionModelCallableKHR},
};

static inline bool lfx_has_arrayed(SpvExecutionModel model, SpvStorageClass storage) {
    const lfx_stage_row *row = LFX_STAGE_ROWS;
    while (row < LFX_STAGE_ROWS + LFX_STAGE_COUNT - 1 && row->model != model)
        row++;
    return storage == SpvStorageClassInput
               ? row->has_arrayed_inputs
               : storage == SpvStorageClassOutput && row->has_arrayed_outputs;
}
